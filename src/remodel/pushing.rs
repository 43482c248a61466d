//! Pushes a wall along its normal. What meets it stretches, and what is in it or on it goes along. Every length here is
//! in metres.

use anyhow::{Context, Result, bail, ensure};
use glam::Vec3;

use super::attachments::{self, LINING, is_skirting, is_spoken_for};
use super::shape::sliding::Push;
use super::shape::{FLUSH, Face, Solid, Zone};
use super::survey::{Survey, Wall, is_any};
use super::workshop::{PieceId, Workshop};
use super::{levels, openings, rooms};
use crate::math::{BoundingVolume, on_ground, union};
use crate::model::{ElementId, Part};

/// Walls whose ends are this near to each other meet.
const JOINT: f32 = 0.03;
/// The least that is left of a wall that a push shortens, and between two walls that it brings together.
const MIN_LEFT: f32 = 0.05;
/// A kitchen's units, a basin or a fireplace reach no further from their wall.
const MAX_FITTING_DEPTH: f32 = 0.9;

/// A wall that meets the pushed one.
struct Junction {
    wall: usize,
    /// Which of its ends is at the pushed wall, if it stops there.
    end: Option<usize>,
    /// How a point slides along it.
    step: Vec3,
}

/// The walls that move with one: its layers and, where they share its faces, those that are in line with it. The zone
/// is round them all.
pub fn run_of(survey: &Survey, wall: &Wall) -> (Vec<ElementId>, Zone) {
    const MAX_JUNCTION: f32 = 0.4;
    let mut run = Vec::from_iter(survey.layers_of(wall).filter(|layer| layer.is_whole == wall.is_whole));
    let around =
        |run: &[&Wall]| wall.zone.with(wall.zone.measure(run.iter().flat_map(|own| own.zone.corners())));
    while let Some(next) = survey.walls.iter().filter(|_| !wall.is_whole).find(|other| {
        let overlap = around(&run).overlap(&other.zone);
        !other.is_whole
            && run.iter().all(|own| own.id != other.id)
            && wall.zone.is_parallel_to(&other.zone)
            && overlap.cmpgt(Vec3::new(-MAX_JUNCTION, wall.zone.size().y / 2.0, 0.0)).all()
    }) {
        run.push(next);
    }
    (run.iter().map(|own| own.id.clone()).collect(), around(&run))
}

/// Only the share of `offset` that is square to the wall counts.
pub fn push(shop: &mut Workshop, id: &ElementId, offset: Vec3) -> Result<()> {
    let wall = shop.survey.wall(id).context("it is no straight wall")?.clone();
    wall.fault.map_or(Ok(()), |fault| bail!("it {fault}, so it can only be removed"))?;
    let (run, zone) = run_of(&shop.survey, &wall);
    let mut push = Push { band: zone.grown(Vec3::Z * LINING), distance: offset.dot(zone.normal()) };
    let junctions = junctions_of(&shop.survey, &run, &zone, &push);
    let corners = junctions.iter().map(|own| shop.survey.walls[own.wall].zone).map(|other| {
        let (reach, middle) = (other.size().z + zone.size().z, zone.local(crossing(&zone, &other)));
        crate::math::Aabb::from_half_extents(middle, Vec3::X * reach)
    });
    let extent = union(corners.chain([zone.bounds.loosened(LINING)]));
    push.band = push.band.spanning(0, [extent.mins.x, extent.maxs.x]);
    let slides = [0, 1].map(|end| slide_of_end(&shop.survey, &junctions, &zone, end, &push));
    check(shop, &run, &zone, &push, &junctions)?;

    let was_joined = [0, 1].map(|end| joint_at(&shop.survey, &run, &zone, end).is_some());
    let moved = move_contents(shop, &run, &zone, &push, slides);
    stretch_surroundings(shop, &zone, &push, &junctions, &moved);
    rooms::follow_push(shop, &zone, &push, id);
    let Survey { walls, openings } = &mut shop.survey;
    for Junction { wall, end, step } in junctions {
        let (own, mut limits) = (walls[wall].zone, walls[wall].zone.limits(0));
        end.into_iter().for_each(|end| limits[end] += step.dot(own.along));
        walls[wall].zone = own.spanning(0, limits);
    }
    for own in walls.iter_mut().filter(|own| run.contains(&own.id)) {
        let ends = own.zone.ends().map(|end| end + push.offset() + slide_near(&zone, slides, end));
        own.zone = own.zone.moved(push.offset()).spanning(0, ends.map(|end| own.zone.local(end).x));
    }
    openings
        .iter_mut()
        .filter(|own| run.contains(&own.wall))
        .for_each(|own| own.zone = own.zone.moved(push.offset()));

    let (behind, ahead) = if push.distance > 0.0 { (0, 1) } else { (1, 0) };
    // A floor stops short of an outside face, or its edge would show there.
    let short_of_face = zone.limits(2)[ahead] - push.distance.signum() * zone.size().z.min(JOINT) / 2.0;
    let reached = if wall.is_whole && wall.is_outside { short_of_face } else { zone.limits(2)[behind] };
    let gap = zone.spanning(2, [zone.limits(2)[behind], reached + push.distance]);
    levels::close(shop, &gap, &[-push.distance.signum()], true, id);
    for end in [0, 1].into_iter().filter(|&end| wall.is_whole && was_joined[end]) {
        add_return(shop, &wall, &run, &zone, end, &push);
    }
    Ok(())
}

