//! From sites to slots: smooths out noise, fills what is covered, and writes the atlas.

use glam::Vec3;

use super::cuts::{self, CORNER_SLOTS, CUTS};
use super::knots::Knots;
use super::layout::{WIDTH, shape_of};
use super::packed::{luminance, pack, unpack};
use super::probes::NO_PROBE;
use super::sites::{Spread, Surface, link};
use super::world::World;

/// For each pass of smoothing: how large a step is smoothed away, in variances of the noise.
const PASSES: [f32; 8] = [8.0, 6.0, 4.0, 3.0, 2.0, 1.5, 1.0, 1.0];
/// A covered point takes this share of its neighbours' light.
const FILL_SHARE: f32 = 0.85;
const FILL_STEPS: usize = 2;

#[derive(Clone, Copy)]
struct Value {
    is_known: bool,
    gathered: Vec3,
    lamps: Vec3,
    sun: Vec3,
    variance: f32,
    probe: u8,
    may_see_sun: bool,
}

const UNKNOWN: Value = Value {
    is_known: false,
    gathered: Vec3::ZERO,
    lamps: Vec3::ZERO,
    sun: Vec3::ZERO,
    variance: 0.0,
    probe: NO_PROBE,
    may_see_sun: false,
};

/// A part's charts must be written before its knots, which borrow from them.
pub fn write(world: &World, surface: &Surface) {
    let count = match &surface.spread {
        Spread::Grid { links, .. } => links.len(),
        Spread::Knots { knots, .. } => knots.vertices.len(),
    };
    let (mut values, motion) = (vec![UNKNOWN; count], world.motion(surface.part));
    for site in surface.patches.iter().flat_map(|patch| patch.open_sites()) {
        values[site.index as usize] = Value {
            is_known: true,
            gathered: site.tally.mean(),
            lamps: unpack(site.lamps),
            sun: world.daylight.sun_on(site.placed(&motion).1) * f32::from(site.sees_sun),
            variance: site.tally.variance(),
            probe: site.probe,
            may_see_sun: site.may_see_sun,
        };
    }
    match &surface.spread {
        Spread::Grid { width, links } => write_grid(world, surface, values, *width, links),
        Spread::Knots { knots, is_back } => write_knots(world, surface, &values, knots, *is_back),
    }
}

fn store(world: &World, slot: usize, value: &Value) {
    let light = value.gathered + value.lamps;
    world.light.set(slot, pack(light));
    world.shine.set(slot, pack(light + value.sun));
    world.words.set(slot, world.words.get(slot) & CUTS | cuts::sights(value.probe, value.may_see_sun));
}

fn write_grid(world: &World, surface: &Surface, mut values: Vec<Value>, width: usize, links: &[u8]) {
    let linked = |(axis, step): (usize, usize)| {
        (0..links.len()).filter(move |&i| links[i] & link::ALONG[axis] != 0).map(move |i| (i, i + step))
    };
    let pairs: Vec<_> = [(0, 1), (1, width)].into_iter().flat_map(linked).collect();
    let (known, partly): (Vec<_>, Vec<_>) =
        pairs.iter().partition(|&&(a, b)| values[a].is_known && values[b].is_known);
    smooth(&mut values, &known);
    for _ in 0..FILL_STEPS {
        fill(&mut values, &partly);
        let reached = pairs.iter().filter(|&&(a, b)| values[a].may_see_sun != values[b].may_see_sun);
        for (a, b) in reached.copied().collect::<Vec<_>>() {
            (values[a].may_see_sun, values[b].may_see_sun) = (true, true);
        }
    }
    for _ in 0..FILL_STEPS {
        fill_across_walls(&mut values, width);
    }
    // The edge of a door and the underside of a mug come into view before their own light is found.
    let is_object = world.stage.scene.part(surface.part).owner.is_some();
    let hidden = Value {
        gathered: if is_object { surface.hidden_light } else { Vec3::ZERO },
        may_see_sun: is_object,
        ..UNKNOWN
    };
    for (i, value) in values.iter().enumerate().filter(|(i, _)| links[*i] & link::EXISTS != 0) {
        let value = Value {
            may_see_sun: value.may_see_sun || is_object,
            ..if value.is_known { *value } else { hidden }
        };
        store(world, surface.first_slot + i / width * WIDTH + i % width, &value);
    }
}

