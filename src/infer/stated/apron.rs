//! Carries a file's own site on, as a lawn that meets its edge with no step. Every length is in metres.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::ground::{self, LAWN_MARGIN};
use super::slabs::slab;
use crate::infer::islands;
use crate::infer::placement::SceneGraph;
use crate::math::{Aabb, BoundingVolume, on_ground, quantile, smoothstep};
use crate::model::{Mesh, Model, Plot, VertexAttributes};
use crate::region::{self, Region};
use crate::spatial_index::SpatialIndex;

/// A site is the wide parts that come within this height of the ground by the building.
const NEAR_GROUND: f32 = 1.2;
const MIN_PART_WIDTH: f32 = 1.5;
/// An edge whose heights differ by less is level.
const LEVEL: f32 = 0.03;
/// Otherwise a bank this wide leads to the lawn's level, in so many cells each way.
const BANK: f32 = 8.0;
const CELLS: u8 = 28;
const MOST_EDGE_POINTS: f32 = 600.0;

/// `level` is that of the ground by the building. Returns whether a lawn was added.
pub fn add(model: &mut Model, spatial: &SpatialIndex, graph: &mut SceneGraph, level: f32) -> bool {
    let is_site = |part: usize| {
        let Aabb { mins, maxs } = model.parts[part].bounds;
        let size = maxs - mins;
        model.parts[part].owner.is_none()
            && (mins.y - NEAR_GROUND..maxs.y + NEAR_GROUND).contains(&level)
            && size.x.min(size.z) > MIN_PART_WIDTH.max(1.5 * size.y)
    };
    let parts = (0..model.parts.len()).filter(|&part| is_site(part)).map(|part| &model.parts[part]);
    let triangles = parts.flat_map(|part| {
        let mesh = &model.meshes[part.mesh];
        (0..mesh.triangles.len()).map(|index| mesh.corners_at(index, &part.transform))
    });
    let floors = model.rooms.iter().flat_map(|room| &room.floor).filter(|own| own[0].y < level + NEAR_GROUND);
    let outlines = region::sealed(region::seen_from_above(triangles.chain(floors.copied())));
    let site = region::joined(outlines.into_iter().map(|patch| vec![vec![patch[0].clone()]]));
    let step = (region::sides(&site).map(|(a, b)| a.distance(b)).sum::<f32>() / MOST_EDGE_POINTS).max(0.5);
    let points = region::sides(&site).flat_map(|(a, b)| {
        let count = (a.distance(b) / step).ceil();
        (0..count as usize)
            .map(move |index| a.lerp(b, (index as f32 + 0.5) / count) + (b - a).perp().normalize() * 0.02)
    });
    let from_above = |at| {
        spatial.cast_ray(on_ground(at).with_y(model.bounds.maxs.y + 1.0), Vec3::NEG_Y, f32::MAX, is_site)
    };
    let edge = Vec::from_iter(points.filter_map(from_above).map(|hit| hit.point));
    let Some(lawn) = quantile(edge.iter().map(|own| own.y), 0.5) else { return false };

    let is_level = edge.iter().all(|own| (own.y - lawn).abs() < LEVEL);
    let [low, high] = region::corners(&site);
    let [low, high] = if is_level { [low, high] } else { [low - BANK, high + BANK] };
    let flat = region::without(
        &region::rectangle(low - LAWN_MARGIN, high + LAWN_MARGIN),
        &if is_level { site.clone() } else { region::rectangle(low, high) },
    );
    let bank = (!is_level).then(|| bank(&site, [low, high], &edge, lawn));
    let Some(flat) = slab(&flat, lawn) else { return false };
    let site = Aabb::new(on_ground(low).with_y(lawn), on_ground(high).with_y(lawn));
    let plot = Plot {
        ground: site.add_half_extents(Vec3::splat(LAWN_MARGIN).with_y(0.0)),
        site: site.merged(&model.building_bounds),
    };
    ground::lay(model, graph, Mesh::joined([flat].into_iter().chain(bank)), Some(plot));
    true
}

fn bank(site: &Region, [low, high]: [Vec2; 2], edge: &[Vec3], lawn: f32) -> Mesh {
    let lifted = |at: Vec2| {
        let weighted =
            edge.iter().map(|own| Vec2::new(own.y, 1.0) / (own.xz().distance_squared(at) + 0.01).powi(2));
        let (sums, away) = (weighted.sum::<Vec2>(), smoothstep(region::distance_to(site, at) / BANK));
        on_ground(at).with_y(sums.x / sums.y * (1.0 - away) + lawn * away)
    };
    let corner = |x: u8, y: u8| low + (high - low) * Vec2::new(x.into(), y.into()) / f32::from(CELLS);
    let cells = (0..CELLS)
        .flat_map(|x| (0..CELLS).map(move |y| region::rectangle(corner(x, y), corner(x + 1, y + 1))));
    let triangles = cells.flat_map(|cell| Vec::from_iter(region::triangles(&region::without(&cell, site))));
    let upwards =
        triangles.flat_map(|[a, b, c]| if (b - a).perp_dot(c - a) < 0.0 { [a, b, c] } else { [a, c, b] });
    let positions = Vec::from_iter(upwards.map(lifted));
    let count = positions.len() as u32;
    let triangles = (0..count / 3).map(|index| [3 * index, 3 * index + 1, 3 * index + 2]).collect();
    let mut mesh = Mesh::new(positions, vec![VertexAttributes::PLAIN; count as usize], triangles)
        .with_computed_normals();
    islands::find(&mut mesh);
    mesh
}
