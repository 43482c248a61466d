//! Sees whether a new export has moved or turned the whole building, as a change of base point or of north does.

use std::cmp::Reverse;

use glam::{DVec3, Vec3Swizzles};
use rayon::prelude::*;

use super::frame::LayoutFrame;
use super::matching::{ElementMatcher, SAME_PLACE};
use crate::layout::{Alternative, BuildingRecord, Landmark, List, Shift};
use crate::math::{BoundingVolume, rounded, transform_bounds};
use crate::model::{Island, Model, Part};

/// How many of the largest pieces are measured, to look for the landmarks among them.
const MOST_PIECES: usize = 4000;
/// Areas that differ by less than this share are the same.
const SAME_AREA: f64 = 1e-3;
/// A landmark within this many metres of where a shift puts it bears that shift out.
const AGREEMENT: f64 = 0.01;
/// A shift is believed if landmarks of at least this share of the weight bear it out. The rest may have been remodelled.
const LEAST_SUPPORT: f64 = 1.0 / 3.0;
/// Shifts are proposed by this many of the rarest landmarks, each paired with at most so many lookalikes.
const PROPOSERS: usize = 6;
const MOST_LOOKALIKES: usize = 32;
/// Landmarks that are nearer together than this, in metres, say too little of a turn.
const SHORTEST_BASELINE: f64 = 0.5;
const DECIMALS: i32 = 4;

/// The building's largest fixed pieces, in scene coordinates, the largest first. Sky is left out, and so is open ground
/// unless there is nothing else.
pub fn pieces(building: &Model) -> Vec<Landmark> {
    let site = building.building_bounds.loosened(0.01);
    let fixed = building.parts.iter().filter(|part| part.owner.is_none() && !part.is_backdrop);
    let is_all_ground = !fixed.clone().any(|part| site.contains(&part.bounds));
    let fixed = fixed.filter(|part| is_all_ground || site.contains(&part.bounds));
    let mut islands: Vec<_> = fixed
        .flat_map(|part| building.meshes[part.mesh].islands.iter().map(move |island| (part, island)))
        .collect();
    if islands.len() > MOST_PIECES {
        let size = |(part, island): &(&Part, &Island)| {
            transform_bounds(&island.bounds, &part.transform).extents().length().to_bits()
        };
        islands.select_nth_unstable_by_key(MOST_PIECES, |island| Reverse(size(island)));
        islands.truncate(MOST_PIECES);
    }
    let measure = |(part, island): (&Part, &Island)| {
        let (mut area, mut moment) = (0.0, DVec3::ZERO);
        for triangle in island.triangles.clone() {
            let [a, b, c] = building.meshes[part.mesh]
                .corners_at(triangle, &part.transform)
                .map(|corner| corner.as_dvec3());
            let own = (b - a).cross(c - a).length() / 2.0;
            (area, moment) = (area + own, moment + own * (a + b + c) / 3.0);
        }
        (area > 0.0).then(|| Landmark { area, centroid: building.origin + moment / area })
    };
    let mut pieces: Vec<_> = islands.into_par_iter().filter_map(measure).collect();
    pieces.sort_by(|a, b| b.area.total_cmp(&a.area));
    pieces
}

/// The pieces to keep in a layout, in its coordinates. A piece that is repeated is taken twice at most.
pub fn landmarks(pieces: &[Landmark], shift: Shift) -> Vec<Landmark> {
    let varied = pieces.chunk_by(is_same_size).flat_map(|alike| alike.iter().take(2));
    let in_layout = |piece: &Landmark| Landmark {
        area: rounded(piece.area, DECIMALS + 2),
        centroid: shift.undo(piece.centroid).map(|value| rounded(value, DECIMALS)),
    };
    varied.take(BuildingRecord::MOST_LANDMARKS).map(in_layout).collect()
}

/// What takes one export's scene coordinates to another's. Two buildings that have little in common have none.
pub fn shift_between(old: &Model, new: &Model) -> Shift {
    let record = BuildingRecord {
        file: String::new(),
        content_hashes: Vec::new(),
        metres_per_unit: old.units.metres_per_unit,
        z_up: old.units.z_up,
        shift: Shift::default(),
        landmarks: landmarks(&pieces(old), Shift::default()),
    };
    by_landmarks(&record, &pieces(new)).unwrap_or_default()
}

fn is_same_size(a: &Landmark, b: &Landmark) -> bool {
    (a.area - b.area).abs() <= SAME_AREA * a.area
}

/// A landmark, and where the pieces of its size are now.
struct Sighting<'a> {
    landmark: &'a Landmark,
    lookalikes: Vec<DVec3>,
}

