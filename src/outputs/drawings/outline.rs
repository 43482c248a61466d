//! Outlines of a mesh's islands: where a level plane cuts one, and how one looks from above.

use glam::{Affine3A, IVec3, Vec2, Vec3, Vec3Swizzles, vec2};
use rustc_hash::FxHashMap;

use super::polylines::Polylines;
use crate::math::{Aabb, BoundingVolume, Polygon, bounds_of, clip, edges, on_ground, transform_bounds};
use crate::model::PartId;
use crate::sim::World;

/// Points within this many metres of each other are one.
const WELD_DISTANCE: f32 = 2e-4;
/// A line may be straightened by this many metres.
const SIMPLIFY_TOLERANCE: f32 = 0.001;
/// A closed section thinner than this many metres is a wall, and a thicker one is a room, unless its island is known to
/// be solid.
const MAX_WALL_THICKNESS: f32 = 0.7;
/// A fixed part that is more than this many metres tall is a wall.
const MAX_FITTING_HEIGHT: f32 = 2.15;

/// One connected piece of a part's mesh, as triangles where it stands in the world now.
pub struct WorldIsland {
    pub part: PartId,
    pub bounds: Aabb,
    pub triangles: Vec<[Vec3; 3]>,
    pub is_solid: bool,
}

/// Whether a part is tall enough for a wall, and no cupboard or the like.
pub fn is_wall(world: &World, part: PartId) -> bool {
    world.owner(part).is_none() && world.scene.part(part).bounds.extents().y > MAX_FITTING_HEIGHT
}

/// The islands that reach into a region, and are at least `min_size` across. The region and the islands are in the frame
/// that `to_frame` takes the world to.
pub fn islands_seen_in(
    world: &World,
    to_frame: Affine3A,
    region: Aabb,
    min_size: f32,
    is_wanted: impl Fn(PartId) -> bool,
) -> impl Iterator<Item = WorldIsland> {
    let in_world = transform_bounds(&region, &to_frame.inverse());
    let mut parts: Vec<_> =
        world.spatial.parts_in(&in_world).filter(|&part| world.is_in_view(part) && is_wanted(part)).collect();
    parts.sort_unstable();
    parts.into_iter().flat_map(move |part| {
        let (mesh, transform) = world.spatial.placed_mesh(part);
        let transform = to_frame * *transform;
        let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        mesh.islands.iter().filter_map(move |piece| {
            let bounds = transform_bounds(&piece.bounds, &transform);
            (bounds.intersects(&region) && bounds.extents().xz().max_element() >= min_size).then(|| {
                let triangles = piece.triangles.clone().map(|i| mesh.corners_at(i, &transform));
                WorldIsland {
                    part,
                    bounds,
                    triangles: triangles.map(|corners| order.map(|i| corners[i])).collect(),
                    is_solid: piece.is_solid,
                }
            })
        })
    })
}

/// The outline where a level plane cuts something.
#[derive(Default)]
pub struct Section {
    /// Closed lines, round what is solid.
    pub solid: Polylines,
    /// The other lines, which are not filled.
    pub rest: Polylines,
}

impl Section {
    fn of(lines: Polylines, is_solid: bool) -> Self {
        let (closed, open): (Polylines, Polylines) =
            lines.into_iter().partition(|line| line.first() == line.last());
        match is_solid || is_thin(&closed) {
            true => Self { solid: closed, rest: open },
            false => Self { solid: Polylines::new(), rest: [closed, open].concat() },
        }
    }

    /// Finds the walls in a model where each room has its own faces, so that a wall is the space between several
    /// islands. Lines that leave the region, as a hill's do, are ignored.
    pub fn between(faces: &Polylines, region: &Aabb) -> Self {
        let is_within = |line: &&Vec<Vec2>| {
            line.iter().all(|&point| region.contains_local_point(on_ground(point).with_y(region.mins.y)))
        };
        let sides = faces.iter().filter(is_within).flat_map(|line| line.windows(2));
        let mut lines = join_edges(sides.map(|pair| [on_ground(pair[0]), on_ground(pair[1])]));
        // A wide ring with no other in it or round it is a void, such as a loft, and says nothing of the walls.
        let boxes = Vec::from_iter(lines.iter().map(|line| bounds_of(line.iter().copied().map(on_ground))));
        let is_nested =
            |own: &Aabb, other: &Aabb| own != other && (own.contains(other) || other.contains(own));
        let mut own_boxes = boxes.iter();
        let voids = Vec::from_iter(lines.extract_if(.., |line| {
            let own = own_boxes.next().expect("each line has a box");
            let mut walls =
                boxes.iter().filter(|other| other.extents().xz().min_element() > MAX_WALL_THICKNESS);
            !is_thin(std::slice::from_ref(line)) && !walls.any(|other| is_nested(own, other))
        }));
        let Self { solid, rest } = Self::of(lines, false);
        Self { solid, rest: [rest, voids].concat() }
    }
}

