//! Where in the lightmap atlas each part's light is kept.
//!
//! A chart, which is a nearly flat piece of a mesh, has a grid of texels for each visible side. Light is stored at
//! the grid's points, and blended across the cells between them. A vertex of a triangle too small for a chart has
//! one texel. Grids are finest in a region round the focus, and parts far from it have none, so any scene fits.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, UVec2, Vec2, Vec2Swizzles, Vec3};

use super::packer::{MAX_ROWS, ShelfPacker};
use crate::math::{Aabb, BoundingVolume, bounds_of};
use crate::model::prepared::{Chart, VisibleSides};
use crate::model::{ObjectId, Part, PartId};
use crate::scene::Scene;
use crate::shader_constants::ATLAS_WIDTH;

/// Rows left free for additions, so that the atlas's size seldom changes.
const SPARE_ROWS: usize = 64;
/// What a building should cost to solve at most. Costs are counted in texels.
const BUDGET: usize = 1_000_000;
/// Parts of a building beyond this cost get no light.
const MAX_COST: usize = 2 * BUDGET;
/// When additions pass this cost, those that are shown are laid out again, by the first of these ways that fits.
const ADDITIONS_BUDGET: usize = 1_100_000;
const ADDITIONS_RESOLUTIONS: [AdditionsResolution; 5] = [
    AdditionsResolution { near_eye: None, coarsening: 1.0 },
    AdditionsResolution { near_eye: Some(8.0), coarsening: 1.0 },
    AdditionsResolution { near_eye: Some(5.0), coarsening: 1.0 },
    AdditionsResolution { near_eye: Some(5.0), coarsening: 2.0 },
    AdditionsResolution { near_eye: Some(4.0), coarsening: 4.0 },
];
/// Round the eye, additions are lit finely this many metres up and down, and coarsely so many metres further, across and up.
const NEAR_EYE_HEIGHT: f32 = 2.0;
const NEAR_EYE_REACH: Vec3 = Vec3::new(5.0, 1.5, 5.0);
/// Additions beyond this cost get no light.
const MAX_ADDITIONS_COST: usize = 1_400_000;
/// What a chart costs besides its texels.
const CHART_COST: usize = 8;
/// How many uncharted vertices, or traced triangles, cost as much as a texel; and the most that either counts
/// for in one part.
const VERTICES_PER_TEXEL: usize = 2;
const TRIANGLES_PER_TEXEL: usize = 8;
const MAX_GEOMETRY_COST: usize = 100_000;
/// Tried in order until one fits its budget.
const RESOLUTIONS: [Resolution; 8] = [
    Resolution { half_width: 28.0, cell_size: 0.125, reach: 150.0, budget: BUDGET * 5 / 4 },
    Resolution { half_width: 28.0, cell_size: 0.16, reach: 150.0, budget: BUDGET },
    Resolution { half_width: 16.0, cell_size: 0.16, reach: 100.0, budget: BUDGET },
    Resolution { half_width: 12.0, cell_size: 0.16, reach: 24.0, budget: BUDGET },
    Resolution { half_width: 12.0, cell_size: 0.16, reach: 10.0, budget: BUDGET },
    Resolution { half_width: 10.0, cell_size: 0.2, reach: 6.0, budget: BUDGET },
    Resolution { half_width: 8.0, cell_size: 0.3, reach: 4.0, budget: BUDGET },
    Resolution { half_width: 5.0, cell_size: 0.45, reach: 2.0, budget: BUDGET },
];
/// What stands on a floor or a table needs a crisp shadow, and nobody looks closely at a garden. These scale their cells.
const FLOOR_CELL_SCALE: f32 = 0.5;
const OUTDOOR_CELL_SCALE: f32 = 2.0;
/// A floor faces up by at least this cosine, and lies this many metres under the top of the rooms, unlike a roof.
const FLOOR_NORMAL_Y: f32 = 0.9;
const MIN_HEADROOM: f32 = 1.0;
/// A narrow chart, such as a riser, has up to so many cells across it, though they are then this share of the usual size.
const NARROW_CELLS: f32 = 3.0;
const NARROW_CELL_SCALE: f32 = 0.4;
/// Most of a building's charts are the narrow sides of trim, on which the light changes slowly.
const MAX_TRIM_WIDTH: f32 = 0.06;
const TRIM_CELL_SCALE: f32 = 2.0;
/// A cell grows by its own size for each this many metres that its chart lies from the fine region.
const CELL_GROWTH_DISTANCE: f32 = 3.0;
/// A chart longer than this many cells, such as the ground, is fine only where it crosses the fine region, and
/// within so many metres of the rooms.
const MAX_UNIFORM_CELLS: f32 = 192.0;
const FINE_GROUND_MARGIN: f32 = 4.0;
/// The most coarse cells that such a chart has on each side of its fine ones. Each is at least twice as long.
const MAX_COARSE_CELLS: f32 = 24.0;
const MAX_COARSE_DENSITY: f32 = 0.5;
/// A chart's front and back must fit side by side, with a few texels for rounding.
const MAX_FINE_CELLS: f32 = (ATLAS_WIDTH / 2) as f32 - 2.0 * MAX_COARSE_CELLS - 4.0;
/// Coordinates stop this many cells inside a grid's last cell, so that nothing reads the chart next door.
const EDGE_MARGIN: f32 = 0.002;

