//! Outlines of a mesh's pieces: where a level plane cuts one, and how one looks from above.

use glam::{IVec3, Vec2, Vec3, Vec3Swizzles, vec2};
use rustc_hash::FxHashMap;

use crate::math::{Aabb, BoundingVolume, bounds_of, edges, on_ground, transform_bounds};
use crate::model::PartId;
use crate::sim::World;

/// All in metres. Points nearer than this are one.
const WELD: f32 = 2e-4;
/// A line may be straightened by this much.
const STRAIGHT: f32 = 0.001;
/// A section that is thinner is a wall, and a thicker one is a room, unless its piece is known to be solid.
const THICKEST_WALL: f32 = 0.7;
const TALLEST_FITTING: f32 = 2.15;

/// Lines of x and z. A closed one ends with the point that it began with.
pub type Lines = Vec<Vec<Vec2>>;

/// One connected piece of a part, where it is now.
pub struct Lump {
    pub part: PartId,
    triangles: Vec<[Vec3; 3]>,
    is_solid: bool,
}

/// Whether a part is tall enough for a wall, and no cupboard or the like.
pub fn is_wall(world: &World, part: PartId) -> bool {
    world.owner(part).is_none() && world.scene.part(part).bounds.extents().y > TALLEST_FITTING
}

/// Those that reach into a region, and are no smaller across than `least`.
pub fn lumps<'a>(world: &'a World, region: &'a Aabb, least: f32) -> impl Iterator<Item = Lump> + 'a {
    let mut parts: Vec<_> = world.spatial.parts_in(region).collect();
    parts.sort_unstable();
    parts.into_iter().flat_map(move |part| {
        let (mesh, transform) = world.spatial.placed_mesh(part);
        let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        mesh.islands.iter().filter_map(move |piece| {
            let bounds = transform_bounds(&piece.bounds, transform);
            (bounds.intersects(region) && bounds.extents().xz().max_element() >= least).then(|| {
                let triangles = piece.triangles.clone().map(|i| mesh.corners_at(i, transform));
                Lump {
                    part,
                    triangles: triangles.map(|corners| order.map(|i| corners[i])).collect(),
                    is_solid: piece.is_solid,
                }
            })
        })
    })
}

/// What a level plane cuts.
#[derive(Default)]
pub struct Section {
    /// Closed lines, round what is solid.
    pub solid: Lines,
    pub rest: Lines,
}

impl Section {
    fn of(edges: impl Iterator<Item = [Vec3; 2]>, is_solid: bool) -> Self {
        let (closed, open): (Lines, Lines) =
            joined(edges).into_iter().partition(|line| line.first() == line.last());
        let sides =
            closed.iter().flat_map(|line| line.windows(2).map(|pair| (pair[0] - line[0], pair[1] - line[0])));
        let (twice_area, length) =
            sides.fold((0.0, 0.0), |(area, length), (a, b)| (area + a.perp_dot(b), length + a.distance(b)));
        match is_solid || twice_area.abs() < THICKEST_WALL * length {
            true => Self { solid: closed, rest: open },
            false => Self { solid: Lines::new(), rest: [closed, open].concat() },
        }
    }

    /// Where each room has its own faces, a wall is solid only between those of several pieces. A line that
    /// leaves the region, as a hill's does, is none of them.
    pub fn between(faces: &Lines, region: &Aabb) -> Self {
        let is_within = |line: &&Vec<Vec2>| {
            line.iter().all(|&point| region.contains_local_point(on_ground(point).with_y(region.mins.y)))
        };
        let sides = faces.iter().filter(is_within).flat_map(|line| line.windows(2));
        Self::of(sides.map(|pair| [on_ground(pair[0]), on_ground(pair[1])]), false)
    }
}

impl Lump {
    pub fn section(&self, height: f32) -> Section {
        let crossing = |triangle: &[Vec3; 3]| {
            let through = |low: Vec3, high: Vec3| {
                (low.y < height && high.y >= height)
                    .then(|| low.lerp(high, (height - low.y) / (high.y - low.y)).with_y(0.0))
            };
            Some([
                edges(triangle).find_map(|(a, b)| through(a, b))?,
                edges(triangle).find_map(|(a, b)| through(b, a))?,
            ])
        };
        Section::of(self.triangles.iter().filter_map(crossing), self.is_solid)
    }

