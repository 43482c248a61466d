//! Tells furniture from the building by its shape and place. Every length here is in metres.

use glam::Vec3;

use super::placed_islands::{IslandId, PlacedIslands};
use super::upright_box::UprightBox;
use crate::math::Aabb;

pub const MAX_LENGTH: f32 = 3.5;
pub const MAX_HEIGHT: f32 = 2.25;
/// Anything flatter is a mat, a threshold or a floor finish.
const MIN_HEIGHT: f32 = 0.12;
const FLOOR_TOLERANCE: f32 = 0.05;

/// Islands that touch, which may be one piece of furniture.
struct FurnitureCandidate<'a> {
    islands: &'a PlacedIslands<'a>,
    members: &'a [IslandId],
    fitted: UprightBox,
}

pub fn is_furniture_sized(bounds: &Aabb) -> bool {
    let size = bounds.extents();
    size.y <= MAX_HEIGHT && size.x.max(size.z) <= MAX_LENGTH
}

/// Whether a cluster is furniture, and not a piece of wall, a railing, a step or a fitting.
pub fn stands_free(islands: &PlacedIslands, cluster: &[IslandId]) -> bool {
    let bounds = islands.bounds(cluster);
    if !is_furniture_sized(&bounds) || bounds.extents().y < MIN_HEIGHT {
        return false;
    }
    let candidate = FurnitureCandidate { islands, members: cluster, fitted: islands.upright_box(cluster) };
    candidate.stands_on_floor(FLOOR_TOLERANCE)
        && !candidate.is_pierced(|_| true)
        && !candidate.is_screen()
        && !candidate.is_built_in()
        && (!candidate.is_step() || candidate.has_knee_room())
}

/// Whether one thing of the file's is furniture, though it touches others, as one unit in a kitchen does.
pub fn stands_among_others(islands: &PlacedIslands, members: &[IslandId]) -> bool {
    FurnitureCandidate::if_bulky_and_detailed(islands, members).is_some_and(|candidate| {
        // A model may lack the finishes of its floors, or have no floors at all.
        const MAX_FINISH: f32 = 0.16;
        (candidate.stands_on_floor(MAX_FINISH) || candidate.stands_where_walls_do())
            && !candidate.is_pierced(|bounds| bounds.extents().y > MAX_HEIGHT)
            && (!candidate.is_step() || candidate.has_level_top() || candidate.has_knee_room())
    })
}

/// Whether a thing is shaped to lie on furniture, as a worktop or a vase is, and a window or a wall over it is not.
pub fn could_lie_on_top(islands: &PlacedIslands, members: &[IslandId]) -> bool {
    const MAX_WORKTOP_THICKNESS: f32 = 0.3;
    let candidate = FurnitureCandidate { islands, members, fitted: islands.upright_box(members) };
    let size = candidate.fitted.bounds.extents();
    let is_worktop = size.y < MAX_WORKTOP_THICKNESS && size.x.min(size.z) > MAX_WORKTOP_THICKNESS;
    is_worktop || (!candidate.is_screen() && !candidate.is_built_in())
}

/// Whether one thing of the file's is a cupboard with its back to a wall.
pub fn hangs_on_wall(islands: &PlacedIslands, members: &[IslandId]) -> bool {
    const MAX_GAP: f32 = 0.03;
    FurnitureCandidate::if_bulky_and_detailed(islands, members)
        .is_some_and(|candidate| candidate.gaps_to_walls(MAX_GAP).iter().any(Option::is_some))
}

impl<'a> FurnitureCandidate<'a> {
    /// Gives `None` for what is as slight as a railing, as plain as a piece of wall, or built in.
    fn if_bulky_and_detailed(islands: &'a PlacedIslands<'a>, members: &'a [IslandId]) -> Option<Self> {
        const MIN_SIZE: f32 = 0.28;
        // A wall with a window in it has fewer.
        const MIN_TRIANGLES_OF_ONE_ISLAND: usize = 60;
        const SAME_LEVEL: f32 = 0.002;
        let bounds = islands.bounds(members);
        (is_furniture_sized(&bounds) && bounds.extents().min_element() >= MIN_SIZE).then_some(())?;
        let candidate = Self { islands, members, fitted: islands.upright_box(members) };
        let is_between_ends =
            |corner: Vec3| (corner.y - bounds.mins.y).min(bounds.maxs.y - corner.y) > SAME_LEVEL;
        let is_detailed = candidate.triangles().flatten().any(is_between_ends)
            && (members.len() > 1
                || candidate.triangles().count() >= MIN_TRIANGLES_OF_ONE_ISLAND
                || candidate.has_knee_room());
        let is_bulky = candidate.fitted.bounds.extents().min_element() >= MIN_SIZE && !candidate.is_screen();
        (is_detailed && is_bulky && !candidate.is_built_in()).then_some(candidate)
    }

