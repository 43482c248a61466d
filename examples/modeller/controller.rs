//! A pair of VR controllers, modelled about OpenXR's aim pose: the ray leaves the origin along -Z.

use crate::kit::prelude::*;

const SHELL: Material = Material::new("Shell", 0xe6e7e9, 0.45);
const GRIP: Material = Material::new("Grip", 0x787d85, 0.7);
const CONTROL: Material = Material::new("Control", 0x33363c, 0.5);
const ACCENT: Material = Material::new("Accent", 0xf08a3c, 0.4).glowing(0x7a3c10);

/// From the tip to the middle of the head.
const HEAD: f32 = 0.036;

pub fn scene() -> Scene {
    let mut scene = Scene::default();
    scene.movable("Left", right_hand().scaled(-1.0, 1.0, 1.0), Vec3::ZERO);
    scene.movable("Right", right_hand(), Vec3::ZERO);
    scene
}

fn right_hand() -> Model {
    let trigger = rounded(0.017, 0.027, 0.012, 0.005).pitched(-22.0).at(0.0, -0.038, 0.028);
    let squeeze = rounded(0.01, 0.014, 0.026, 0.004).pitched(42.0).at(-0.0155, -0.038, 0.066);
    head().at(0.0, 0.0, HEAD).and(handle()).with(CONTROL, trigger.and(squeeze)).with(ACCENT, ball(0.003))
}

fn head() -> Model {
    let oval = |profile: &[(f32, f32)]| {
        let rings: Vec<_> = profile.iter().map(|&(part, y)| (0.031 * part, HEAD * part, y)).collect();
        loft(&rings, 0.92, 24)
    };
    let stick =
        [(0.004, 0.0), (0.0035, 0.007), (0.009, 0.009), (0.009, 0.012), (0.007, 0.0135), (0.0, 0.012)];

    let button = |x: f32, z: f32| {
        lathe_with_sides(&[(0.0055, 0.0), (0.005, 0.0025), (0.0, 0.0032)], 12).at(x, 0.0075, z)
    };
    Model::of(SHELL, oval(&[(0.0, -0.022), (0.5, -0.02), (0.82, -0.013), (0.97, -0.005), (1.0, 0.002)]))
        .with(ACCENT, oval(&[(1.0, 0.002), (0.98, 0.0045)]))
        .with(GRIP, oval(&[(0.98, 0.0045), (0.92, 0.007), (0.8, 0.008), (0.0, 0.008)]))
        .with(CONTROL, lathe_with_sides(&stick, 14).at(0.009, 0.007, -0.008))
        .with(SHELL, button(-0.014, -0.005).and(button(-0.008, 0.011)))
}

fn handle() -> Model {
    let butt = [(0.0, 0.0, -0.108), (0.009, 0.01, -0.106), (0.0145, 0.016, -0.099), (0.016, 0.018, -0.088)];
    let grip = [(0.016, 0.018, -0.088), (0.018, 0.021, -0.062), (0.018, 0.0205, -0.036)];
    let neck = [(0.018, 0.0205, -0.036), (0.0185, 0.019, -0.02), (0.02, 0.015, -0.006), (0.0, 0.0, 0.0)];
    Model::of(SHELL, loft(&butt, 0.9, 16).and(loft(&neck, 0.9, 16)))
        .with(GRIP, loft(&grip, 0.9, 16))
        .pitched(-48.0)
        .at(0.0, -0.007, 0.042)
}
