//! Finds the floor of each room whose file gives its volume.

use glam::Vec3;

use crate::math::bounds_of;
use crate::model::authored::{AuthoredNode, AuthoredRoom};
use crate::model::{Model, Room};

/// A face that leans more than this share of the way from upright is a floor or a ceiling.
const MIN_LEAN: f32 = 0.01;

/// `nodes` are in scene coordinates. A room that has no floor is left out.
pub fn place(model: &Model, nodes: &[AuthoredNode], rooms: Vec<AuthoredRoom>) -> Vec<Room> {
    let placed = rooms.into_iter().map(|AuthoredRoom { id, node, number, storey, surface }| {
        let node = &nodes[node];
        let in_model = |point: Vec3| (node.transform.transform_point3(point.into()) - model.origin).as_vec3();
        let surface: Vec<_> = surface.into_iter().map(|corners| corners.map(in_model)).collect();
        Room {
            id,
            name: node.name.to_string(),
            number,
            storey,
            floor: floor_of(&surface),
            height: bounds_of(surface.iter().flatten().copied()).extents().y,
            properties: node.properties.clone(),
            is_guessed: false,
        }
    });
    placed.filter(|room| !room.floor.is_empty()).collect()
}

/// The faces that look down, or those that look up: whichever lie lower, since a volume may be inside out.
fn floor_of(surface: &[[Vec3; 3]]) -> Vec<[Vec3; 3]> {
    let normal = |[a, b, c]: &[Vec3; 3]| (b - a).cross(c - a);
    let facing = |way: f32| -> Vec<_> {
        surface.iter().filter(|face| normal(face).normalize_or_zero().y * way > MIN_LEAN).copied().collect()
    };
    let mean_height = |faces: &Vec<[Vec3; 3]>| {
        let weighted =
            faces.iter().map(|face| normal(face).y * face.iter().map(|corner| corner.y).sum::<f32>());
        weighted.sum::<f32>() / faces.iter().map(|face| normal(face).y).sum::<f32>()
    };
    let sides = [facing(-1.0), facing(1.0)].into_iter().filter(|faces| !faces.is_empty());
    sides.min_by(|a, b| mean_height(a).total_cmp(&mean_height(b))).unwrap_or_default()
}
