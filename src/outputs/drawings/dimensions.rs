//! Dimension lines, chains of them, and how levels and sizes are written. Lengths are millimetres on paper.

use glam::Vec2;

use super::canvas::{Canvas, Label, turn_along};
use super::layers::{Clutter, Layer};
use crate::length::UnitSystem;

const FIGURE_SIZE: f32 = 2.6;
const CHAIN_FIGURE_SIZE: f32 = 2.0;
const SMALL_FIGURE_SIZE: f32 = 1.5;
const TICK: f32 = 0.6;
/// A chain leaves out a stop that is nearer than this to the one before.
const MIN_LINK: f32 = 0.45;

/// A line with a tick at each end, and its figure beside it, wherever along it there is room.
pub fn draw_single(canvas: &mut Canvas, layer: Layer, [from, to]: [Vec2; 2], figure: &str) {
    let turn = turn_along((to - from).normalize_or(Vec2::X));
    let across = Vec2::from_angle(turn).perp();
    canvas.draw(layer, vec![vec![from, to]]);
    draw_ticks(canvas, layer, &[from, to], across);
    let places = [-1.0, 1.0, -2.6, 2.6].into_iter().flat_map(|side| {
        [0.5, 0.35, 0.65, 0.2, 0.8].map(|share| from.lerp(to, share) + across * side * 0.85 * FIGURE_SIZE)
    });
    let label = Label { turn, ..Label::line(figure, FIGURE_SIZE, layer) };
    _ = [Clutter::Furnished, Clutter::Lined, Clutter::Solid]
        .into_iter()
        .find_map(|most| canvas.write(&label, places.clone(), most));
}

/// A row of dimensions from stop to stop. The stops are in metres and in order, and `place_of` puts one on the paper.
pub fn draw_chain(canvas: &mut Canvas, stops: &[f32], place_of: impl Fn(f32) -> Vec2, system: UnitSystem) {
    let [first, .., last] = *stops else { return };
    let are_apart = |a: f32, b: f32| place_of(a).distance(place_of(b)) >= MIN_LINK;
    let mut stops = Vec::from_iter(stops.iter().copied().filter(|&stop| are_apart(stop, last)));
    stops.dedup_by(|a, b| !are_apart(*a, *b));
    stops.push(last);
    let turn = turn_along((place_of(last) - place_of(first)).normalize_or(Vec2::X));
    let along = Vec2::from_angle(turn);
    canvas.draw(Layer::Dimension, vec![vec![place_of(first), place_of(last)]]);
    draw_ticks(canvas, Layer::Dimension, &Vec::from_iter(stops.iter().map(|&at| place_of(at))), along.perp());

    let mut links = Vec::from_iter(stops.windows(2));
    links.sort_by(|a, b| (b[1] - b[0]).total_cmp(&(a[1] - a[0])));
    for link in links {
        // The stops are rounded, and not the links, so that the figures add up.
        let [from, to] = [link[0], link[1]].map(|stop| ((stop - first) * 1000.0).round() / 1000.0);
        let (figure, [from, to]) = (size_figure(to - from, system), [link[0], link[1]].map(&place_of));
        let fits = Label::line(&figure, CHAIN_FIGURE_SIZE, Layer::Dimension).size().x < from.distance(to);
        let size = if fits { CHAIN_FIGURE_SIZE } else { SMALL_FIGURE_SIZE };
        let label = Label { turn, ..Label::line(figure, size, Layer::Dimension) };
        let off = label.size().y / 2.0 + if fits { 0.45 } else { 0.7 };
        let places = [0.0, -0.3, 0.3, -0.55, 0.55].into_iter().flat_map(|shift| {
            [-off, off].map(|side| from.midpoint(to) + along * shift * label.size().x + along.perp() * side)
        });
        canvas.write(&label, places, Clutter::Furnished);
    }
}

fn draw_ticks(canvas: &mut Canvas, layer: Layer, stops: &[Vec2], across: Vec2) {
    let strokes = [across * 1.4 * TICK, (across + across.perp()) * TICK];
    let ticks = stops.iter().flat_map(|&stop| strokes.map(|half| vec![stop - half, stop + half]));
    canvas.draw_faintly(layer, ticks.collect());
}

/// A length as a builder's drawing has it: a bare number of millimetres, or feet and inches.
pub fn size_figure(metres: f32, system: UnitSystem) -> String {
    if system == UnitSystem::Metric { format!("{:.0}", metres * 1000.0) } else { system.length(metres) }
}

/// A height in scene coordinates, with its sign.
pub fn level_figure(metres: f64, system: UnitSystem) -> String {
    let sign = match metres {
        ..-0.0005 => "−",
        ..0.0005 => "±",
        _ => "+",
    };
    match system {
        UnitSystem::Metric => format!("{sign}{:.3}", metres.abs()),
        UnitSystem::Imperial => format!("{sign}{}", system.signed_length(metres.abs())),
    }
}