/// Light flows between neighbours where they differ by no more than their noise, so real edges stay.
fn smooth(values: &mut [Value], pairs: &[(usize, usize)]) {
    let mut flows = vec![Vec3::ZERO; values.len()];
    for tolerance in PASSES {
        for &(a, b) in pairs {
            let (step, noise) = (
                values[b].gathered - values[a].gathered,
                tolerance * (values[a].variance + values[b].variance),
            );
            let flow = step * (0.19 * noise / (noise + luminance(step).powi(2) + 1e-20));
            (flows[a], flows[b]) = (flows[a] + flow, flows[b] - flow);
        }
        values.iter_mut().zip(&mut flows).for_each(|(value, flow)| value.gathered += std::mem::take(flow));
    }
    // A lamp's shadow is sharper than the grid, and would show its steps.
    pairs.iter().for_each(|&(a, b)| {
        let flow = (values[b].lamps - values[a].lamps) * 0.17;
        (flows[a], flows[b]) = (flows[a] + flow, flows[b] - flow);
    });
    values.iter_mut().zip(flows).for_each(|(value, flow)| value.lamps += flow);
}

fn fill(values: &mut [Value], pairs: &[(usize, usize)]) {
    let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
    let mut offers: Vec<_> =
        both_ways.filter(|&(to, from)| !values[to].is_known && values[from].is_known).collect();
    offers.sort_unstable();
    for offers in offers.chunk_by(|a, b| a.0 == b.0) {
        let (to, first) = offers[0];
        let light = offers.iter().map(|&(_, from)| values[from].gathered + values[from].lamps).sum::<Vec3>();
        values[to] = Value {
            gathered: light * FILL_SHARE / offers.len() as f32,
            lamps: Vec3::ZERO,
            sun: Vec3::ZERO,
            ..values[first]
        };
    }
}

/// A point within a wall shows where a cut does not fit it exactly. The darkest light near it cannot be a leak.
fn fill_across_walls(values: &mut [Value], width: usize) {
    let height = values.len() / width;
    let darkest = |i: usize| {
        let around = |at: usize, size: usize| at.saturating_sub(1)..size.min(at + 2);
        let near =
            around(i / width, height).flat_map(|y| around(i % width, width).map(move |x| y * width + x));
        let level = |value: &Value| luminance(value.gathered + value.lamps);
        near.map(|j| values[j]).filter(|value| value.is_known).min_by(|a, b| level(a).total_cmp(&level(b)))
    };
    let found: Vec<_> =
        (0..values.len()).filter(|&i| !values[i].is_known).filter_map(|i| Some((i, darkest(i)?))).collect();
    found.into_iter().for_each(|(i, value)| values[i] = Value { sun: Vec3::ZERO, ..value });
}

fn write_knots(world: &World, surface: &Surface, values: &[Value], knots: &Knots, is_back: bool) {
    let (scene, layout) = (&world.stage.scene, &world.stage.layout);
    let (charts, mesh) = (&shape_of(scene, surface.part).charts, scene.mesh_of(surface.part));
    let hidden = surface.hidden_light;
    for (i, (loose, blend)) in charts.uncharted.iter().zip(&knots.blends).enumerate() {
        let mut value = Value { may_see_sun: true, ..UNKNOWN };
        let mut total = 0.0;
        let on_chart = loose.chart.map(|chart| {
            (chart as usize, &layout.sheets[layout.sheet_of(surface.part, Some(chart as usize))])
        });
        if let Some((chart, sheet)) = on_chart.filter(|(_, sheet)| sheet.is_lit()) {
            let point = sheet.in_grid(charts.all[chart].uv(mesh.positions[loose.vertex as usize]));
            let first = sheet.first_slot()
                + point.y as usize * WIDTH
                + point.x as usize
                + if is_back { sheet.back() } else { 0 };
            let weights = cuts::weights(world.words.get(first), point.fract());
            for (step, weight) in CORNER_SLOTS.into_iter().zip(weights.to_array()) {
                let light = unpack(world.light.get(first + step));
                value.gathered += light * weight;
                value.sun += (unpack(world.shine.get(first + step)) - light) * weight;
                total += weight;
            }
            value.probe = cuts::probe(world.words.get(first + CORNER_SLOTS[weights.max_position()]));
        } else {
            for &(knot, weight) in
                blend.iter().rev().filter(|(knot, weight)| *weight > 0.0 && values[*knot as usize].is_known)
            {
                let knot = &values[knot as usize];
                value.gathered += (knot.gathered + knot.lamps) * weight;
                (value.sun, value.probe, total) = (value.sun + knot.sun * weight, knot.probe, total + weight);
            }
        }
        (value.gathered, value.sun) =
            if total > 0.0 { (value.gathered / total, value.sun / total) } else { (hidden, Vec3::ZERO) };
        store(world, surface.first_slot + i, &value);
    }
}
