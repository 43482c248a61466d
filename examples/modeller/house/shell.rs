//! Walls, floors and ceilings, carved from one solid and painted room by room.

use std::collections::BTreeMap;

use super::palette::*;
use super::plan::*;
use super::stairs;
use crate::kit::carving::{BoxSolid, Face};
use crate::kit::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Space {
    /// Outdoors, up to the upper floor.
    Garden,
    Sky,
    Stairwell,
    /// An index into `ROOMS`.
    Room(usize),
    /// An index into `OPENINGS`.
    Opening(usize),
}

pub fn build(scene: &mut Scene) {
    let mut nodes: BTreeMap<String, Model> = BTreeMap::new();
    for face in carve().faces() {
        let model = nodes.entry(node_name(&face)).or_default();
        if let Space::Room(index) = face.space {
            model.parts.extend(skirting(&face, ROOMS[index].min.y).map(|board| (JOINERY, board)));
        }
        model.parts.push((finish(&face), face.mesh));
    }
    for (name, model) in nodes {
        scene.fixed(&name, model, Vec3::ZERO);
    }
}

fn carve() -> BoxSolid<Space> {
    const FOOTING: f32 = -0.3;
    let mut shell = BoxSolid::within([-9.0, -1.0, -9.0], [9.0, 9.0, 9.0], Space::Garden);
    shell.hollow([-9.0, UPSTAIRS, -9.0], [9.0, 9.0, 9.0], Space::Sky);
    shell.fill([WEST, FOOTING, NORTH], [EAST, UPSTAIRS, SOUTH]);
    shell.fill([WEST, FOOTING, NORTH], [UPPER_EAST, WALL_TOP, SOUTH]);
    for (index, room) in ROOMS.iter().enumerate() {
        let walls = vec3(PARTITION, 0.0, PARTITION);
        shell.fill(room.min - walls, room.max + walls);
        shell.hollow(room.min, room.max, Space::Room(index));
    }
    shell.hollow(stairs::WELL_MIN, stairs::WELL_MAX, Space::Stairwell);
    for (min, max) in stairs::steps() {
        shell.fill(min, max);
    }
    for (index, opening) in OPENINGS.iter().enumerate() {
        let (min, max) = opening.bounds();
        shell.hollow(min, max, Space::Opening(index));
    }
    shell
}

fn node_name(face: &Face<Space>) -> String {
    let aspect = ["East", "Top", "South", "West", "Bottom", "North"]
        [face.normal.abs().max_position() + if face.normal.element_sum() < 0.0 { 3 } else { 0 }];
    match face.space {
        Space::Garden | Space::Sky => format!("{aspect} face of the house"),
        Space::Stairwell => "Stairwell".to_owned(),
        Space::Room(index) => ROOMS[index].name.to_owned(),
        Space::Opening(index) => format!("{} reveal", OPENINGS[index].name),
    }
}

fn finish(face: &Face<Space>) -> Material {
    let (is_floor, is_ceiling) = (face.normal.y > 0.0, face.normal.y < 0.0);
    match face.space {
        Space::Garden => BRICK,
        Space::Sky if is_floor => PAVING,
        Space::Sky => LARCH,
        Space::Stairwell | Space::Room(_) if is_ceiling => CEILING,
        Space::Stairwell => HALL_WALLS,
        Space::Room(index) if is_floor => ROOMS[index].floor,
        Space::Room(index) => ROOMS[index].wall(face.normal),
        Space::Opening(index) if is_floor && OPENINGS[index].sill == 0.0 => FLOORBOARDS,
        Space::Opening(_) => CEILING,
    }
}

/// The board along the foot of a wall, if this face is one.
pub fn skirting<S>(face: &Face<S>, floor: f32) -> Option<Mesh> {
    const THICKNESS: f32 = 0.016;
    if face.normal.y != 0.0 || (face.min.y - floor).abs() > 1e-3 {
        return None;
    }
    // Boards along X run past their ends to close outside corners, and are a little taller than those
    // that they cross, so that no two faces lie in one plane.
    let (overrun, height) = if face.normal.z == 0.0 { (0.0, 0.11) } else { (THICKNESS - 0.001, 0.112) };
    let length = (face.max - face.min).with_y(0.0).length() + 2.0 * overrun;
    let profile = [(0.0, 0.0), (THICKNESS, 0.0), (THICKNESS, height - 0.012), (0.006, height), (0.0, height)];
    let board = prism(&profile, length).turned(-face.normal.z.atan2(face.normal.x).to_degrees());
    Some(board.moved(face.min.midpoint(face.max).with_y(face.min.y)))
}
