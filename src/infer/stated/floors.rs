//! Gives floors to a storey that has rooms and no slab, as a model has whose structure is in another file. Every
//! length is in metres.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::Vec4;

use super::slabs::{self, slab, surfaces};
use crate::infer::classes::Class;
use crate::infer::placement::SceneGraph;
use crate::math::{Aabb, BoundingVolume, bounds_of};
use crate::model::{Mesh, Model, Room};
use crate::region::{Region, area, offset, seen_from_above, without};

/// A storey gets floors if more than this share of its rooms' area has none. A stairwell alone rightly has none.
const MIN_BARE_SHARE: f32 = 0.5;
/// Heights from a room's floor: of anything that is a floor to it, and of a slab or a stair that is. A room on a
/// roof may begin at the roof's underside.
const FINISHES: Range<f32> = -0.1..0.1;
const STRUCTURE: Range<f32> = -0.4..1.0;
/// A floor leaves a hole for whatever it would flicker against, and for headroom over a stair or a landing.
const FLUSH: Range<f32> = -0.01..0.01;
const HEADROOM: Range<f32> = -2.2..0.01;
/// Floors join under walls that are no thicker than this, so that doorways have them too.
pub const MAX_WALL_THICKNESS: f32 = 0.7;
/// How far they run on under the outer walls.
const BEARING: f32 = 0.08;
/// Gaps between treads that are narrower than this are not floored.
const MAX_TREAD_GAP: f32 = 0.4;
const COLOUR: Vec4 = Vec4::new(0.42, 0.4, 0.37, 1.0);

/// The rooms whose floors are at one height.
struct Level {
    height: f32,
    outline: Region,
    bounds: Aabb,
}

/// Adds a node, with its entry in `classes`, and a part for each floor.
pub fn add(model: &mut Model, graph: &mut SceneGraph, classes: &mut Vec<Option<Class>>) {
    let mut storeys = BTreeMap::<_, BTreeMap<_, Vec<&Room>>>::new();
    for room in &model.rooms {
        let centimetres = (bounds_of(room.floor.iter().flatten().copied()).mins.y * 100.0).round() as i64;
        storeys.entry(room.stated_storey).or_default().entry(centimetres).or_default().push(room);
    }
    let mut floors = Vec::new();
    for rooms_by_height in storeys.values() {
        let levels: Vec<_> = rooms_by_height.values().map(|rooms| Level::of(rooms)).collect();
        let bare = levels.iter().map(|level| {
            area(&without(&level.outline, &level.surfaces(model, classes, FINISHES, STRUCTURE)))
        });
        if bare.sum::<f32>() > MIN_BARE_SHARE * levels.iter().map(|level| area(&level.outline)).sum::<f32>() {
            floors.extend(levels.iter().filter_map(|level| level.floor(model, classes)));
        }
    }
    if floors.is_empty() {
        return;
    }
    model.assumptions.push("its rooms have no slabs under them, and are given floors".into());
    let material = slabs::add_material(model, "Floor", COLOUR);
    for mesh in floors {
        model.building_bounds.merge(&mesh.bounds);
        slabs::add_part(model, graph, "Floor", mesh, material);
        classes.push(Some(Class::Slab));
    }
}

impl Level {
    fn of(rooms: &[&Room]) -> Self {
        let triangles = || rooms.iter().flat_map(|room| &room.floor).copied();
        let bounds = bounds_of(triangles().flatten());
        Self { height: bounds.mins.y, outline: seen_from_above(triangles()), bounds }
    }

    fn surfaces(
        &self,
        model: &Model,
        classes: &[Option<Class>],
        any: Range<f32>,
        walked: Range<f32>,
    ) -> Region {
        surfaces(model, classes, &self.bounds.loosened(MAX_WALL_THICKNESS), self.height, any, walked)
    }

    /// Gives `None` if nothing is left of the floor.
    fn floor(&self, model: &Model, classes: &[Option<Class>]) -> Option<Mesh> {
        let joined =
            offset(&offset(&self.outline, MAX_WALL_THICKNESS / 2.0), BEARING - MAX_WALL_THICKNESS / 2.0);
        let holes = self.surfaces(model, classes, FLUSH, HEADROOM);
        let holes = offset(&offset(&holes, MAX_TREAD_GAP / 2.0), -MAX_TREAD_GAP / 2.0);
        slab(&without(&joined, &holes), self.height)
    }
}