/// Where two walls' centre lines cross, at the first one's middle height.
fn crossing(wall: &Zone, other: &Zone) -> Vec3 {
    let rate = other.along.dot(wall.normal());
    (other.centre() + other.along * (wall.centre() - other.centre()).dot(wall.normal()) / rate)
        .with_y(wall.centre().y)
}

fn is_level_with(wall: &Zone, other: &Zone) -> bool {
    wall.overlap(other).y > 0.3
}

fn junctions_of(survey: &Survey, run: &[ElementId], zone: &Zone, push: &Push) -> Vec<Junction> {
    let others = survey
        .walls
        .iter()
        .enumerate()
        .filter(|(_, other)| other.fault.is_none() && !run.contains(&other.id));
    let found = others.filter(|(_, other)| is_level_with(zone, &other.zone)).filter_map(|(wall, other)| {
        let (step, own) = (push.along(other.zone.along)?, &other.zone);
        // Walls that are only faces stop short of their corner.
        let reach = if other.is_whole {
            Vec3::new(JOINT, 0.0, JOINT)
        } else {
            Vec3::new(own.size().z + JOINT, 0.0, JOINT)
        };
        zone.grown(reach).intersects(own).then_some(())?;
        let slant = own.size().z * own.along.dot(zone.along).abs() / own.along.dot(zone.normal()).abs();
        let is_at_wall = |end: &usize| {
            (zone.local(own.ends()[*end]).z - zone.bounds.center().z).abs()
                < zone.size().z / 2.0 + LINING + slant
        };
        let mut end = [0, 1]
            .into_iter()
            .filter(is_at_wall)
            .min_by_key(|&end| own.ends()[end].distance(zone.foot()).to_bits());
        // A wall that also holds up the next wall in line is not drawn back from that.
        let is_shortened = |end: usize| step.dot(own.ends()[1 - end] - own.ends()[end]) > 0.0;
        let holds_another = |next: &Wall| {
            next.is_whole
                && !run.contains(&next.id)
                && next.zone.is_parallel_to(zone)
                && is_level_with(zone, &next.zone)
                && zone.overlap(&next.zone).z > 0.0
                && next.zone.grown(Vec3::new(JOINT, 0.0, JOINT)).intersects(own)
        };
        end.take_if(|&mut end| other.is_whole && is_shortened(end) && survey.walls.iter().any(holds_another));
        Some(Junction { wall, end, step })
    });
    found.collect()
}

