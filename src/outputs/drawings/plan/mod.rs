//! Floor plans: each storey as flat shapes, for the printed sheets and for the small plan in the window.

mod chains;
mod lettering;
pub mod picture;
pub(super) mod sheet;
mod symbols;
pub(super) mod turning;
mod voids;
mod walls;

use glam::{Vec2, Vec3, Vec3Swizzles};

use self::symbols::{Flight, Stairs};
use self::walls::{CUT_HEIGHT, Walls};
use super::layers::{Layer, Shape};
use super::outline::islands_seen_in;
use super::polylines::{Polylines, area_within, corners_round, inside_of, outlines_of};
use super::subject::{Subject, Substance};
use super::work;
use crate::length::UnitSystem;
use crate::math::{Aabb, BoundingVolume, affine, on_ground, transform_bounds};
use crate::model::{ElementId, ObjectKind};
use crate::outputs::schedule::ScheduledOpening;
use crate::region;
use crate::sim::World;
use crate::sim::reach::{Barrier, OUTDOOR_MARGIN, Obstacle, Reach};

/// The plan shows what is up to this many metres below the floor.
const VIEW_DEPTH: f32 = 1.3;
/// Anything smaller across than this many metres is left out.
const MIN_SIZE: f32 = 0.08;
/// Furniture shows up to this many metres above the cut.
const SHOWN_ABOVE_CUT: f32 = 1.2;
/// The margin round the building in a picture, in metres.
const MARGIN: f32 = 0.3;

/// The floor plan of one storey. Its x and y are the scene's x and z, once those are turned back by its yaw.
pub struct Plan {
    pub storey: usize,
    pub yaw: f32,
    /// The least and greatest corner of what is drawn, with a margin.
    pub corners: [Vec2; 2],
    /// The shapes in the order of drawing, from the bottom up.
    pub shapes: Vec<Shape>,
    walls: Walls,
    /// Each piece of furniture on the floor, and the box round it.
    furniture: Vec<(String, Aabb)>,
    flights: Vec<Flight>,
    barriers: Vec<Barrier>,
}

/// A building, and the doors and windows of its schedule.
#[derive(Clone, Copy)]
struct Scheduled<'a> {
    subject: &'a Subject<'a>,
    openings: &'a [ScheduledOpening],
}

impl Plan {
    /// The plan is square to the building's walls if `yaw` is theirs.
    pub fn draw(world: &World, storey: usize, yaw: f32, reach: Option<&Reach>) -> Self {
        Self::of(Scheduled { subject: &Subject::of(world, yaw), openings: &[] }, None, storey, reach)
    }

