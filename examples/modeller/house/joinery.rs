//! What fills the openings: windows and their dressings, doors and their linings.
//!
//! Each is modelled about the opening's origin, with indoors towards +Z.

use std::f32::consts::TAU;

use super::palette::*;
use super::plan::{DoorStyle, Dressing, Filling, OPENINGS, Opening};
use crate::kit::prelude::*;

const LINING: f32 = 0.03;
const LEAF_THICKNESS: f32 = 0.044;

pub fn build(scene: &mut Scene) {
    fit(scene, OPENINGS);
}

pub fn fit(scene: &mut Scene, openings: &[Opening]) {
    for opening in openings {
        let mut fitted = Scene::default();
        match opening.filling {
            Filling::Archway => {
                fitted.fixed(opening.name, lining(opening), Vec3::ZERO);
            }
            Filling::Door(style) => {
                let (width, height) = (opening.width - 2.0 * LINING - 0.006, opening.height - LINING - 0.008);
                let hung = leaf(style, width, height).at(width / 2.0, 0.0, 0.0);
                fitted.fixed(&format!("{} frame", opening.name), lining(opening), Vec3::ZERO);
                fitted.door(opening.name, hung, [-width / 2.0, 0.005, 0.0]);
            }
            Filling::Window(dressing) => {
                let dressed = match dressing {
                    Dressing::Bare => Model::default(),
                    Dressing::Curtains(colour) => curtains(opening, colour),
                    Dressing::Blind(colour) => blind(opening, colour),
                };
                fitted.fixed(opening.name, window(opening).and(dressed), Vec3::ZERO);
            }
        }
        scene.include(fitted, opening.origin(), opening.wall.facing);
    }
}

/// The lining of a doorway, with an architrave on each side and a switch beside it.
fn lining(&Opening { width, height, wall, filling, .. }: &Opening) -> Model {
    let surround = |inset: f32, bar: f32, depth: f32| {
        let jambs =
            slab(bar, height - inset, depth).at((width + bar) / 2.0 - inset, 0.0, 0.0).left_and_right();
        jambs.and(slab(width + 2.0 * (bar - inset), bar, depth).raised(height - inset))
    };
    let face = wall.thickness / 2.0;
    let architrave = surround(LINING - 0.004, 0.075, 0.026).at(0.0, 0.0, face + 0.009);
    let outside = if matches!(filling, Filling::Door(DoorStyle::Front | DoorStyle::Glazed)) {
        ANTHRACITE
    } else {
        JOINERY
    };
    let lined = Model::of(JOINERY, surround(LINING, LINING + 0.005, wall.thickness + 0.012))
        .with(outside, architrave.clone().turned(180.0))
        .with(JOINERY, architrave);
    match filling {
        Filling::Door(_) => lined.and(light_switch().at(width / 2.0 + 0.13, 1.1, face)),
        _ => lined,
    }
}

fn light_switch() -> Model {
    Model::of(BRASS, slab(0.085, 0.085, 0.014)).with(JOINERY, block(0.02, 0.034, 0.022).raised(0.026))
}

