//! Places a sample for each texel of a chart's grid.

mod walls;

use arrayvec::ArrayVec;
use glam::{Affine3A, Mat3, UVec2, Vec2, Vec3, uvec2};

use crate::light::atlas::AtlasChart;
use crate::light::lit_scene::LitScene;
use crate::light::metadata::CellEdge;
use crate::light::samples::{SampleGroup, SamplePoint, SampledSurface, SurfaceTexels, TexelMapping, link};
use crate::light::tracer::flags;
use crate::math::{DisjointSets, normal_matrix};
use crate::model::{ObjectKind, prepared::Chart};
use crate::model::{Part, PartId};
use crate::shader_constants::ATLAS_WIDTH;

/// A texel off the chart is sampled this many metres inside the nearest edge, where another surface begins.
const EDGE_INSET: f32 = 0.004;
/// The most that this may move a sample: in metres, and in any one barycentric coordinate.
const MAX_INSET_DISTANCE: f32 = 0.02;
const MAX_INSET_WEIGHT: f32 = 0.3;
/// This distance is in cells. A texel further than a cell's diagonal from every triangle is never read.
const MAX_OFF_CHART: f32 = 1.45;
/// A second choice for a texel's sample must be this many cells from the first.
const MIN_ALTERNATIVE_DISTANCE: f32 = 0.3;
/// An interpolated normal is used if its cosine with the triangle's is above this.
const MIN_NORMAL_AGREEMENT: f32 = 0.9;
/// A group is at most this many samples each way.
const GROUP_SIDE: usize = 5;

/// One chart of one part, and its grid in the atlas.
struct ChartGrid<'a> {
    lit: &'a LitScene,
    id: PartId,
    part: &'a Part,
    chart: &'a Chart,
    atlas_index: usize,
    atlas_chart: &'a AtlasChart,
    /// The grid's size, in texels.
    size: UVec2,
}

/// The point of a chart's triangles that is nearest to one of its texels.
#[derive(Clone, Copy)]
struct SurfacePoint {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    /// How many cells the texel lies off the triangles, or 0 if it is on one.
    off_chart: f32,
}

/// The two best points for a texel that is off the triangles, on different edges.
#[derive(Clone, Copy, Default)]
struct PointChoices {
    nearest: Option<SurfacePoint>,
    alternative: Option<SurfacePoint>,
}

/// A texel's sample on one side of the chart.
struct GridSample {
    sample: SamplePoint,
    uv: Vec2,
    /// The fixed building covers it, as a wall does the floor beneath it, so it will never be seen.
    is_buried: bool,
}

/// A surface for each visible side of a chart. Their cut lines are written to the atlas.
pub fn surfaces(lit: &LitScene, id: PartId, chart: usize) -> ArrayVec<SampledSurface, 2> {
    let (scene, atlas) = (&lit.traced.scene, &lit.traced.atlas);
    let atlas_chart = atlas.chart(id, Some(chart));
    let grid = ChartGrid {
        lit,
        id,
        part: scene.part(id),
        chart: &scene.prepared_mesh_of(id).charts.all[chart],
        atlas_index: atlas.chart_index(id, Some(chart)),
        atlas_chart,
        size: atlas_chart.size(),
    };
    let points = grid.surface_points();
    let sides = [false, true].into_iter().filter(|&is_back| !is_back || atlas_chart.has_back());
    sides.map(|is_back| grid.surface(&points, is_back)).collect()
}

