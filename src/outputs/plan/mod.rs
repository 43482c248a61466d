//! Floor plans: each storey as flat shapes, for the SVG sheet and for the small plan in the window.

pub mod outline;
pub mod picture;
pub mod sheet;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use self::outline::{Polylines, Section, is_wall, islands_in};
use crate::length::UnitSystem;
use crate::math::Aabb;
use crate::model::{AlphaMode, DoorLeaf, ObjectKind};
use crate::sim::World;
use crate::sim::reach::{Barrier, OUTDOOR_MARGIN, Obstacle, Reach};

/// Walls are cut this many metres above the floor.
const CUT_HEIGHT: f32 = 1.25;
/// The plan shows what is up to this many metres below the floor.
const VIEW_DEPTH: f32 = 1.3;
/// Anything smaller across than this many metres is left out.
const MIN_SIZE: f32 = 0.08;
/// Furniture shows up to this many metres above the cut.
const FURNITURE_ABOVE_CUT: f32 = 1.2;

/// The floor plan of one storey, in the scene's x and z.
pub struct Plan {
    pub storey: usize,
    /// The height of its floor.
    pub height: f32,
    /// The least and greatest corner of what is drawn.
    pub corners: [Vec2; 2],
    /// In the order of drawing, from the bottom up.
    pub shapes: Vec<PlanShape>,
    /// Each piece of furniture on the floor, and the box round it.
    pub furniture: Vec<(String, Aabb)>,
    pub barriers: Vec<Barrier>,
}

/// Some lines of a plan, and the layer that they are drawn on.
pub struct PlanShape {
    pub lines: Polylines,
    pub layer: PlanLayer,
}

/// What a shape in a plan stands for, which decides how it is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum PlanLayer {
    Floor,
    Fitting,
    Furniture,
    Reach,
    Wall,
    Glass,
    Line,
    Door,
    Barrier,
}

/// How a layer is drawn. Colours are RGBA, and 0 is none.
pub struct LayerStyle {
    /// Its class in the SVG.
    pub class: &'static str,
    pub fill: u32,
    pub stroke: u32,
    /// In metres.
    pub stroke_width: f32,
}

impl PlanLayer {
    pub const ALL: [Self; 9] = [
        Self::Floor,
        Self::Fitting,
        Self::Furniture,
        Self::Reach,
        Self::Wall,
        Self::Glass,
        Self::Line,
        Self::Door,
        Self::Barrier,
    ];

    pub fn style(self) -> LayerStyle {
        let (class, fill, stroke, stroke_width) = match self {
            Self::Floor => ("floor", 0xf4f1eaff, 0xddd8ccff, 0.006),
            Self::Fitting => ("fitting", 0xe9e7e2ff, 0x8d8f93ff, 0.008),
            Self::Furniture => ("furniture", 0xfdf0d9ff, 0x8a6a3cff, 0.008),
            Self::Reach => ("reach", 0x2fb59655, 0, 0.0),
            Self::Wall => ("wall", 0x33373eff, 0x33373eff, 0.008),
            Self::Glass => ("glass", 0, 0x4c9fd6ff, 0.02),
            Self::Line => ("line", 0, 0x33373eff, 0.016),
            Self::Door => ("door", 0, 0x6b7078ff, 0.01),
            Self::Barrier => ("barrier", 0, 0xe0362cff, 0.07),
        };
        LayerStyle { class, fill, stroke, stroke_width }
    }
}

