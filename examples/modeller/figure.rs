//! The person seen in third-person view: rigid parts, each with its origin at its joint, facing -Z.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::kit::prelude::*;

const SKIN: Material = Material::new("Skin", 0xd6a07c, 0.65);
const HAIR: Material = Material::new("Hair", 0x45301f, 0.7);
const JUMPER: Material = Material::new("Jumper", 0xc27048, 0.95);
const RIBBING: Material = Material::new("Ribbing", 0xa85d3a, 0.95);
const TROUSERS: Material = Material::new("Trousers", 0x45556c, 0.9);
const WHITE: Material = Material::new("White", 0xe8e5de, 0.6);
const SHOE: Material = Material::new("Shoe", 0x6b4a33, 0.6);
const EYE: Material = Material::new("Eye", 0x231a15, 0.25);
const LIPS: Material = Material::new("Lips", 0x9c5646, 0.6);

const HIPS: Vec3 = vec3(0.0, 0.94, 0.0);
const WAIST: Vec3 = vec3(0.0, 1.04, 0.0);
const NECK: Vec3 = vec3(0.0, 1.5, 0.0);
const SHOULDER: Vec3 = vec3(0.172, 1.392, 0.0);
const ELBOW: Vec3 = vec3(0.218, 1.125, 0.0);
const HIP: Vec3 = vec3(0.082, 0.9, 0.0);
const KNEE: Vec3 = vec3(0.09, 0.5, 0.0);
const ANKLE: Vec3 = vec3(0.094, 0.085, 0.0);

pub fn scene() -> Scene {
    let mut scene = Scene::default();
    let mut part = |name: &str, model: Model, joint: Vec3| {
        scene.movable(name, model.moved(-joint), joint);
    };
    part("Hips", hips(), HIPS);
    part("Chest", chest(), WAIST);
    part("Head", head(), NECK);
    for (side, x) in [("Left", -1.0), ("Right", 1.0)] {
        for (name, model, joint) in [
            ("upper arm", Model::of(JUMPER, limb(SHOULDER, ELBOW, [0.057, 0.054, 0.046])), SHOULDER),
            ("forearm", forearm(), ELBOW),
            ("thigh", Model::of(TROUSERS, limb(HIP, KNEE, [0.086, 0.08, 0.061])), HIP),
            ("shin", shin(), KNEE),
            ("foot", foot(), ANKLE),
        ] {
            part(&format!("{side} {name}"), model.scaled(x, 1.0, 1.0), joint.with_x(joint.x * x));
        }
    }
    scene
}

/// A limb with a half sphere centred on each joint, so that it swings without opening a gap. The radii are
/// those of the top, the fullest part and the bottom.
fn limb(top: Vec3, bottom: Vec3, [upper, middle, lower]: [f32; 3]) -> Mesh {
    let length = top.distance(bottom);
    let cap = |radius: f32, y: f32, step: i32| {
        let (sin, cos) = (step as f32 / 3.0 * FRAC_PI_2).sin_cos();
        (radius * cos.max(0.0), radius * cos.max(0.0), y + radius * sin)
    };
    let below = (-3..=0).map(|step| cap(lower, -length, step));
    let above = (0..=3).map(|step| cap(upper, 0.0, step));
    let rings: Vec<_> = below.chain([(middle, middle, -0.35 * length)]).chain(above).collect();
    loft(&rings, 1.0, 12).rolled(((bottom.x - top.x) / length).asin().to_degrees()).moved(top)
}

fn hips() -> Model {
    let rings = [
        (0.0, 0.0, 0.81),
        (0.08, 0.06, 0.82),
        (0.148, 0.094, 0.87),
        (0.163, 0.104, 0.93),
        (0.15, 0.098, 1.0),
        (0.13, 0.088, 1.06),
        (0.08, 0.06, 1.11),
        (0.0, 0.0, 1.12),
    ];
    Model::of(TROUSERS, loft(&rings, 0.85, 16))
}

fn chest() -> Model {
    let body = [
        (0.0, 0.0, 1.0),
        (0.158, 0.107, 1.0),
        (0.165, 0.114, 1.03),
        (0.156, 0.11, 1.13),
        (0.166, 0.119, 1.26),
        (0.174, 0.114, 1.35),
        (0.182, 0.094, 1.42),
        (0.158, 0.076, 1.457),
        (0.07, 0.058, 1.492),
        (0.0, 0.0, 1.495),
    ];
    let hem = [(0.0, 0.0, 0.965), (0.164, 0.109, 0.965), (0.161, 0.109, 1.01)];
    let collar = [(0.072, 0.066, 1.472), (0.068, 0.066, 1.497), (0.058, 0.057, 1.506), (0.0, 0.0, 1.49)];
    let stripe = |y: f32| {
        let ring = |y: f32| (0.1575 + (y - 1.13) * 0.077, 0.1115 + (y - 1.13) * 0.069, y);
        loft(&[ring(y), ring(y + 0.022)], 0.85, 20)
    };
    Model::of(JUMPER, loft(&body, 0.85, 20))
        .with(RIBBING, loft(&hem, 0.85, 20).and(loft(&collar, 1.0, 16)))
        .with(WHITE, stripe(1.192).and(stripe(1.237)))
}