    /// Says whether the piece has a floor under it and beside it, at most `gap` down.
    fn stands_on_floor(&self, gap: f32) -> bool {
        const STANDING_ROOM: f32 = 0.3;
        let foot = self.fitted.foot();
        let has_floor =
            |point: Vec3| self.meets(point + Vec3::Y * FLOOR_TOLERANCE, Vec3::NEG_Y, FLOOR_TOLERANCE + gap);
        has_floor(foot)
            && self
                .fitted
                .sides()
                .into_iter()
                .any(|(outwards, half)| has_floor(foot + outwards * (half + STANDING_ROOM)))
    }

    /// Says whether the piece has nothing under it, and begins at the height where a wall near it does.
    fn stands_where_walls_do(&self) -> bool {
        const MIN_DROP: f32 = 0.5;
        const MAX_CHAIR_HEIGHT: f32 = 1.3;
        const WALL_RANGE: f32 = 10.0;
        let (&Self { islands, members, .. }, foot) = (self, self.fitted.foot());
        let starts_here = |(outwards, _)| {
            let wall = islands.cast_ray_past(members, foot + Vec3::Y * MAX_HEIGHT, outwards, WALL_RANGE);
            wall.is_some_and(|wall| (islands.bounds_at(&wall).mins.y - foot.y).abs() < FLOOR_TOLERANCE)
        };
        // With no floor, nothing shows that a flight of stairs leads anywhere.
        (self.fitted.bounds.extents().y < MAX_CHAIR_HEIGHT || self.has_level_top())
            && !self.meets(foot + Vec3::Y * FLOOR_TOLERANCE, Vec3::NEG_Y, MIN_DROP)
            && self.fitted.sides().into_iter().any(starts_here)
    }

    /// A desk or a table has a thin top at a sitter's height, with room for knees under much of it. No wall or step has.
    fn has_knee_room(&self) -> bool {
        const TOP: std::ops::Range<f32> = 0.6..1.15;
        const MAX_TOP_THICKNESS: f32 = 0.2;
        const MIN_DEPTH: f32 = 0.45;
        const SHARES: [f32; 3] = [-0.6, 0.0, 0.6];
        let (Self { islands, members, fitted }, half) = (self, self.fitted.bounds.half_extents());
        let has_top = |offset: &Vec3| {
            let underside = islands.cast_ray_at(
                members,
                fitted.foot() + *offset + Vec3::Y * FLOOR_TOLERANCE,
                Vec3::Y,
                TOP.end,
            );
            underside.is_some_and(|underside| {
                let top = islands.cast_ray_at(
                    members,
                    underside.point + Vec3::Y * MAX_TOP_THICKNESS,
                    Vec3::NEG_Y,
                    MAX_TOP_THICKNESS,
                );
                !underside.is_back
                    && top.is_some_and(|top| {
                        top.normal.y > 0.99 && TOP.contains(&(top.point.y - fitted.foot().y))
                    })
            })
        };
        let points = SHARES
            .into_iter()
            .flat_map(|x| SHARES.map(|z| fitted.across * half.x * x + fitted.through * half.z * z));
        2.0 * half.z >= MIN_DEPTH && points.filter(has_top).count() >= SHARES.len()
    }

    /// Something else runs up through it, with bounds that pass `counts`.
    fn is_pierced(&self, counts: impl Fn(Aabb) -> bool) -> bool {
        const ABOVE_FLOOR: f32 = 0.06;
        let (from, height) = (self.fitted.foot() + Vec3::Y * ABOVE_FLOOR, self.fitted.bounds.extents().y);
        let hit = self.islands.cast_ray_past(self.members, from, Vec3::Y, height);
        hit.is_some_and(|hit| counts(self.islands.bounds_at(&hit)))
    }