/// The shift that puts most of the landmarks on pieces of their own size, if enough of them agree on one.
pub fn by_landmarks(record: &BuildingRecord, pieces: &[Landmark]) -> Option<Shift> {
    let lookalikes = |landmark| {
        pieces.iter().filter(|piece| is_same_size(landmark, piece)).map(|piece| piece.centroid).collect()
    };
    let mut sightings: Vec<_> = record
        .landmarks
        .iter()
        .map(|landmark| Sighting { landmark, lookalikes: lookalikes(landmark) })
        .collect();
    let weight = |sighting: &Sighting| sighting.landmark.area.sqrt();
    let whole: f64 = sightings.iter().map(weight).sum();
    sightings.retain(|sighting| !sighting.lookalikes.is_empty());
    sightings.sort_by_key(|sighting| sighting.lookalikes.len());
    let support = |shift: Shift| -> f64 {
        let agrees = |sighting: &&Sighting| {
            let expected = shift.apply(sighting.landmark.centroid);
            sighting.lookalikes.iter().any(|found| found.distance(expected) < AGREEMENT)
        };
        sightings.iter().filter(agrees).map(weight).sum()
    };
    let unchanged = (record.shift, support(record.shift));
    if unchanged.1 > whole / 2.0 {
        return Some(record.shift);
    }
    // Of shifts that do equally well, as a symmetrical building's do, the first and plainest is taken.
    let proposals = [Shift::default()]
        .into_iter()
        .chain(proposals(&sightings[..sightings.len().min(PROPOSERS)], record.shift.turn));
    let (shift, support) = proposals
        .map(|shift| (shift, support(shift)))
        .fold(unchanged, |best, next| if next.1 > best.1 + 1e-9 { next } else { best });
    (support > LEAST_SUPPORT * whole).then_some(shift)
}

/// One landmark and a lookalike give an offset, and two give a turn as well.
fn proposals(sightings: &[Sighting], known_turn: f64) -> Vec<Shift> {
    let pairs: Vec<_> = sightings
        .iter()
        .flat_map(|sighting| {
            sighting.lookalikes.iter().take(MOST_LOOKALIKES).map(|&found| (sighting.landmark.centroid, found))
        })
        .collect();
    let through = |(was, is): (DVec3, DVec3), turn: f64| {
        let turned = Shift { turn: rounded(turn, DECIMALS - 1), offset: DVec3::ZERO };
        Shift { offset: (is - turned.apply(was)).map(|value| rounded(value, DECIMALS)), ..turned }
    };
    let mut shifts: Vec<_> = [known_turn, 0.0]
        .into_iter()
        .flat_map(|turn| pairs.iter().map(move |&pair| through(pair, turn)))
        .collect();
    for (i, &first) in pairs.iter().enumerate() {
        for second in &pairs[..i] {
            let (was, is) = ((second.0 - first.0).xz(), (second.1 - first.1).xz());
            if was.length() > SHORTEST_BASELINE && (was.length() - is.length()).abs() < AGREEMENT {
                // A turn about Y runs from Z to X.
                shifts.push(through(first, is.angle_to(was).to_degrees()));
            }
        }
    }
    shifts
}

/// The offset that all of a layout's furniture has moved by, for a layout that has no landmarks. One piece
/// alone may just have been rearranged, so it counts only if its old place is outside the building.
pub fn by_furniture(
    alternatives: &List<Alternative>,
    building: &Model,
    frame: &LayoutFrame,
) -> Option<Shift> {
    let matcher = ElementMatcher::new(building, frame);
    let elements = alternatives.iter().flat_map(Alternative::elements);
    let found = elements.filter_map(|was| {
        Some((was, matcher.named(&was.name).filter(|(_, is)| is.size.distance(was.size) < SAME_PLACE)?))
    });
    let moves: Vec<_> =
        found.map(|(was, (object, is))| (object, was.centre, is.centre - was.centre)).collect();
    let &(first, old_place, offset) = moves.first()?;
    let is_inside =
        frame.to_world(old_place).is_ok_and(|place| building.building_bounds.contains_local_point(place));
    let is_shift = offset.length() > AGREEMENT
        && moves.iter().all(|(_, _, other)| other.distance(offset) < SAME_PLACE)
        && (!is_inside || moves.iter().any(|&(object, ..)| object != first));
    let offset = (frame.shift.offset + frame.shift.rotation() * offset).map(|value| rounded(value, DECIMALS));
    is_shift.then_some(Shift { offset, ..frame.shift })
}