fn head() -> Model {
    let skull = [
        (0.0, 0.0, 1.525),
        (0.032, 0.04, 1.532),
        (0.058, 0.07, 1.558),
        (0.074, 0.087, 1.6),
        (0.08, 0.093, 1.65),
        (0.077, 0.09, 1.69),
        (0.055, 0.066, 1.725),
        (0.0, 0.0, 1.738),
    ];
    let jaw_forward = |point: Vec3| point - Vec3::Z * (1.61 - point.y).max(0.0) * 0.45;
    let brow = bent_rod(&[[0.016, 1.672, -0.0905], [0.034, 1.679, -0.086], [0.051, 1.671, -0.072]], 0.0028);
    let smile = bent_rod(&[[-0.024, 1.591, -0.087], [0.0, 1.576, -0.097], [0.024, 1.591, -0.087]], 0.0026);
    Model::of(SKIN, loft(&skull, 1.0, 20).warped(jaw_forward))
        .with(SKIN, limb(vec3(0.0, 1.58, 0.006), NECK, [0.046; 3]))
        .with(SKIN, ellipsoid(0.012, 0.019, 0.015).pitched(18.0).at(0.0, 1.624, -0.091))
        .with(SKIN, ellipsoid(0.009, 0.021, 0.014).at(0.08, 1.635, 0.004).left_and_right())
        .with(EYE, ellipsoid(0.008, 0.0105, 0.005).turned(-22.0).at(0.032, 1.65, -0.0835).left_and_right())
        .with(HAIR, Mesh::all([hair(), locks(), brow.left_and_right()]))
        .with(LIPS, smile)
}

/// A cap that comes down to the nape, with its rim tucked into the skull.
fn hair() -> Mesh {
    const SIDES: usize = 24;
    const ROWS: usize = 7;
    sheet(SIDES, ROWS, |side, row| {
        let around = (side % SIDES) as f32 / SIDES as f32 * TAU;
        let (x, back) = around.sin_cos();
        let hairline = PI * (0.53 + 0.2 * back);
        let down = hairline * (ROWS - row.max(1)) as f32 / (ROWS - 1) as f32;
        let locks = 1.0 + 0.03 * (around * 6.0 + down * 3.0).sin() * down.sin();
        let fullness = if row == 0 { 0.75 } else { locks };
        let direction = vec3(x * down.sin().powf(0.8), down.cos(), back * down.sin().powf(0.8));
        vec3(0.0, 1.655, 0.0) + direction * vec3(0.089, 0.095, 0.105) * fullness
    })
}

/// A side-swept fringe, and sideburns.
fn locks() -> Mesh {
    let lock = |(x, y, z, roll): (f32, f32, f32, f32)| {
        ellipsoid(0.046, 0.021, 0.028).rolled(roll).turned(-x * 600.0).at(x, y, z)
    };
    let fringe = [
        (-0.046, 1.706, -0.06, 38.0),
        (-0.012, 1.719, -0.069, 20.0),
        (0.045, 1.714, -0.056, -32.0),
        (0.0, 1.731, -0.035, 8.0),
    ];
    Mesh::all(fringe.map(lock)).and(ellipsoid(0.009, 0.032, 0.015).at(0.0755, 1.662, -0.019).left_and_right())
}

fn forearm() -> Model {
    let wrist = vec3(0.232, 0.9, 0.0);
    let palm = ellipsoid(0.018, 0.062, 0.039).rolled(-4.0).at(0.0, -0.088, 0.0);
    let fingers = ellipsoid(0.012, 0.042, 0.033).rolled(-20.0).at(-0.008, -0.135, 0.0);
    let thumb = ellipsoid(0.011, 0.034, 0.012).pitched(24.0).at(-0.012, -0.088, -0.036);
    Model::of(JUMPER, limb(ELBOW, wrist, [0.0455, 0.047, 0.035]))
        .with(RIBBING, disc(0.031, 0.04).moved(wrist).raised(-0.048))
        .with(SKIN, palm.and(fingers).and(thumb).moved(wrist))
}

fn shin() -> Model {
    Model::of(TROUSERS, limb(KNEE, ANKLE.with_y(0.11), [0.0605, 0.061, 0.047]))
}

fn foot() -> Model {
    let sole = [(0.0, 0.0, 0.0), (0.048, 0.13, 0.0), (0.051, 0.134, 0.012), (0.049, 0.131, 0.026)];
    let upper = [(0.049, 0.131, 0.026), (0.046, 0.123, 0.05), (0.038, 0.082, 0.072), (0.036, 0.048, 0.1)];
    let rising_to_heel = |point: Vec3| point + Vec3::Z * (point.y - 0.045).max(0.0) * 1.1;
    let laces =
        Mesh::all([(0.077, -0.04), (0.085, -0.018)].map(|(y, z)| rod([-0.02, y, z], [0.02, y, z], 0.004)));
    Model::of(WHITE, loft(&sole, 0.75, 16).and(laces))
        .with(SHOE, loft(&upper, 0.75, 16).warped(rising_to_heel))
        .at(ANKLE.x, 0.0, -0.06)
        .with(WHITE, ball(0.038).moved(ANKLE))
}