/// How finely, and how far out, a scene is lit. Lengths are in metres.
#[derive(Clone, Copy)]
struct Resolution {
    /// Half the side of the fine region, which is a cube.
    half_width: f32,
    cell_size: f32,
    /// How far beyond the fine region parts are lit.
    reach: f32,
    /// A home that fits the finest grid whole is worth a little more than [`BUDGET`], since it is never solved again.
    budget: usize,
}

#[derive(Clone, Copy)]
struct AdditionsResolution {
    /// Half the width of the region round the eye in which they are lit finely, or `None` for the building's region.
    near_eye: Option<f32>,
    /// How many times larger than the building's their cells are.
    coarsening: f32,
}

/// Every lit part's place in the atlas.
#[derive(Clone)]
pub struct AtlasLayout {
    /// The first is blank. Then each lit part has one for its uncharted vertices, and one for each of its charts.
    pub sheets: Vec<AtlasChart>,
    /// The index of each part's first chart, or 0 where the part has no light of its own.
    pub first_chart: Vec<u32>,
    /// The atlas's height, with its spare rows.
    pub rows: usize,
    /// How many charts and rows the building has. They come first, and no addition changes them.
    pub building_charts: usize,
    pub building_rows: usize,
    pub fine_region: Aabb,
    /// Goes up whenever the additions are laid out again, which moves their charts.
    pub additions_revision: u32,
    /// Whether each part has been given its charts, or been found to need none.
    is_laid_out: Vec<bool>,
    /// What the cost may rise to before the additions are laid out again, and how much larger their cells are.
    additions_limit: usize,
    coarsening: f32,
    /// Where additions are lit finely, if there are too many to light them all.
    additions_region: Option<Aabb>,
    resolution: Resolution,
    /// What the building has cost while it is being laid out, and after that what the additions have.
    cost: usize,
    packer: ShelfPacker,
}

/// Maps a chart's uv to the atlas. `shaders/lightmap.wgsl` has the same struct.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct AtlasChart {
    /// The scale from uv to linear coordinates: see [`Self::linear`].
    scale: Vec2,
    offset: Vec2,
    /// The corners of the fine part of the grid.
    fine_min: Vec2,
    fine_max: Vec2,
    /// The corners of the whole grid. For uncharted vertices, `min.x` is the index of the first texel.
    min: Vec2,
    max: Vec2,
    /// The cells to a metre outside the fine part, over those inside it. It is 0 in a chart with no light.
    coarse_density: f32,
    /// How many texels after the front side's the back side's come, or 0 if it has none.
    back_offset: f32,
    padding: Vec2,
}

impl AtlasChart {
    pub fn is_lit(&self) -> bool {
        self.coarse_density > 0.0
    }

    /// Coordinates that can be interpolated across a triangle. They equal the atlas's in the grid's fine part.
    pub fn linear(&self, uv: Vec2) -> Vec2 {
        uv * self.scale + self.offset
    }

    pub fn linear_to_atlas(&self, linear: Vec2) -> Vec2 {
        linear.clamp(self.fine_min, self.fine_max).lerp(linear, self.coarse_density).clamp(self.min, self.max)
    }

