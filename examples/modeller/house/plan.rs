//! The floor plans: where the rooms, doors and windows are. North is -Z.

use std::ops::Range;

use super::palette::*;
use crate::kit::prelude::*;

/// The level of the upper floor.
pub const UPSTAIRS: f32 = 2.88;
pub const GROUND_CEILING: f32 = 2.6;
/// Measured from the upper floor.
pub const UPPER_CEILING: f32 = 2.5;
pub const WALL_TOP: f32 = 5.6;
pub const GARDEN_LEVEL: f32 = -0.12;
pub const PARTITION: f32 = 0.12;

/// The outer faces. The upper storey stops at `UPPER_EAST`, and the rest is a roof terrace.
pub const WEST: f32 = -6.9;
pub const EAST: f32 = 6.9;
pub const UPPER_EAST: f32 = 3.0;
pub const NORTH: f32 = -4.8;
pub const SOUTH: f32 = 4.8;

/// The faces of a room's walls, by the side of the room that they are on.
const NORTH_SIDE: Vec3 = Vec3::Z;
const WEST_SIDE: Vec3 = Vec3::X;
const EAST_SIDE: Vec3 = Vec3::NEG_X;

/// A room's box and its finishes.
pub struct Room {
    pub name: &'static str,
    pub min: Vec3,
    pub max: Vec3,
    pub floor: Material,
    walls: Material,
    /// The normals of the walls that have another finish, and that finish.
    feature: Option<(&'static [Vec3], Material)>,
}

impl Room {
    const fn new(name: &'static str, x: [f32; 2], z: Range<f32>, floor: Material, walls: Material) -> Self {
        Self {
            name,
            min: vec3(x[0], 0.0, z.start),
            max: vec3(x[1], GROUND_CEILING, z.end),
            floor,
            walls,
            feature: None,
        }
    }

    const fn upstairs(mut self) -> Self {
        (self.min.y, self.max.y) = (UPSTAIRS, UPSTAIRS + UPPER_CEILING);
        self
    }

    const fn featuring(self, sides: &'static [Vec3], material: Material) -> Self {
        Self { feature: Some((sides, material)), ..self }
    }

