//! Divides clusters of touching islands into pieces of furniture. Where a file keeps things apart, so do we, even if
//! they touch. Every length here is in metres.

use std::ops::Range;

use glam::Vec3;
use rayon::prelude::*;

use super::placed_islands::{IslandId, PlacedIslands};
use super::{fittings, furniture};
use crate::math::Aabb;

/// How far above other furniture a thing lies on it, as a worktop does.
const RESTING_GAP: Range<f32> = -0.03..0.03;
/// How far above other furniture a wall cupboard hangs.
const HANGING_GAP: Range<f32> = 0.3..1.0;

/// One piece of furniture.
pub struct FurniturePiece {
    /// The piece's islands, in order.
    pub members: Vec<IslandId>,
    pub hangs_on_wall: bool,
}

/// What one cluster is made of. Each list of islands is in order.
#[derive(Default)]
struct DividedCluster {
    standing: Vec<Vec<IslandId>>,
    /// The file's other things, which are furniture only if they lie on some, or hang over it.
    others: Vec<Vec<IslandId>>,
}

/// `assembly_of` gives the node, if there is one, that holds an island and is small enough to be one thing.
pub fn find(
    islands: &PlacedIslands,
    clusters: &[&[IslandId]],
    assembly_of: impl Fn(IslandId) -> Option<usize> + Sync,
) -> Vec<FurniturePiece> {
    let without_fittings = |cluster: &&[IslandId]| {
        let mut divided = divide(islands, cluster, &assembly_of);
        divided.standing.retain(|members| !fittings::is_fitting(islands, members));
        divided
    };
    let divided: Vec<_> = clusters.par_iter().map(without_fittings).collect();
    // Each island of a standing piece is given the height of that piece's top.
    let mut tops = vec![None; islands.all.len()];
    for members in divided.iter().flat_map(|cluster| &cluster.standing) {
        let top = islands.bounds(members).maxs.y;
        members.iter().for_each(|&island| tops[island] = Some(top));
    }
    let is_over_furniture = |members: &[IslandId], gap: Range<f32>| {
        // What only brushes past its edge is not under it.
        const INSET: f32 = 0.05;
        let bounds = islands.bounds(members);
        let inset = bounds.half_extents().min(Vec3::splat(INSET));
        let below = Aabb::new(
            (bounds.mins + inset).with_y(bounds.mins.y - HANGING_GAP.end),
            (bounds.maxs - inset).with_y(bounds.mins.y),
        );
        islands
            .free_in(&below)
            .filter_map(|island| tops[island])
            .any(|top| gap.contains(&(bounds.mins.y - top)))
    };
    let mut pieces = Vec::new();
    for DividedCluster { standing, others } in divided {
        pieces.extend(standing.into_iter().map(|members| FurniturePiece { members, hangs_on_wall: false }));
        pieces.extend(others.into_iter().filter_map(|members| {
            let is_resting =
                is_over_furniture(&members, RESTING_GAP) && furniture::could_lie_on_top(islands, &members);
            let hangs_on_wall = !is_resting
                && is_over_furniture(&members, HANGING_GAP)
                && furniture::hangs_on_wall(islands, &members);
            (is_resting || hangs_on_wall).then_some(FurniturePiece { members, hangs_on_wall })
        }));
    }
    pieces
}

fn divide(
    islands: &PlacedIslands,
    cluster: &[IslandId],
    assembly_of: impl Fn(IslandId) -> Option<usize>,
) -> DividedCluster {
    let mut sorted = cluster.to_vec();
    sorted.sort_by_key(|&island| assembly_of(island));
    let mut things: Vec<_> =
        sorted.chunk_by(|&a, &b| assembly_of(a) == assembly_of(b)).map(<[_]>::to_vec).collect();
    let stands_free = furniture::stands_free(islands, cluster);
    let whole = || DividedCluster { standing: vec![cluster.to_vec()], others: Vec::new() };
    if stands_free && things.len() == 1 {
        return whole();
    }
    // The islands of a merged mesh are no one thing.
    let loose = if assembly_of(things[0][0]).is_none() { things.remove(0) } else { Vec::new() };
    let (mut standing, others): (Vec<_>, Vec<_>) =
        things.into_iter().partition(|members| furniture::stands_among_others(islands, members));
    if !stands_free {
        return DividedCluster { standing, others };
    } else if standing.len() < 2 {
        return whole();
    }

    // All of it is furniture. What lies on top is a piece of its own, and the rest goes with the nearest.
    let bounds: Vec<_> = standing.iter().map(|members| islands.bounds(members)).collect();
    let mut on_top = Vec::new();
    for members in others.into_iter().chain(loose.into_iter().map(|island| vec![island])) {
        let own = islands.bounds(&members);
        if bounds.iter().any(|under| RESTING_GAP.contains(&(own.mins.y - under.maxs.y)))
            && assembly_of(members[0]).is_some()
        {
            on_top.push(members);
            continue;
        }
        let distance = |&piece: &usize| bounds[piece].center().distance(own.center()).to_bits();
        standing[(0..bounds.len()).min_by_key(distance).unwrap_or(0)].extend(members);
    }
    standing.iter_mut().for_each(|members| members.sort_unstable());
    DividedCluster { standing, others: on_top }
}