    /// Where a uv lies, counted in cells from the grid's corner.
    pub fn uv_to_grid(&self, uv: Vec2) -> Vec2 {
        self.linear_to_atlas(self.linear(uv)) - self.min
    }

    pub fn grid_to_uv(&self, point: UVec2) -> Vec2 {
        let in_atlas = self.min + point.as_vec2();
        let linear = in_atlas.clamp(self.fine_min, self.fine_max).lerp(in_atlas, 1.0 / self.coarse_density);
        (linear - self.offset) / self.scale
    }

    /// The grid's size in texels, which is one more each way than in cells.
    pub fn size(&self) -> UVec2 {
        (self.max - self.min).ceil().as_uvec2() + 1
    }

    pub fn has_back(&self) -> bool {
        self.back_offset > 0.0
    }

    /// How many texels after the front's one side's come.
    pub fn side_offset(&self, is_back: bool) -> usize {
        if is_back { self.back_offset as usize } else { 0 }
    }

    /// The index in the atlas of one side's first texel.
    pub fn first_texel(&self, is_back: bool) -> usize {
        self.min.y as usize * ATLAS_WIDTH + self.min.x as usize + self.side_offset(is_back)
    }

    /// Lays a grid over a chart. Its corner is at the atlas's until [`Self::move_to`].
    fn grid(
        chart: &Chart,
        transform: &Affine3A,
        has_back: bool,
        fine_region: &Aabb,
        rooms: &Aabb,
        cell_size: f32,
    ) -> Self {
        let corner = transform.transform_point3(chart.corner);
        let edges = chart.edges.map(|edge| transform.transform_vector3(edge));
        let bounds =
            bounds_of([Vec3::ZERO, edges[0], edges[1], edges[0] + edges[1]].map(|step| corner + step));
        let distance = distance_between(&bounds, fine_region);
        let (lengths, cell_size) =
            (Vec2::from(edges.map(Vec3::length)), cell_size * (1.0 + distance / CELL_GROWTH_DISTANCE));
        let up = edges[0].cross(edges[1]).normalize_or_zero().y * transform.matrix3.determinant().signum();
        let is_floor = (if has_back { up.abs() } else { up }) > FLOOR_NORMAL_Y
            && bounds.maxs.y < rooms.maxs.y - MIN_HEADROOM
            && rooms.loosened(MIN_HEADROOM).contains(&bounds);
        let cells = if distance_between(&bounds, rooms) > 0.0 {
            lengths / (cell_size * OUTDOOR_CELL_SCALE)
        } else {
            let if_narrow = (lengths / (cell_size * NARROW_CELL_SCALE)).min(Vec2::splat(NARROW_CELLS));
            if_narrow.max(lengths / (cell_size * if is_floor { FLOOR_CELL_SCALE } else { 1.0 }))
        };
        let cells = if lengths.min_element() < MAX_TRIM_WIDTH {
            cells.min(lengths / (cell_size * TRIM_CELL_SCALE)).max(cells / 4.0)
        } else {
            cells
        };
        // The fine part, in uv.
        let (mut from, mut to) = (Vec2::ZERO, Vec2::ONE);
        let near_rooms =
            fine_region.intersection(&rooms.loosened(FINE_GROUND_MARGIN)).unwrap_or(*fine_region);
        for (axis, edge) in edges.into_iter().enumerate().filter(|&(axis, _)| cells[axis] > MAX_UNIFORM_CELLS)
        {
            let along = edge / edge.length_squared();
            let middle = (near_rooms.center() - corner).dot(along).clamp(0.0, 1.0);
            let half = (near_rooms.half_extents() + distance)
                .dot(along.abs())
                .min(MAX_FINE_CELLS / 2.0 / cells[axis]);
            (from[axis], to[axis]) = ((middle - half).max(0.0), (middle + half).min(1.0));
        }
        let span = (to - from).max(Vec2::splat(1e-7));
        let fine_cells = (cells * span).round().clamp(Vec2::ONE, Vec2::splat(MAX_FINE_CELLS));
        let scale = fine_cells / span;
        let (before, after) = (from * scale, (1.0 - to) * scale);
        let coarse_density =
            (MAX_COARSE_CELLS / before.max(after).max_element().max(1.0)).min(MAX_COARSE_DENSITY);
        let fine_min = (before * coarse_density).ceil();
        let last_point = fine_min + fine_cells + (after * coarse_density).ceil();
        Self {
            scale,
            offset: fine_min - before,
            fine_min,
            fine_max: fine_min + fine_cells,
            max: last_point - EDGE_MARGIN,
            coarse_density,
            back_offset: if has_back { last_point.x + 1.0 } else { 0.0 },
            ..Self::default()
        }
    }

