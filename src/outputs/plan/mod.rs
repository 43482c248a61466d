//! Floor plans: each storey as flat shapes, for the printed sheets and for the small plan in the window.

mod labels;
pub mod outline;
pub mod picture;
pub mod sheet;
mod symbols;
mod title_block;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec2};

use self::outline::{Polylines, Section, is_wall, islands_seen_in};
use self::symbols::Stairs;
use crate::length::UnitSystem;
use crate::math::{Aabb, BoundingVolume, affine, bounds_of, on_ground, transform_bounds};
use crate::model::{AlphaMode, ObjectKind, PartId};
use crate::sim::World;
use crate::sim::reach::{Barrier, OUTDOOR_MARGIN, Obstacle, Reach};

/// Walls are cut this many metres above the floor.
const CUT_HEIGHT: f32 = 1.25;
/// The plan shows what is up to this many metres below the floor.
const VIEW_DEPTH: f32 = 1.3;
/// Anything smaller across than this many metres is left out.
const MIN_SIZE: f32 = 0.08;
/// Furniture and high windows show up to this many metres above the cut.
const SHOWN_ABOVE_CUT: f32 = 1.2;
/// The margin round the building and the least length of a wall, in metres. A shorter line of wall is a post, and no
/// part of its outline.
const MARGIN: f32 = 0.3;
const MIN_WALL_LENGTH: f32 = 0.5;
/// These distances are in metres outside the walls. A sheet shows the sills and not the planting, and a door that is
/// further off is a gate.
const SILL_PROJECTION: f32 = 0.07;
const MAX_SWING_OUTSIDE: f32 = 1.5;

/// The floor plan of one storey. Its x and y are the scene's x and z, once those are turned back by its yaw.
pub struct Plan {
    pub storey: usize,
    pub yaw: f32,
    /// The least and greatest corner of what is drawn.
    pub corners: [Vec2; 2],
    /// The corners round everything but the doors' swings, which may reach further.
    pub edge: [Vec2; 2],
    /// The corners round the outsides of the plan's walls, if it has any.
    pub wall_corners: Option<[Vec2; 2]>,
    /// The shapes in the order of drawing, from the bottom up.
    pub shapes: Vec<PlanShape>,
    /// Each piece of furniture on the floor, and the box round it.
    pub furniture: Vec<(String, Aabb)>,
    /// Where each stair begins, and whether it goes up from there.
    pub stair_feet: Vec<(Vec2, bool)>,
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
    /// What is cut, and is no wall.
    Joinery,
    Door,
    /// A stair's arrow, and the line where the plan cuts it.
    Stair,
    Barrier,
}

/// How a layer is drawn. Colours are RGBA, and 0 is none.
pub struct LayerStyle {
    /// The layer's class in the SVG.
    pub class: &'static str,
    pub fill: u32,
    pub stroke: u32,
    /// The width of a line, in millimetres on paper.
    pub stroke_width: f32,
}

impl PlanLayer {
    pub const ALL: [Self; 11] = [
        Self::Floor,
        Self::Fitting,
        Self::Furniture,
        Self::Reach,
        Self::Wall,
        Self::Glass,
        Self::Line,
        Self::Joinery,
        Self::Door,
        Self::Stair,
        Self::Barrier,
    ];

    pub fn style(self) -> LayerStyle {
        let (class, fill, stroke, stroke_width) = match self {
            Self::Floor => ("floor", 0xfaf8f3ff, 0xd5d1c7ff, 0.1),
            Self::Fitting => ("fitting", 0xffffffff, 0x55585eff, 0.15),
            Self::Furniture => ("furniture", 0xfdf5e6ff, 0x8a7550ff, 0.13),
            Self::Reach => ("reach", 0x2fb59655, 0, 0.0),
            Self::Wall => ("wall", 0x2b2e34ff, 0x2b2e34ff, 0.15),
            Self::Glass => ("glass", 0, 0x2f86c2ff, 0.25),
            Self::Line => ("line", 0, 0x2b2e34ff, 0.35),
            Self::Joinery => ("joinery", 0, 0x44484fff, 0.18),
            Self::Door => ("door", 0, 0x44484fff, 0.18),
            Self::Stair => ("stair", 0, 0x2b2e34ff, 0.22),
            Self::Barrier => ("barrier", 0, 0xe0362cff, 1.2),
        };
        LayerStyle { class, fill, stroke, stroke_width }
    }
}

