//! The lines that divide one storey into rooms: its walls at chest height, carried on across their doorways and
//! windows. Every length here is in metres.

use std::f32::consts::PI;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::math::{edges, transform_bounds};
use crate::model::{Model, Part};

/// The cut is above worktops and railings, and below wall cupboards.
pub const CUT_HEIGHT: f32 = 1.25;
/// Where an opening's sill and lintel are looked for.
const SILL_CUT: f32 = 0.4;
const LINTEL_CUTS: [f32; 4] = [2.15, 2.35, 2.55, 2.85];
/// A wider opening with no sill joins two spaces into one room.
const MAX_OPENING_WIDTH: f32 = 3.2;
/// Faces this near to each other are one, and a lintel this near to a wall's face continues it.
const SAME_LINE: f32 = 0.002;
const MAX_LINTEL_OFFSET: f32 = 0.03;

/// A straight line on a plan, in x and z.
#[derive(Clone, Copy)]
pub struct Segment {
    pub from: Vec2,
    pub to: Vec2,
}

/// What a level cut through a wall looks for.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    Sill,
    Wall,
    Lintel,
}

/// A segment, measured along and across a direction that it shares with others.
#[derive(Clone, Copy)]
struct Run {
    segment: Segment,
    offset: f32,
    start: f32,
    end: f32,
}

/// `clear_height` is how far above `elevation` the next storey's slab may begin.
pub fn find(
    model: &Model,
    is_wall: impl Fn(&Part) -> bool,
    elevation: f32,
    clear_height: f32,
) -> Vec<Segment> {
    // These angles are in radians. Faces are parallel within the first. The second keeps the usual directions from
    // lying at both ends of the range.
    const PARALLEL: f32 = 0.004;
    const SKEW: f32 = 0.3;
    let lintels = LINTEL_CUTS.into_iter().filter(|&cut| cut < clear_height).map(|cut| (Level::Lintel, cut));
    let levels = [(Level::Sill, SILL_CUT), (Level::Wall, CUT_HEIGHT)].into_iter().chain(lintels);
    let (levels, heights): (Vec<_>, Vec<_>) = levels.map(|(level, cut)| (level, elevation + cut)).unzip();
    let mut cuts = Vec::new();
    cut(model, is_wall, &heights, |level, segment| {
        cuts.push((((segment.to - segment.from).to_angle() + SKEW).rem_euclid(PI), levels[level], segment));
    });
    cuts.sort_by(|a, b| a.0.total_cmp(&b.0));

    let mut lines = Vec::new();
    for parallel in groups_within(&mut cuts, PARALLEL, |cut| cut.0) {
        let spans = parallel.iter().map(|(.., segment)| segment.to - segment.from);
        let longest = spans.max_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let along = longest.unwrap_or_default().normalize_or(Vec2::X);
        let runs = |level| {
            joined(parallel.iter().filter(|cut| cut.1 == level).map(|cut| Run::new(cut.2, along)).collect())
        };
        let walls = runs(Level::Wall);
        let mut closed = walls.clone();
        for (level, max_width) in [(Level::Sill, f32::MAX), (Level::Lintel, MAX_OPENING_WIDTH)] {
            let openings = runs(level).into_iter().flat_map(|run| openings_along(&run, &walls, max_width));
            closed.extend(openings.map(|opening| Run::new(opening, along)));
        }
        lines.extend(joined(closed).into_iter().map(|run| run.segment));
    }
    thinned(lines)
}

/// Visits each line where the walls cross one of some heights, with that height's index.
fn cut(
    model: &Model,
    is_wall: impl Fn(&Part) -> bool,
    heights: &[f32],
    mut visit: impl FnMut(usize, Segment),
) {
    let crosses = |low: f32, high: f32| heights.iter().any(|&height| low < height && high >= height);
    for part in
        model.parts.iter().filter(|part| crosses(part.bounds.mins.y, part.bounds.maxs.y) && is_wall(part))
    {
        let mesh = &model.meshes[part.mesh];
        let islands = mesh.islands.iter().filter(|island| {
            let bounds = transform_bounds(&island.bounds, &part.transform);
            crosses(bounds.mins.y, bounds.maxs.y)
        });
        for corners in
            islands.flat_map(|island| island.triangles.clone()).map(|i| mesh.corners_at(i, &part.transform))
        {
            for (level, &height) in heights.iter().enumerate() {
                let crossing = |(a, b): (Vec3, Vec3)| {
                    ((a.y < height) != (b.y < height))
                        .then(|| a.xz().lerp(b.xz(), (height - a.y) / (b.y - a.y)))
                };
                let mut ends = edges(&corners).filter_map(crossing);
                if let Some((from, to)) = ends.next().zip(ends.next()).filter(|(from, to)| from != to) {
                    visit(level, Segment { from, to });
                }
            }
        }
    }
}

