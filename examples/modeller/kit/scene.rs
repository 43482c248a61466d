//! Named models in their places. Each becomes one root node of the file.

use glam::{Affine3A, Vec3};

use super::model::Model;

/// How the program treats an object. It is written to the node's `extras`.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Fixed,
    Movable,
    /// A leaf hinged at its origin.
    Door,
    /// Hidden while the camera is above it.
    Overhead,
    /// The whole of a file, which the program places itself.
    Unmarked,
}

/// A model with its name and its place in a scene.
pub struct Object {
    pub name: String,
    pub role: Role,
    pub model: Model,
    pub position: Vec3,
    /// Degrees about Y.
    pub turn: f32,
}

impl Object {
    /// Turns the object about its own origin: 90 makes its front, +Z, face +X.
    pub fn facing(&mut self, degrees: f32) {
        self.turn = degrees;
    }

    /// Turns the object so that its +X runs along a level direction.
    pub fn along(&mut self, direction: Vec3) {
        self.facing(heading(direction));
    }
}

/// All that goes into one file.
#[derive(Default)]
pub struct Scene {
    pub objects: Vec<Object>,
}

impl Scene {
    /// A scene of one unmarked model on the origin.
    pub fn of(name: &str, model: Model) -> Self {
        let mut scene = Self::default();
        scene.place(name, Role::Unmarked, model, Vec3::ZERO);
        scene
    }

    pub fn fixed(&mut self, name: &str, model: Model, position: impl Into<Vec3>) -> &mut Object {
        self.place(name, Role::Fixed, model, position.into())
    }

    pub fn movable(&mut self, name: &str, model: Model, position: impl Into<Vec3>) -> &mut Object {
        self.place(name, Role::Movable, model, position.into())
    }

    pub fn door(&mut self, name: &str, model: Model, hinge: impl Into<Vec3>) -> &mut Object {
        self.place(name, Role::Door, model, hinge.into())
    }

    pub fn overhead(&mut self, name: &str, model: Model, position: impl Into<Vec3>) -> &mut Object {
        self.place(name, Role::Overhead, model, position.into())
    }

    /// Takes in another scene, with its origin moved to `position` and turned by `turn`.
    pub fn include(&mut self, other: Scene, position: impl Into<Vec3>, turn: f32) {
        let pose = Affine3A::from_translation(position.into()) * Affine3A::from_rotation_y(turn.to_radians());
        self.objects.extend(other.objects.into_iter().map(|object| Object {
            position: pose.transform_point3(object.position),
            turn: object.turn + turn,
            ..object
        }));
    }

    /// The objects' names in order, numbered from 1 wherever several share one.
    pub fn unique_names(&self) -> Vec<String> {
        let namesakes =
            |name: &str, among: &[Object]| among.iter().filter(|other| other.name == name).count();
        let unique = |(index, Object { name, .. }): (usize, &Object)| match namesakes(name, &self.objects) {
            1 => name.clone(),
            _ => format!("{name} {}", namesakes(name, &self.objects[..=index])),
        };
        self.objects.iter().enumerate().map(unique).collect()
    }

    fn place(&mut self, name: &str, role: Role, model: Model, position: Vec3) -> &mut Object {
        self.objects.push_mut(Object { name: name.to_owned(), role, model, position, turn: 0.0 })
    }
}

/// The turn about Y, in degrees, that takes +X to a level direction.
pub fn heading(direction: Vec3) -> f32 {
    (-direction.z).atan2(direction.x).to_degrees()
}