    pub fn wall(&self, normal: Vec3) -> Material {
        self.feature.filter(|(sides, _)| sides.contains(&normal)).map_or(self.walls, |(_, material)| material)
    }
}

pub const HALL_WALLS: Material = emulsion("Hall walls", 0xe4dccd);
pub const LIVING_WALLS: Material = emulsion("Living room walls", 0xe3d8c6);
pub const LIVING_FEATURE: Material = emulsion("Living room feature wall", 0x5f7a6e);
const WARM_WHITE: Material = emulsion("Warm white walls", 0xe8e3d8);

/// The Z that the rooms span, on each side of the wall along the middle of the house.
const NORTH_HALF: Range<f32> = -4.5..-0.06;
const SOUTH_HALF: Range<f32> = 0.06..4.5;

/// A room that lies inside an earlier one takes its space from it.
pub const ROOMS: [Room; 10] = [
    Room::new("Hall", [-6.6, 1.68], NORTH_HALF, FLOORBOARDS, HALL_WALLS),
    Room::new("Laundry", [-0.88, 1.68], -4.5..-1.9, STAR_TILE, emulsion("Laundry walls", 0xc2d0d2))
        .featuring(&[NORTH_SIDE], WHITE_TILE),
    Room::new("Kitchen", [1.8, 6.6], NORTH_HALF, LIMESTONE, WARM_WHITE)
        .featuring(&[NORTH_SIDE, EAST_SIDE], WHITE_TILE),
    Room::new("Study", [-6.6, -4.0], SOUTH_HALF, FLOORBOARDS, emulsion("Study walls", 0xcbd1cf))
        .featuring(&[WEST_SIDE], emulsion("Study feature wall", 0x526b80)),
    Room::new("Living room", [-3.88, 2.88], SOUTH_HALF, FLOORBOARDS, LIVING_WALLS)
        .featuring(&[WEST_SIDE], LIVING_FEATURE),
    Room::new("Dining room", [3.0, 6.6], SOUTH_HALF, FLOORBOARDS, emulsion("Dining room walls", 0xdab79c)),
    Room::new("Landing", [-6.6, -1.0], NORTH_HALF, FLOORBOARDS, HALL_WALLS).upstairs(),
    Room::new("Bathroom", [-0.88, 2.7], NORTH_HALF, STAR_TILE, WARM_WHITE)
        .featuring(&[NORTH_SIDE, EAST_SIDE], GREEN_TILE)
        .upstairs(),
    Room::new("Child's room", [-6.6, -2.6], SOUTH_HALF, CARPET, emulsion("Child's room walls", 0xe9dfc4))
        .featuring(&[NORTH_SIDE, WEST_SIDE], emulsion("Child's room feature wall", 0xa9c6cc))
        .upstairs(),
    Room::new("Main bedroom", [-2.48, 2.7], SOUTH_HALF, FLOORBOARDS, emulsion("Bedroom walls", 0xe2d7cc))
        .featuring(&[NORTH_SIDE], emulsion("Bedroom feature wall", 0xb5836e))
        .upstairs(),
];

/// A wall along X, or along Z where `facing` is ±90. An outer wall faces indoors.
#[derive(Clone, Copy)]
pub struct Wall {
    middle: f32,
    pub facing: f32,
    pub thickness: f32,
}

pub const fn outer(face: f32, facing: f32) -> Wall {
    Wall { middle: face - 0.15 * face.signum(), facing, thickness: 0.3 }
}

const fn partition(middle: f32, facing: f32) -> Wall {
    Wall { middle, facing, thickness: PARTITION }
}

const NORTH_WALL: Wall = outer(NORTH, 0.0);
const SOUTH_WALL: Wall = outer(SOUTH, 180.0);
const WEST_WALL: Wall = outer(WEST, 90.0);
const EAST_WALL: Wall = outer(EAST, -90.0);
const UPPER_EAST_WALL: Wall = outer(UPPER_EAST, -90.0);

/// The style of a door's leaf.
#[derive(Clone, Copy)]
pub enum DoorStyle {
    Panelled,
    Glazed,
    Front,
}

/// What is fitted into an opening.
#[derive(Clone, Copy)]
pub enum Filling {
    Archway,
    /// Hinged on the left, seen from the side that the wall faces.
    Door(DoorStyle),
    Window(Dressing),
}

/// What hangs at a window, with its colour.
#[derive(Clone, Copy)]
pub enum Dressing {
    Bare,
    Curtains(u32),
    Blind(u32),
}

/// A hole in a wall, for a door, a window or an archway.
pub struct Opening {
    pub name: &'static str,
    pub wall: Wall,
    pub filling: Filling,
    pub width: f32,
    pub height: f32,
    /// The height of its bottom edge above its floor.
    pub sill: f32,
    along: f32,
    floor: f32,
}

impl Opening {
    pub const fn new(name: &'static str, wall: Wall, along: [f32; 2], y: [f32; 2], filling: Filling) -> Self {
        let (width, height) = (along[1] - along[0], y[1] - y[0]);
        Self { name, wall, filling, width, height, sill: y[0], along: along[0] + width / 2.0, floor: 0.0 }
    }

    const fn upstairs(self) -> Self {
        Self { floor: UPSTAIRS, ..self }
    }

    /// The middle of its bottom edge, halfway through the wall.
    pub fn origin(&self) -> Vec3 {
        self.oriented(vec3(self.along, self.floor + self.sill, self.wall.middle))
    }

    pub fn bounds(&self) -> (Vec3, Vec3) {
        let reach = self.oriented(vec3(self.width, 0.0, self.wall.thickness) / 2.0);
        (self.origin() - reach, self.origin() + reach.with_y(self.height))
    }