    /// With the building as it exists, the plan marks what is demolished and what is new.
    fn of(proposed: Scheduled, existing: Option<Scheduled>, storey: usize, reach: Option<&Reach>) -> Self {
        let Scheduled { subject, openings } = proposed;
        let building = &subject.world.scene.building;
        let floor = building.storeys[storey].elevation;
        let ceiling =
            building.storeys.get(storey + 1).map_or(floor + 2.0 * CUT_HEIGHT, |next| next.elevation);
        let is_here = |height: f32| building.storey_at(height) == storey;
        let walls = Walls::cut(subject, floor..ceiling, openings);
        let before = existing.map(|own| Walls::cut(own.subject, floor..ceiling, own.openings));

        let [low, high] = subject.walled;
        let around = Aabb::new(on_ground(low), on_ground(high)).loosened(OUTDOOR_MARGIN);
        let seen =
            if reach.is_some() { subject.bounds.merged(&around) } else { subject.bounds.loosened(0.01) };
        let region = Aabb::new(seen.mins.with_y(floor - VIEW_DEPTH), seen.maxs.with_y(floor + CUT_HEIGHT));
        let (mut shapes, flights) = seen_from_above(subject, storey, region, reach.is_some());

        let reached = reach.into_iter().flat_map(Reach::rectangles).filter(|[corner, _]| is_here(corner.y));
        let reached =
            reached.map(|[a, b]| [a, a.with_x(b.x), b, b.with_x(a.x)].map(|at| subject.place_of(at)));
        let reached = region::common(&region::sealed(region::covered_by(reached)), &frame_of(&around));
        shapes.push(Shape { lines: outlines_of(&reached), layer: Layer::Reach });
        shapes.push(Shape { lines: outlines_of(&walls.roofs), layer: Layer::Roof });
        let (glass, details): (Vec<_>, Vec<_>) =
            walls.details.iter().cloned().partition(|shape| shape.layer == Layer::Glass);
        shapes.extend(details);
        shapes.extend(work::fabric_shapes(&walls.fabric, before.as_ref().map(|own| &own.fabric)));
        shapes.extend(glass);

        let doors = door_symbols(subject, &walls, is_here);
        if let Some((existing, before)) = existing.zip(before.as_ref()) {
            let is_kept = |(id, hinge, _): &DoorSymbol| {
                doors.iter().any(|own| own.0 == *id && own.1.distance(*hinge) < 0.01)
            };
            let gone =
                door_symbols(existing.subject, before, is_here).into_iter().filter(|own| !is_kept(own));
            shapes.push(Shape { lines: gone.flat_map(|own| own.2).collect(), layer: Layer::Demolished });
        }
        shapes.push(Shape { lines: doors.into_iter().flat_map(|own| own.2).collect(), layer: Layer::Door });
        shapes.push(Shape { lines: flights.iter().flat_map(Flight::symbol).collect(), layer: Layer::Stair });
        let mut barriers = Vec::from_iter(reach.iter().flat_map(|reach| &reach.barriers).copied());
        barriers.retain(|Barrier { ends: [end, _], .. }| {
            is_here(end.y) && around.contains_local_point(on_ground(subject.place_of(*end)))
        });
        let lines = barriers.iter().map(|barrier| barrier.ends.map(|end| subject.place_of(end)).to_vec());
        shapes.push(Shape { lines: lines.collect(), layer: Layer::Barrier });
        shapes.iter_mut().for_each(|shape| clip(shape, &region));
        shapes.retain(|shape| !shape.lines.is_empty());

        let drawn = shapes.iter().flat_map(|shape| shape.lines.iter().flatten().copied());
        let [low, high] = corners_round(drawn).unwrap_or(subject.walled);
        let furniture = furniture_on(subject, is_here);
        Self {
            storey,
            yaw: subject.yaw,
            corners: [low - MARGIN, high + MARGIN],
            shapes,
            walls,
            furniture,
            flights,
            barriers,
        }
    }

    /// Where a point of the scene lies on it.
    pub fn place_of(&self, point: Vec3) -> Vec2 {
        point.rotate_y(-self.yaw).xz()
    }
}

/// What lies below the cut, lowest first, and the flights of stairs there. `has_garden` adds what stands round the
/// building, where the whole of it can be shown.
fn seen_from_above(
    subject: &Subject,
    storey: usize,
    region: Aabb,
    has_garden: bool,
) -> (Vec<Shape>, Vec<Flight>) {
    let (world, building) = (subject.world, &subject.world.scene.building);
    let floor = building.storeys[storey].elevation;
    let whole_storey = Aabb::new(region.mins, region.maxs + Vec3::Y * SHOWN_ABOVE_CUT);
    let is_garden = |part| {
        let bounds = world.element_bounds(world.scene.part(part).element);
        let is_whole = |own: Aabb| {
            let own = transform_bounds(&own, &subject.to_plan());
            region.contains(&Aabb::new(own.mins.with_y(floor), own.maxs.with_y(floor)))
        };
        has_garden && subject.substance(part) == Substance::Garden && bounds.is_some_and(is_whole)
    };
    let garden = islands_seen_in(world, subject.to_plan(), region, MIN_SIZE, is_garden)
        .filter(|island| !world.scene.material_of(island.part).is_alpha_tested());
    let islands =
        subject.islands(subject.to_plan(), whole_storey, MIN_SIZE, |own| own != Substance::DoorLeaf);
    let (mut projected, mut stairs) = (Vec::new(), Stairs::default());
    for (island, substance) in islands.chain(garden.map(|island| (island, Substance::Garden))) {
        if let Some(object) = world.owner(island.part) {
            if world.scene.object(object).is_movable()
                && building.storey_at(world.bounds(object).mins.y) == storey
            {
                let (top, lines) = island.top(&whole_storey);
                projected.push((top, Shape { lines, layer: Layer::Furniture }));
            }
            continue;
        }
        stairs.note_treads(&island, &region);
        let (top, lines) = island.top(&region);
        let layer = match substance {
            Substance::Stair => Layer::Steps,
            _ if top < floor + 0.04 && island.bounds.extents().y < VIEW_DEPTH => Layer::Floor,
            _ => Layer::Fitting,
        };
        // The top of a wall below lies under this storey's floor or its wall, and is not seen.
        if layer != Layer::Fitting || top > floor + 0.04 || substance != Substance::Fabric {
            projected.push((top, Shape { lines, layer }));
        }
    }
    projected.sort_by(|a, b| a.0.total_cmp(&b.0));
    let is_seen = |tread: Vec3| {
        let tread = tread.rotate_y(subject.yaw);
        let over = tread.with_y(floor + CUT_HEIGHT + 0.1);
        world.spatial.is_clear(tread + Vec3::Y * 0.02, over, |part| world.is_building(part))
    };
    (projected.into_iter().map(|(_, shape)| shape).collect(), stairs.flights(floor, is_seen))
}

