//! Tells the building from its surroundings, and its fabric from its fittings. Lengths are in metres.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::outline::{WorldIsland, is_wall, islands_seen_in};
use super::polylines::corners_round;
use crate::math::{Aabb, BoundingVolume, bounds_of, on_ground, transform_bounds, union};
use crate::model::{AlphaMode, Element, ObjectKind, PartId};
use crate::sim::World;

/// Eaves, porches and steps may reach this far from the walls.
const MAX_PROJECTION: f32 = 3.0;
/// What is this near to the walls is fixed to them.
const TOUCHING: f32 = 0.03;
/// A large thing that reaches less far over the walls, as a tree's crown may, only stands beside them.
const MIN_OVERLAP: f32 = 1.0;
/// A shorter wall is a post, and no part of the building's outline.
pub const MIN_WALL_LENGTH: f32 = 0.5;
/// A downpipe or a pier is shorter than this, and does not make the building larger.
const MIN_OUTSIDE_WALL_LENGTH: f32 = 1.2;
/// What reaches further from the rooms, as a porch does, is not guessed to be an outside wall.
const MAX_WALL_THICKNESS: f32 = 1.2;
/// A part that is this wide each way is a floor or a roof.
const MIN_SLAB_WIDTH: f32 = 1.8;
const STATED_FABRIC: &[&str] = &[
    "Wall",
    "Column",
    "Slab",
    "Roof",
    "Beam",
    "Footing",
    "Foundation",
    "Pile",
    "Chimney",
    "ElementPart",
    "Covering",
    "Ceiling",
];
const GUESSED_FABRIC: &[&str] = &["Slab", "Roof", "Ceiling", "Beam", "Foundation"];
const FITTINGS: &[&str] = &[
    "Window", "Door", "Railing", "Furni", "Fitting", "Lamp", "Member", "Plate", "Flow", "Terminal", "Segment",
];
const SITE: &[&str] = &["Site", "Geographic"];

/// What a part is to a drawing.
#[derive(Clone, Copy, PartialEq)]
pub enum Substance {
    /// Walls, floors and roofs, which are filled in where they are cut.
    Fabric,
    Stair,
    Glass,
    DoorLeaf,
    Fitting,
    Furniture,
    Ground,
    /// A plant, a path or anything else that stands round the building.
    Garden,
    /// The part is out of view, or is to be demolished.
    Absent,
}

/// The building that is drawn.
pub struct Subject<'a> {
    pub world: &'a World,
    /// Plans have the scene's x and z as their x and y, once those are turned back by this.
    pub yaw: f32,
    /// The corners round the rooms and walls of all storeys, on a plan.
    pub walled: [Vec2; 2],
    /// The box round all that is drawn, in a plan's axes.
    pub bounds: Aabb,
    substances: Vec<Substance>,
}

impl<'a> Subject<'a> {
    /// The building as it is to be.
    pub fn of(world: &'a World, yaw: f32) -> Self {
        Self::without(world, yaw, |element| element.is_demolished)
    }

