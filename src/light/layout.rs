//! Where in the atlas each part's light is kept.
//!
//! A chart has a grid of slots for each side, and a loose vertex one slot. Grids are finest in a region
//! round the focus, and parts too far from it have none, so that any scene fits one budget.

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, UVec2, Vec2, Vec2Swizzles, Vec3};

use super::packer::{MAX_ROWS, ShelfPacker};
use crate::math::{Aabb, bounds_of};
use crate::model::prepared::{Chart, PreparedMesh, VisibleSides};
use crate::model::{Part, PartId};
use crate::scene::Scene;

pub use super::packer::ATLAS_WIDTH as WIDTH;
/// Rows left free for additions, so that the atlas's size seldom changes.
const SPARE_ROWS: usize = 64;
const BUDGET: usize = 1_000_000;
/// What a chart costs besides its slots, and the most that one part's loose vertices count for.
const CHART_COST: usize = 8;
const MOST_LOOSE_COST: usize = 100_000;
/// Triangles are traced, and count too.
const TRIANGLES_A_SLOT: usize = 8;
/// Tried in order until one fits its budget.
const PLANS: [Plan; 8] = [
    Plan { half_width: 28.0, texel: 0.125, reach: 150.0, budget: BUDGET / 2 },
    Plan { half_width: 28.0, texel: 0.16, reach: 150.0, budget: BUDGET * 3 / 4 },
    Plan { half_width: 16.0, texel: 0.16, reach: 100.0, budget: BUDGET * 3 / 4 },
    Plan { half_width: 12.0, texel: 0.16, reach: 24.0, budget: BUDGET },
    Plan { half_width: 12.0, texel: 0.16, reach: 10.0, budget: BUDGET },
    Plan { half_width: 10.0, texel: 0.2, reach: 6.0, budget: BUDGET },
    Plan { half_width: 8.0, texel: 0.3, reach: 4.0, budget: BUDGET },
    Plan { half_width: 5.0, texel: 0.45, reach: 2.0, budget: BUDGET },
];
/// A texel grows by its own size for each this many metres from the region.
const GRADING: f32 = 3.0;
/// A chart of more cells than this is fine only within the region, with at most `OUTSKIRTS` cells beyond.
const EVEN_UP_TO: f32 = 96.0;
const OUTSKIRTS: f32 = 24.0;
const MOST_CELLS: f32 = (WIDTH / 2) as f32 - 2.0 * OUTSKIRTS - 4.0;

/// In metres.
#[derive(Clone, Copy)]
struct Plan {
    half_width: f32,
    texel: f32,
    reach: f32,
    /// In slots. The finest grids are not worth all of the memory.
    budget: usize,
}

#[derive(Clone)]
pub struct AtlasLayout {
    /// The first is blank. Then each lit part has one for its loose vertices, and one for each chart.
    pub sheets: Vec<AtlasChart>,
    /// For each part; 0 where it has no light of its own.
    pub first_sheet: Vec<u32>,
    pub rows: usize,
    /// The sheets and rows of the scene as authored. They come first, and no addition changes them.
    pub authored_sheets: usize,
    pub authored_rows: usize,
    pub region: Aabb,
    /// How far beyond the region parts are lit.
    pub reach: f32,
    plan: Plan,
    cost: usize,
    packer: ShelfPacker,
}

/// Takes a chart's uv to the atlas. See `shaders/lightmap.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct AtlasChart {
    scale: Vec2,
    shift: Vec2,
    /// The corners of the fine part of the grid, and of all of it. Loose vertices start at slot `low.x`.
    window: [Vec2; 2],
    low: Vec2,
    high: Vec2,
    /// The cells a metre outside the window, over those inside. It is 0 in a sheet with no light.
    ratio: f32,
    /// How many slots on the back side is, or 0 if there is none.
    back: f32,
    padding: Vec2,
}

impl AtlasChart {
    pub fn is_lit(&self) -> bool {
        self.ratio > 0.0
    }

    /// Coordinates that run evenly over the chart, and match the atlas's within the window.
    pub fn even(&self, uv: Vec2) -> Vec2 {
        uv * self.scale + self.shift
    }

    pub fn in_atlas(&self, even: Vec2) -> Vec2 {
        even.clamp(self.window[0], self.window[1]).lerp(even, self.ratio).clamp(self.low, self.high)
    }

