//! The table and its scoreboard, at the sizes that the game's rules use.

use super::{FAR_COLOUR, NEAR_COLOUR};
use crate::house::palette::*;
use crate::kit::canvas::Canvas;
use crate::kit::prelude::*;
use crate::kit::texture::{Texture, rgb};
use crate::rink::palette::*;

pub const SURFACE_HEIGHT: f32 = 0.8;
/// Half the playing surface, in X and Z.
const HALF_SIZE: Vec2 = vec2(0.5, 0.8);
const RAIL_TOP: f32 = SURFACE_HEIGHT + 0.03;
const RAIL_WIDTH: f32 = 0.025;
const HALF_GOAL: f32 = 0.16;
const POCKET_END: f32 = HALF_SIZE.y + 0.16;
/// The edge of the flat top, where the cabinet's moulding starts.
const TOP: RoundedRect =
    RoundedRect { half: vec2(HALF_SIZE.x + 0.05, POCKET_END + 0.02), radius: 0.0, steps: 5 };

/// The texture is one quarter of the surface, with a margin so that filtering never wraps round.
static MARKINGS: Texture = Texture::new("Markings", 1024, MARKINGS_SIZE, markings);
/// The side of the square that the texture covers.
const MARKINGS_SIZE: f32 = 0.9;
const MARGIN: f32 = 0.05;
const LAMINATE: Material = Material::new("Playing surface", 0xffffff, 0.35).textured(&MARKINGS);
const ALUMINIUM: Material = Material::new("Aluminium", 0xb4bcc6, 0.35);
const MATT_BLACK: Material = Material::new("Matt black", 0x0c0d10, 1.0);

fn markings(uv: Vec2) -> Vec3 {
    const HOLE_PITCH: f32 = 0.025;
    let point = (uv * MARKINGS_SIZE - MARGIN).abs();
    let (centre, goal, spot) =
        (point.length(), point.distance(Vec2::Y * HALF_SIZE.y), point.distance(vec2(0.29, 0.52)));
    let hole = ((point / HOLE_PITCH).fract() - 0.5).length() * HOLE_PITCH;
    let painted = Canvas { point, colour: rgb(0xe4ebef), blur: 0.0008 }
        .line(COBALT, point.y - 0.29, 0.012)
        .line(CHERRY, point.y, 0.014)
        .fill(0xc2dcec, centre.min(goal - 0.07) - 0.15)
        .line(COBALT, centre - 0.15, 0.01)
        .line(COBALT, centre - 0.128, 0.003)
        .line(CHERRY, goal - 0.22, 0.01)
        .line(CHERRY, spot - 0.085, 0.005)
        .fill(CHERRY, centre.min(spot + 0.01) - 0.028);
    painted.colour.lerp(painted.fill(0x39485a, hole - 0.0016).colour, 0.6)
}

pub fn table() -> Model {
    let quarter = panel(HALF_SIZE.x, HALF_SIZE.y, Vec2::splat(MARGIN), HALF_SIZE + MARGIN).pitched(-90.0);
    Model::of(LAMINATE, quarter.at(HALF_SIZE.x / 2.0, SURFACE_HEIGHT, HALF_SIZE.y / 2.0).four_corners())
        .and(rails().four_corners())
        .and(goal(NEAR_COLOUR))
        .and(goal(FAR_COLOUR).turned(180.0))
        .and(cabinet())
        .and(legs())
}

/// Part of the table's top, between two corners in X and Z, as high as the rails.
fn rail_block(from: Vec2, to: Vec2) -> Mesh {
    span([from.x, SURFACE_HEIGHT - 0.01, from.y], [to.x, RAIL_TOP, to.y])
}

/// One quarter's rails, and the deck outside them.
fn rails() -> Model {
    let (outer, post) = (HALF_SIZE + RAIL_WIDTH, HALF_GOAL + RAIL_WIDTH);
    let rails = rail_block(HALF_SIZE.with_y(0.0), outer)
        .and(rail_block(HALF_SIZE.with_x(post), outer.with_x(HALF_SIZE.x)));
    let deck =
        rail_block(outer.with_y(0.0), TOP.half).and(rail_block(outer.with_x(post), TOP.half.with_x(outer.x)));
    Model::of(ALUMINIUM, rails).with(paint(NAVY), deck).with(
        paint(IVORY),
        star(0.035).pitched(-90.0).scaled(1.0, 0.1, 1.0).row(3, 0.1).at(0.36, RAIL_TOP + 0.001, 0.9),
    )
}

