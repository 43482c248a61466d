//! Lays sites over a chart.

mod walls;

use arrayvec::ArrayVec;
use glam::{Affine3A, UVec2, Vec2, Vec3, uvec2};

use self::walls::EDGES;
use super::layout::{AtlasChart, WIDTH, shape_of};
use super::sites::{Site, Spread, Surface, link, patches};
use super::tracer::kind;
use super::world::World;
use crate::math::{DisjointSets, normal_matrix};
use crate::model::PartId;
use crate::model::prepared::Chart;

/// In metres. A site keeps this far from its chart's edge, where another surface begins.
const INSET: f32 = 0.004;
const LONGEST_INSET: f32 = 0.02;
/// A small chart whose sites are nearly all covered, such as a picture's mount, takes its light from this far off.
const RAISED: f32 = 0.03;
const MOST_RAISED: usize = 120;
/// A patch is at most this many points each way.
const PATCH: usize = 5;

struct Grid<'a> {
    world: &'a World,
    part: PartId,
    chart: &'a Chart,
    sheet_number: usize,
    sheet: &'a AtlasChart,
    size: UVec2,
    transform: &'a Affine3A,
}

/// A point on the surface, and its uv. It is the nearest to a point of the grid, which may lie off the edge.
#[derive(Clone, Copy)]
struct Point {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    /// In cells.
    off_by: f32,
}

/// Each side of a chart. Their cuts are written to the atlas.
pub fn surfaces(world: &World, part: PartId, chart: usize) -> ArrayVec<Surface, 2> {
    let (scene, layout) = (&world.stage.scene, &world.stage.layout);
    let sheet_number = layout.sheet_of(part, Some(chart));
    let (sheet, chart) = (&layout.sheets[sheet_number], &shape_of(scene, part).charts.all[chart]);
    if !sheet.is_lit() {
        return ArrayVec::new();
    }
    let grid = Grid {
        world,
        part,
        chart,
        sheet_number,
        sheet,
        size: sheet.size(),
        transform: &scene.part(part).transform,
    };
    let points = grid.points();
    let sides = [(1.0, 0), (-1.0, sheet.back())].into_iter().take(if sheet.back() > 0 { 2 } else { 1 });
    sides.map(|(side, slots_on)| grid.side(&points, side, sheet.first_slot() + slots_on)).collect()
}