impl Run {
    fn new(Segment { from, to }: Segment, along: Vec2) -> Self {
        let (from, to) = if from.dot(along) <= to.dot(along) { (from, to) } else { (to, from) };
        let offset = along.perp_dot(from.midpoint(to));
        Self { segment: Segment { from, to }, offset, start: from.dot(along), end: to.dot(along) }
    }

    fn point_at(&self, distance: f32) -> Vec2 {
        self.segment.from.lerp(self.segment.to, (distance - self.start) / (self.end - self.start))
    }
}

/// Makes one of the runs that are in line and meet. They come back in the order of their offsets.
fn joined(mut runs: Vec<Run>) -> Vec<Run> {
    runs.sort_by(|a, b| a.offset.total_cmp(&b.offset));
    let mut all: Vec<Run> = Vec::new();
    for in_line in groups_within(&mut runs, SAME_LINE, |run| run.offset) {
        let (first, offset) = (all.len(), in_line[0].offset);
        in_line.sort_by(|a, b| a.start.total_cmp(&b.start));
        for run in in_line {
            match all[first..].last_mut().filter(|last| run.start <= last.end + SAME_LINE) {
                Some(last) if run.end > last.end => (last.end, last.segment.to) = (run.end, run.segment.to),
                Some(_) => {}
                None => all.push(Run { offset, ..*run }),
            }
        }
    }
    all
}

/// Divides sorted items into groups whose keys are all within `span` of each other.
fn groups_within<T>(
    mut items: &mut [T],
    span: f32,
    key: impl Fn(&T) -> f32,
) -> impl Iterator<Item = &mut [T]> {
    std::iter::from_fn(move || {
        let limit = key(items.first()?) + span;
        items.split_off_mut(..items.partition_point(|item| key(item) <= limit).max(1))
    })
}

/// The stretches of a lintel or a sill that carry on from the end of a wall. A beam across a room has none.
fn openings_along(lintel: &Run, walls: &[Run], max_width: f32) -> Vec<Segment> {
    const JOINT: f32 = 0.03;
    let first = walls.partition_point(|wall| wall.offset < lintel.offset - MAX_LINTEL_OFFSET);
    let in_line = walls[first..].iter().take_while(|wall| wall.offset <= lintel.offset + MAX_LINTEL_OFFSET);
    let mut beside: Vec<_> =
        in_line.filter(|wall| wall.end > lintel.start - JOINT && wall.start < lintel.end + JOINT).collect();
    if beside.is_empty() {
        return Vec::new();
    }
    beside.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut covered_to = lintel.start;
    let walls = beside.iter().map(|wall| (wall.start, wall.end)).chain([(lintel.end, lintel.end)]);
    let openings = walls.filter_map(|(start, end)| {
        let from = covered_to;
        covered_to = covered_to.max(end);
        let is_opening = (JOINT..max_width).contains(&(start - from));
        is_opening.then(|| Segment { from: lintel.point_at(from), to: lintel.point_at(start) })
    });
    openings.collect()
}

/// Leaves out the shortest lines where they are crowded, as in a plant or a radiator. The work of finding the rooms
/// grows with the number of crossings, which this bounds.
fn thinned(mut lines: Vec<Segment>) -> Vec<Segment> {
    // One of the lines shorter than this is enough in each square of this size.
    const SPECK: f32 = 0.02;
    const CELL: f32 = 0.5;
    const MAX_LINES_IN_CELL: usize = 100;
    const MAX_PAIRS: usize = 4_000_000;
    const MAX_CELLS: usize = 1_000_000;
    const MAX_LENGTH: f32 = 2000.0;
    let length = |line: &Segment| line.from.distance(line.to);
    lines.sort_by(|a, b| length(b).total_cmp(&length(a)));
    let (mut crowds, mut specks, mut pairs) = (FxHashMap::<IVec2, usize>::default(), FxHashSet::default(), 0);
    lines.retain(|line| {
        let is_repeat = length(line) < SPECK && !specks.insert((line.from / SPECK).floor().as_ivec2());
        if is_repeat || length(line) > MAX_LENGTH || pairs > MAX_PAIRS || crowds.len() > MAX_CELLS {
            return false;
        }
        let steps = (length(line) / CELL).ceil().max(1.0);
        let cells = (0..steps as usize)
            .map(|step| (line.from.lerp(line.to, (step as f32 + 0.5) / steps) / CELL).floor().as_ivec2());
        let has_room =
            cells.clone().all(|cell| crowds.get(&cell).is_none_or(|&crowd| crowd < MAX_LINES_IN_CELL));
        for cell in cells.filter(|_| has_room) {
            let crowd = crowds.entry(cell).or_default();
            (pairs, *crowd) = (pairs + *crowd, *crowd + 1);
        }
        has_room
    });
    lines
}