impl ChartGrid<'_> {
    /// The chart's edges along u and v, in the scene's space.
    fn edges(&self) -> [Vec3; 2] {
        self.chart.edges.map(|edge| self.part.transform.transform_vector3(edge))
    }

    fn is_under_cover(&self, sample: &SamplePoint, ignores: u8) -> bool {
        sample.is_under_cover(self.lit, self.id, &Affine3A::IDENTITY, ignores)
    }

    /// Rasterises the chart's triangles conservatively. It gives a point for each texel, row by row.
    fn surface_points(&self) -> Vec<Option<SurfacePoint>> {
        let (mesh, grid) = (self.lit.traced.scene.mesh_of(self.id), self.atlas_chart);
        let metres = Vec2::from(self.edges().map(Vec3::length)).max(Vec2::splat(1e-6));
        let normal_matrix = normal_matrix(&self.part.transform);
        let mut choices = vec![PointChoices::default(); self.size.element_product() as usize];
        for &triangle in &self.chart.triangles {
            let (corners @ [a, b, c], vertices) =
                (mesh.corners(triangle as usize), mesh.triangles[triangle as usize]);
            let uvs = corners.map(|corner| self.chart.uv(corner));
            let flat = (normal_matrix * (b - a).cross(c - a)).normalize_or(Vec3::Y);
            let min = grid.uv_to_grid(uvs[0].min(uvs[1]).min(uvs[2])).as_uvec2();
            let max = (grid.uv_to_grid(uvs[0].max(uvs[1]).max(uvs[2])).as_uvec2() + 1).min(self.size - 1);
            for texel in (min.y..=max.y).flat_map(|y| (min.x..=max.x).map(move |x| uvec2(x, y))) {
                let PointChoices { nearest, alternative } =
                    &mut choices[(texel.y * self.size.x + texel.x) as usize];
                if nearest.is_some_and(|nearest| nearest.off_chart == 0.0) {
                    continue;
                }
                let (weights, is_inside) =
                    nearest_in_triangle(uvs.map(|uv| uv * metres), grid.grid_to_uv(texel) * metres);
                let uv = uvs[0] * weights.x + uvs[1] * weights.y + uvs[2] * weights.z;
                let off_chart =
                    if is_inside { 0.0 } else { grid.uv_to_grid(uv).distance(texel.as_vec2()) + 1e-6 };
                if off_chart < alternative.map_or(MAX_OFF_CHART, |alternative| alternative.off_chart) {
                    let interpolate = |[a, b, c]: [Vec3; 3]| Mat3::from_cols(a, b, c) * weights;
                    let normals = vertices.map(|vertex| mesh.attributes[vertex as usize].unit_normal());
                    let smooth = (normal_matrix * interpolate(normals)).normalize_or(flat);
                    let normal = if smooth.dot(flat) > MIN_NORMAL_AGREEMENT { smooth } else { flat };
                    let position = self.part.transform.transform_point3(interpolate(corners));
                    let mut runner_up = Some(SurfacePoint { position, normal, uv, off_chart });
                    if nearest.is_none_or(|nearest| off_chart < nearest.off_chart) {
                        std::mem::swap(nearest, &mut runner_up);
                    }
                    let are_apart = |(a, b): (SurfacePoint, SurfacePoint)| {
                        grid.uv_to_grid(a.uv).distance(grid.uv_to_grid(b.uv)) > MIN_ALTERNATIVE_DISTANCE
                    };
                    if runner_up.zip(*nearest).is_some_and(are_apart) {
                        *alternative = runner_up;
                    }
                }
            }
        }
        // In the corner of a window, the nearer edge may lie within the next wall.
        let is_buried = |point: SurfacePoint| {
            self.is_under_cover(&SamplePoint::new(point.position, point.normal, 0), flags::OBJECT)
        };
        let choose = |PointChoices { nearest, alternative }| match nearest.zip(alternative) {
            Some((near, far))
                if near.off_chart > 0.0 && far.off_chart < 1.0 && is_buried(near) && !is_buried(far) =>
            {
                alternative
            }
            _ => nearest,
        };
        choices.into_iter().map(choose).collect()
    }

    /// Gives one side's sample for each of the `points`.
    fn samples(&self, points: &[Option<SurfacePoint>], is_back: bool) -> Vec<Option<GridSample>> {
        let sample_at = |index: usize, point: SurfacePoint| {
            let mut sample =
                SamplePoint::new(point.position, if is_back { -point.normal } else { point.normal }, index);
            sample.test_cover(self.lit, self.id, &Affine3A::IDENTITY);
            let is_buried =
                sample.is_covered && self.part.owner.is_none() && self.is_under_cover(&sample, flags::OBJECT);
            GridSample { sample, uv: point.uv, is_buried }
        };
        points.iter().enumerate().map(|(index, point)| point.map(|point| sample_at(index, point))).collect()
    }

    /// Samples one side, finds the walls between its samples, and groups those that no wall parts.
    fn surface(&self, points: &[Option<SurfacePoint>], is_back: bool) -> SampledSurface {
        let (scene, samples) = (&self.lit.traced.scene, self.samples(points, is_back));
        let (width, height) = (self.size.x as usize, self.size.y as usize);
        // Furniture never runs through a wall, but a door's edge runs from one room to the next.
        let may_cross_walls = self.part.owner.is_none_or(|owner| {
            !scene.object(owner).is_movable() && scene.object(owner).kind != ObjectKind::Overhead
        });
        let mut links: Vec<_> =
            points.iter().map(|point| if point.is_some() { link::USED } else { 0 }).collect();
        // Each texel records the wall on the way to the next along each axis.
        let mut crossings = vec![[None; 2]; points.len()];
        let mut groups = DisjointSets::new(points.len());
        for i in 0..points.len() {
            for (axis, (at, size, stride)) in
                [(i % width, width, 1), (i / width, height, width)].into_iter().enumerate()
            {
                let next = (at + 1 < size).then(|| samples[i + stride].as_ref()).flatten();
                let Some((from, to)) = samples[i].as_ref().zip(next) else { continue };
                crossings[i][axis] = may_cross_walls.then(|| self.wall_between(from, to)).flatten();
                if crossings[i][axis].is_none() {
                    links[i] |= link::along(axis);
                    if (at + 1) % GROUP_SIDE != 0 {
                        groups.union(i, i + stride);
                    }
                }
            }
        }
        let first = self.atlas_chart.first_texel(is_back);
        for (x, y) in (0..height - 1).flat_map(|y| (0..width - 1).map(move |x| (x, y))) {
            let corners = [0, 1, width, width + 1].map(|offset| y * width + x + offset);
            let on_edges = CellEdge::ALL.map(|edge| crossings[corners[edge.start]][edge.axis]);
            self.lit
                .metadata
                .set(first + y * ATLAS_WIDTH + x, self.cut_lines(uvec2(x as u32, y as u32), on_edges));
        }

        // A sample with walls all round it is in a crevice, such as that behind a handrail, and would be a black speck.
        let mut is_linked = vec![false; points.len()];
        link::pairs(&links, width).for_each(|(a, b)| (is_linked[a], is_linked[b]) = (true, true));
        let is_in_crevice = |i: usize| {
            let is_lit = |j: usize| {
                is_linked[j] && samples[j].as_ref().is_some_and(|placed| !placed.sample.is_covered)
            };
            !is_linked[i] && link::around(i, width, height).any(is_lit)
        };
        let in_crevices: Vec<_> = (0..points.len()).map(is_in_crevice).collect();
        let visible = samples
            .into_iter()
            .flatten()
            .filter(|placed| !placed.is_buried && !in_crevices[placed.sample.index as usize]);
        let keyed = visible.map(|GridSample { sample, .. }| (groups.root(sample.index as usize), sample));
        let texels = SurfaceTexels { first, mapping: TexelMapping::Grid { width, links } };
        SampledSurface::new(scene, self.id, texels, SampleGroup::by_key(keyed.collect()))
    }
}