    pub fn uv_of(&self, point: UVec2) -> Vec2 {
        let in_atlas = self.low + point.as_vec2();
        let even = in_atlas.clamp(self.window[0], self.window[1]).lerp(in_atlas, 1.0 / self.ratio);
        (even - self.shift) / self.scale
    }

    /// Where a uv lies, counted in cells from the grid's corner.
    pub fn in_grid(&self, uv: Vec2) -> Vec2 {
        self.in_atlas(self.even(uv)) - self.low
    }

    /// In points, which is one more than in cells.
    pub fn size(&self) -> UVec2 {
        (self.high - self.low).ceil().as_uvec2() + 1
    }

    pub fn first_slot(&self) -> usize {
        self.low.y as usize * WIDTH + self.low.x as usize
    }

    pub fn back(&self) -> usize {
        self.back as usize
    }

    /// With its corner at zero.
    fn of_chart(chart: &Chart, transform: &Affine3A, is_two_sided: bool, region: &Aabb, texel: f32) -> Self {
        let (corner, edges) =
            (transform.transform_point3(chart.corner), chart.edges.map(|e| transform.transform_vector3(e)));
        let away = gap(
            &bounds_of([Vec3::ZERO, edges[0], edges[1], edges[0] + edges[1]].map(|p| corner + p)),
            region,
        );
        let cells = Vec2::from(edges.map(Vec3::length)) / (texel * (1.0 + away / GRADING));
        let (mut from, mut to) = (Vec2::ZERO, Vec2::ONE);
        for (i, edge) in edges.into_iter().enumerate().filter(|&(i, _)| cells[i] > EVEN_UP_TO) {
            let along = edge / edge.length_squared();
            let middle = (region.center() - corner).dot(along).clamp(0.0, 1.0);
            let half = (region.half_extents() + away).dot(along.abs()).min(MOST_CELLS / 2.0 / cells[i]);
            (from[i], to[i]) = ((middle - half).max(0.0), (middle + half).min(1.0));
        }
        let span = (to - from).max(Vec2::splat(1e-7));
        let fine = (cells * span).round().clamp(Vec2::ONE, Vec2::splat(MOST_CELLS));
        let scale = fine / span;
        let (before, after) = (from * scale, (1.0 - to) * scale);
        let ratio = (OUTSKIRTS / before.max(after).max_element().max(1.0)).min(0.5);
        let start = (before * ratio).ceil();
        let last = start + fine + (after * ratio).ceil();
        Self {
            scale,
            shift: start - before,
            window: [start, start + fine],
            // Just inside the last cell, so that nothing reads the chart next door.
            high: last - 0.002,
            ratio,
            back: if is_two_sided { last.x + 1.0 } else { 0.0 },
            ..Self::default()
        }
    }

    fn footprint(&self) -> [usize; 2] {
        [self.size().x as usize + self.back(), self.size().y as usize]
    }

    fn move_to(&mut self, corner: Vec2) {
        let [first, last] = &mut self.window;
        [&mut self.shift, first, last, &mut self.low, &mut self.high].into_iter().for_each(|p| *p += corner);
    }
}

impl AtlasLayout {
    pub fn new(building: &Scene, focus: Vec3) -> Self {
        let mut layouts = PLANS.iter().enumerate().filter_map(|(i, plan)| {
            let mut layout = Self {
                sheets: vec![AtlasChart::default()],
                first_sheet: Vec::new(),
                rows: 0,
                authored_sheets: 0,
                authored_rows: 0,
                region: Aabb::from_half_extents(focus, Vec3::splat(plan.half_width)),
                reach: plan.reach,
                plan: *plan,
                cost: 0,
                packer: ShelfPacker::below(0),
            };
            layout.add_parts(building, i + 1 == PLANS.len()).then_some(layout)
        });
        let mut layout = layouts.next().expect("the last plan leaves out what does not fit");
        layout.pack(building, 0);
        (layout.authored_sheets, layout.authored_rows) = (layout.sheets.len(), layout.packer.rows().max(1));
        (layout.cost, layout.packer) = (0, ShelfPacker::below(layout.authored_rows));
        layout
    }

    /// Gives places to the parts that have been added to the scene. No chart that has a place moves.
    pub fn extend(&mut self, scene: &Scene) {
        let from = self.sheets.len();
        self.add_parts(scene, true);
        self.pack(scene, from);
    }