/// How far along itself one end of a wall slides, to stay on a wall that it meets at a slant.
fn slide_of_end(survey: &Survey, junctions: &[Junction], zone: &Zone, end: usize, push: &Push) -> Vec3 {
    let is_at_end = |own: &&Junction| {
        let other = &survey.walls[own.wall].zone;
        (zone.local(crossing(zone, other)).x - zone.limits(0)[end]).abs() < other.size().z + zone.size().z
    };
    let slide = junctions.iter().find(is_at_end).map_or(Vec3::ZERO, |own| own.step - push.offset());
    if slide.length() < FLUSH { Vec3::ZERO } else { slide }
}

fn slide_near(zone: &Zone, slides: [Vec3; 2], point: Vec3) -> Vec3 {
    let (along, reach) = (zone.local(point).x, (2.5 * zone.size().z).max(0.3).min(zone.size().x / 2.0));
    let near = zone.limits(0).into_iter().zip(slides).find(|(end, _)| (along - end).abs() < reach);
    near.map_or(Vec3::ZERO, |(_, slide)| slide)
}

/// Refuses a push that would take the wall through something.
fn check(
    shop: &mut Workshop,
    run: &[ElementId],
    zone: &Zone,
    push: &Push,
    junctions: &[Junction],
) -> Result<()> {
    let (arrived, face) = (zone.moved(push.offset()), zone.limits(2)[usize::from(push.distance > 0.0)]);
    let way = push.distance.signum();
    let swept = zone
        .spanning(2, [face + way * JOINT, face + push.distance + way * MIN_LEFT])
        .grown(Vec3::new(-JOINT, -0.3, 0.0));
    let Survey { walls, openings } = &shop.survey;
    for (i, other) in
        walls.iter().enumerate().filter(|(_, other)| !run.contains(&other.id) && other.fault.is_none())
    {
        let is_met = junctions.iter().any(|own| own.wall == i);
        // A wall that only lies along the way that an end goes is met there, and not run into.
        let inner = swept.grown(Vec3::NEG_X * other.zone.size().z.min(swept.size().x / 2.5));
        let path = if zone.is_parallel_to(&other.zone) { &swept } else { &inner };
        let is_ahead = !zone.is_parallel_to(&other.zone) || zone.overlap(&other.zone).z < 0.0;
        ensure!(is_met || !is_ahead || !path.intersects(&other.zone), "it would run into {:?}", other.name);
    }
    for Junction { wall, end, step } in junctions {
        let other = &walls[*wall];
        let growth = end.map_or(0.0, |end| step.dot(other.zone.along) * (2.0 * end as f32 - 1.0));
        ensure!(other.zone.size().x + growth > MIN_LEFT, "it would leave nothing of {:?}", other.name);
        let path = if growth < 0.0 { arrived.spanning(2, [face, face + push.distance]) } else { arrived };
        let path = path.spanning(0, push.band.limits(0)).grown(Vec3::new(step.length(), 0.0, -FLUSH));
        if let Some(opening) = openings.iter().find(|own| own.wall == other.id && path.intersects(&own.zone))
        {
            bail!("it would run into {:?}", opening.name);
        }
    }
    let swept = swept.grown(Vec3::Z * -MIN_LEFT);
    for piece in shop.near(&swept).into_iter().filter(|_| swept.size().z > 0.0) {
        let element = shop.element_of(piece);
        let is_in_the_way =
            is_any(element, &["Stair"]) && swept.bounds.intersects(&shop.measure(piece, zone));
        ensure!(!is_in_the_way, "it would run into {:?}", element.title());
    }
    Ok(())
}