    /// A run of texels for a part's uncharted vertices.
    fn vertex_run(first_texel: usize, back_offset: usize) -> Self {
        let min = Vec2::X * first_texel as f32;
        Self { min, coarse_density: 1.0, back_offset: back_offset as f32, ..Self::default() }
    }

    /// The texels across both sides of a grid.
    fn packed_width(&self) -> usize {
        self.size().x as usize + self.side_offset(true)
    }

    fn move_to(&mut self, corner: Vec2) {
        for point in [&mut self.offset, &mut self.fine_min, &mut self.fine_max, &mut self.min, &mut self.max]
        {
            *point += corner;
        }
    }
}

impl AtlasLayout {
    /// Lays out a building, which has no additions yet, at the finest resolution that its budget allows.
    pub fn new(building: &Scene, focus: Vec3) -> Self {
        let empty = |resolution: Resolution| Self {
            sheets: vec![AtlasChart::default()],
            first_chart: Vec::new(),
            rows: 0,
            building_charts: 0,
            building_rows: 0,
            fine_region: Aabb::from_half_extents(focus, Vec3::splat(resolution.half_width)),
            additions_revision: 0,
            is_laid_out: Vec::new(),
            additions_limit: ADDITIONS_BUDGET,
            coarsening: 1.0,
            additions_region: None,
            resolution,
            cost: 0,
            packer: ShelfPacker::below(0),
        };
        let ([finer @ .., coarsest], parts) = (RESOLUTIONS, Vec::from_iter(0..building.part_count()));
        let fitted = finer.into_iter().find_map(|resolution| {
            let mut atlas = empty(resolution);
            atlas.chart_parts(building, &parts, resolution.budget);
            (atlas.cost <= resolution.budget).then_some(atlas)
        });
        let mut atlas = fitted.unwrap_or_else(|| {
            let mut atlas = empty(coarsest);
            atlas.chart_parts(building, &parts, MAX_COST);
            atlas
        });
        atlas.pack(building, &parts, 0);
        (atlas.building_charts, atlas.building_rows) = (atlas.sheets.len(), atlas.packer.rows().max(1));
        (atlas.cost, atlas.packer) = (0, ShelfPacker::below(atlas.building_rows));
        atlas
    }

    /// The layout of a remodelled building, in which each part that is the same keeps its charts, and the others go
    /// after everything. `same_parts` has the old part for each new one. Gives `None` if the atlas is too full.
    pub fn succeeded(&self, scene: &Scene, same_parts: &[Option<PartId>]) -> Option<Self> {
        let kept = |old: &Option<PartId>| old.filter(|&old| self.is_laid_out.get(old) == Some(&true));
        let mut atlas = Self {
            first_chart: same_parts
                .iter()
                .map(|old| kept(old).map_or(0, |old| self.first_chart[old]))
                .collect(),
            is_laid_out: same_parts.iter().map(|old| kept(old).is_some()).collect(),
            cost: 0,
            coarsening: 1.0,
            additions_region: None,
            ..self.clone()
        };
        let new = Vec::from_iter((0..scene.building.parts.len()).filter(|&part| !atlas.is_laid_out[part]));
        atlas.chart_parts(scene, &new, MAX_COST);
        atlas.pack(scene, &new, self.sheets.len());
        (atlas.building_charts, atlas.building_rows) = (atlas.sheets.len(), atlas.packer.rows());
        (atlas.cost, atlas.coarsening, atlas.packer) =
            (0, self.coarsening, ShelfPacker::below(atlas.building_rows));
        atlas.additions_region = self.additions_region;
        (atlas.rows < MAX_ROWS).then_some(atlas)
    }

