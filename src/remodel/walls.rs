//! Builds new walls. Two that end at one point are mitred, and one that ends on another butts against its face. Every
//! length here is in metres.

use std::f32::consts::TAU;

use anyhow::{Result, bail, ensure};
use glam::{Vec2, Vec3, Vec3Swizzles};

use super::rooms;
use super::shape::{Solid, Zone};
use super::stock::Stock;
use super::survey::Wall;
use super::workshop::Workshop;
use crate::math::on_ground;
use crate::model::ElementId;
use crate::region::{self, Region};

/// An end that is this near to another wall meets it.
pub const JOINT: f32 = 0.03;

/// A wall as the layout has it, on its centre line.
pub struct NewWall<'a> {
    pub id: &'a ElementId,
    pub name: &'a str,
    pub line: Zone,
}

pub fn are_level(one: &Zone, other: &Zone) -> bool {
    one.overlap(other).y > one.size().y.min(other.size().y) / 2.0
}

/// Whether a point at a wall's foot is on or in another wall.
pub fn touches(point: Vec3, other: &Zone) -> bool {
    other.grown(Vec3::splat(JOINT)).contains(point.with_y(other.centre().y))
}

/// Builds one of `all`, and returns its footprint. `authored` are the zones of the model's own walls.
pub fn build(shop: &mut Workshop, index: usize, all: &[NewWall], authored: &[Zone]) -> Result<Region> {
    let NewWall { id, name, line } = &all[index];
    let is_near = |other: &Zone| are_level(line, other) && line.grown(Vec3::splat(JOINT)).intersects(other);
    let others = Vec::from_iter((0..all.len()).filter(|&other| other != index && is_near(&all[other].line)));
    let shares_corner = |other: &Zone| {
        line.ends().iter().any(|end| other.ends().iter().any(|own| is_same_corner(*own, *end)))
    };
    let ends_on = |one: &Zone, other: &Zone| one.ends().iter().any(|&end| touches(end, other));
    // Of two walls that cross, the later gives way.
    let gives_way_to = |&&other: &&usize| {
        let own = &all[other].line;
        let is_yielded_to = ends_on(own, line);
        !shares_corner(own)
            && if ends_on(line, own) == is_yielded_to { other < index } else { !is_yielded_to }
    };
    let hosts = others.iter().filter(gives_way_to).map(|&other| all[other].line);
    let hosts = Vec::from_iter(hosts.chain(authored.iter().copied().filter(is_near)));
    let lines = Vec::from_iter(others.iter().map(|&other| all[other].line));
    let is_doubled = |&other: &usize| {
        let own = &all[other].line;
        other < index && own.is_parallel_to(line) && line.overlap(own).cmpgt(line.size() / 2.0).all()
    };
    let outline = region::covered_by([[0, 1].map(|end| corner(line, end, &lines, &hosts)).concat()]);
    let mut footprint =
        region::tidied(region::without(&outline, &region::joined(hosts.iter().map(Zone::footprint))));
    let is_wall = |patch: &region::Patch| {
        let own = measure(line, &vec![patch.clone()]);
        own.overlap(line).x > 2.0 * JOINT || own.overlap(line).x > line.size().x / 2.0
    };
    footprint.retain(is_wall);
    let is_mostly_left = region::area(&footprint) > 0.15 * line.size().x * line.size().z;
    ensure!(is_mostly_left && !others.iter().any(is_doubled), "there is a wall there already");
    let zone = measure(line, &footprint);
    let body = zone.grown(Vec3::new(JOINT, -0.1, -0.01));
    if let Some(opening) =
        shop.survey.openings.iter().find(|own| body.intersects(&own.zone.grown(Vec3::NEG_X * JOINT)))
    {
        bail!("it would run into {:?}", opening.name);
    }

    let element = shop.add_element((*id).clone(), name, "Wall");
    shop.build(
        element,
        Stock::Plaster,
        footprint.iter().map(|patch| Solid::slab(&vec![patch.clone()], zone.limits(1))),
    );
    let (id, name) = ((*id).clone(), (*name).into());
    // A room's outline may reach into the walls round it.
    let mut reach = zone.limits(0);
    for (end, way) in [(0, -1.0), (1, 1.0)] {
        let host = hosts
            .iter()
            .filter(|host| touches(line.ends()[end], host))
            .map(|host| host.size().z)
            .reduce(f32::max);
        reach[end] += way * host.unwrap_or(0.0);
    }
    let through_hosts = region::common(
        &zone.spanning(0, reach).footprint(),
        &region::joined(hosts.iter().map(|host| host.grown(Vec3::splat(JOINT)).footprint())),
    );
    rooms::cut(shop, &zone, &region::joined([footprint.clone(), through_hosts]), &id);
    let elements = vec![id.clone()];
    shop.survey.walls.push(Wall {
        id,
        name,
        zone,
        elements,
        is_whole: true,
        fault: None,
        is_load_bearing: false,
        is_outside: false,
    });
    Ok(footprint)
}

pub fn is_same_corner(one: Vec3, other: Vec3) -> bool {
    one.xz().distance(other.xz()) < JOINT
}

fn measure(line: &Zone, footprint: &Region) -> Zone {
    Zone::around(line.along, region::sides(footprint).map(|(point, _)| on_ground(point)))
        .spanning(1, line.limits(1))
}

/// One end of a wall's outline: its left corner, its middle and its right corner, as seen along the wall from there.
fn corner(line: &Zone, end: usize, others: &[Zone], hosts: &[Zone]) -> [Vec2; 3] {
    // A mitre that would be longer than this many thicknesses is cut square.
    const MAX_MITRE: f32 = 3.0;
    let away_from = |zone: &Zone, end: usize| zone.along.xz() * (1.0 - 2.0 * end as f32);
    let (at, ahead, half) = (line.ends()[end], away_from(line, end), line.size().z / 2.0);
    let arms = Vec::from_iter(others.iter().flat_map(|other| {
        let ends = [0, 1].into_iter().filter(|&own| is_same_corner(other.ends()[own], at));
        ends.map(|own| (other.ends()[own].xz(), away_from(other, own), other.size().z / 2.0))
    }));
    // An end that meets a face at a slant is drawn out until all of it does.
    let overrun = hosts
        .iter()
        .filter(|host| arms.is_empty() && touches(at, host) && !host.is_parallel_to(line))
        .map(|host| {
            (JOINT + half * host.along.dot(line.along).abs()) / host.normal().dot(line.along).abs().max(0.2)
        });
    let middle = at.xz() - ahead * overrun.fold(0.0, f32::max);
    let [left, right] = [1.0, -1.0].map(|side| {
        let square = middle + ahead.perp() * side * half;
        let next =
            arms.iter().min_by_key(|(_, way, _)| (ahead.angle_to(*way) * side).rem_euclid(TAU).to_bits());
        let mitre = next.map(|&(from, way, other_half)| {
            let face = from - way.perp() * side * other_half;
            square + ahead * (face - square).perp_dot(way) / ahead.perp_dot(way)
        });
        mitre.filter(|mitre| mitre.distance(square) < MAX_MITRE * line.size().z.max(0.15)).unwrap_or(square)
    });
    [left, if arms.len() > 1 { middle } else { left.midpoint(right) }, right]
}
