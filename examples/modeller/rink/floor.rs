//! The steel floor with its painted star, and the boardwalk. The paint is inlaid, so all of it is at y = 0.

use std::f32::consts::TAU;

use super::EDGE;
use super::palette::*;
use crate::kit::prelude::*;
use crate::kit::procedural::{fractal_noise, hash, noise};
use crate::kit::surfaces::CLADDING;
use crate::kit::texture::{Texture, smoothstep};

pub const BOARDWALK_WIDTH: f32 = 2.7;

static PLATES: Texture = Texture::new("Plates", 512, 2.0, plates);
const DECKING: Material = Material::new("Decking", 0xc9a47a, 0.8).textured(&CLADDING);
const BARE: u32 = 0xa3b1c0;
/// Segments in each of the motif's circles.
const SEGMENTS: usize = 64;
const MOTIF_RADIUS: f32 = 3.0;

const fn steel(colour: u32) -> Material {
    Material::new("Steel plate", 0xffffff, 0.38).textured(&PLATES).with_vertex_colour(colour)
}

/// Brushed plates a metre square, each with a screw in every corner.
fn plates(uv: Vec2) -> Vec3 {
    let from_edge = 0.5 - ((uv * 2.0).fract() - 0.5).abs();
    let joint = smoothstep(0.009, 0.002, from_edge.min_element());
    let screw = smoothstep(0.019, 0.012, from_edge.distance(Vec2::splat(0.06)));
    let wear =
        0.1 * hash(uv * 2.0, 3) + 0.025 * fractal_noise(uv, 4.0, 4.0, 1) + 0.012 * noise(uv, 6.0, 200.0, 2);
    Vec3::splat((0.88 + wear) * (1.0 - 0.4 * joint - 0.25 * screw))
}

pub fn build(scene: &mut Scene) {
    scene.fixed("Rink floor", field().and(motif()), Vec3::ZERO);
    let kerb = [(0.14, -0.1), (0.14, 0.0), (0.0, 0.0)];
    let inner = RoundedRect { steps: 12, ..EDGE };
    let outer = inner.grown(BOARDWALK_WIDTH);
    let boardwalk = Model::of(DECKING, outer.surrounding(inner.grown(0.1)))
        .with(steel(NAVY), outer.moulding(&kerb).with_world_uvs());
    scene.fixed("Boardwalk", boardwalk, Vec3::ZERO);
}

/// From the barrier in to the motif.
fn field() -> Model {
    let edge = RoundedRect { steps: SEGMENTS / 4, ..EDGE };
    let inset = |by: f32| RoundedRect { half: edge.half - by, ..edge };
    let circle = RoundedRect { half: Vec2::splat(MOTIF_RADIUS), radius: MOTIF_RADIUS, ..edge };
    // Square outer corners leave no gap under the barrier's round ones.
    let lines = [RoundedRect { radius: 0.0, ..edge }, inset(0.45), inset(0.57), circle];
    let band = |(pair, colour): (&[RoundedRect], u32)| Model::of(steel(colour), pair[0].surrounding(pair[1]));
    Model::all(lines.windows(2).zip([0x5bb3ba, SUNSHINE, BARE]).map(band))
}

/// A star of sixteen points in a chequered ring.
fn motif() -> Model {
    let polar = |radius: f32, step: usize| {
        let (sin, cos) = ((step % SEGMENTS) as f32 / SEGMENTS as f32 * TAU).sin_cos();
        vec3(sin, 0.0, cos) * radius
    };
    let inlay = |colour: u32, corners: &[Vec3]| Model::of(steel(colour), facet(corners));
    let (tip, valley, hub) = (2.5, 1.25, 0.5);
    Model::all((0..SEGMENTS).map(|step| {
        let cell = |colour: u32, inner: f32, outer: f32| {
            inlay(
                colour,
                &[polar(inner, step), polar(outer, step), polar(outer, step + 1), polar(inner, step + 1)],
            )
        };
        // Each point of the star is four segments wide, and its edges are straight.
        let star_edge = |step: usize| match step % 4 {
            0 => polar(tip, step),
            2 => polar(valley, step),
            _ => polar(tip, (step + 1) / 4 * 4).midpoint(polar(valley, step / 4 * 4 + 2)),
        };
        let (from, to) = (star_edge(step), star_edge(step + 1));
        let ray = [CHERRY, 0xe8695a, SUNSHINE, 0xe89a2e][(step + 2) / 2 % 4];
        Model::all([
            cell(LAGOON, 0.0, hub - 0.1),
            cell(IVORY, hub - 0.1, hub),
            inlay(ray, &[polar(hub, step), from, to, polar(hub, step + 1)]),
            inlay(IVORY, &[from, polar(tip, step), polar(tip, step + 1), to]),
            cell(LAGOON, tip, 2.62),
            cell([CHERRY, IVORY][step % 2], 2.62, 2.88),
            cell(LAGOON, 2.88, MOTIF_RADIUS),
        ])
    }))
}