    /// Gives places to the additions that are shown, and have none. No chart moves until they outgrow their budget.
    /// Those that are hidden then lose their places, so copies that were undone do not keep their memory.
    pub fn extend(&mut self, scene: &Scene, is_shown: impl Fn(ObjectId) -> bool, eye: Vec3) {
        let (mut parts, mut known_charts) =
            (Vec::from_iter(self.lacking_parts(scene, &is_shown)), self.sheets.len());
        self.chart_parts(scene, &parts, MAX_ADDITIONS_COST);
        if (self.cost > self.additions_limit && !parts.is_empty()) || self.has_left_additions(eye) {
            for AdditionsResolution { near_eye, coarsening } in ADDITIONS_RESOLUTIONS {
                self.additions_region =
                    near_eye.map(|half| Aabb::from_half_extents(eye, Vec3::new(half, NEAR_EYE_HEIGHT, half)));
                self.sheets.truncate(self.building_charts);
                self.first_chart.truncate(scene.building.parts.len());
                self.is_laid_out.truncate(scene.building.parts.len());
                (self.cost, self.coarsening, parts) =
                    (0, coarsening, self.lacking_parts(scene, &is_shown).collect());
                self.chart_parts(scene, &parts, MAX_ADDITIONS_COST);
                if self.cost <= ADDITIONS_BUDGET * 7 / 8 {
                    break;
                }
            }
            self.additions_limit = ADDITIONS_BUDGET.max(self.cost * 4 / 3).min(MAX_ADDITIONS_COST);
            (known_charts, self.packer) = (self.building_charts, ShelfPacker::below(self.building_rows));
            self.additions_revision += 1;
        }
        self.pack(scene, &parts, known_charts);
    }

    pub fn lights_only_near_additions(&self) -> bool {
        self.additions_region.is_some()
    }

    /// Whether an eye has gone so far that other additions should be lit.
    pub fn has_left_additions(&self, eye: Vec3) -> bool {
        self.additions_region
            .is_some_and(|own| (eye - own.center()).abs().cmpgt(own.half_extents() * 0.8).any())
    }

    /// The parts of the shown additions that [`Self::extend`] has yet to lay out.
    pub fn lacking_parts(
        &self,
        scene: &Scene,
        is_shown: impl Fn(ObjectId) -> bool,
    ) -> impl Iterator<Item = PartId> {
        let shown = scene.added().filter(move |&(object, _)| is_shown(object));
        let parts = shown.flat_map(|(object, _)| scene.object(object).parts.iter().copied());
        parts.filter(|&part| self.is_laid_out.get(part) != Some(&true))
    }

    /// How far beyond the fine region parts are lit, in metres.
    pub fn reach(&self) -> f32 {
        self.resolution.reach
    }

    /// The box outside which a part with no light of its own is taken to be out of doors.
    pub fn indoors(&self, scene: &Scene) -> Aabb {
        let building = &scene.building;
        // Our scenery has no light of its own, and stands near.
        building.plot.map_or(self.fine_region, |_| building.building_bounds).merged(&building.rooms_bounds)
    }

    /// Whether a part has light of its own.
    pub fn is_lit(&self, part: PartId) -> bool {
        self.first_chart[part] > 0
    }

    /// The index of the place of one of a part's charts or, with `None`, of its uncharted vertices.
    pub fn chart_index(&self, part: PartId, chart: Option<usize>) -> usize {
        match self.first_chart[part] as usize {
            0 => 0,
            first => first + chart.map_or(0, |chart| chart + 1),
        }
    }

    /// The place that [`Self::chart_index`] gives.
    pub fn chart(&self, part: PartId, chart: Option<usize>) -> &AtlasChart {
        &self.sheets[self.chart_index(part, chart)]
    }