impl Grid<'_> {
    fn edges(&self) -> [Vec3; 2] {
        self.chart.edges.map(|edge| self.transform.transform_vector3(edge))
    }

    fn points(&self) -> Vec<Option<Point>> {
        let scene = &self.world.stage.scene;
        let mesh = scene.mesh_of(self.part);
        let (metres, normals) = (
            Vec2::from(self.edges().map(Vec3::length)).max(Vec2::splat(1e-6)),
            normal_matrix(self.transform),
        );
        // The nearest point to each of the grid's, and the nearest on another edge.
        let mut points = vec![[None::<Point>; 2]; self.size.element_product() as usize];
        for &triangle in &self.chart.triangles {
            let (local, vertices) = (mesh.corners(triangle as usize), mesh.triangles[triangle as usize]);
            let uvs = local.map(|corner| self.chart.uv(corner));
            let flat = (normals * (local[1] - local[0]).cross(local[2] - local[0])).normalize_or(Vec3::Y);
            let low = self.sheet.in_grid(uvs[0].min(uvs[1]).min(uvs[2])).as_uvec2();
            let high = (self.sheet.in_grid(uvs[0].max(uvs[1]).max(uvs[2])).as_uvec2() + 1).min(self.size - 1);
            for at in (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| uvec2(x, y))) {
                let [best, other] = &mut points[(at.y * self.size.x + at.x) as usize];
                if best.is_some_and(|best| best.off_by == 0.0) {
                    continue;
                }
                let (shares, is_inside) = nearest(uvs.map(|uv| uv * metres), self.sheet.uv_of(at) * metres);
                let uv = uvs[0] * shares.x + uvs[1] * shares.y + uvs[2] * shares.z;
                let off_by =
                    if is_inside { 0.0 } else { self.sheet.in_grid(uv).distance(at.as_vec2()) + 1e-6 };
                if off_by < other.map_or(1.45, |other| other.off_by) {
                    let blend =
                        |values: [Vec3; 3]| glam::Mat3::from_cols(values[0], values[1], values[2]) * shares;
                    let smooth = (normals
                        * blend(vertices.map(|v| mesh.attributes[v as usize].unit_normal())))
                    .normalize_or(flat);
                    let normal = if smooth.dot(flat) > 0.9 { smooth } else { flat };
                    let mut point = Some(Point {
                        position: self.transform.transform_point3(blend(local)),
                        normal,
                        uv,
                        off_by,
                    });
                    if best.is_none_or(|best| off_by < best.off_by) {
                        std::mem::swap(best, &mut point);
                    }
                    let is_apart = |(a, b): (Point, Point)| {
                        self.sheet.in_grid(a.uv).distance(self.sheet.in_grid(b.uv)) > 0.3
                    };
                    if point.zip(*best).is_some_and(is_apart) {
                        *other = point;
                    }
                }
            }
        }
        // In the corner of a window, the nearer edge may lie within the next wall.
        let is_buried = |point: Point| {
            Site::new(point.position, point.normal, 0).is_under_cover(
                self.world,
                self.part,
                &Affine3A::IDENTITY,
                kind::OBJECT,
            )
        };
        let choose = |[best, other]: [Option<Point>; 2]| match best.zip(other) {
            Some((near, far))
                if near.off_by > 0.0 && far.off_by < 1.0 && is_buried(near) && !is_buried(far) =>
            {
                other
            }
            _ => best,
        };
        points.into_iter().map(choose).collect()
    }

    /// Each with whether it is buried: covered by the building itself, so that it never comes to light.
    fn sites(&self, points: &[Option<Point>], side: f32) -> Vec<Option<(Site, bool)>> {
        let is_fixed = self.world.stage.scene.part(self.part).owner.is_none();
        let site = |i: usize, place: &dyn Fn(&Point) -> Vec3| {
            let mut site = points[i].map(|point| Site::new(place(&point), point.normal * side, i))?;
            let is_under_cover =
                |passes| site.is_under_cover(self.world, self.part, &Affine3A::IDENTITY, passes);
            let is_covered = is_under_cover(0);
            let is_buried = is_covered && is_fixed && is_under_cover(kind::OBJECT);
            site.is_covered = is_covered;
            Some((site, is_buried))
        };
        let mut sites: Vec<_> = (0..points.len()).map(|i| site(i, &|point| point.position)).collect();
        let count = points.iter().flatten().count();
        let open = sites.iter().flatten().filter(|(site, _)| !site.is_covered).count();
        if points.len() <= MOST_RAISED && 4 * open < count {
            let middle = points.iter().flatten().map(|point| point.position).sum::<Vec3>() / count as f32;
            let inwards = |point: &Point| point.position.move_towards(middle, 2.0 * RAISED);
            let raised = |point: &Point| point.position + point.normal * side * RAISED;
            for (i, covered) in sites
                .iter_mut()
                .enumerate()
                .filter(|(_, site)| site.as_ref().is_some_and(|(site, _)| site.is_covered))
            {
                let open = |place| site(i, place).filter(|(moved, _)| !moved.is_covered);
                *covered = open(&raised).or_else(|| open(&inwards)).or(covered.take());
            }
        }
        sites
    }

    fn side(&self, points: &[Option<Point>], side: f32, first_slot: usize) -> Surface {
        let (width, height, sites) = (self.size.x as usize, self.size.y as usize, self.sites(points, side));
        let scene = &self.world.stage.scene;
        // A door's edge runs from one room to the next.
        let is_cut = scene.part(self.part).owner.is_none_or(|owner| scene.object(owner).is_door());
        let steps = [1, width];
        let mut links: Vec<_> =
            points.iter().map(|point| if point.is_some() { link::EXISTS } else { 0 }).collect();
        let mut crossings = vec![[None; 2]; points.len()];
        let mut groups = DisjointSets::new(points.len());
        for i in 0..points.len() {
            let at = [i % width, i / width];
            for axis in (0..2).filter(|&axis| at[axis] + 1 < [width, height][axis]) {
                let next = i + steps[axis];
                let Some(((a, b), (from, to))) =
                    points[i].zip(points[next]).zip(sites[i].as_ref().zip(sites[next].as_ref()))
                else {
                    continue;
                };
                crossings[i][axis] = is_cut.then(|| self.crossing([from, to], [a.uv, b.uv])).flatten();
                if crossings[i][axis].is_none() {
                    links[i] |= link::ALONG[axis];
                    if (at[axis] + 1) % PATCH != 0 {
                        groups.union(i, next);
                    }
                }
            }
        }
        for (x, y) in (0..height - 1).flat_map(|y| (0..width - 1).map(move |x| (x, y))) {
            let corners = [0, 1, width, width + 1].map(|step| y * width + x + step);
            let crossed = EDGES.map(|(ends, axis)| Some((ends, crossings[corners[ends[0]]][axis]?)));
            self.world.words.set(first_slot + y * WIDTH + x, self.cut(uvec2(x as u32, y as u32), crossed));
        }

        let kept = sites.into_iter().flatten().filter(|(_, is_buried)| !is_buried);
        let kept = kept.map(|(site, _)| (groups.root(site.index as usize), site));
        Surface::new(self.part, first_slot, patches(kept.collect()), Spread::Grid { width, links })
    }
}

/// The corners' shares in the point of a triangle that is nearest to `target`, but a little inside its
/// edges; and whether that is `target` itself.
fn nearest(corners: [Vec2; 3], target: Vec2) -> (Vec3, bool) {
    let across = |i: usize| (corners[(i + 1) % 3], corners[(i + 2) % 3]);
    let areas = Vec3::from([0, 1, 2].map(across).map(|(a, b)| (a - target).perp_dot(b - target)));
    let (area, lengths) =
        (areas.element_sum(), Vec3::from([0, 1, 2].map(across).map(|(a, b)| a.distance(b))));
    let mut shares = areas / area;
    let is_inside = shares.cmpge(Vec3::ZERO).all();
    if !is_inside {
        let on_edge = |i: usize| {
            let (a, b) = across(i);
            let along = ((target - a).dot(b - a) / a.distance_squared(b).max(1e-20)).clamp(0.0, 1.0);
            let mut shares = Vec3::ZERO;
            (shares[(i + 1) % 3], shares[(i + 2) % 3]) = (1.0 - along, along);
            (a.lerp(b, along).distance_squared(target), shares)
        };
        shares = [0, 1, 2]
            .map(on_edge)
            .into_iter()
            .fold((f32::MAX, Vec3::X), |a, b| if b.0 < a.0 { b } else { a })
            .1;
    }
    if is_inside {
        return (shares, true);
    }
    let inset = shares.max((lengths * INSET / area.abs().max(1e-20)).min(Vec3::splat(0.3)));
    let step = inset / inset.element_sum() - shares;
    // In a sliver, a step across is also a long way along.
    let distance = (corners[0] * step.x + corners[1] * step.y + corners[2] * step.z).length();
    (shares + step * (LONGEST_INSET / distance.max(LONGEST_INSET)), false)
}