/// Moves the walls that are elements, their doors and windows, and what hangs on them. Returns the pieces.
fn move_contents(
    shop: &mut Workshop,
    run: &[ElementId],
    zone: &Zone,
    push: &Push,
    slides: [Vec3; 2],
) -> Vec<PieceId> {
    let whole = shop.survey.walls.iter().filter(|wall| wall.is_whole && run.contains(&wall.id));
    let own = shop.pieces_of(&Vec::from_iter(whole.flat_map(|wall| wall.elements.clone())));
    let mut moved = attachments::hung_on(shop, zone, MAX_FITTING_DEPTH);
    moved.extend(attachments::hung_before(shop, zone));
    moved.retain(|&piece| !is_skirting(shop, piece, zone));
    for opening in Vec::from_iter(shop.survey.openings.iter().filter(|own| run.contains(&own.wall)).cloned())
    {
        moved.extend(openings::contents_of(shop, &opening));
    }
    moved.extend(&own);
    moved.sort();
    moved.dedup();
    shop.shift(&moved, push.offset());
    for piece in own.into_iter().filter(|_| slides != [Vec3::ZERO; 2]) {
        shop.reshape(piece, |solid| {
            let points = solid.faces.iter_mut().flat_map(|face| face.rings.iter_mut().flatten());
            points.for_each(|point| *point += slide_near(zone, slides, *point));
            true
        });
    }
    moved
}

/// Stretches the walls that end at the pushed one, and the finishes, skirtings and bare faces round it.
fn stretch_surroundings(
    shop: &mut Workshop,
    zone: &Zone,
    push: &Push,
    junctions: &[Junction],
    moved: &[PieceId],
) {
    const STAYS: &[&str] = &["Stair", "Railing", "Roof", "Column", "Site", "Sky", "Foundation"];
    const MAX_FINISH: f32 = 0.12;
    let ([foot, top], walls) = (zone.limits(1), &shop.survey.walls);
    let ending = junctions.iter().filter(|own| own.end.is_some()).map(|own| &walls[own.wall]);
    let ending =
        Vec::from_iter(ending.filter(|wall| wall.is_whole).map(|wall| (wall.elements.clone(), wall.zone)));
    for (elements, other) in ending {
        // Only the wall's end moves, and not a jamb that happens to be in line with the pushed wall's finishes.
        let slant = other.size().z * other.along.dot(zone.along).abs() / other.along.dot(zone.normal()).abs();
        let own = Push { band: push.band.grown(Vec3::new(slant, 0.0, slant)), ..*push };
        shop.pieces_of(&elements)
            .into_iter()
            .for_each(|piece| _ = shop.reshape(piece, |solid| own.stretch(solid)));
    }
    for piece in shop.near(&push.band.grown(Vec3::Y * MAX_FINISH)) {
        let (element, bounds) = (shop.element_of(piece), *shop.world_bounds(piece));
        let may_stretch =
            is_any(element, &["Covering", "Slab"]) || (element.guessed.class && !is_any(element, STAYS));
        if !may_stretch || moved.contains(&piece) || is_spoken_for(shop, piece) {
            continue;
        }
        let (solid, thickness) = (shop.solid(piece), bounds.extents().y);
        let is_sheet =
            !solid.is_closed && solid.faces.iter().all(|face| face.is_along(Vec3::Y)) && thickness < FLUSH;
        let is_level = is_sheet
            || (thickness < 0.6 && solid.as_prism(Vec3::Y).is_some() && !is_skirting(shop, piece, zone));
        // A slab that only carries the wall, or lies over it, is another storey's too.
        let is_finish = thickness <= MAX_FINISH
            && bounds.mins.y > foot - MAX_FINISH - FLUSH
            && bounds.mins.y < top + FLUSH;
        let is_beside = bounds.maxs.y.min(top) - bounds.mins.y.max(foot) > 0.01;
        if is_level && (is_finish || is_beside) {
            shop.reshape(piece, |solid| stretch_level(solid, zone, push));
        } else if !is_level && is_beside && (shop.element_of(piece).guessed.class || thickness > 0.02) {
            shop.reshape(piece, |solid| push.stretch(solid));
        }
    }
}

