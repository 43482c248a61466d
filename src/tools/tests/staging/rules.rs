//! The rules that staging never breaks, checked on generated rooms by other means than the ones that keep them.

use glam::vec2;
use proptest::prelude::*;

use super::*;
use crate::layout::tests::seeded;
use crate::math::{Polygon, clip, edges, on_ground};
use crate::model::ObjectId;
use crate::remodel::shape::Zone;
use crate::sim::reach::{Reach, can_enter};
use crate::sim::{Body, World};

const HEIGHT: f64 = 2.6;
const WALL: f64 = 0.2;
/// Each name has a word that is in the name of the piece which such a room needs.
const ROOMS: [(&str, &str); 11] = [
    ("Living", "sofa"),
    ("Dining", "table"),
    ("Kitchen", "sink"),
    ("Bedroom", " bed"),
    ("Child", " bed"),
    ("Bathroom", "toilet"),
    ("WC", "toilet"),
    ("Hall", ""),
    ("Utility", "washing"),
    ("Office", "desk"),
    ("Meeting", "table"),
];
const USED_PIECES: [&str; 14] = [
    " bed", "sofa", "chair", "stool", "bench", "toilet", "basin", "shower", "sink", "hob", "oven", "fridge",
    "washing", "wardrobe",
];

/// A room in the file's axes, with a window to the north, and doors to a porch in the south and a shaft in the west.
#[derive(Clone, Debug)]
struct Plan {
    room: usize,
    size: [f64; 2],
    /// How far along their walls the two doors and the window are, from 0 to 1.
    shares: [f64; 3],
    sill: f64,
    oddity: Oddity,
    degrees: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Oddity {
    None,
    /// The north-east corner is missing.
    Notch,
    /// The ceiling comes down to the east wall.
    Slope,
    /// A stair runs up the east wall.
    Stair,
}

type Block = [[f64; 3]; 2];

impl Plan {
    fn notch(&self) -> Option<Block> {
        let [x, y] = self.size;
        (self.oddity == Oddity::Notch).then_some([[0.65 * x, 0.6 * y, 0.0], [x, y, HEIGHT]])
    }

    fn stair(&self) -> Option<Block> {
        let [x, y] = self.size;
        (self.oddity == Oddity::Stair).then_some([[x - 0.8, y - 2.0, 0.0], [x, y, HEIGHT]])
    }

    fn doors(&self) -> [f64; 2] {
        [0, 1].map(|axis| 0.1 + self.shares[axis] * (self.size[axis] - 2.2))
    }

    fn window(&self) -> Block {
        let ([x, y], width) = (self.size, 1.2);
        let left = 0.2 + self.shares[2] * (0.65 * x - width - 0.4);
        [[left, y, self.sill], [left + width, y + WALL, 2.1]]
    }

