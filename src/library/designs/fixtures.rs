//! What is fixed to a wall: curtains, blinds, radiators, mirrors and rails. The wall is at z = 0.

use std::f32::consts::TAU;

use crate::library::designs::palette::*;
use crate::library::kit::prelude::*;

/// A pair of curtains, drawn back to the ends of their pole.
pub fn curtains(width: f32, height: f32, colour: u32) -> Model {
    const COLUMNS: usize = 32;
    const OUT: f32 = 0.085;
    let (end, pole) = (width / 2.0 - 0.02, height - 0.02);
    let cloth = |column: usize, row: usize| {
        let (across, loose) = (column as f32 / COLUMNS as f32, 1.0 - row as f32);
        let fold = (across * 4.0 * TAU + loose * (across * 9.0).sin()).sin() * (0.026 + 0.012 * loose);
        vec3(end - 0.03 - (1.0 - across) * (0.3 + 0.04 * loose), [0.0, pole - 0.012][row], OUT + fold)
    };
    let bracket = rod([end - 0.03, pole, 0.0], [end - 0.03, pole, OUT], 0.007);
    Model::of(fabric(colour), sheet(COLUMNS, 1, cloth).lined(0.003))
        .with(IRON, bracket.and(ball(0.02).at(end, pole, OUT)))
        .left_and_right()
        .with(IRON, rod([-end, pole, OUT], [end, pole, OUT], 0.011))
}

/// A Roman blind, drawn up.
pub fn roman_blind(width: f32, colour: u32) -> Model {
    let fold =
        |n: f32| rounded(width, 0.17 + 0.04 * n, 0.02, 0.01).at(0.0, 0.08 - 0.04 * n, 0.038 - 0.014 * n);
    Model::of(fabric(colour), Mesh::all([0.0, 1.0, 2.0].map(fold)))
}

pub fn column_radiator(width: f32) -> Model {
    let count = (width / 0.05).round().max(2.0);
    let columns = rod([0.0, 0.0, 0.025], [0.0, 0.52, 0.025], 0.013)
        .front_and_back()
        .row(count as usize, (width - 0.026) / (count - 1.0));
    let headers = rounded(width, 0.04, 0.08, 0.019).stack(2, 0.5);
    Model::of(
        JOINERY,
        columns
            .and(headers)
            .at(0.0, 0.0, 0.06)
            .and(block(0.03, 0.03, 0.04).at(width / 2.0 - 0.1, 0.5, 0.02).left_and_right()),
    )
}

pub fn panel_radiator(width: f32) -> Model {
    let ribs = block(0.02, 0.44, 0.008).row((width / 0.045) as usize - 1, 0.045).at(0.0, 0.03, 0.082);
    let brackets = block(0.03, 0.3, 0.03).at(width / 2.0 - 0.1, 0.1, 0.015).left_and_right();
    Model::of(JOINERY, Mesh::all([slab(width, 0.5, 0.055).at(0.0, 0.0, 0.052), ribs, brackets]))
}

/// A face in a slim frame, such as a mirror or a whiteboard.
pub fn framed(width: f32, height: f32, moulding: Material, face: Material) -> Model {
    Model::of(moulding, frame(width, height, 0.02, 0.026).at(0.0, 0.0, 0.013))
        .with(face, pane(width - 0.02, height - 0.02).at(0.0, height / 2.0, 0.014))
}

pub fn mirror_cabinet() -> Model {
    Model::of(OAK, slab(0.6, 0.68, 0.13).at(0.0, 0.0, 0.065))
        .with(MIRROR, pane(0.57, 0.65).at(0.0, 0.34, 0.131))
}

/// A straight rail along X.
pub fn grab_rail(length: f32) -> Model {
    let x = length / 2.0 - 0.04;
    let bar = bent_rod(
        &[
            [-x, 0.0, 0.0],
            [-x, 0.0, 0.07],
            [0.06 - x, 0.0, 0.07],
            [x - 0.06, 0.0, 0.07],
            [x, 0.0, 0.07],
            [x, 0.0, 0.0],
        ],
        0.016,
    );
    Model::of(STEEL, bar.and(disc(0.04, 0.008).pitched(90.0).at(x, 0.0, 0.0).left_and_right()))
}

/// A hinged rail, let down beside a toilet.
pub fn drop_down_rail() -> Model {
    let bar = [
        [0.0, 0.2, 0.0],
        [0.0, 0.2, 0.6],
        [0.0, 0.2, 0.75],
        [0.0, 0.08, 0.75],
        [0.0, 0.08, 0.6],
        [0.0, 0.08, 0.0],
    ];
    Model::of(STEEL, bent_rod(&bar, 0.016).and(slab(0.11, 0.28, 0.012).at(0.0, 0.0, 0.006)))
}
