//! Floor plans: each storey as flat shapes, for the SVG sheet and for the small plan in the window.

pub mod outline;
pub mod picture;
pub mod sheet;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};

use self::outline::{Lines, Section, is_wall, lumps};
use crate::length::UnitSystem;
use crate::math::Aabb;
use crate::model::{AlphaMode, DoorLeaf, ObjectKind};
use crate::sim::World;
use crate::sim::reach::{Barrier, GROUNDS, Obstacle, Reach};

/// All in metres. Walls are cut this far above the floor, and what is up to this far below it shows.
const CUT: f32 = 1.25;
const BELOW: f32 = 1.3;
const SMALLEST: f32 = 0.08;
/// Furniture shows up to this far above the cut.
const ABOVE: f32 = 1.2;

pub struct Plan {
    pub storey: usize,
    /// Of the floor.
    pub height: f32,
    /// The corners of what is drawn, as x and z.
    pub corners: [Vec2; 2],
    /// From the bottom up.
    pub shapes: Vec<Shape>,
    /// Each piece of furniture on the floor, and the box round it.
    pub furniture: Vec<(String, Aabb)>,
    pub barriers: Vec<Barrier>,
}

pub struct Shape {
    pub lines: Lines,
    pub ink: Ink,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ink {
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

impl Ink {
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

    /// Its name, its fill and its stroke as RGBA, and the stroke's width in metres.
    pub fn style(self) -> (&'static str, u32, u32, f32) {
        match self {
            Self::Floor => ("floor", 0xf4f1eaff, 0xddd8ccff, 0.006),
            Self::Fitting => ("fitting", 0xe9e7e2ff, 0x8d8f93ff, 0.008),
            Self::Furniture => ("furniture", 0xfdf0d9ff, 0x8a6a3cff, 0.008),
            Self::Reach => ("reach", 0x2fb59655, 0, 0.0),
            Self::Wall => ("wall", 0x33373eff, 0x33373eff, 0.008),
            Self::Glass => ("glass", 0, 0x4c9fd6ff, 0.02),
            Self::Line => ("line", 0, 0x33373eff, 0.016),
            Self::Door => ("door", 0, 0x6b7078ff, 0.01),
            Self::Barrier => ("barrier", 0, 0xe0362cff, 0.07),
        }
    }
}

impl Plan {
    pub fn draw(world: &World, storey: usize, reach: Option<&Reach>) -> Self {
        let (scene, building) = (&world.scene, &world.scene.building);
        let floor = building.storeys[storey].elevation;
        let around =
            building.rooms_bounds.add_half_extents(Vec3::splat(if reach.is_some() { GROUNDS } else { 0.3 }));
        let [low, high] = [
            around.mins.max(scene.building.building_bounds.mins - 0.1),
            around.maxs.min(scene.building.building_bounds.maxs + 0.1),
        ];
        let region = Aabb::new(low.with_y(floor - BELOW), high.with_y(floor + CUT));
        let is_here = |height: f32| building.storey_at(height) == storey;

        let (mut seen, mut cut, mut faces) = (Vec::new(), Vec::new(), Lines::new());
        let whole_storey = Aabb::new(region.mins, region.maxs + Vec3::Y * ABOVE);
        for lump in lumps(world, &whole_storey, SMALLEST) {
            let part = scene.part(lump.part);
            match part.owner.map(|object| (object, scene.object(object).kind)) {
                Some((object, ObjectKind::Movable { .. })) if is_here(world.bounds(object).mins.y) => {
                    let (top, lines) = lump.top(&whole_storey);
                    seen.push((top, Shape { lines, ink: Ink::Furniture }));
                }
                Some(_) => {}
                None => {
                    let (top, lines) = lump.top(&region);
                    seen.push((
                        top,
                        Shape { lines, ink: if top < floor + 0.04 { Ink::Floor } else { Ink::Fitting } },
                    ));
                    let Section { solid, rest } = lump.section(floor + CUT);
                    let inks = match scene.material_of(lump.part).alpha {
                        AlphaMode::Blend => [Ink::Glass; 2],
                        _ if is_wall(world, lump.part) => [Ink::Wall, Ink::Line],
                        _ => [Ink::Fitting, Ink::Door],
                    };
                    faces.extend(rest.iter().filter(|_| inks[0] != Ink::Glass).cloned());
                    cut.extend([solid, rest].into_iter().zip(inks).map(|(lines, ink)| Shape { lines, ink }));
                }
            }
        }
        cut.push(Shape { lines: Section::between(&faces, &region).solid, ink: Ink::Wall });
        seen.sort_by(|a, b| a.0.total_cmp(&b.0));
        cut.sort_by_key(|shape| shape.ink != Ink::Fitting);

        let reached = reach.into_iter().flat_map(Reach::rectangles).filter(|[corner, _]| is_here(corner.y));
        let reached = reached.map(|[a, b]| vec![a.xz(), vec2(b.x, a.z), b.xz(), vec2(a.x, b.z), a.xz()]);
        let doors = scene.objects().filter_map(|object| match object.kind {
            ObjectKind::Door(leaf)
                if is_here(leaf.hinge.y) && region.contains_local_point(leaf.hinge.with_y(floor)) =>
            {
                Some(door(&leaf))
            }
            _ => None,
        });
        let barriers: Vec<_> = reach
            .iter()
            .flat_map(|reach| &reach.barriers)
            .filter(|barrier| is_here(barrier.ends[0].y))
            .copied()
            .collect();
        let mut shapes: Vec<_> = seen.into_iter().map(|(_, shape)| shape).collect();
        shapes.push(Shape { lines: reached.collect(), ink: Ink::Reach });
        shapes.append(&mut cut);
        shapes.push(Shape { lines: doors.flatten().collect(), ink: Ink::Door });
        shapes.push(Shape {
            lines: barriers.iter().map(|barrier| barrier.ends.map(Vec3::xz).to_vec()).collect(),
            ink: Ink::Barrier,
        });
        shapes.retain(|shape| !shape.lines.is_empty());

        let standing = (0..scene.object_count())
            .filter(|&object| scene.object(object).is_movable() && world.visible_pose(object).is_some());
        let furniture = standing.map(|object| (scene.object(object).name.clone(), world.bounds(object)));
        let furniture = furniture.filter(|(_, around)| {
            is_here(around.mins.y) && region.contains_local_point(around.center().with_y(floor))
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

/// A shut leaf. Which way it swings is not known.
fn door(leaf: &DoorLeaf) -> Lines {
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