    pub fn without(world: &'a World, yaw: f32, is_left_out: impl Fn(&Element) -> bool + Sync) -> Self {
        let (scene, building, to_plan) =
            (&world.scene, &world.scene.building, Affine3A::from_rotation_y(-yaw));
        let parts = || (0..scene.part_count()).into_par_iter();
        let boxes = Vec::from_par_iter(parts().map(|part| box_round(world, part, to_plan)));
        let mut wholes = vec![Aabb::new_invalid(); scene.element_count()];
        scene.parts().zip(&boxes).for_each(|(part, own)| wholes[part.element].merge(own));
        let leafy = (0..scene.part_count()).filter(|&part| scene.material_of(part).is_alpha_tested());
        let leafy = FxHashSet::from_iter(leafy.map(|part| scene.part(part).element));
        let mut substances = Vec::from_par_iter(parts().map(|part| {
            match is_left_out(scene.element(scene.part(part).element)) {
                true => Substance::Absent,
                false => substance_of(world, part, &boxes[part]),
            }
        }));

        let indoors = transform_bounds(&building.rooms_bounds, &to_plan);
        let floors = building.rooms.iter().flat_map(|room| room.floor.iter().flatten());
        let floors = corners_round(floors.map(|corner| corner.rotate_y(-yaw).xz()));
        let is_outline = |&part: &PartId| {
            let element = scene.part(part).element;
            substances[part] == Substance::Fabric
                && !leafy.contains(&element)
                && !is_any(scene.element(element), GUESSED_FABRIC)
                && boxes[part].extents().y > 1.0
                && boxes[part].extents().xz().max_element() > MIN_OUTSIDE_WALL_LENGTH
                && covers([indoors.mins.xz() - 0.1, indoors.maxs.xz() + 0.1], &boxes[part])
                && floors.filter(|_| scene.element(element).guessed.class).is_none_or(|[low, high]| {
                    covers([low - MAX_WALL_THICKNESS, high + MAX_WALL_THICKNESS], &boxes[part])
                })
        };
        let walls = (0..boxes.len()).filter(is_outline).flat_map(|part| [boxes[part].mins, boxes[part].maxs]);
        let walled = corners_round(walls.map(Vec3::xz).chain(floors.into_iter().flatten()));
        let walled = walled.filter(|_| !building.rooms.is_empty());
        let walled = walled.unwrap_or([indoors.mins.xz(), indoors.maxs.xz()]);

        let entrance = building.storeys[building.storey_at(building.start.feet.y)].elevation;
        for ((part, own), substance) in scene.parts().zip(&boxes).zip(&mut substances) {
            if *substance != Substance::Absent {
                let standing = Standing { walled, entrance, own, whole: &wholes[part.element] };
                let outside = standing.outside_as(scene.element(part.element), leafy.contains(&part.element));
                *substance = outside.unwrap_or(*substance);
            }
        }
        let drawn =
            union(boxes.iter().zip(&substances).filter(|(_, own)| own.is_building()).map(|(own, _)| *own));
        let [low, high] = [walled[0] - MAX_PROJECTION, walled[1] + MAX_PROJECTION].map(on_ground);
        let limits = Aabb::new(low.with_y(f32::MIN), high.with_y(f32::MAX));
        Self { world, yaw, walled, bounds: drawn.intersection(&limits).unwrap_or(indoors), substances }
    }

    pub fn to_plan(&self) -> Affine3A {
        Affine3A::from_rotation_y(-self.yaw)
    }

    /// Where a point of the scene lies on a plan.
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        point.rotate_y(-self.yaw).xz()
    }

    pub fn substance(&self, part: PartId) -> Substance {
        self.substances[part]
    }

    /// The building's islands that reach into a region, in the frame that `to_frame` takes the world to. Those that
    /// lie round the building in one mesh with it are left out.
    pub fn islands(
        &self,
        to_frame: Affine3A,
        region: Aabb,
        min_size: f32,
        is_wanted: impl Fn(Substance) -> bool,
    ) -> impl Iterator<Item = (WorldIsland, Substance)> {
        let (to_plan, near) = (self.to_plan() * to_frame.inverse(), self.bounds.loosened(TOUCHING));
        let is_wanted = move |part| self.substance(part).is_building() && is_wanted(self.substance(part));
        islands_seen_in(self.world, to_frame, region, min_size, is_wanted)
            .filter(move |island| transform_bounds(&island.bounds, &to_plan).intersects(&near))
            .map(|island| {
                let substance = self.substance(island.part);
                (island, substance)
            })
    }
}

impl Substance {
    pub fn is_building(self) -> bool {
        !matches!(self, Self::Ground | Self::Garden | Self::Absent)
    }
}

/// Where a part and its whole element stand, in a plan's axes.
struct Standing<'a> {
    walled: [Vec2; 2],
    /// The level of the entrance's storey.
    entrance: f32,
    own: &'a Aabb,
    whole: &'a Aabb,
}

