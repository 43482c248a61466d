//! Finds a building's lifts, and the landings at which a body can get into each.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec3, Vec3Swizzles};

use super::body::Body;
use super::world::World;
use crate::math::{Aabb, BoundingVolume, horizontal, yaw_of};
use crate::model::{Element, Standpoint};
use crate::words::Words;

const LIFT: &str = "_lift_ elevator aufzug fahrstuhl ascenseur ascensor _hiss_ _heis_ hissi _winda_ výtah лифт \
    エレベーター 电梯 電梯 엘리베이터";
/// These words name what is by a lift, or what carries people in another way.
const NOT_A_LIFT: &str = "lobby hall vorraum palier machine motor maschine technik equipment _pit_ _door tür _porte button \
    escalator rolltreppe walkway crane ホール 厅";
/// A shaft is between so many metres wide, each way.
const SHAFT_WIDTHS: std::ops::Range<f32> = 0.7..6.0;
/// A landing is so many metres from the shaft, and its floor is within this of the storey's.
const LANDING_DISTANCES: [f32; 3] = [0.8, 1.1, 1.5];
const LANDING_TOLERANCE: f32 = 0.24;
/// A door is looked for at each step of this many metres along a shaft's side, and at this height.
const DOOR_STEP: f32 = 0.04;
const DOOR_HEIGHT: f32 = 1.0;

/// A shaft, and what the file has in it.
#[derive(Clone)]
pub struct Lift {
    pub bounds: Aabb,
    /// The car, the rails and the rest, which stop nobody here.
    elements: Vec<usize>,
    /// The boxes of the rooms and elements that the shaft is known from.
    pieces: Vec<Aabb>,
}

/// Where a lift lets a body out, facing away from it.
#[derive(Clone, Copy, Debug)]
pub struct Landing {
    pub storey: usize,
    pub place: Standpoint,
}

fn names_a_lift(name: &str) -> bool {
    let words = Words::of(name);
    words.has_any(LIFT) && !words.has_any(NOT_A_LIFT)
}

fn is_lift(element: &Element) -> bool {
    let name = || format!("{} {}", element.name, element.type_name.as_deref().unwrap_or_default());
    match element.plain_class() {
        "TransportElement" => !Words::of(&name()).has_any(NOT_A_LIFT),
        "BuildingElementProxy" | "Proxy" => names_a_lift(&name()),
        _ => element.guessed.class && names_a_lift(&name()),
    }
}

impl Lift {
    /// A lift is an element or a room that is called one. Those that lie over each other are one lift.
    pub fn all(world: &World) -> Vec<Self> {
        let building = &world.scene.building;
        let elements = building.elements.iter().enumerate().filter(|(_, own)| is_lift(own));
        let elements = elements.filter_map(|(index, own)| Some((own.bounds?, Some(index))));
        let rooms = building.rooms.iter().filter(|room| names_a_lift(&room.name));
        let mut lifts: Vec<Self> = Vec::new();
        for (bounds, element) in rooms.map(|room| (room.bounds(), None)).chain(elements) {
            let is_over = |lift: &&mut Self| {
                lift.bounds.contains_local_point(bounds.center().with_y(lift.bounds.mins.y))
            };
            match lifts.iter_mut().find(is_over) {
                Some(lift) => {
                    lift.bounds.merge(&bounds);
                    lift.elements.extend(element);
                    lift.pieces.push(bounds);
                }
                None if bounds.extents().xz().to_array().iter().all(|own| SHAFT_WIDTHS.contains(own)) => {
                    lifts.push(Self { bounds, elements: Vec::from_iter(element), pieces: vec![bounds] });
                }
                None => {}
            }
        }
        lifts
    }

    /// Gives the landings whose doors are wide enough for a body, lowest first.
    pub fn landings(&self, world: &World, body: Body) -> Vec<Landing> {
        let (storeys, middle) = (&world.scene.building.storeys, self.bounds.center());
        let square = world.wall_yaw(&self.bounds.loosened(0.5));
        let landings = storeys.iter().enumerate().filter_map(|(storey, level)| {
            let inside = middle.with_y(level.elevation + DOOR_HEIGHT);
            self.passes(world, inside).then_some(())?;
            let mut ways = (0..4).map(|side| Vec3::Z.rotate_y(square + FRAC_PI_2 * side as f32));
            Some(Landing { storey, place: ways.find_map(|way| self.way_out(world, body, inside, way))? })
        });
        landings.collect()
    }

    /// Whether someone is in the shaft, or before its door at a landing.
    pub fn is_called_from(&self, landing: &Landing, feet: Vec3) -> bool {
        const NEAR: f32 = 0.7;
        let is_near = horizontal(feet - landing.place.feet).length() < NEAR
            || self.bounds.contains_local_point(feet.with_y(self.bounds.mins.y));
        is_near && (feet.y - landing.place.feet.y).abs() < DOOR_HEIGHT
    }

    fn is_wall(&self, world: &World, part: usize) -> bool {
        world.is_building(part) && !self.elements.contains(&world.scene.part(part).element)
    }

    /// Whether the shaft gets to a point. A car is drawn at one storey only, and goes wherever no floor stops it.
    fn passes(&self, world: &World, point: Vec3) -> bool {
        self.pieces.iter().any(|piece| {
            let from = point.with_y(point.y.clamp(piece.mins.y + 0.3, piece.maxs.y.max(piece.mins.y + 0.3)));
            world.spatial.is_clear(from, point, |part| self.is_wall(world, part))
        })
    }

    fn way_out(&self, world: &World, body: Body, inside: Vec3, way: Vec3) -> Option<Standpoint> {
        let (half, along) = (self.bounds.half_extents(), way.cross(Vec3::Y));
        let steps = (half.dot(along.abs()) / DOOR_STEP) as i32;
        let offsets = (0..=steps).flat_map(|step| [step, -step]).map(|step| along * DOOR_STEP * step as f32);
        let mut places = offsets
            .flat_map(|offset| LANDING_DISTANCES.map(|out| (inside + offset, half.dot(way.abs()) + out)));
        places.find_map(|(from, out)| {
            let is_wall = |part| self.is_wall(world, part);
            let sides = [-1.0, -0.5, 0.0, 0.5, 1.0].map(|side| from + along * side * body.radius);
            let is_open = world.spatial.is_clear(inside, from, is_wall)
                && sides.into_iter().all(|start| world.spatial.is_clear(start, start + way * out, is_wall));
            is_open.then_some(())?;
            let feet = body.standing_at(world, from + way * out - Vec3::Y * (DOOR_HEIGHT - 0.01))?;
            ((feet.y - inside.y + DOOR_HEIGHT).abs() < LANDING_TOLERANCE)
                .then(|| Standpoint { feet, yaw: yaw_of(way) })
        })
    }
}
