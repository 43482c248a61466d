//! What every car has: a bumper, a body with a cockpit in it, a seat, a wheel and a pole.

use std::f32::consts::FRAC_PI_2;

use crate::house::palette::*;
use crate::kit::prelude::*;
use crate::rink::palette::*;
use crate::rink::trimmings::pennant;

/// The top of the seat's cushion. The program casts a ray down here to find the rider's eye height.
const SEAT: Vec3 = vec3(0.0, 0.4, -0.15);
const DECK_HEIGHT: f32 = 0.22;
const SIDES: usize = 36;

/// The program recolours the material of this name for each car.
pub const fn body_paint(colour: u32) -> Material {
    Material::new("Paint", colour, 0.22)
}

/// A fat rubber ring with the given outside half sizes, and the deck inside it.
pub fn bumper(half: Vec2, roundness: f32, deck: Material) -> Model {
    let band = |profile: &[(f32, f32)]| {
        let rings: Vec<_> = profile.iter().map(|&(inset, y)| (half.x - inset, half.y - inset, y)).collect();
        loft(&rings, roundness, SIDES)
    };
    let tyre = [(0.09, 0.0), (0.025, 0.04), (0.0, 0.11), (0.02, 0.18), (0.07, 0.21)];
    Model::of(RUBBER, band(&tyre))
        .with(CHROME, band(&[(0.07, 0.21), (0.075, 0.24), (0.1, 0.25)]))
        .with(deck, band(&[(0.1, 0.25), (0.34, DECK_HEIGHT)]))
}

/// A body that swells up from an oval on the deck and turns in to the rim of the cockpit.
pub struct CarBody {
    /// Half sizes in X and Z.
    pub base: Vec2,
    pub cockpit: Vec2,
    pub cockpit_z: f32,
    /// The height of the rim at each Z.
    pub rim: fn(f32) -> f32,
    /// 1 for a quarter ellipse from deck to rim, and less for squarer shoulders.
    pub shoulder: f32,
}

impl CarBody {
    /// The point `degrees` round from the nose towards +X, and `up` of the way from deck to rim.
    pub fn surface_point(&self, degrees: f32, up: f32) -> Vec3 {
        let (sin, cos) = degrees.to_radians().sin_cos();
        let oval = |half: Vec2, power| {
            vec3(half.x * signed_power(sin, power), 0.0, half.y * signed_power(cos, power))
        };
        let (base, rim) = (oval(self.base, 0.9), oval(self.cockpit, 0.72) + Vec3::Z * self.cockpit_z);
        let (rise, out) = (up * FRAC_PI_2).sin_cos();
        let height = DECK_HEIGHT + ((self.rim)(rim.z) - DECK_HEIGHT) * signed_power(rise, self.shoulder);
        rim.lerp(base, signed_power(out, self.shoulder)).with_y(height)
    }

    /// The body, with a lined cockpit and a padded rim.
    pub fn body(&self, finish: Material, upholstery: u32) -> Model {
        const UP: [f32; 8] = [0.0, 0.1, 0.26, 0.44, 0.62, 0.78, 0.92, 1.0];
        let point =
            |side: usize, up: f32| self.surface_point((side % SIDES) as f32 * 360.0 / SIDES as f32, up);
        let lining = sheet(SIDES, 2, |side, row| {
            [point(side, 1.0), point(side, 1.0).with_y(DECK_HEIGHT + 0.035), Vec3::Y * (DECK_HEIGHT + 0.035)]
                [row]
        });
        let rim: Vec<_> = (0..=SIDES).map(|side| point(side + SIDES / 2, 1.0)).collect();
        Model::of(finish, sheet(SIDES, UP.len() - 1, |side, row| point(side, UP[row])))
            .with(matt(0x6a6670), lining)
            .with(paint(upholstery), tapered_tube(&rim, 0.013, 0.013))
    }
}

/// A bench seat with a fluted back.
pub fn seat(colour: u32) -> Model {
    let flute = |i: i8| {
        let aside = f32::from(i);
        let height = 0.46 - 0.022 * aside * aside;
        let rings = [
            (0.066, 0.05, 0.0),
            (0.07, 0.06, height - 0.07),
            (0.05, 0.04, height - 0.015),
            (0.0, 0.0, height),
        ];
        loft(&rings, 0.8, 8).pitched(-9.0).at(
            aside * 0.12,
            SEAT.y - 0.05,
            SEAT.z - 0.24 + 0.012 * aside * aside,
        )
    };
    let squab = rounded(0.7, 0.15, 0.42, 0.05).moved(SEAT - Vec3::Y * 0.15);
    Model::of(paint(colour), squab.and(Mesh::all((-2..=2).map(flute))))
}

/// A wheel that leans away from the rider, on a column that runs forwards and down.
pub fn steering_wheel(colour: u32, column: f32) -> Model {
    let spokes = wire(&[Vec3::NEG_Y * 0.03, Vec3::NEG_Z * 0.15], 0.011).ring(3);
    Model::of(paint(colour), torus(0.15, 0.016, 24))
        .with(CHROME, spokes.and(rod(Vec3::NEG_Y * column, Vec3::NEG_Y * 0.02, 0.02)))
        .with(glaze(SUNSHINE), sphere_with_sides(0.04, 8).scaled(1.0, 0.5, 1.0).raised(-0.02))
        .pitched(-55.0)
}

/// A panel with three dials, centred on the origin and facing the rider.
pub fn dashboard() -> Model {
    let dial = Model::of(CHROME, dot(0.046, 12))
        .with(paint(IVORY), dot(0.037, 12).at(0.0, 0.0, 0.002))
        .with(paint(CHERRY), pane(0.006, 0.034).at(0.0, 0.014, 0.004).rolled(-40.0));
    Model::of(paint(NAVY), rounded(0.46, 0.13, 0.08, 0.02).raised(-0.065))
        .and(dial.row(3, 0.15).at(0.0, 0.0, 0.042))
        .turned(180.0)
}

/// The pole, standing at `z` on the car's centre line, with its pennant streaming to one side.
pub fn pole(z: f32, foot: f32, pennant_finish: Material) -> Model {
    const TOP: f32 = 2.15;
    let socket = lathe_with_sides(&[(0.05, foot - 0.15), (0.04, foot + 0.04), (0.012, foot + 0.1)], 8);
    let flag = pennant(0.36, 0.24).turned(8.0).raised(TOP - 0.16);
    Model::of(CHROME, socket.and(rod(Vec3::Y * foot, Vec3::Y * TOP, 0.013)))
        .with(pennant_finish, flag)
        .with(BULB, sphere_with_sides(0.035, 6).raised(TOP + 0.02))
        .at(0.0, 0.0, z)
}
