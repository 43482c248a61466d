//! The points at which light is found, in patches that share what they learn of their surroundings.

use std::sync::Arc;

use glam::{Affine3A, Vec3};

use super::guide::{Guide, Spiral};
use super::knots::Knots;
use super::packed::luminance;
use super::probes::NO_PROBE;
use super::tracer::{Ray, kind};
use super::world::World;
use crate::model::PartId;

/// How far off its surface a site lies, in metres.
pub const LIFT: f32 = 0.002;
/// A site is covered if nearly all that it sees is nearer than this, or is the inside of something.
const COVER: f32 = 0.035;
/// Nearer than this, the back of any face is taken for the inside of something.
const WITHIN: f32 = 0.35;
const COVER_RAYS: usize = 8;
/// How many rays the first guess at a patch's light is worth.
const GUESS_WEIGHT: f32 = 6.0;

/// One side of a chart, or of a part's loose vertices.
pub struct Surface {
    pub part: PartId,
    pub first_slot: usize,
    pub spread: Spread,
    pub patches: Vec<Patch>,
    /// Its sites have changed since its slots were written.
    pub is_stale: bool,
    /// For slots that no open site reaches.
    pub hidden_light: Vec3,
}

/// How light gets from sites to slots.
pub enum Spread {
    /// A site is a point of the grid. `links` has each point's bits from [`link`].
    Grid { width: usize, links: Vec<u8> },
    /// A site is a knot, and a slot blends several.
    Knots { knots: Arc<Knots>, is_back: bool },
}

pub mod link {
    pub const EXISTS: u8 = 1;
    /// No wall stands between it and the next point along u, or along v.
    pub const ALONG: [u8; 2] = [2, 4];
}

pub struct Patch {
    pub sites: Vec<Site>,
    /// As authored.
    pub centre: Vec3,
    pub normal: Vec3,
    pub guide: Guide,
    /// The next round of rays that it is due; `None` once it has had enough.
    pub round: Option<usize>,
    /// Its first round comes after a move, and cannot trust the light near it.
    pub is_disturbed: bool,
}

pub struct Site {
    /// As authored.
    pub position: Vec3,
    normal: [i8; 3],
    /// In the grid, or among the knots.
    pub index: u32,
    /// It takes its light from its neighbours, or it would darken them.
    pub is_covered: bool,
    pub sees_sun: bool,
    /// Nothing of the building itself keeps the sun off it, or from near it.
    pub may_see_sun: bool,
    pub probe: u8,
    /// Packed, as there are many sites.
    pub lamps: u32,
    pub tally: Tally,
}

/// A weighted mean of what rays have brought back.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub sum: Vec3,
    pub weight: f32,
    /// Of the weighted differences from the mean.
    pub squares: f32,
}

impl Tally {
    pub fn guess(light: Vec3) -> Self {
        Self {
            sum: light * GUESS_WEIGHT,
            weight: GUESS_WEIGHT,
            squares: 2.0 * (luminance(light) * GUESS_WEIGHT).powi(2) / GUESS_WEIGHT,
        }
    }

    pub fn exact(light: Vec3) -> Self {
        Self { sum: light, weight: 1.0, squares: 0.0 }
    }

    pub fn mean(&self) -> Vec3 {
        self.sum / self.weight.max(1e-6)
    }

    /// Of the mean's luminance.
    pub fn variance(&self) -> f32 {
        self.squares / (self.weight * self.weight).max(1e-6)
    }
}

impl Site {
    pub fn new(on_surface: Vec3, normal: Vec3, index: usize) -> Self {
        Self {
            position: on_surface + normal * LIFT,
            normal: (normal * 127.0).round().as_i8vec3().into(),
            index: index as u32,
            is_covered: false,
            sees_sun: false,
            may_see_sun: false,
            probe: NO_PROBE,
            lamps: 0,
            tally: Tally::default(),
        }
    }

    pub fn normal(&self) -> Vec3 {
        glam::I8Vec3::from(self.normal).as_vec3().normalize_or(Vec3::Y)
    }

    /// Its position and normal now.
    pub fn placed(&self, motion: &Affine3A) -> (Vec3, Vec3) {
        (motion.transform_point3(self.position), motion.transform_vector3(self.normal()))
    }

    pub fn is_under_cover(&self, world: &World, part: PartId, motion: &Affine3A, passes: u8) -> bool {
        let (position, normal) = self.placed(motion);
        let (mut open, mut near_backs, mut far_backs, mut within) = (0, 0, 0, 0);
        for direction in Spiral::new(normal, COVER_RAYS, glam::vec2(0.5, 0.1)) {
            match world.hit(&Ray::new(
                position,
                direction,
                passes | kind::DOORWAY | kind::GLASS | kind::CUT_OUT,
            )) {
                Some(hit) if hit.is_from_within() => within += 1,
                Some(hit) if hit.is_back && hit.distance < WITHIN => near_backs += 1,
                Some(hit) if hit.distance < COVER => {}
                Some(hit)
                    if hit.is_back
                        && hit.facet.kind & kind::OBJECT != 0
                        && hit.facet.part as usize != part => {}
                Some(hit) if hit.is_back => far_backs += 1,
                _ if open >= 3 && within == 0 => return false,
                _ => open += 1,
            }
        }
        // Within a hollow wall, some rays run far along it, or meet a beam that is let into it. But with a
        // whole room in sight, the back of a face is only that of a ceiling or wall that is inside out.
        open + far_backs < 2 || within >= 3 || (within + near_backs >= 3 && open < 3)
    }
}

impl Patch {
    pub fn new(mut sites: Vec<Site>) -> Self {
        sites.shrink_to_fit();
        let centre = sites.iter().map(|site| site.position).sum::<Vec3>() / sites.len() as f32;
        let normal = sites.iter().map(Site::normal).sum::<Vec3>().normalize_or(sites[0].normal());
        Self { sites, centre, normal, guide: Guide::even(), round: Some(0), is_disturbed: false }
    }

    pub fn open_sites(&self) -> impl Iterator<Item = &Site> + Clone {
        self.sites.iter().filter(|site| !site.is_covered)
    }
}

/// Sites that share a key share a patch.
pub fn patches<Key: Ord>(mut sites: Vec<(Key, Site)>) -> Vec<Patch> {
    sites.sort_by(|a, b| a.0.cmp(&b.0));
    let lengths: Vec<_> = sites.chunk_by(|a, b| a.0 == b.0).map(<[_]>::len).collect();
    let mut sites = sites.into_iter().map(|(_, site)| site);
    lengths.into_iter().map(|length| Patch::new(sites.by_ref().take(length).collect())).collect()
}

impl Surface {
    pub fn new(part: PartId, first_slot: usize, patches: Vec<Patch>, spread: Spread) -> Self {
        Self { part, first_slot, spread, patches, is_stale: true, hidden_light: Vec3::ZERO }
    }

    /// The slot that a site's light goes to. A knot's is that of the vertex it stands on.
    pub fn slot_of(&self, site: &Site) -> usize {
        let index = site.index as usize;
        self.first_slot
            + match &self.spread {
                Spread::Grid { width, .. } => index / width * super::layout::WIDTH + index % width,
                Spread::Knots { knots, .. } => knots.vertices[index] as usize,
            }
    }
}
