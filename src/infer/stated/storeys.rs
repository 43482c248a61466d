//! Picks, from the levels that a file lists, those that have a floor to stand on. Every length here is in metres.

use glam::Vec3;

use crate::infer::classes::Class;
use crate::infer::floor_survey::MIN_HEADROOM;
use crate::infer::hierarchy::NodeTraits;
use crate::infer::shelter::Fabric;
use crate::model::{Model, Storey};

/// Levels that are nearer than this are one, as a slab's top and the finish on it are.
const SAME_LEVEL: f32 = 0.25;
/// A floor belongs to the nearest level, if that is within this.
const MAX_OFFSET: f32 = 0.75;

/// `surveyed` has the height of each floor that the building's shape shows. A file with no floor at all, such as one
/// trade's, keeps all its levels.
pub fn with_floors(fabric: Fabric, traits: &[NodeTraits], surveyed: &[f32]) -> Vec<Storey> {
    const MIN_DOOR_HEIGHT: f32 = 1.7;
    let (model, stated) = (fabric.model, &fabric.model.stated_storeys);
    let level_of = |height: f32| {
        nearest(stated, height).filter(|&own| (stated[own].elevation - height).abs() < MAX_OFFSET)
    };
    // Each level's counts are of its rooms, and of the other signs of a floor.
    let mut counts = vec![(0, 0); stated.len()];
    for room in &model.rooms {
        let floor = room.bounds().mins.y;
        let own = room.stated_storey.filter(|&own| (stated[own].elevation - floor).abs() < SAME_LEVEL);
        own.or(level_of(floor)).or(room.stated_storey).into_iter().for_each(|level| counts[level].0 += 1);
    }
    let doors = model.door_leaves().filter(|leaf| leaf.height > MIN_DOOR_HEIGHT).map(|leaf| leaf.hinge.y);
    let signs = doors.chain(surveyed.iter().copied()).chain(covered_slabs(fabric, traits));
    for height in signs {
        // A step or a sunken floor beside a storey that has rooms makes no storey of a drafting level.
        let has_rooms =
            |&own: &usize| counts[own].0 > 0 && (stated[own].elevation - height).abs() < MAX_OFFSET;
        (0..stated.len())
            .find(has_rooms)
            .or(level_of(height))
            .into_iter()
            .for_each(|level| counts[level].1 += 1);
    }
    let has_any_floor = counts.iter().any(|&count| count != (0, 0));
    let kept =
        Vec::from_iter(stated.iter().zip(counts).filter(|&(_, count)| count != (0, 0) || !has_any_floor));
    let levels = kept.chunk_by(|a, b| b.0.elevation - a.0.elevation < SAME_LEVEL).filter_map(|level| {
        let (main, _) = level.iter().max_by_key(|(_, count)| count)?;
        let mut names = Vec::from_iter(
            level.iter().filter(|(_, (rooms, _))| *rooms > 0).map(|(own, _)| own.name.as_str()),
        );
        names.dedup();
        Some(Storey {
            name: if names.len() == 2 { names.join(" and ") } else { main.name.clone() },
            ..**main
        })
    });
    levels.collect()
}

/// The storey that takes what the file puts on one of its levels: the nearest, or else the one under it.
pub fn storey_of_level(model: &Model, level: usize) -> usize {
    let height = model.stated_storeys[level].elevation;
    let near = nearest(&model.storeys, height)
        .filter(|&own| (model.storeys[own].elevation - height).abs() < SAME_LEVEL);
    near.unwrap_or(model.storeys.partition_point(|storey| storey.elevation < height).saturating_sub(1))
}

fn nearest(storeys: &[Storey], height: f32) -> Option<usize> {
    (0..storeys.len()).min_by_key(|&own| (storeys[own].elevation - height).abs().to_bits())
}

/// The tops of the slabs that have headroom and then a ceiling, as in a frame that has no walls yet.
fn covered_slabs(fabric: Fabric, traits: &[NodeTraits]) -> impl Iterator<Item = f32> {
    // A landing is smaller than this many square metres.
    const MIN_AREA: f32 = 10.0;
    const MAX_TRIANGLES: usize = 2000;
    const MIN_LEVEL_COSINE: f32 = 0.99;
    let slabs = fabric.model.parts.iter().filter(|part| traits[part.node].class == Some(Class::Slab));
    slabs.filter_map(move |part| {
        let mesh = &fabric.model.meshes[part.mesh];
        let triangles =
            (0..mesh.triangles.len().min(MAX_TRIANGLES)).map(|i| mesh.corners_at(i, &part.transform));
        let mut covered = 0.0;
        triangles.map(|[a, b, c]| ((a + b + c) / 3.0, (b - a).cross(c - a) / 2.0)).find_map(
            |(middle, normal)| {
                (normal.normalize_or_zero().y > MIN_LEVEL_COSINE).then_some(())?;
                let ceiling = fabric.ray(middle + Vec3::Y * SAME_LEVEL, Vec3::Y, f32::MAX)?;
                covered += normal.y * f32::from(ceiling.distance + SAME_LEVEL > MIN_HEADROOM);
                (covered > MIN_AREA).then_some(middle.y)
            },
        )
    })
}
