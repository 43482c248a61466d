//! Carries the light over to a building that has been remodelled, and finds where it must be solved again.
//!
//! What has changed is told from the surfaces themselves: a sample lies on one that the other building lacks.

use std::sync::Arc;

use glam::{IVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};

use super::colour::unpack;
use super::lit_scene::LitScene;
use super::samples::{Estimate, SamplePoint, SampledSurface};
use super::tracer::{LightRay, TriangleHit, flags};
use crate::model::PartId;
use crate::scene::Scene;

/// A surface that has moved by fewer metres than this is where it was.
const SAME_SURFACE: f32 = 0.01;
/// Space is counted in cubes of this many metres.
const CELL: f32 = 0.5;
/// A change bears on the cells that are this many away, across and upwards.
const REACH: [i32; 2] = [10, 5];
/// Within that, it bears on what can see one of so many of its points, from this many metres off the surface.
const LOOKOUTS: usize = 6;
const STANDOFF: f32 = 0.3;

/// The cubes of space in which something has changed, or that are near those.
#[derive(Default)]
pub struct ChangedCells(FxHashSet<IVec3>);

impl ChangedCells {
    pub fn extend(&mut self, points: impl IntoIterator<Item = Vec3>) {
        self.0.extend(points.into_iter().map(cell_of));
    }

    pub fn holds(&self, point: Vec3) -> bool {
        self.0.contains(&cell_of(point))
    }

    /// These and the cells that touch them.
    pub fn with_neighbours(&self) -> Self {
        self.grown([1, 1])
    }

    /// The cells whose light may be out of date.
    pub fn with_surroundings(&self) -> Self {
        self.grown(REACH)
    }

    fn grown(&self, [across, up]: [i32; 2]) -> Self {
        let along = |cells: &FxHashSet<IVec3>, (axis, reach): (IVec3, i32)| {
            cells.iter().flat_map(|&cell| (-reach..=reach).map(move |step| cell + axis * step)).collect()
        };
        Self(
            [(IVec3::Y, up), (IVec3::X, across), (IVec3::Z, across)]
                .into_iter()
                .fold(self.0.clone(), |cells, way| along(&cells, way)),
        )
    }
}

fn cell_of(point: Vec3) -> IVec3 {
    (point / CELL).floor().as_ivec3()
}

/// A few of the changed points, spread as widely as they can be.
pub fn spread_out(points: &[Vec3]) -> Vec<Vec3> {
    let mut chosen = Vec::from_iter(points.get(points.len() / 2).copied());
    let gap = |point: Vec3, chosen: &[Vec3]| chosen.iter().map(|own| own.distance(point).to_bits()).min();
    while (1..LOOKOUTS).contains(&chosen.len()) {
        chosen.extend(points.iter().copied().max_by_key(|&point| gap(point, &chosen)));
    }
    // A point at the very rim of a change is hidden from half of its room.
    let middle = chosen.iter().sum::<Vec3>() / chosen.len() as f32;
    chosen.into_iter().map(|point| point.move_towards(middle, STANDOFF)).collect()
}

/// Whether a surface has any of `points` in sight.
pub fn sees_any(lit: &LitScene, (position, normal): (Vec3, Vec3), points: &[Vec3]) -> bool {
    const IGNORED: u8 = flags::DOORWAY | flags::GLASS | flags::OBJECT;
    let ahead = lit.closest_hit(&LightRay::new(position, normal, IGNORED).up_to(2.0 * STANDOFF));
    let from = position + normal * ahead.map_or(STANDOFF, |hit| hit.distance / 2.0);
    points.iter().any(|&point| {
        let ray = LightRay::between(from, point, IGNORED);
        lit.is_clear(&ray.up_to((ray.max_distance - STANDOFF).max(0.0)))
    })
}

/// For each of the new scene's parts, the old scene's part that is the same in every way, if there is one.
pub fn same_parts(old: &Scene, new: &Scene) -> Vec<Option<PartId>> {
    let key = |scene: &Scene, id: PartId| {
        let (mesh, transform) = (Arc::as_ptr(scene.prepared_mesh_of(id)).addr(), scene.part(id).transform);
        (mesh, transform.to_cols_array().map(f32::to_bits), id < scene.building.parts.len())
    };
    let mut known = FxHashMap::from_iter((0..old.part_count()).map(|id| (key(old, id), id)));
    (0..new.part_count()).map(|id| known.remove(&key(new, id))).collect()
}

/// The surface of another building that a sample lies on.
fn surface_under<'a>(other: &'a LitScene, (position, normal): (Vec3, Vec3)) -> Option<TriangleHit<'a>> {
    let ray = LightRay::new(position + normal * SAME_SURFACE, -normal, flags::DOORWAY | flags::GLASS);
    other.closest_hit(&ray.up_to(2.5 * SAME_SURFACE)).filter(|hit| !hit.is_inside_solid())
}

/// Gives each sample the light that the old building had there. Returns the places where it had no surface.
pub fn inherit_light(old: &LitScene, new: &LitScene, surfaces: &mut [SampledSurface]) -> Vec<Vec3> {
    let groups = surfaces.par_iter_mut().flat_map(|surface| {
        let (motion, is_glass) =
            (new.motion(surface.owner), !new.traced.scene.material_of(surface.part).is_opaque());
        surface.is_stale = true;
        surface.groups.par_iter_mut().map(move |group| (group, motion, is_glass))
    });
    let lacking = groups.filter_map(|(group, motion, is_glass)| {
        let mut lacking = None;
        for sample in &mut group.samples {
            let placed = sample.placed(&motion);
            let texel = surface_under(old, placed)
                .and_then(|hit| old.traced.texel_at(&hit, |texel| old.metadata.get(texel)));
            // A solution has the lamps' light in it already.
            sample.gathered =
                Estimate::exact(texel.map_or(Vec3::ZERO, |texel| unpack(old.lightmap.get(texel))));
            sample.lamp_light = 0;
            lacking = lacking.or((texel.is_none() && (is_glass || !sample.is_covered)).then_some(placed.0));
        }
        (group.next_pass, group.has_stale_windows) = (None, true);
        lacking
    });
    lacking.collect()
}

/// The places where some of the old building's surfaces were, and the new one has none.
pub fn vacated(old: &LitScene, new: &LitScene, surfaces: &[SampledSurface]) -> Vec<Vec3> {
    let shown =
        surfaces.par_iter().filter_map(|surface| Some((surface, old.motion_if_shown(surface.owner)?)));
    let places = shown.flat_map(|(surface, motion)| {
        surface.groups.par_iter().filter_map(move |group| {
            let has_gone = |sample: &&SamplePoint| surface_under(new, sample.placed(&motion)).is_none();
            group.uncovered_samples().step_by(3).find(has_gone).map(|sample| sample.placed(&motion).0)
        })
    });
    places.collect()
}