/// The pocket at the +Z end, edged in its defender's colour.
fn goal(colour: u32) -> Model {
    let side = rail_block(vec2(HALF_GOAL, HALF_SIZE.y), vec2(HALF_GOAL + RAIL_WIDTH, TOP.half.y));
    let back = rail_block(vec2(0.0, POCKET_END), vec2(HALF_GOAL, TOP.half.y));
    let floor = span([0.0, SURFACE_HEIGHT - 0.01, HALF_SIZE.y], [HALF_GOAL, SURFACE_HEIGHT, POCKET_END]);
    let lining = span([0.0, SURFACE_HEIGHT, POCKET_END - 0.002], [HALF_GOAL, RAIL_TOP - 0.002, POCKET_END]);
    Model::of(glaze(colour), side.and(back)).with(MATT_BLACK, floor.and(lining)).left_and_right()
}

fn cabinet() -> Model {
    let cap =
        [(0.04, 0.765), (0.06, 0.775), (0.062, 0.805), (0.052, 0.823), (0.035, RAIL_TOP), (0.0, RAIL_TOP)];
    let band = |colour: u32, from: f32, to: f32| {
        Model::of(glaze(colour), TOP.moulding(&[(0.045, from), (0.045, to)]))
    };
    let name = lettering("AIR HOCKEY", 0.062).and(star(0.04).row(2, 0.82)).at(0.0, 0.7, TOP.half.x + 0.047);
    Model::all([band(NAVY, 0.63, 0.77), band(IVORY, 0.615, 0.63), band(CHERRY, 0.59, 0.615)])
        .with(WALNUT, TOP.moulding(&cap))
        .with(WALNUT, TOP.moulding(&[(0.0, 0.56), (0.045, 0.56), (0.055, 0.575), (0.045, 0.59)]))
        .with(paint(IVORY), name.turned(90.0).ring(2))
        .with(MATT_BLACK, block(2.0 * TOP.half.x, 0.2, 2.0 * TOP.half.y).raised(0.56))
}

fn legs() -> Model {
    let (x, z) = (0.47, 0.8);
    let splay = |point: Vec3| point + vec3(0.05, 0.0, 0.08) * (1.0 - point.y / 0.56);
    let leg = loft(&[(0.04, 0.04, 0.05), (0.07, 0.07, 0.57)], 0.4, 16).warped(splay);
    let foot = disc(0.055, 0.016).and(disc(0.02, 0.06)).moved(splay(Vec3::ZERO));
    let stretchers = slab(2.0 * x, 0.06, 0.04).at(0.0, 0.24, z + 0.04).front_and_back();
    Model::of(WALNUT, leg)
        .with(BRASS, foot)
        .at(x, 0.0, z)
        .four_corners()
        .with(WALNUT, stretchers.and(slab(0.06, 0.04, 2.0 * z + 0.08).raised(0.25)))
}

/// It stands on the floor, with its blank face in the plane z = 0.
pub fn scoreboard() -> Model {
    const FACE: Vec2 = vec2(0.7, 0.26);
    const MIDDLE: f32 = 1.22;
    let edge = RoundedRect { half: FACE / 2.0, radius: 0.0, steps: 4 };
    let bezel = edge.moulding(&[(0.012, 0.004), (0.008, 0.008), (0.0, 0.008), (0.0, 0.0)]);
    let case = edge.moulding(&[(0.0, -0.08), (0.04, -0.08), (0.04, -0.004), (0.032, 0.004), (0.012, 0.004)]);
    let head = Model::of(ALUMINIUM, bezel)
        .with(paint(NAVY), case)
        .pitched(90.0)
        .with(MATT_BLACK, pane(FACE.x, FACE.y))
        .with(paint(NAVY), pane(FACE.x, FACE.y).at(0.0, 0.0, 0.08).turned(180.0));
    let upright = rod([0.27, 0.02, -0.04], [0.27, MIDDLE - 0.14, -0.04], 0.018);
    let foot = rounded(0.07, 0.03, 0.42, 0.012).at(0.27, 0.0, -0.04);
    head.raised(MIDDLE)
        .with(CHROME, upright.left_and_right().and(rod([-0.27, 0.35, -0.04], [0.27, 0.35, -0.04], 0.012)))
        .with(paint(NAVY), foot.left_and_right())
}