    /// Gives sheets to the parts that it does not know yet. Returns whether they fit, as they must if it `is_last`.
    fn add_parts(&mut self, scene: &Scene, is_last: bool) -> bool {
        let &mut Self { ref mut sheets, ref mut first_sheet, ref mut cost, region, plan, .. } = self;
        let lit = (first_sheet.len()..scene.part_count()).filter(|&part| is_solved(scene, part));
        let mut near: Vec<_> = lit
            .map(|i| (gap(&scene.part(i).bounds, &region), i))
            .filter(|(away, _)| *away <= plan.reach)
            .collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        first_sheet.resize(scene.part_count(), 0);
        for (_, i) in near {
            if *cost > 2 * BUDGET {
                break;
            }
            let (part, shape) = (scene.part(i), shape_of(scene, i));
            first_sheet[i] = sheets.len() as u32;
            sheets.push(AtlasChart::default());
            *cost += (shape.charts.uncharted.len() / 2).min(MOST_LOOSE_COST);
            *cost += (shape.sides.len() / TRIANGLES_A_SLOT).min(MOST_LOOSE_COST);
            for chart in &shape.charts.all {
                let is_two_sided = shape.sides[chart.triangles[0] as usize] == VisibleSides::Both;
                let sheet = AtlasChart::of_chart(chart, &part.transform, is_two_sided, &region, plan.texel);
                *cost += CHART_COST + sheet.footprint().iter().product::<usize>();
                if *cost > plan.budget && !is_last {
                    return false;
                }
                let is_sound = bytemuck::cast::<_, [f32; 16]>(sheet).iter().all(|value| value.is_finite());
                sheets.push(if *cost <= 2 * BUDGET && is_sound { sheet } else { AtlasChart::default() });
            }
        }
        *cost <= plan.budget || is_last
    }

    /// Charts go on shelves, tallest first, and loose vertices in the rows after them. Sheets before `from` have their places.
    fn pack(&mut self, scene: &Scene, from: usize) {
        let mut charts: Vec<_> = self.sheets[from..].iter_mut().filter(|sheet| sheet.is_lit()).collect();
        charts.sort_by_key(|sheet| std::cmp::Reverse(sheet.size().yx().to_array()));
        for sheet in charts {
            let [width, height] = sheet.footprint();
            match self.packer.rectangle(width, height) {
                Some(corner) => sheet.move_to(corner.as_vec2()),
                None => *sheet = AtlasChart::default(),
            }
        }
        for (part, &first) in
            self.first_sheet.iter().enumerate().filter(|(_, first)| **first as usize >= from.max(1))
        {
            let shape = shape_of(scene, part);
            let count = shape.charts.uncharted.len();
            let has_back = shape
                .charts
                .uncharted
                .iter()
                .any(|loose| shape.sides[loose.triangle as usize] == VisibleSides::Both);
            let back = if has_back { count } else { 0 };
            if count > 0
                && let Some(start) = self.packer.run(count + back)
            {
                let low = Vec2::X * start as f32;
                self.sheets[first as usize] =
                    AtlasChart { low, ratio: 1.0, back: back as f32, ..AtlasChart::default() };
            }
        }
        if self.packer.rows() >= self.rows {
            self.rows = (self.packer.rows() + SPARE_ROWS).min(MAX_ROWS);
        }
    }

    /// The number of a part's sheet for a chart, or for its loose vertices.
    pub fn sheet_of(&self, part: PartId, chart: Option<usize>) -> usize {
        match self.first_sheet[part] as usize {
            0 => 0,
            first => first + chart.map_or(0, |chart| chart + 1),
        }
    }
}

pub fn shape_of(scene: &Scene, part: PartId) -> &PreparedMesh {
    scene.prepared_mesh_of(part)
}

/// Whether light meets it. What is always on the move is left out.
pub fn takes_part(scene: &Scene, part: &Part) -> bool {
    !part.is_backdrop && part.owner.is_none_or(|owner| !scene.object(owner).is_dynamic)
}

fn is_solved(scene: &Scene, part: PartId) -> bool {
    takes_part(scene, scene.part(part)) && !scene.material_of(part).unlit
}

/// The distance between two boxes.
pub fn gap(a: &Aabb, b: &Aabb) -> f32 {
    (a.mins - b.maxs).max(b.mins - a.maxs).max(Vec3::ZERO).length()
}