impl Standing<'_> {
    /// What the part is, if it is no part of the building.
    fn outside_as(&self, element: &Element, is_leafy: bool) -> Option<Substance> {
        let Self { walled: [low, high], entrance, own, whole } = *self;
        let is_near = |bounds: &Aabb| covers([low - MAX_PROJECTION, high + MAX_PROJECTION], bounds);
        let bounds = if is_near(whole) { whole } else { own };
        let (size, middle) = (bounds.extents(), bounds.center().xz());
        let [touches, overlaps] = [TOUCHING, -MIN_OVERLAP].map(|margin| {
            bounds.mins.xz().cmplt(high + margin).all() && bounds.maxs.xz().cmpgt(low - margin).all()
        });
        let is_flat = size.xz().min_element() > MIN_SLAB_WIDTH.max(3.0 * size.y);
        let is_site = is_any(element, SITE) && size.xz().min_element() > MIN_SLAB_WIDTH;
        let is_built =
            !element.guessed.class && (is_any(element, STATED_FABRIC) || is_any(element, FITTINGS));
        if (is_site && (is_flat || !element.guessed.class))
            || (!is_near(bounds) && is_flat && bounds.mins.y < entrance + 0.5)
        {
            return Some(Substance::Ground);
        }
        let is_attached = is_built
            || (touches
                && !is_leafy
                && (bounds.maxs.y > entrance + 2.0 || is_any(element, &["Stair", "Railing"])))
            || (!element.guessed.class && is_any(element, &["Stair", "Ramp"]));
        let is_building = match is_near(bounds) {
            true => middle.clamp(low, high) == middle || is_attached,
            false => overlaps || (touches && is_built),
        };
        (!is_building).then_some(Substance::Garden)
    }
}

fn covers([low, high]: [Vec2; 2], bounds: &Aabb) -> bool {
    bounds.mins.xz().cmpge(low).all() && bounds.maxs.xz().cmple(high).all()
}

fn is_any(element: &Element, words: &[&str]) -> bool {
    words.iter().any(|word| element.class.contains(word))
}

/// A small part's own box is near enough, and saves going through its points.
fn box_round(world: &World, part: PartId, to_plan: Affine3A) -> Aabb {
    let (mesh, transform) = world.spatial.placed_mesh(part);
    let transform = to_plan * *transform;
    let rough = transform_bounds(&mesh.bounds, &transform);
    if rough.extents().max_element() < 1.0 { rough } else { bounds_of(mesh.points(&transform)) }
}

fn substance_of(world: &World, part: PartId, bounds: &Aabb) -> Substance {
    let (scene, own) = (&world.scene, world.scene.part(part));
    let element = scene.element(own.element);
    let is_hidden = own.owner.is_some_and(|object| world.visible_pose(object).is_none());
    match own.owner.map(|object| scene.object(object).kind) {
        _ if is_hidden || own.is_backdrop || !world.is_in_view(part) => Substance::Absent,
        Some(ObjectKind::Veneer) => Substance::Absent,
        Some(ObjectKind::Movable { .. }) => Substance::Furniture,
        Some(ObjectKind::Door(_)) => Substance::DoorLeaf,
        Some(ObjectKind::Overhead) => Substance::Fitting,
        None if scene.material_of(part).alpha == AlphaMode::Blend => Substance::Glass,
        None if is_any(element, &["Stair", "Ramp"]) => Substance::Stair,
        None if is_any(element, FITTINGS) => Substance::Fitting,
        None if is_any(element, if element.guessed.class { GUESSED_FABRIC } else { STATED_FABRIC }) => {
            Substance::Fabric
        }
        None if is_cupboard(world, part, bounds) => Substance::Fitting,
        None if is_wall(world, part) || bounds.extents().xz().min_element() > MIN_SLAB_WIDTH => {
            Substance::Fabric
        }
        None => Substance::Fitting,
    }
}

/// A tall cupboard is as deep as a thick wall, but stops short of the ceiling.
fn is_cupboard(world: &World, part: PartId, bounds: &Aabb) -> bool {
    const DEPTHS: std::ops::Range<f32> = 0.33..1.0;
    const GAPS: std::ops::Range<f32> = 0.02..2.0;
    let (own, size) = (world.scene.part(part), bounds.extents());
    let is_other = |other| world.is_building(other) && world.scene.part(other).element != own.element;
    let under_top = own.bounds.center().with_y(own.bounds.maxs.y - GAPS.start);
    size.y > 1.0
        && DEPTHS.contains(&size.xz().min_element())
        && (world.spatial.cast_ray(under_top, Vec3::Y, GAPS.end, is_other))
            .is_some_and(|hit| !hit.is_back && hit.distance > 2.0 * GAPS.start)
}