/// Whether what closed lines enclose is, on the whole, no thicker than a wall.
fn is_thin(closed: &[Vec<Vec2>]) -> bool {
    let sides =
        closed.iter().flat_map(|line| line.windows(2).map(|pair| (pair[0] - line[0], pair[1] - line[0])));
    let (twice_area, length) =
        sides.fold((0.0, 0.0), |(area, length), (a, b)| (area + a.perp_dot(b), length + a.distance(b)));
    twice_area.abs() < MAX_WALL_THICKNESS * length
}

impl WorldIsland {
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
        Section::of(join_edges(self.triangles.iter().filter_map(crossing)), self.is_solid)
    }

    /// The height of its highest upward face within a region, and the outline of all such faces.
    pub fn top(&self, region: &Aabb) -> (f32, Polylines) {
        let facing = |up: f32| {
            let faces = self.triangles.iter().filter(|&&[a, b, c]| {
                (b - a).cross(c - a).normalize_or_zero().y * up > 0.02
                    && bounds_of([a, b, c]).intersects(region)
            });
            // A sloping face is drawn as far as it lies below the cut.
            let within = |corners: &[Vec3; 3]| {
                clip(&clip(&Polygon::from_iter(*corners), |at| region.maxs.y - at.y), |at| {
                    at.y - region.mins.y
                })
            };
            let faces =
                Vec::from_iter(faces.map(within).filter(|own| own.iter().any(|at| at.y < region.maxs.y)));
            let height = faces.iter().flatten().map(|corner| corner.y).fold(f32::MIN, f32::max);
            (height, join_edges(faces.iter().flat_map(|corners| edges(corners).map(<[_; 2]>::from))))
        };
        // A sheet may be wound either way.
        Some(facing(1.0))
            .filter(|(_, lines)| !lines.is_empty() || self.is_solid)
            .unwrap_or_else(|| facing(-1.0))
    }
}

/// A welded end of some edges.
struct OutlineVertex {
    point: Vec2,
    /// The vertices that its edges lead to.
    next: Vec<usize>,
    /// How many more edges leave it than reach it. An open line starts where this is positive.
    surplus: i32,
}

/// Joins edges end to start, and drops each pair that run along each other both ways.
fn join_edges(edges: impl Iterator<Item = [Vec3; 2]>) -> Polylines {
    let mut numbers: FxHashMap<IVec3, usize> = FxHashMap::default();
    let mut vertices: Vec<OutlineVertex> = Vec::new();
    for ends in edges {
        let [from, to] = ends.map(|end| {
            *numbers.entry((end / WELD_DISTANCE).round().as_ivec3()).or_insert_with(|| {
                vertices.push(OutlineVertex { point: end.xz(), next: Vec::new(), surplus: 0 });
                vertices.len() - 1
            })
        });
        match vertices[to].next.iter().position(|&next| next == from) {
            Some(opposite) => _ = vertices[to].next.swap_remove(opposite),
            None => vertices[from].next.extend((from != to).then_some(to)),
        }
        vertices[from].surplus += 1;
        vertices[to].surplus -= 1;
    }
    let mut starts: Vec<_> = (0..vertices.len()).collect();
    starts.sort_by_key(|&start| vertices[start].surplus <= 0);
    let mut lines = Polylines::new();
    for start in starts {
        while !vertices[start].next.is_empty() {
            let (mut line, mut at) = (vec![vertices[start].point], start);
            while let Some(next) = vertices[at].next.pop() {
                let point = vertices[next].point;
                if let [.., before, last] = line[..]
                    && (last - before).dot(point - last) >= 0.0
                    && (last - before).perp_dot(point - before).abs()
                        <= SIMPLIFY_TOLERANCE * before.distance(point).min(0.05)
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
pub fn fill(lines: &Polylines) -> Vec<[Vec2; 4]> {
    let sides: Vec<_> =
        lines.iter().flat_map(|line| line.windows(2)).map(|pair| (pair[0], pair[1])).collect();
    let mut rows: Vec<_> = sides.iter().map(|(start, _)| start.y).collect();
    rows.sort_by(f32::total_cmp);
    rows.dedup_by(|a, b| *a - *b < WELD_DISTANCE);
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
