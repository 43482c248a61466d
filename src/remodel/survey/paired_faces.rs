//! The walls of a model that has only their faces, in whatever meshes: two parallel faces with no room between them.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashSet;

use super::{Wall, is_any, rooms_beside, seems_outside};
use crate::math::{Aabb, transform_bounds};
use crate::model::{ElementId, Model};
use crate::region::{self, Region};
use crate::remodel::shape::{FLUSH, Zone};

const THICKNESSES: std::ops::Range<f32> = 0.02..0.8;
const MIN_HEIGHT: f32 = 1.7;
const MIN_LENGTH: f32 = 0.25;
/// A smaller triangle, in square metres, is part of some fitting.
const MIN_TRIANGLE_AREA: f32 = 0.002;
/// A scan has more upright triangles than this, and no flat wall.
const MAX_TRIANGLES: usize = 500_000;
const NO_WALLS: &[&str] =
    &["Fitting", "Furniture", "Door", "Stair", "Railing", "Lamp", "Site", "Sky", "Roof"];

/// One connected area of an upright plane.
struct Sheet {
    zone: Zone,
    covered: Region,
    elements: Vec<usize>,
}

/// An upright triangle, with the angle of its plane and the element that has it.
struct Upright {
    angle: f32,
    corners: [Vec3; 3],
    element: usize,
}

/// Each wall, with what its faces cover as seen from its front. The elements of `known` walls are passed over.
pub fn find(model: &Model, known: &[(Wall, Region)]) -> Vec<(Wall, Region)> {
    // These angles are in radians. The second keeps the usual directions from lying at both ends of the range.
    const SAME_ANGLE: f32 = 0.003;
    const SKEW: f32 = 0.3;
    let taken = FxHashSet::from_iter(known.iter().flat_map(|(wall, _)| &wall.elements));
    // A tall window's frame has faces too, which would hide those of the wall that it stands in.
    let glazed = model.parts.iter().filter(|part| !model.materials[part.material].is_opaque());
    let windows = glazed.map(|part| part.element).filter(|&own| is_any(&model.elements[own], &["Window"]));
    let windows = FxHashSet::from_iter(windows);
    let mut all = Vec::new();
    for part in model.parts.iter().filter(|part| part.owner.is_none() && !part.is_backdrop) {
        let (element, mesh) = (&model.elements[part.element], &model.meshes[part.mesh]);
        if !element.guessed.class
            || is_any(element, NO_WALLS)
            || !model.materials[part.material].is_opaque()
            || windows.contains(&part.element)
            || taken.contains(&element.id)
        {
            continue;
        }
        let is_tall = |bounds: &Aabb| transform_bounds(bounds, &part.transform).extents().y > MIN_LENGTH;
        for i in
            mesh.islands.iter().filter(|island| is_tall(&island.bounds)).flat_map(|own| own.triangles.clone())
        {
            let corners @ [a, b, c] = mesh.corners_at(i, &part.transform);
            let (normal, twice_area) = (b - a).cross(c - a).normalize_and_length();
            if twice_area > 2.0 * MIN_TRIANGLE_AREA
                && normal.y.abs() < SAME_ANGLE
                && all.len() < MAX_TRIANGLES
            {
                all.push(Upright {
                    angle: (normal.xz().to_angle() + SKEW).rem_euclid(PI),
                    corners,
                    element: part.element,
                });
            }
        }
    }
    all.sort_by(|a, b| a.angle.total_cmp(&b.angle));
    let mut directions = Vec::new();
    let mut rest = &all[..];
    while let Some(first) = rest.first() {
        let count = rest.partition_point(|own| own.angle <= first.angle + SAME_ANGLE);
        directions.extend(rest.split_off(..count));
    }
    let mut found =
        Vec::from_par_iter(directions.into_par_iter().flat_map_iter(|own| pairs(model, &sheets_of(own))));
    let mut ids = FxHashSet::default();
    found.retain(|(wall, _)| ids.insert(wall.id.clone()));
    found
}