    /// Round its faces that look up within a region, and the height of the highest.
    pub fn top(&self, region: &Aabb) -> (f32, Lines) {
        let facing = |up: f32| {
            let faces = self.triangles.iter().filter(move |&&[a, b, c]| {
                (b - a).cross(c - a).normalize_or_zero().y * up > 0.02
                    && (region.mins.y..region.maxs.y).contains(&((a.y + b.y + c.y) / 3.0))
                    && bounds_of([a, b, c]).intersects(region)
            });
            let height = faces.clone().flatten().map(|corner| corner.y).fold(f32::MIN, f32::max);
            (height, joined(faces.flat_map(|corners| edges(corners).map(<[_; 2]>::from))))
        };
        // A sheet may be wound either way.
        Some(facing(1.0))
            .filter(|(_, lines)| !lines.is_empty() || self.is_solid)
            .unwrap_or_else(|| facing(-1.0))
    }
}

/// Joins edges end to start, and drops each pair that run along each other both ways.
fn joined(edges: impl Iterator<Item = [Vec3; 2]>) -> Lines {
    let mut numbers: FxHashMap<IVec3, usize> = FxHashMap::default();
    // Each point, the points that it leads to, and how many more edges leave it than reach it.
    let mut points: Vec<(Vec2, Vec<usize>, i32)> = Vec::new();
    for ends in edges {
        let [from, to] = ends.map(|end| {
            *numbers.entry((end / WELD).round().as_ivec3()).or_insert_with(|| {
                points.push((end.xz(), Vec::new(), 0));
                points.len() - 1
            })
        });
        match points[to].1.iter().position(|&next| next == from) {
            Some(opposite) => _ = points[to].1.swap_remove(opposite),
            None => points[from].1.extend((from != to).then_some(to)),
        }
        points[from].2 += 1;
        points[to].2 -= 1;
    }
    let mut starts: Vec<_> = (0..points.len()).collect();
    starts.sort_by_key(|&start| points[start].2 <= 0);
    let mut lines = Lines::new();
    for start in starts {
        while !points[start].1.is_empty() {
            let (mut line, mut at) = (vec![points[start].0], start);
            while let Some(next) = points[at].1.pop() {
                let point = points[next].0;
                if let [.., before, last] = line[..]
                    && (last - before).dot(point - last) >= 0.0
                    && (last - before).perp_dot(point - before).abs()
                        <= STRAIGHT * before.distance(point).min(0.05)
                {
                    line.pop();
                }
                line.push(point);
                at = next;
            }
            lines.push(line);
        }
    }
    lines
}

/// The inside of closed lines, as quadrilaterals with two sides along x.
pub fn fill(lines: &Lines) -> Vec<[Vec2; 4]> {
    let sides: Vec<_> =
        lines.iter().flat_map(|line| line.windows(2)).map(|pair| (pair[0], pair[1])).collect();
    let mut rows: Vec<_> = sides.iter().map(|(start, _)| start.y).collect();
    rows.sort_by(f32::total_cmp);
    rows.dedup_by(|a, b| *a - *b < WELD);
    let mut quads = Vec::new();
    for (near, far) in rows.iter().copied().zip(rows.iter().copied().skip(1)) {
        let through = sides.iter().filter(|(a, b)| (a.y < near.midpoint(far)) != (b.y < near.midpoint(far)));
        let at =
            |(a, b): &(Vec2, Vec2), z: f32| vec2(a.lerp(*b, ((z - a.y) / (b.y - a.y)).clamp(0.0, 1.0)).x, z);
        let mut through: Vec<_> = through.map(|side| [at(side, near), at(side, far)]).collect();
        through.sort_by(|a, b| (a[0].x + a[1].x).total_cmp(&(b[0].x + b[1].x)));
        quads
            .extend(through.as_chunks().0.iter().map(|[left, right]| [left[0], right[0], right[1], left[1]]));
    }
    quads
}