impl Plan {
    /// The plan is square to the building's walls if `yaw` is theirs.
    pub fn draw(world: &World, storey: usize, yaw: f32, reach: Option<&Reach>) -> Self {
        let (scene, building, to_plan) =
            (&world.scene, &world.scene.building, Affine3A::from_rotation_y(-yaw));
        let (floor, flat) = (building.storeys[storey].elevation, |point: Vec3| point.rotate_y(-yaw).xz());
        let margin = if reach.is_some() { OUTDOOR_MARGIN } else { MARGIN };
        let around =
            building.rooms_bounds.loosened(margin).intersection(&building.building_bounds.loosened(MARGIN));
        let around = transform_bounds(&around.unwrap_or(building.rooms_bounds), &to_plan);
        let region =
            Aabb::new(around.mins.with_y(floor - VIEW_DEPTH), around.maxs.with_y(floor + CUT_HEIGHT));
        let is_here = |height: f32| building.storey_at(height) == storey;

        let (mut projected, mut cut, mut faces) = (Vec::new(), Vec::new(), Polylines::new());
        let (whole_storey, mut stairs) =
            (Aabb::new(region.mins, region.maxs + Vec3::Y * SHOWN_ABOVE_CUT), Stairs::default());
        for island in islands_seen_in(world, to_plan, whole_storey, MIN_SIZE) {
            match scene.part(island.part).owner.map(|object| (object, scene.object(object).kind)) {
                Some((object, ObjectKind::Movable { .. })) if is_here(world.bounds(object).mins.y) => {
                    let (top, lines) = island.top(&whole_storey);
                    projected.push((top, PlanShape { lines, layer: PlanLayer::Furniture }));
                }
                Some(_) => {}
                None => {
                    let (top, lines) = island.top(&region);
                    let layer = if top < floor + 0.04 && island.bounds.extents().y < VIEW_DEPTH {
                        PlanLayer::Floor
                    } else {
                        PlanLayer::Fitting
                    };
                    projected.push((top, PlanShape { lines, layer }));
                    stairs.note_treads(&island, &region);
                    let layers = match scene.material_of(island.part).alpha {
                        AlphaMode::Blend => [PlanLayer::Glass; 2],
                        _ if is_cut_solid(world, island.part) => [PlanLayer::Wall, PlanLayer::Line],
                        _ => [PlanLayer::Fitting, PlanLayer::Joinery],
                    };
                    let is_high_window = layers[0] == PlanLayer::Glass
                        && island.bounds.mins.y > floor + CUT_HEIGHT
                        && island.bounds.extents().y > 0.2;
                    let Section { solid, rest } = island.section(if is_high_window {
                        island.bounds.center().y
                    } else {
                        floor + CUT_HEIGHT
                    });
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
        cut.sort_by_key(|shape| (shape.layer != PlanLayer::Fitting, shape.layer == PlanLayer::Glass));

        let is_building = |point: &&Vec2| {
            let point = on_ground(**point).rotate_y(yaw).with_y(building.rooms_bounds.center().y);
            building.rooms_bounds.loosened(0.05).contains_local_point(point)
        };
        let walls = cut
            .iter()
            .filter(|shape| matches!(shape.layer, PlanLayer::Wall | PlanLayer::Line | PlanLayer::Glass));
        let walls = walls
            .flat_map(|shape| &shape.lines)
            .filter(|line| line.iter().any(|point| point.distance(line[0]) > MIN_WALL_LENGTH));
        let wall_corners = corners_round(walls.flatten().filter(is_building).copied());
        let rooms = building
            .rooms
            .iter()
            .filter(|room| room.storey == Some(storey))
            .flat_map(|room| room.floor.iter().flatten());
        let built =
            corners_round(wall_corners.into_iter().flatten().chain(rooms.map(|&corner| flat(corner))));
        // A few stray walls are not the building's outside.
        let whole = [region.mins.xz(), region.maxs.xz()];
        let built = built.filter(|[low, high]| {
            (high - low).cmpge(building.rooms_bounds.extents().xz().min_element() / 4.0 * Vec2::ONE).all()
        });
        let framed = |margin: f32| {
            built.map_or(whole, |[low, high]| [(low - margin).max(whole[0]), (high + margin).min(whole[1])])
        };

        let reached = reach.into_iter().flat_map(Reach::rectangles).filter(|[corner, _]| is_here(corner.y));
        let reached = reached.map(|[a, b]| [a, a.with_x(b.x), b, b.with_x(a.x), a].map(flat).to_vec());
        let doors = scene.objects().enumerate().filter_map(|(id, object)| match object.kind {
            ObjectKind::Door(leaf) if is_here(leaf.hinge.y) => Some(symbols::door(world, id, leaf)),
            _ => None,
        });
        let barriers =
            reach.iter().flat_map(|reach| &reach.barriers).filter(|barrier| is_here(barrier.ends[0].y));
        let barriers: Vec<_> = barriers.copied().collect();
        let is_seen = |tread: Vec3| {
            let tread = tread.rotate_y(yaw);
            world.spatial.is_clear(tread + Vec3::Y * 0.02, tread.with_y(floor + CUT_HEIGHT + 0.1), |part| {
                world.is_building(part)
            })
        };
        let (arrows, stair_feet) = stairs.symbols(floor, is_seen);

        let mut shapes: Vec<_> = projected.into_iter().map(|(_, shape)| shape).collect();
        shapes.push(PlanShape { lines: reached.collect(), layer: PlanLayer::Reach });
        shapes.append(&mut cut);
        let mut doors: Polylines = doors.flatten().map(|line| line.into_iter().map(flat).collect()).collect();
        let [low, high] = framed(margin);
        doors.retain(|line| {
            line.iter().all(|point| point.clamp(low, high).distance(*point) < MAX_SWING_OUTSIDE)
        });
        let corners = corners_round(doors.iter().flatten().copied().chain([low, high])).unwrap_or(whole);
        shapes.push(PlanShape { lines: doors, layer: PlanLayer::Door });
        shapes.push(PlanShape { lines: arrows, layer: PlanLayer::Stair });
        shapes.push(PlanShape {
            lines: barriers.iter().map(|barrier| barrier.ends.map(flat).to_vec()).collect(),
            layer: PlanLayer::Barrier,
        });
        shapes.retain(|shape| !shape.lines.is_empty());

        let furniture = scene.objects().enumerate().filter(|(_, object)| object.is_movable()).filter_map(
            |(id, object)| {
                let pose = affine(&world.visible_pose(id)?);
                Some((object.name.clone(), transform_bounds(&object.bounds, &(to_plan * pose))))
            },
        );
        let furniture = furniture.filter(|(_, bounds)| {
            is_here(bounds.mins.y) && region.contains_local_point(bounds.center().with_y(floor))
        });
        Self {
            storey,
            yaw,
            corners,
            edge: framed(if reach.is_some() { margin } else { SILL_PROJECTION }),
            wall_corners: built.and(wall_corners),
            shapes,
            furniture: furniture.collect(),
            stair_feet,
            barriers,
        }
    }

    /// Where a point of the scene lies on it.
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        point.rotate_y(-self.yaw).xz()
    }
}

/// Whether what the plan cuts through is filled in, as walls and columns are. Frames, stairs and fittings are not.
fn is_cut_solid(world: &World, part: PartId) -> bool {
    let class = &world.scene.element(world.scene.part(part).element).class;
    let is_of = |kinds: &[&str]| kinds.iter().any(|kind| class.contains(kind));
    match world.scene.element(world.scene.part(part).element).guessed.class {
        true => is_wall(world, part) && !is_of(&["Stair", "Railing", "Fitting", "Furniture"]),
        false if is_of(&["Wall", "Column"]) => true,
        false => {
            is_wall(world, part) && !is_of(&["Window", "Door", "Stair", "Railing", "Furni", "Member", "Flow"])
        }
    }
}

fn corners_round(points: impl Iterator<Item = Vec2>) -> Option<[Vec2; 2]> {
    let bounds = bounds_of(points.map(|point| point.extend(0.0)));
    (bounds.mins.x < bounds.maxs.x).then(|| [bounds.mins, bounds.maxs].map(|corner| vec2(corner.x, corner.y)))
}

impl Barrier {
    pub fn caption(&self, system: UnitSystem) -> String {
        match self.obstacle {
            Obstacle::Gap { width } => format!("{} wide", system.length(width)),
            Obstacle::Step { rise } => format!("{} step", system.length(rise)),
        }
    }
}