/// The barycentric coordinates of `target`, and `true`, if it is in the triangle. Otherwise those of the nearest
/// point that is a little inside the triangle's edges, and `false`.
fn nearest_in_triangle(corners: [Vec2; 3], target: Vec2) -> (Vec3, bool) {
    let opposite_edge = |corner: usize| (corners[(corner + 1) % 3], corners[(corner + 2) % 3]);
    let edges = [0, 1, 2].map(opposite_edge);
    let areas = Vec3::from(edges.map(|(a, b)| (a - target).perp_dot(b - target)));
    let area = areas.element_sum();
    if (areas / area).cmpge(Vec3::ZERO).all() {
        return (areas / area, true);
    }
    let (mut least_squared, mut weights) = (f32::MAX, Vec3::X);
    for (corner, (a, b)) in edges.into_iter().enumerate() {
        let along = ((target - a).dot(b - a) / a.distance_squared(b).max(1e-20)).clamp(0.0, 1.0);
        let squared = a.lerp(b, along).distance_squared(target);
        if squared < least_squared {
            (least_squared, weights) = (squared, Vec3::ZERO);
            (weights[(corner + 1) % 3], weights[(corner + 2) % 3]) = (1.0 - along, along);
        }
    }
    let lengths = Vec3::from(edges.map(|(a, b)| a.distance(b)));
    let inset =
        weights.max((lengths * EDGE_INSET / area.abs().max(1e-20)).min(Vec3::splat(MAX_INSET_WEIGHT)));
    let step = inset / inset.element_sum() - weights;
    // In a sliver, a step across is also a long way along.
    let distance = (corners[0] * step.x + corners[1] * step.y + corners[2] * step.z).length();
    (weights + step * (MAX_INSET_DISTANCE / distance.max(MAX_INSET_DISTANCE)), false)
}