impl Plan {
    pub fn draw(world: &World, storey: usize, reach: Option<&Reach>) -> Self {
        let (scene, building) = (&world.scene, &world.scene.building);
        let floor = building.storeys[storey].elevation;
        let bounds = building.rooms_bounds.add_half_extents(Vec3::splat(if reach.is_some() {
            OUTDOOR_MARGIN
        } else {
            0.3
        }));
        let [low, high] = [
            bounds.mins.max(scene.building.building_bounds.mins - 0.1),
            bounds.maxs.min(scene.building.building_bounds.maxs + 0.1),
        ];
        let region = Aabb::new(low.with_y(floor - VIEW_DEPTH), high.with_y(floor + CUT_HEIGHT));
        let is_here = |height: f32| building.storey_at(height) == storey;

        let (mut projected, mut cut, mut faces) = (Vec::new(), Vec::new(), Polylines::new());
        let whole_storey = Aabb::new(region.mins, region.maxs + Vec3::Y * FURNITURE_ABOVE_CUT);
        for island in islands_in(world, &whole_storey, MIN_SIZE) {
            let part = scene.part(island.part);
            match part.owner.map(|object| (object, scene.object(object).kind)) {
                Some((object, ObjectKind::Movable { .. })) if is_here(world.bounds(object).mins.y) => {
                    let (top, lines) = island.top(&whole_storey);
                    projected.push((top, PlanShape { lines, layer: PlanLayer::Furniture }));
                }
                Some(_) => {}
                None => {
                    let (top, lines) = island.top(&region);
                    projected.push((
                        top,
                        PlanShape {
                            lines,
                            layer: if top < floor + 0.04 { PlanLayer::Floor } else { PlanLayer::Fitting },
                        },
                    ));
                    let Section { solid, rest } = island.section(floor + CUT_HEIGHT);
                    let layers = match scene.material_of(island.part).alpha {
                        AlphaMode::Blend => [PlanLayer::Glass; 2],
                        _ if is_wall(world, island.part) => [PlanLayer::Wall, PlanLayer::Line],
                        _ => [PlanLayer::Fitting, PlanLayer::Door],
                    };
                    faces.extend(rest.iter().filter(|_| layers[0] != PlanLayer::Glass).cloned());
                    cut.extend(
                        [solid, rest]
                            .into_iter()
                            .zip(layers)
                            .map(|(lines, layer)| PlanShape { lines, layer }),
                    );
                }
            }
        }
        cut.push(PlanShape { lines: Section::between(&faces, &region).solid, layer: PlanLayer::Wall });
        projected.sort_by(|a, b| a.0.total_cmp(&b.0));
        cut.sort_by_key(|shape| shape.layer != PlanLayer::Fitting);

        let reached = reach.into_iter().flat_map(Reach::rectangles).filter(|[corner, _]| is_here(corner.y));
        let reached = reached.map(|[a, b]| vec![a.xz(), vec2(b.x, a.z), b.xz(), vec2(a.x, b.z), a.xz()]);
        let doors = scene.objects().filter_map(|object| match object.kind {
            ObjectKind::Door(leaf)
                if is_here(leaf.hinge.y) && region.contains_local_point(leaf.hinge.with_y(floor)) =>
            {
                Some(door_outline(&leaf))
            }
            _ => None,
        });
        let barriers: Vec<_> = reach
            .iter()
            .flat_map(|reach| &reach.barriers)
            .filter(|barrier| is_here(barrier.ends[0].y))
            .copied()
            .collect();
        let mut shapes: Vec<_> = projected.into_iter().map(|(_, shape)| shape).collect();
        shapes.push(PlanShape { lines: reached.collect(), layer: PlanLayer::Reach });
        shapes.append(&mut cut);
        shapes.push(PlanShape { lines: doors.flatten().collect(), layer: PlanLayer::Door });
        shapes.push(PlanShape {
            lines: barriers.iter().map(|barrier| barrier.ends.map(Vec3::xz).to_vec()).collect(),
            layer: PlanLayer::Barrier,
        });
        shapes.retain(|shape| !shape.lines.is_empty());

        let standing = (0..scene.object_count())
            .filter(|&object| scene.object(object).is_movable() && world.visible_pose(object).is_some());
        let furniture = standing.map(|object| (scene.object(object).name.clone(), world.bounds(object)));
        let furniture = furniture.filter(|(_, bounds)| {
            is_here(bounds.mins.y) && region.contains_local_point(bounds.center().with_y(floor))
        });
        Self {
            storey,
            height: floor,
            corners: [low.xz(), high.xz()],
            shapes,
            furniture: furniture.collect(),
            barriers,
        }
    }
}

/// The outline of a shut door leaf. Which way it swings is not known.
fn door_outline(leaf: &DoorLeaf) -> Polylines {
    let (hinge, span) = (leaf.hinge.xz(), leaf.span.xz());
    let across = span.perp().normalize_or_zero() * 0.02;
    vec![vec![hinge - across, hinge + across, hinge + span + across, hinge + span - across, hinge - across]]
}

impl Barrier {
    pub fn caption(&self, system: UnitSystem) -> String {
        match self.obstacle {
            Obstacle::Gap { width } => format!("{} wide", system.length(width)),
            Obstacle::Step { rise } => format!("{} step", system.length(rise)),
        }
    }
}