/// A leaf's id, its hinge and its lines.
type DoorSymbol = (ElementId, Vec3, Polylines);

fn door_symbols(subject: &Subject, walls: &Walls, is_here: impl Fn(f32) -> bool) -> Vec<DoorSymbol> {
    let symbols = subject.world.scene.objects().enumerate().filter_map(|(id, object)| match object.kind {
        ObjectKind::Door(leaf)
            if is_here(leaf.hinge.y) && subject.substance(object.parts[0]).is_building() =>
        {
            let along = walls.direction_near(subject.place_of(leaf.sill()), subject.place_of(leaf.span));
            let leaf =
                along.map_or(leaf, |along| symbols::turned_to(leaf, on_ground(along).rotate_y(subject.yaw)));
            let lines = symbols::door(subject.world, id, leaf).into_iter();
            let lines = lines.map(|line| line.into_iter().map(|at| subject.place_of(at)).collect());
            Some((object.id.clone(), leaf.hinge, lines.collect()))
        }
        _ => None,
    });
    symbols.collect()
}

fn furniture_on(subject: &Subject, is_here: impl Fn(f32) -> bool) -> Vec<(String, Aabb)> {
    let pieces = subject.world.scene.objects().enumerate().filter_map(|(id, object)| {
        (subject.substance(*object.parts.first()?) == Substance::Furniture).then_some(())?;
        let to_plan = subject.to_plan() * affine(&subject.world.visible_pose(id)?);
        Some((object.name.clone(), transform_bounds(&object.bounds, &to_plan)))
    });
    pieces.filter(|(_, bounds)| is_here(bounds.mins.y)).collect()
}

fn frame_of(bounds: &Aabb) -> region::Region {
    region::rectangle(bounds.mins.xz(), bounds.maxs.xz())
}

/// Only a mesh that has the building and its site in one reaches past the region. A door's swing is left whole.
fn clip(shape: &mut Shape, region: &Aabb) {
    let is_within = |&at: &Vec2| at.clamp(region.mins.xz(), region.maxs.xz()) == at;
    if matches!(shape.layer, Layer::Door | Layer::Demolished) || shape.lines.iter().flatten().all(is_within) {
        return;
    }
    shape.lines = match shape.layer.style().fill {
        0 => inside_of(&shape.lines, &frame_of(region)),
        _ => outlines_of(&region::common(&area_within(&shape.lines), &frame_of(region))),
    };
}

impl Barrier {
    pub fn caption(&self, system: UnitSystem) -> String {
        match self.obstacle {
            Obstacle::Gap { width } => format!("{} wide", system.length(width)),
            Obstacle::Step { rise } => format!("{} step", system.length(rise)),
        }
    }
}