    /// Says whether the piece, or what lies on it, is as high on every side. A flight of stairs is not.
    fn has_level_top(&self) -> bool {
        const MAX_WORKTOP: f32 = 0.2;
        const MAX_DIP: f32 = 0.1;
        const SHARE_TO_EDGE: f32 = 0.8;
        let above = self.fitted.foot() + Vec3::Y * (self.fitted.bounds.extents().y + MAX_WORKTOP);
        self.fitted.sides().into_iter().all(|(outwards, half)| {
            let from = above + outwards * half * SHARE_TO_EDGE;
            self.islands.spatial.cast_ray(from, Vec3::NEG_Y, MAX_WORKTOP + MAX_DIP, |_| true).is_some()
        })
    }

    /// A screen is thin, as a partition is, or has hardly any top, as a railing round a corner has.
    fn is_screen(&self) -> bool {
        const MIN_DEPTH: f32 = 0.12;
        // What is longer than this needs more depth, and what is longer still needs a top.
        const LONG: f32 = 0.6;
        const MIN_DEPTH_IF_LONG: f32 = 0.27;
        const VERY_LONG: f32 = 0.8;
        const MIN_TOP_SHARE: f32 = 0.12;
        let size = self.fitted.bounds.extents();
        let (depth, length) = (size.x.min(size.z), size.x.max(size.z));
        // A cross product is twice a triangle's area, and each top has an underside.
        let top_area = self.triangles().map(|[a, b, c]| (b - a).cross(c - a).y.abs() / 4.0).sum::<f32>();
        depth < MIN_DEPTH
            || (depth < MIN_DEPTH_IF_LONG && length > LONG)
            || (length > VERY_LONG && top_area < MIN_TOP_SHARE * depth * length)
    }

    /// A built-in piece is wedged between two walls, or let into one, or is a plain box against one, as a pier is.
    fn is_built_in(&self) -> bool {
        const TOUCHES_WALL: f32 = 0.004;
        const MAX_OVERLAP: f32 = 0.06;
        const TRIANGLES_OF_A_BOX: usize = 12;
        let gaps = self.gaps_to_walls(TOUCHES_WALL);
        let is_wedged = gaps.chunks(2).any(|opposite| opposite.iter().all(Option::is_some));
        let is_let_in = gaps.iter().flatten().any(|&gap| gap < -MAX_OVERLAP);
        let is_pier = self.triangles().count() <= TRIANGLES_OF_A_BOX && gaps.iter().any(Option::is_some);
        is_wedged || is_let_in || is_pier
    }

    /// Gives the gap from each side to a wall within `reach`. A gap is negative where the wall cuts into the piece.
    fn gaps_to_walls(&self, reach: f32) -> [Option<f32>; 4] {
        let Self { islands, .. } = *self;
        let middle = self.fitted.foot() + Vec3::Y * self.fitted.bounds.extents().y / 2.0;
        let is_wall = |part, triangle| {
            islands
                .of_triangle(part, triangle)
                .is_none_or(|island| !is_furniture_sized(&islands.all[island].bounds))
        };
        self.fitted.sides().map(|(outwards, half)| {
            let wall = islands.spatial.cast_ray_among(middle, outwards, half + reach, |_| true, is_wall);
            wall.map(|wall| wall.distance - half)
        })
    }

    /// A step has a landing on one side, at most one rise above its top.
    fn is_step(&self) -> bool {
        const MAX_RISE: f32 = 0.27;
        // Down to a little below its top.
        const RAY_LENGTH: f32 = 0.29;
        const PAST_NOSING: f32 = 0.15;
        const LANDING_DEPTH: f32 = 0.75;
        let above = Vec3::Y * (self.fitted.bounds.extents().y + MAX_RISE);
        self.fitted.sides().into_iter().any(|(outwards, half)| {
            let beyond = self.fitted.foot() + outwards * (half + PAST_NOSING) + above;
            let has_floor = |further: f32| self.meets(beyond + outwards * further, Vec3::NEG_Y, RAY_LENGTH);
            has_floor(0.0) && has_floor(LANDING_DEPTH)
        })
    }

    fn triangles(&self) -> impl Iterator<Item = [Vec3; 3]> {
        self.members.iter().flat_map(|&island| self.islands.triangles(island))
    }

    /// Whether a ray meets anything but the candidate itself.
    fn meets(&self, from: Vec3, direction: Vec3, range: f32) -> bool {
        self.islands.cast_ray_past(self.members, from, direction, range).is_some()
    }
}
