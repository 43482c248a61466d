//! What a plan cuts of a storey, with the conventions for high windows, stairs and attics. Lengths are in metres.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};

use crate::math::{Aabb, BoundingVolume};
use crate::outputs::drawings::cut::Cut;
use crate::outputs::drawings::layers::{Layer, Shape};
use crate::outputs::drawings::polylines::{corners_round, outlines_of};
use crate::outputs::drawings::subject::{MIN_WALL_LENGTH, Subject, Substance};
use crate::outputs::schedule::ScheduledOpening;
use crate::region::{self, Region};
use crate::remodel::shape::Zone;

/// Walls are cut this far above the floor.
pub const CUT_HEIGHT: f32 = 1.25;
/// An attic's walls are measured this far above its floor, where the roof has not yet closed in on them.
const ATTIC_HEIGHT: f32 = 0.15;

pub struct Walls {
    /// The walls and columns that are filled in.
    pub fabric: Region,
    pub roofs: Region,
    /// Glass, joinery and the treads overhead.
    pub details: Vec<Shape>,
    /// The walls that are dimensioned, with their openings closed.
    pub outline: Region,
    /// The corners round the outsides of the walls, if there are any.
    pub corners: Option<[Vec2; 2]>,
}

impl Walls {
    /// `storey` runs from this floor's level to the next one's.
    pub fn cut(subject: &Subject, storey: Range<f32>, openings: &[ScheduledOpening]) -> Self {
        let Aabb { mins, maxs } = subject.bounds.loosened(0.1);
        let cut_at = |height: f32| {
            let region = Aabb::new(mins.with_y(storey.start), maxs.with_y(storey.start + height));
            Cut::through(subject, subject.to_plan(), &region)
        };
        let (mut cut, height) = (cut_at(CUT_HEIGHT), storey.start + CUT_HEIGHT);
        let treads = treads_in(subject, Aabb::new(mins.with_y(height), maxs.with_y(storey.end + 0.05)));
        // A model of faces has nothing in the space under a stair, which would pass for the inside of a wall.
        let under_stairs = under_stairs(&treads, &cut.between_faces);
        cut.between_faces = region::without(&cut.between_faces, &under_stairs);
        let whole = cut.fabric();
        let mut details = std::mem::take(&mut cut.details);
        details.push(Shape { lines: outlines_of(&under_stairs), layer: Layer::Joinery });
        let overhead =
            treads.iter().flat_map(|own| outlines_of(&region::tidied(region::without(own, &whole))));
        details.push(Shape { lines: overhead.collect(), layer: Layer::Overhead });

        let footprint = |zone: &Zone| {
            region::covered_by([zone.outline().map(|at| subject.place_of(at.extend(0.0).xzy()))])
        };
        let here = openings.iter().filter(|own| {
            (storey.start - 0.3..storey.end - 0.3).contains(&own.zone.foot().y)
                && own.zone.size().y > own.zone.size().z / 2.0
        });
        let missed = here.clone().filter(|own| {
            !own.is_door && !(own.zone.foot().y + 0.01..own.zone.bounds.maxs.y).contains(&height)
        });
        let mut holes = Region::new();
        for ScheduledOpening { zone, .. } in missed {
            // A window above or below the cut is drawn as if the cut went through it, unless another opening is there.
            if region::contains(&whole, subject.place_of(zone.centre())) {
                holes.extend(footprint(&zone.grown(Vec3::Z * 0.03)));
                details.push(Shape { lines: outlines_of(&footprint(zone)), layer: Layer::Fitting });
                let pane = zone.ends().map(|end| subject.place_of(end)).to_vec();
                details.push(Shape { lines: vec![pane], layer: Layer::Glass });
            }
        }
        let fabric = region::tidied(region::without(&whole, &holes));

        let low = if cut.roofs.is_empty() { Region::new() } else { cut_at(ATTIC_HEIGHT).fabric() };
        let in_walls = here.filter(|own| !own.is_door || own.zone.size().z < 0.8 * own.width);
        let mut outline =
            region::joined([whole, low].into_iter().chain(in_walls.map(|own| footprint(&own.zone))));
        let [first, last] = subject.walled;
        let is_wall = |[low, high]: [Vec2; 2]| {
            (high - low).max_element() > MIN_WALL_LENGTH && low.cmplt(last).all() && high.cmpgt(first).all()
        };
        outline.retain(|patch| is_wall(region::corners(std::slice::from_ref(patch))));
        let thin = details.iter().filter(|shape| matches!(shape.layer, Layer::Line | Layer::Glass));
        let thin = thin.flat_map(|shape| &shape.lines).filter(|line| {
            line.iter().any(|at| at.distance(line[0]) > MIN_WALL_LENGTH)
                && line.iter().all(|at| at.clamp(first, last).distance(*at) < 0.3)
        });
        let corners = corners_round(region::sides(&outline).map(|(at, _)| at).chain(thin.flatten().copied()));
        // A few stray walls are not the building's outside.
        let corners =
            corners.filter(|[low, high]| (high - low).min_element() >= (last - first).min_element() / 4.0);
        Self { fabric, roofs: cut.roofs, details, outline, corners }
    }

    /// The direction of the longest face of a wall that is near a place, and all but parallel to a line there.
    pub fn direction_near(&self, place: Vec2, line: Vec2) -> Option<Vec2> {
        const MIN_COSINE: f32 = 0.995;
        let near = region::sides(&self.outline)
            .filter(|&(a, b)| region::nearest_on(a, b, place).distance(place) < line.length() + 0.3)
            .map(|(a, b)| b - a)
            .filter(|side| {
                side.length() > 0.2 && side.normalize().dot(line.normalize_or_zero()).abs() > MIN_COSINE
            });
        let longest = near.max_by(|a, b| a.length().total_cmp(&b.length()))?;
        Some(longest.normalize() * longest.dot(line).signum())
    }
}

/// The treads and landings of the stairs in a region, a level at a time.
fn treads_in(subject: &Subject, region: Aabb) -> Vec<Region> {
    const MIN_AREA: f32 = 0.08;
    let mut levels = BTreeMap::<i32, Vec<[Vec3; 3]>>::new();
    for (island, _) in subject.islands(subject.to_plan(), region, 0.2, |own| own == Substance::Stair) {
        for corners @ [a, b, c] in island.triangles {
            if (b - a).cross(c - a).normalize_or_zero().y > 0.999
                && (region.mins.y..region.maxs.y).contains(&a.y)
            {
                levels.entry((a.y * 100.0).round() as i32).or_default().push(corners);
            }
        }
    }
    let mut treads = Vec::from_iter(
        levels.into_values().map(|own| region::sealed(region::seen_from_above(own.into_iter()))),
    );
    treads
        .iter_mut()
        .for_each(|own| own.retain(|patch| region::area(std::slice::from_ref(patch)) > MIN_AREA));
    treads
}

/// The part of some fabric that lies under treads. A nosing or a tread's end that is let into a wall takes none of it.
fn under_stairs(treads: &[Region], fabric: &Region) -> Region {
    const LET_IN: f32 = 0.03;
    if treads.is_empty() || fabric.is_empty() {
        return Region::new();
    }
    let under = region::common(&region::joined(treads.iter().cloned()), fabric);
    region::tidied(region::offset(&region::offset(&under, -LET_IN), LET_IN))
}