    fn file(&self) -> IfcFile {
        let (mut file, [x, y], [south, west]) = (IfcFile::new(), self.size, self.doors());
        file.placement = file.place(&file.placement.clone(), [0.0; 3], self.degrees);
        file.element("IFCSLAB", "Floor", [-2.4, -2.4, -0.2], [x + WALL, y + WALL, 0.0]);
        file.element("IFCSLAB", "Ceiling", [-2.4, -2.4, HEIGHT], [x + WALL, y + WALL, HEIGHT + WALL]);
        let mut wall =
            |[x0, y0, x1, y1]: [f64; 4]| file.element("IFCWALL", "Wall", [x0, y0, 0.0], [x1, y1, HEIGHT]);
        let hosts = [[-2.2, -WALL, x, 0.0], [-WALL, 0.0, 0.0, y], [-2.2, y, x, y + WALL]].map(&mut wall);
        _ = [[x, -2.4, x + WALL, y + WALL], [-2.4, -2.4, -2.2, y + WALL], [-2.2, -2.4, x, -2.2]]
            .map(&mut wall);
        self.notch().map(|[low, high]| wall([low[0], low[1], high[0], high[1]]));
        file.opening(&hosts[0], [south, -0.3, 0.0], [south + 1.0, 0.1, 2.1]);
        file.opening(&hosts[1], [-0.3, west, 0.0], [0.1, west + 1.0, 2.1]);
        let [low, high] = self.window();
        file.opening(&hosts[2], [low[0], y - 0.1, low[2]], [high[0], y + 0.3, high[2]]);
        file.element("IFCWINDOW", "Window", [low[0], y + 0.1, low[2]], [high[0], y + 0.12, high[2]]);
        let storey = file.placement.clone();
        for (at, degrees) in [([south, -WALL, 0.0], 0.0), ([-WALL, west + 1.0, 0.0], -90.0)] {
            file.placement = file.place(&storey, at, degrees);
            let mut items = file.door_frame(1.0);
            items.push(file.block([0.05, 0.16, 0.0], [0.95, 0.2, 2.05]));
            file.door("Door", "SINGLE_SWING_LEFT", &items);
        }
        file.placement = storey;
        if let Some([low, high]) = self.stair() {
            let step = |step: u8| [low[1] + 0.25 * f64::from(step), 0.18 * f64::from(step + 1)];
            let steps = (0..8)
                .map(step)
                .map(|[from, top]| file.block([low[0], from, 0.0], [high[0], from + 0.25, top]));
            let steps = Vec::from_iter(steps);
            file.made_of("IFCSTAIRFLIGHT", "Stair", &steps);
        }
        if self.oddity == Oddity::Slope {
            let level = file.placement.clone();
            let (at, axis) = (file.point(&[0.0, y, 0.0]), file.add("IFCDIRECTION((0.,-1.,0.))"));
            let along = file.add("IFCDIRECTION((1.,0.,0.))");
            let upright = file.add(format!("IFCAXIS2PLACEMENT3D({at},{axis},{along})"));
            file.placement = file.add(format!("IFCLOCALPLACEMENT({level},{upright})"));
            let wedge = file.prism(&[[x, 1.1], [x, HEIGHT], [x - 1.5, HEIGHT]], [0.0; 3], 0.0, y);
            file.made_of("IFCROOF", "Roof", &[wedge]);
            file.placement = level;
        }
        let corner = self.notch().map_or(vec![[x, y]], |[[nx, ny, _], _]| vec![[x, ny], [nx, ny], [nx, y]]);
        let outline = [vec![[0.0, 0.0], [x, 0.0]], corner, vec![[0.0, y]]].concat();
        let prism = file.prism(&outline, [0.0; 3], 0.0, HEIGHT);
        let body = file.representation("Body", "SweptSolid", &[prism]);
        let rest = format!("'{}',.ELEMENT.,.INTERNAL.,$", ROOMS[self.room].0);
        let space = file.shaped("IFCSPACE", "1", &[body], &rest);
        file.aggregate(&file.storey.clone(), &space);
        file.space("2", "Void", [-2.2, -2.2, 0.0], [x, -WALL, HEIGHT]);
        file.space("3", "Shaft", [-2.2, 0.0, 0.0], [-WALL, y, HEIGHT]);
        file
    }

    fn point(&self, [x, y, z]: [f64; 3]) -> Vec3 {
        DVec3::new(x, z, -y).rotate_y(self.degrees.to_radians()).as_vec3()
    }

    fn zone(&self, corners: Block) -> Zone {
        Zone::around(self.point([1.0, 0.0, 0.0]), corners.map(|own| self.point(own)))
    }
}

fn box_of(world: &World, piece: ObjectId) -> Zone {
    let (bounds, pose) = (world.scene.object(piece).bounds, world.pose(piece));
    Zone::around(pose.rotation * Vec3::X, [bounds.mins, bounds.maxs].map(|own| pose.transform_point(own)))
}

fn meets_building(world: &World, zone: &Zone) -> bool {
    let mut meets = false;
    world.spatial.triangles_in(
        &zone.world_bounds(),
        |part| world.is_building(part),
        |_, corners| {
            let inside = (0..3).fold(Polygon::from_iter(corners.map(|own| zone.local(own))), |own, axis| {
                let [low, high] = zone.limits(axis);
                clip(&clip(&own, |at| at[axis] - low), |at| high - at[axis])
            });
            meets |= !inside.is_empty();
        },
    );
    meets
}

/// Whether an edge of one piece passes through another.
fn pierces(world: &World, one: ObjectId, other: ObjectId) -> bool {
    let mut pierces = false;
    let is_of = |piece| move |part| world.owner(part) == Some(piece);
    world.spatial.triangles_in(&world.bounds(other), is_of(one), |_, [a, b, c]| {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            let (way, length) = (to - from).normalize_and_length();
            let hit = || world.spatial.cast_ray(from + way * 0.01, way, length - 0.02, is_of(other));
            pierces = pierces || (length > 0.02 && hit().is_some());
        }
    });
    pierces
}