/// The tall sheets that some parallel triangles make, in the order of their planes.
fn sheets_of(parallel: &[Upright]) -> Vec<Sheet> {
    let normal = |own: &Upright| (own.corners[1] - own.corners[0]).cross(own.corners[2] - own.corners[0]);
    let largest = parallel.iter().map(normal).max_by_key(|own| own.length().to_bits()).unwrap_or(Vec3::Z);
    let axes = Zone::around(Vec3::Y.cross(largest).normalize(), []);
    let mut placed =
        Vec::from_iter(parallel.iter().map(|own| (own.corners.map(|at| axes.local(at)), own.element)));
    placed.sort_by(|a, b| a.0[0].z.total_cmp(&b.0[0].z));
    let mut sheets = Vec::new();
    for plane in placed.chunk_by(|a, b| b.0[0].z - a.0[0].z < FLUSH) {
        for patch in
            region::sealed(region::covered_by(plane.iter().map(|(corners, _)| corners.map(Vec3::xy))))
        {
            let (covered, depth) = (vec![patch], plane[0].0[0].z);
            let [min, max] = region::corners(&covered);
            if (max - min).cmpge(Vec2::new(MIN_LENGTH, MIN_HEIGHT)).all() {
                let own = plane
                    .iter()
                    .filter(|([a, b, c], _)| region::contains(&covered, ((a + b + c) / 3.0).xy()));
                let mut elements = Vec::from_iter(own.map(|&(_, element)| element));
                elements.sort_unstable();
                elements.dedup();
                let zone = axes.with(Aabb::new(min.extend(depth), max.extend(depth)));
                sheets.push(Sheet { zone, covered, elements });
            }
        }
    }
    sheets
}

/// A wall wherever two sheets face each other closely, with no third between them.
fn pairs(model: &Model, sheets: &[Sheet]) -> Vec<(Wall, Region)> {
    let mut walls = Vec::<(Wall, Region)>::new();
    for (i, front) in sheets.iter().enumerate() {
        let gap_to = |back: &Sheet| back.zone.bounds.mins.z - front.zone.bounds.mins.z;
        let behind = sheets[i + 1..].iter().take_while(|back| gap_to(back) < THICKNESSES.end);
        let mut hidden = Vec::<Zone>::new();
        for back in behind.filter(|back| gap_to(back) > THICKNESSES.start) {
            let [one, other] = [front, back].map(|sheet| sheet.zone.bounds);
            let shared = Aabb::new(one.mins.max(other.mins), one.maxs.min(other.maxs));
            let zone = front.zone.with(shared).spanning(2, [one.mins.z, other.mins.z]);
            let is_hidden =
                hidden.iter().any(|nearer| nearer.overlap(&zone).xy().cmpgt(zone.size().xy() / 2.0).all());
            if zone.size().x < MIN_LENGTH
                || zone.size().y < MIN_HEIGHT
                || is_hidden
                || !parts_rooms(model, &zone)
            {
                continue;
            }
            hidden.push(zone);
            let covered = region::common(
                &region::joined([front.covered.clone(), back.covered.clone()]),
                &zone.elevation(),
            );
            let offset = ((zone.centre() - model.building_bounds.mins) * 100.0 + 0.37).floor();
            let elements = [&front.elements, &back.elements].into_iter().flatten();
            let wall = Wall {
                id: ElementId(format!("Wall@{},{},{}/faces", offset.x, offset.y, offset.z)),
                name: name_of(model, &zone),
                elements: elements.map(|&element| model.elements[element].id.clone()).collect(),
                is_whole: false,
                fault: None,
                is_load_bearing: false,
                is_outside: seems_outside(model, &zone),
                zone,
            };
            walls.push((wall, covered));
        }
    }
    walls
}

/// A wall has a room beside it, and none inside it, as the space between a cupboard and a wall has.
fn parts_rooms(model: &Model, zone: &Zone) -> bool {
    model.rooms.is_empty() || (model.room_at(zone.centre()).is_none() && rooms_beside(model, zone) != [0, 0])
}

/// Such a wall has no name in the file, so it is called after its rooms.
fn name_of(model: &Model, zone: &Zone) -> String {
    const INTO_ROOM: f32 = 0.3;
    let room =
        |side: f32| model.room_at(zone.centre() + zone.normal() * side * (zone.size().z / 2.0 + INTO_ROOM));
    match [-1.0, 1.0].map(room) {
        [Some(one), Some(other)] if one.id != other.id => {
            format!("Wall between {} and {}", one.name, other.name)
        }
        [Some(room), _] | [_, Some(room)] => format!("Wall of {}", room.name),
        [None, None] => "Wall".into(),
    }
}