fn leaf(style: DoorStyle, width: f32, height: f32) -> Model {
    let framed = |bar: f32| frame(width, height, bar, LEAF_THICKNESS);
    let (body, metal) = match style {
        DoorStyle::Panelled => {
            let rails = block(width - 0.22, 0.11, LEAF_THICKNESS).raised(0.11).stack(2, 0.72);
            let field = |y: f32, tall: f32| rounded(width - 0.3, tall, 0.034, 0.01).raised(y);
            let panels = block(width - 0.2, height - 0.2, 0.016).raised(0.1);
            let fields = field(0.26, 0.53).and(field(0.98, height - 1.13));
            (Model::of(JOINERY, Mesh::all([framed(0.11), rails, panels, fields])), BRASS)
        }
        DoorStyle::Glazed => {
            let glass = pane(width - 0.17, height - 0.17).raised(height / 2.0);
            (Model::of(ANTHRACITE, framed(0.09)).with(GLASS, glass), STEEL)
        }
        DoorStyle::Front => {
            let board = (width - 0.24) / 5.0;
            let boards = block(width - 0.22, 1.3, 0.032).raised(0.11);
            let grooves = block(0.007, 1.28, 0.034).row(4, board).raised(0.12);
            let rail = block(width - 0.24, 0.12, LEAF_THICKNESS).raised(1.4);
            let light = pane(width - 0.22, height - 1.62).raised((height + 1.4) / 2.0);
            let door = Model::of(paint(FOREST), Mesh::all([framed(0.12), boards, rail]))
                .with(matt(0x16301f), grooves);
            (door.with(GLASS, light).with(BRASS, slab(0.28, 0.07, 0.046).raised(0.8)), BRASS)
        }
    };
    let lever =
        bent_rod(&[[0.0, 0.0, 0.02], [0.0, 0.0, 0.07], [-0.04, 0.0, 0.07], [-0.12, 0.0, 0.07]], 0.009);
    let handle = lever.and(disc(0.026, 0.03).pitched(90.0));
    body.with(metal, handle.at(width / 2.0 - 0.055, 1.0, 0.0).front_and_back())
}

fn window(&Opening { width, height, wall, .. }: &Opening) -> Model {
    const SET_BACK: f32 = -0.05;
    const BAR: f32 = 0.045;
    let lights = (width / 0.95).round().max(1.0);
    let light_width = (width - 2.0 * BAR) / lights;
    let sashes = frame(light_width, height - 2.0 * BAR, 0.028, 0.045).row(lights as usize, light_width);
    let mut bars = frame(width, height, BAR, 0.08).and(sashes.raised(BAR));
    if height > 1.7 {
        bars = bars.and(block(width - 2.0 * BAR, 0.035, 0.035).raised(height - 0.5));
    }
    let face = wall.thickness / 2.0;
    Model::of(ANTHRACITE, bars)
        .with(GLASS, pane(width - BAR, height - BAR).raised(height / 2.0))
        .at(0.0, 0.0, SET_BACK)
        .with(OAK, slab(width + 0.08, 0.032, 0.2).at(0.0, -0.012, face - 0.06))
        .with(matt(0xb9b2a5), slab(width + 0.1, 0.06, 0.12).at(0.0, -0.045, 0.01 - face))
}

fn curtains(&Opening { width, height, sill, wall, .. }: &Opening, colour: u32) -> Model {
    const COLUMNS: usize = 40;
    let (hem, pole, out) = (0.025 - sill, height + 0.13, wall.thickness / 2.0 + 0.1);
    let cloth = |column: usize, row: usize| {
        let (across, loose) = (column as f32 / COLUMNS as f32, 1.0 - row as f32);
        let fold = (across * 5.0 * TAU + loose * (across * 9.0).sin()).sin() * (0.026 + 0.012 * loose);
        vec3(
            width / 2.0 + 0.33 - (1.0 - across) * (0.42 + 0.05 * loose),
            [hem, pole - 0.012][row],
            out + fold,
        )
    };
    let end = width / 2.0 + 0.37;
    let bracket = rod([end - 0.03, pole, out - 0.1], [end - 0.03, pole, out], 0.007);
    Model::of(fabric(colour), sheet(COLUMNS, 1, cloth).lined(0.003))
        .with(IRON, bracket.and(ball(0.02).at(end, pole, out)))
        .left_and_right()
        .with(IRON, rod([-end, pole, out], [end, pole, out], 0.011))
}

/// A Roman blind, drawn up inside the reveal.
fn blind(&Opening { width, height, .. }: &Opening, colour: u32) -> Model {
    let fold =
        |n: f32| rounded(width - 0.02, 0.17 + 0.04 * n, 0.02, 0.01).at(0.0, -0.17 - 0.04 * n, -0.014 * n);
    Model::of(fabric(colour), Mesh::all([0.0, 1.0, 2.0].map(fold)).at(0.0, height - 0.002, 0.11))
}

/// Exposed joists along Z, hanging from y = 0.
pub fn joists(count: usize, pitch: f32, length: f32) -> Model {
    Model::of(OAK, slab(0.1, 0.13, length).raised(-0.12).row(count, pitch))
}