fn check(plan: &Plan, style: Style, has_wheelchair: bool) {
    let (computer, [south, west], [x, y]) = (Computer::with(&flat()), plan.doors(), plan.size);
    let (porch, shaft) = (plan.point([south + 0.5, -1.2, 0.0]), plan.point([-1.2, west + 0.5, 0.0]));
    let mut desk = open(&computer, &plan.file(), porch.into());
    desk.run(staging::choose_style(style));
    desk.run(staging::keep_wheelchair_clear(has_wheelchair));
    desk.run(staging::stage(None));
    let (world, pieces) = (desk.walkthrough.world(), desk.pieces());
    let is_roomy = x * y > 14.0 && !has_wheelchair;
    assert!(!pieces.is_empty() && (!is_roomy || desk.count(ROOMS[plan.room].1) > 0), "{pieces:?}");

    let ([low, high], inset) = (plan.window(), Vec3::splat(-0.008));
    let before_window = plan.zone([[low[0], y - 0.5, low[2].max(1.3)], [high[0], y, high[2]]]);
    // Each leaf sweeps a quarter circle about its hinge.
    let hinges = [([south + 0.05, 0.0], vec2(1.0, 1.0)), ([0.0, west + 0.95], vec2(1.0, -1.0))];
    let swept = Vec::from_iter(hinges.into_iter().flat_map(|([x, y], signs)| {
        (0..100u8).map(move |step| {
            let at = vec2(0.0, 0.09 * f32::from(step % 10 + 1))
                .rotate(glam::Vec2::from_angle(-0.17 * f32::from(step / 10)));
            [x + f64::from(at.x * signs.x), y + f64::from(at.y * signs.y)]
        })
    }));
    let reach = Reach::find(world, Body::STANDING, porch);
    assert!(reach.contains(shaft), "the room beyond is cut off");
    for (index, (name, piece)) in pieces.iter().enumerate() {
        let (zone, words) = (box_of(world, *piece), name.to_lowercase());
        let (inner, [bottom, top]) = (zone.grown(inset.max(-zone.size() / 2.1)), zone.limits(1));
        assert!(plan.zone([[0.0; 3], [x, y, HEIGHT]]).contains(zone.centre()), "{name} is outside");
        // A lamp's rose may be let into a slope.
        let is_overhead = world.scene.is_lamp(world.scene.element_of(*piece)) && top > 1.9;
        let body = if is_overhead {
            inner.grown(inner.size() * -0.3).moved(Vec3::Y * inner.size().y * -0.3)
        } else {
            inner
        };
        assert!(!meets_building(world, &body), "{name} is in a wall");
        for block in
            plan.notch().into_iter().chain(plan.stair().map(|[low, high]| [low, [high[0], high[1], 2.0]]))
        {
            assert!(!inner.intersects(&plan.zone(block)), "{name} is in the notch or on the stair");
        }
        let is_swept = |&[x, y]: &[f64; 2]| inner.contains(plan.point([x, y, 0.0]).with_y(zone.centre().y));
        assert!(bottom > 2.05 || !swept.iter().any(is_swept), "{name} is in a door's swing");
        let may_cover = words.contains("curtain") || words.contains("blind") || bottom > 1.45 && top > 1.9;
        assert!(may_cover || !inner.intersects(&before_window), "{name} is tall before the window");
        for (other, other_piece) in &pieces[..index] {
            let meets = || pierces(world, *piece, *other_piece) || pierces(world, *other_piece, *piece);
            assert!(!inner.intersects(&box_of(world, *other_piece)) || !meets(), "{name} is in {other}");
        }
        if bottom < 0.1 && (USED_PIECES.iter().any(|own| words.contains(own)) || words.ends_with("bath")) {
            let round = [0.1, 0.25, 0.4].map(|out| zone.grown(vec3(out, 0.0, out)).outline());
            let mut beside = round
                .iter()
                .flat_map(|outline| edges(outline))
                .flat_map(|(a, b)| (0..10u8).map(move |step| a.lerp(b, f32::from(step) / 10.0)));
            let is_in_room = |at: Vec3| plan.zone([[0.0, 0.0, -0.1], [x, y, 1.0]]).contains(at);
            assert!(
                beside.any(|at| is_in_room(on_ground(at)) && reach.contains(on_ground(at))),
                "{name} cannot be reached"
            );
        }
    }
    if has_wheelchair {
        assert!(world.scene.building.rooms.iter().all(|room| can_enter(world, Body::WHEELCHAIR, room)));
        assert!(
            Reach::find(world, Body::WHEELCHAIR, porch).contains(shaft),
            "a wheelchair cannot get through"
        );
    }
}

proptest! {
    #![proptest_config(seeded(44))]

    #[test]
    fn nothing_is_in_a_wall_a_piece_a_swing_a_stair_or_a_window_and_all_can_be_reached(
        room in 0..ROOMS.len(),
        size in [3.2f64..6.5, 3.2f64..6.0],
        shares in [0.0f64..1.0, 0.0f64..1.0, 0.0f64..1.0],
        sill in prop::sample::select(vec![0.1, 0.9, 1.2]),
        oddity in prop::sample::select(vec![Oddity::None, Oddity::Notch, Oddity::Slope, Oddity::Stair]),
        degrees in -180.0f64..180.0,
        style in 0..Style::ALL.len(),
        has_wheelchair in prop::bool::weighted(0.3),
    ) {
        check(&Plan { room, size, shares, sill, oddity, degrees }, Style::ALL[style], has_wheelchair);
    }
}