    /// Sizes grids for some parts, nearest the focus first, until they cost over `max_cost`.
    fn chart_parts(&mut self, scene: &Scene, parts: &[PartId], max_cost: usize) {
        self.is_laid_out.resize(scene.part_count(), false);
        parts.iter().for_each(|&part| self.is_laid_out[part] = true);
        let (rooms, cell_size) = (&scene.building.rooms_bounds, self.resolution.cell_size * self.coarsening);
        let Self { sheets: charts, first_chart, cost, fine_region, resolution, additions_region, .. } = self;
        let fine_region = &additions_region.unwrap_or(*fine_region);
        let lit_region = additions_region.map(|own| own.add_half_extents(NEAR_EYE_REACH));
        let mut nearest_first: Vec<_> = parts
            .iter()
            .copied()
            .filter(|&id| is_traced(scene, scene.part(id)) && !scene.material_of(id).unlit)
            .filter(|&id| lit_region.is_none_or(|own| own.intersects(&scene.part(id).bounds)))
            .map(|id| (distance_between(&scene.part(id).bounds, fine_region), id))
            .filter(|(distance, _)| lit_region.is_some() || *distance <= resolution.reach)
            .collect();
        nearest_first.sort_by(|a, b| a.0.total_cmp(&b.0));
        first_chart.resize(scene.part_count(), 0);
        for (_, id) in nearest_first {
            if *cost > max_cost {
                break;
            }
            let (transform, prepared) = (&scene.part(id).transform, scene.prepared_mesh_of(id));
            first_chart[id] = charts.len() as u32;
            // This chart is for the part's uncharted vertices. `pack` fills it in.
            charts.push(AtlasChart::default());
            *cost += (prepared.charts.uncharted.len() / VERTICES_PER_TEXEL).min(MAX_GEOMETRY_COST);
            *cost += (prepared.sides.len() / TRIANGLES_PER_TEXEL).min(MAX_GEOMETRY_COST);
            for chart in &prepared.charts.all {
                let has_back = prepared.sides[chart.triangles[0] as usize] == VisibleSides::Both;
                let grid = AtlasChart::grid(chart, transform, has_back, fine_region, rooms, cell_size);
                *cost += CHART_COST + grid.packed_width() * grid.size().y as usize;
                let is_finite = bytemuck::cast_slice::<_, f32>(&[grid]).iter().all(|value| value.is_finite());
                charts.push(if *cost <= max_cost && is_finite { grid } else { AtlasChart::default() });
            }
        }
    }

    /// Finds room for the charts of `parts`, which follow the `placed_charts`. What does not fit gets no light.
    fn pack(&mut self, scene: &Scene, parts: &[PartId], placed_charts: usize) {
        let mut grids: Vec<_> =
            self.sheets[placed_charts..].iter_mut().filter(|grid| grid.is_lit()).collect();
        grids.sort_by_key(|grid| Reverse(grid.size().yx().to_array()));
        for grid in grids {
            match self.packer.rectangle(grid.packed_width(), grid.size().y as usize) {
                Some(corner) => grid.move_to(corner.as_vec2()),
                None => *grid = AtlasChart::default(),
            }
        }
        for &part in parts.iter().filter(|&&part| self.first_chart[part] > 0) {
            let prepared = scene.prepared_mesh_of(part);
            let vertices = &prepared.charts.uncharted;
            let has_back =
                vertices.iter().any(|vertex| prepared.sides[vertex.triangle as usize] == VisibleSides::Both);
            let back_texels = if has_back { vertices.len() } else { 0 };
            if !vertices.is_empty()
                && let Some(first_texel) = self.packer.run(vertices.len() + back_texels)
            {
                self.sheets[self.first_chart[part] as usize] =
                    AtlasChart::vertex_run(first_texel, back_texels);
            }
        }
        if self.packer.rows() >= self.rows {
            self.rows = (self.packer.rows() + SPARE_ROWS).min(MAX_ROWS);
        }
    }
}

/// Whether rays meet a part. A backdrop is left out, and so is what is always on the move.
pub fn is_traced(scene: &Scene, part: &Part) -> bool {
    !part.is_backdrop && part.owner.is_none_or(|owner| !scene.object(owner).is_dynamic)
}

/// The gap between two boxes; 0 if they overlap.
pub fn distance_between(a: &Aabb, b: &Aabb) -> f32 {
    (a.mins - b.maxs).max(b.mins - a.maxs).max(Vec3::ZERO).length()
}

/// 0 for a point in the box.
pub fn distance_to_box(point: Vec3, bounds: &Aabb) -> f32 {
    distance_between(&bounds_of([point]), bounds)
}