/// A floor's or a ceiling's edge may run on past the wall, and is then stepped.
fn stretch_level(solid: &mut Solid, wall: &Zone, push: &Push) -> bool {
    let (bounds, outline) = (solid.bounds(), solid.seen_from_above());
    let is_on_wall = solid.points().all(|point| push.band.contains(point.with_y(wall.centre().y)));
    if is_on_wall {
        return push.stretch(solid);
    }
    let Some((outline, like)) =
        push.stretch_region(&outline, wall.limits(0)).zip(solid.largest_face(|_| true))
    else {
        return false;
    };
    *solid = match solid.is_closed {
        true => Solid::slab(&outline, [bounds.mins.y, bounds.maxs.y]).shaded_face_by_face(solid),
        false => {
            let faces =
                Face::all_of(outline, |at| on_ground(at).with_y(bounds.mins.y), like.normal, like.shading);
            Solid { faces, ..Solid::default() }
        }
    };
    true
}

/// A wall that touches one end of a zone.
fn joint_at<'a>(survey: &'a Survey, run: &[ElementId], zone: &Zone, end: usize) -> Option<&'a Wall> {
    let (at, inwards) = (zone.limits(0)[end], 1.0 - 2.0 * end as f32);
    let tip = zone.spanning(0, [at - inwards * JOINT, at + inwards * zone.size().z]).grown(Vec3::Z * JOINT);
    let touches = |other: &&Wall| {
        other.fault.is_none() && is_level_with(zone, &other.zone) && tip.intersects(&other.zone)
    };
    survey.walls.iter().filter(|other| !run.contains(&other.id)).find(touches)
}

/// Where an end has left the wall that it met, a short wall goes back to that.
fn add_return(shop: &mut Workshop, wall: &Wall, run: &[ElementId], was: &Zone, end: usize, push: &Push) {
    const SAMPLES: usize = 16;
    let ([front, back], at) = (was.limits(2), was.limits(0)[end]);
    let (from, inwards) = (if push.distance > 0.0 { front } else { back }, 1.0 - 2.0 * end as f32);
    let is_walled = |depth: f32| {
        let line = was.spanning(0, [at - inwards * 0.6, at + inwards * was.size().z]).spanning(2, [depth; 2]);
        let is_across = |other: &&Wall| !run.contains(&other.id) && !other.zone.is_parallel_to(was);
        let mut others =
            shop.survey.walls.iter().filter(is_across).filter(|other| is_level_with(was, &other.zone));
        others.any(|other| {
            line.grown(Vec3::X * push.distance.abs() * other.zone.along.dot(was.along).abs() * 2.0)
                .intersects(&other.zone)
        })
    };
    let depths = (0..SAMPLES).map(|i| from + push.distance * (i as f32 + 0.5) / SAMPLES as f32);
    let mut open = depths.filter(|&depth| !(front..back).contains(&depth) && !is_walled(depth));
    let Some(first) = open.next() else { return };
    let step = push.distance / SAMPLES as f32;
    let start = if (first - from).abs() < was.size().z + step.abs() { from } else { first - step };
    let plan = was.spanning(0, [at, at + inwards * was.size().z]).spanning(2, [start, from + push.distance]);
    let Some(&piece) = shop.pieces_of(&wall.elements).first() else { return };
    let id = ElementId::global_of(&format!("{} return {end}", wall.id));
    let element = shop.add_element(id.clone(), "Return wall", "Wall");
    shop.elements[element].materials = shop.element_of(piece).materials.clone();
    let shading = shop.solid(piece).largest_face(|_| true).map(|face| face.shading);
    let block = shading.iter().fold(Solid::block(&plan), Solid::shaded_like);
    shop.add_part(Part { element, ..shop.parts[piece.part].clone() }, [block]);
    let zone = Zone::around(was.normal(), plan.corners());
    let (name, fault) = ("Return wall".into(), Some("only closes the end of a pushed wall"));
    shop.survey.walls.push(Wall { id: id.clone(), name, zone, elements: vec![id], fault, ..wall.clone() });
}