    /// From along, up and through the wall to the scene's axes.
    fn oriented(&self, point: Vec3) -> Vec3 {
        if self.wall.facing.abs() == 90.0 { vec3(point.z, point.y, point.x) } else { point }
    }
}

const fn window(name: &'static str, wall: Wall, along: [f32; 2], y: [f32; 2], dressing: Dressing) -> Opening {
    Opening::new(name, wall, along, y, Filling::Window(dressing))
}

const fn door(name: &'static str, wall: Wall, from: f32) -> Opening {
    Opening::new(name, wall, [from, from + 0.96], [0.0, 2.1], Filling::Door(DoorStyle::Panelled))
}

pub const fn outer_door(name: &'static str, wall: Wall, from: f32, leaf: DoorStyle) -> Opening {
    Opening::new(name, wall, [from, from + 1.0], [0.0, 2.25], Filling::Door(leaf))
}

const fn archway(name: &'static str, wall: Wall, along: [f32; 2]) -> Opening {
    Opening::new(name, wall, along, [0.0, 2.25], Filling::Archway)
}

pub const OPENINGS: &[Opening] = {
    use Dressing::{Bare, Blind, Curtains};
    &[
        outer_door("Front door", NORTH_WALL, -3.4, DoorStyle::Front),
        outer_door("Garden door", SOUTH_WALL, 3.25, DoorStyle::Glazed),
        outer_door("Roof terrace door", UPPER_EAST_WALL, 3.0, DoorStyle::Glazed).upstairs(),
        door("Study door", partition(0.0, 180.0), -5.15),
        door("Living room door", partition(0.0, 180.0), 0.48),
        door("Laundry door", partition(-1.84, 0.0), -0.7),
        door("Child's room door", partition(0.0, 180.0), -3.75).upstairs(),
        door("Main bedroom door", partition(0.0, 0.0), -2.3).upstairs(),
        door("Bathroom door", partition(-0.94, 90.0), -2.3).upstairs(),
        archway("Kitchen doorway", partition(1.74, 90.0), [-1.55, -0.45]),
        archway("Kitchen archway", partition(0.0, 0.0), [3.2, 5.0]),
        archway("Dining room archway", partition(2.94, 90.0), [0.9, 3.5]),
        window("Living room window", SOUTH_WALL, [-3.0, -0.8], [0.3, 2.25], Curtains(CHALK)),
        window("Living room window", SOUTH_WALL, [0.1, 2.3], [0.3, 2.25], Curtains(CHALK)),
        window("Dining room window", SOUTH_WALL, [4.7, 6.1], [0.3, 2.25], Bare),
        window("Dining room window", EAST_WALL, [1.2, 3.7], [0.3, 2.25], Curtains(CREAM)),
        window("Kitchen window", EAST_WALL, [-3.4, -1.0], [1.08, 2.25], Bare),
        window("Study window", SOUTH_WALL, [-6.0, -4.6], [0.75, 2.25], Blind(OATMEAL)),
        window("Study window", WEST_WALL, [0.5, 1.3], [0.75, 2.25], Blind(OATMEAL)),
        window("Hall window", NORTH_WALL, [-2.2, -1.6], [0.3, 2.25], Bare),
        window("Laundry window", NORTH_WALL, [0.4, 1.5], [1.25, 2.25], Blind(SKY)),
        window("Stair window", NORTH_WALL, [-6.2, -4.8], [2.3, 5.13], Bare),
        window("Landing window", NORTH_WALL, [-3.4, -1.6], [0.75, 2.25], Blind(CREAM)).upstairs(),
        window("Bathroom window", UPPER_EAST_WALL, [-2.9, -1.1], [0.95, 2.25], Blind(CHALK)).upstairs(),
        window("Main bedroom window", SOUTH_WALL, [-1.2, 1.9], [0.45, 2.25], Curtains(CREAM)).upstairs(),
        window("Main bedroom window", UPPER_EAST_WALL, [1.0, 2.4], [0.45, 2.25], Curtains(CREAM)).upstairs(),
        window("Child's room window", SOUTH_WALL, [-5.7, -3.5], [0.6, 2.25], Curtains(OCHRE)).upstairs(),
        window("Child's room window", WEST_WALL, [2.3, 3.3], [0.9, 2.25], Blind(OCHRE)).upstairs(),
    ]
};
