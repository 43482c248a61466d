//! Stretches what meets a wall when that wall is pushed. A corner in the wall slides along the edge that leads out of
//! it, so that faces at any angle stay in their planes.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::FLUSH;
use super::carving::split_at;
use super::face::Face;
use super::solid::Solid;
use super::zone::Zone;
use crate::math::{edges, on_ground};
use crate::region::{self, Region};

/// An edge leads out of a wall if the cosine between it and the wall's normal is greater.
const MIN_SLIDE_COSINE: f32 = 0.2;
/// What reaches this much further up or down than the wall belongs to another storey too, and stays there.
const MAX_OVERSHOOT: f32 = 0.6;
/// Such a thing is parted this far beyond the wall, which is within the floor between the storeys.
const PARTING: f32 = 0.1;

/// A wall's move along its own normal.
#[derive(Clone, Copy)]
pub struct Push {
    /// The wall, with room for its corners and its finishes.
    pub band: Zone,
    pub distance: f32,
}

impl Push {
    pub fn offset(&self) -> Vec3 {
        self.band.normal() * self.distance
    }

    /// How a point moves that slides along a direction. Gives `None` if that runs along the wall.
    pub fn along(&self, direction: Vec3) -> Option<Vec3> {
        let rate = direction.normalize_or_zero().dot(self.band.normal());
        (rate.abs() > MIN_SLIDE_COSINE).then(|| direction.normalize() * self.distance / rate)
    }

    /// Whether a point is in the band as seen from above.
    fn covers(&self, point: Vec3) -> bool {
        self.band.contains(point.with_y(self.band.bounds.center().y))
    }

    /// Returns whether the solid has changed.
    pub fn stretch(&self, solid: &mut Solid) -> bool {
        let [foot, top] = self.band.limits(1);
        let mut limits = [f32::MIN, f32::MAX];
        for (limit, (end, way)) in limits.iter_mut().zip([(foot, -1.0), (top, 1.0)]) {
            if solid.points().any(|point| self.covers(point) && (point.y - end) * way > MAX_OVERSHOOT) {
                *limit = end + way * PARTING;
                split_at(solid, *limit);
            }
        }
        let is_level_with_wall =
            |face: &Face| face.points().all(|at| (limits[0] - FLUSH..limits[1] + FLUSH).contains(&at.y));
        let (mut moving, mut faces): (Vec<_>, Vec<_>) = solid.faces.drain(..).partition(is_level_with_wall);
        let all_edges = moving.iter().flat_map(Face::edges).flat_map(|(a, b)| [(a, b), (b, a)]);
        let leading_out =
            Vec::from_iter(all_edges.filter(|&(from, to)| self.covers(from) && !self.covers(to)));
        let moved = |point: Vec3| {
            let own = leading_out.iter().filter(|(from, _)| from.distance(point) < FLUSH);
            let shortest = own
                .filter_map(|&(from, to)| self.along(to - from))
                .min_by_key(|step| step.length().to_bits());
            if self.covers(point) { point + shortest.unwrap_or(self.offset()) } else { point }
        };
        let has_changed = moving.iter().flat_map(Face::points).any(|point| self.covers(point));
        for face in &mut moving {
            // Where a face was parted, a ledge joins the part that has moved to the part that has stayed.
            for (limit, up) in limits.into_iter().zip([-1.0, 1.0]) {
                let parted =
                    face.edges().filter(|(a, b)| (a.y - limit).abs().max((b.y - limit).abs()) < FLUSH);
                let ledges =
                    parted.filter_map(|(a, b)| Face::polygon(vec![a, b, moved(b), moved(a)], &face.shading));
                let normal = Vec3::Y * up * face.normal.dot(self.offset()).signum();
                faces.extend(ledges.map(|ledge| Face { normal, ..ledge }));
            }
            if face.points().all(|point| self.covers(point)) {
                face.shading = face.shading.moved(self.offset());
            }
            face.rings.iter_mut().flatten().for_each(|point| *point = moved(*point));
        }
        solid.faces = [faces, moving].concat();
        solid.merge_coplanar();
        has_changed
    }

    /// Moves the sides of an area, in x and z, that lie along a wall of this extent. Gives `None` if none does.
    pub fn stretch_region(&self, area: &Region, [start, end]: [f32; 2]) -> Option<Region> {
        // A side that runs on this far past the wall's end has a corner there, and is not stepped.
        const AT_END: f32 = 0.05;
        let (mut gained, mut lost, band) = (Vec::new(), Vec::new(), &self.band);
        let [near, far] = band.limits(2);
        for contour in area.iter().flatten() {
            let points = Vec::from_iter(contour.iter().map(|&point| on_ground(point.into())));
            let lines = Vec::from_iter(edges(&points));
            for (i, &(a, b)) in lines.iter().enumerate() {
                let [from, to] = [a, b].map(|point| band.local(point));
                let overlap = from.x.max(to.x).min(end) - from.x.min(to.x).max(start);
                if [from.z, to.z].iter().any(|z| !(near..far).contains(z)) || overlap < FLUSH {
                    continue;
                }
                let neighbours = [lines[(i + lines.len() - 1) % lines.len()], lines[(i + 1) % lines.len()]];
                let [first, second] = [(from, neighbours[0]), (to, neighbours[1])].map(|(own, (p, q))| {
                    let is_at_corner = (start - AT_END..end + AT_END).contains(&own.x);
                    let point =
                        band.world(if is_at_corner { own } else { own.with_x(own.x.clamp(start, end)) });
                    [point, point + self.along(q - p).filter(|_| is_at_corner).unwrap_or(self.offset())]
                });
                let strip = [first[0], second[0], second[1], first[1]].map(Vec3::xz);
                let is_outwards = (b - a).xz().perp().dot(self.offset().xz()) < 0.0;
                if is_outwards { &mut gained } else { &mut lost }.push(strip);
            }
        }
        let as_region = |strips: &[[Vec2; 4]]| region::covered_by(strips.iter().copied());
        let grown = region::joined([area.clone(), as_region(&gained)]);
        (gained.len() + lost.len() > 0).then(|| region::tidied(region::without(&grown, &as_region(&lost))))
    }
}
