//! BCF's coordinates, which have Z up. A building that has a map conversion may have its cameras on the map.

use glam::{DAffine3, DVec3, dvec3};

use super::xml::Xml;
use crate::layout::{List, Note};
use crate::model::Model;

/// No map is larger than this many metres.
const MAX_COORDINATE: f64 = 1e9;

/// The transform from scene coordinates to those of one viewpoint, with Y still up.
#[derive(Clone, Copy)]
pub struct Coordinates(DAffine3);

impl Coordinates {
    pub const LOCAL: Self = Self(DAffine3::IDENTITY);

    /// A viewpoint does not say which it uses, so it is taken to use those that put its camera nearer to the building.
    pub fn of(viewpoint: &Xml, building: &Model) -> Self {
        let misfit = |coordinates: Self| {
            let camera = camera_of(viewpoint)?;
            let (eye, direction) = (
                coordinates.point(camera, "CameraViewPoint")?,
                coordinates.direction(camera, "CameraDirection")?,
            );
            Some(distances_to(building, eye, direction).iter().sum::<f64>())
        };
        let on_map = building.to_map.map(Self);
        on_map.filter(|&on_map| misfit(on_map) <= misfit(Self::LOCAL)).unwrap_or(Self::LOCAL)
    }

    /// Our own viewpoints are on the map, unless the project's other programs have sent theirs in the model's coordinates.
    pub fn for_writing(notes: &List<Note>, building: &Model) -> Self {
        let Some(to_map) = building.to_map else { return Self::LOCAL };
        let theirs = notes.iter().filter(|note| note.exchanges.first().is_some_and(|first| first.was_read));
        let mut viewpoints =
            theirs.flat_map(|note| note.foreign.viewpoints.values()).filter_map(|xml| Xml::parse(xml).ok());
        viewpoints.find(|own| camera_of(own).is_some()).map_or(Self(to_map), |own| Self::of(&own, building))
    }

    pub fn point(self, parent: &Xml, name: &str) -> Option<DVec3> {
        Some(self.0.inverse().transform_point3(vector(parent, name)?))
    }

    pub fn direction(self, parent: &Xml, name: &str) -> Option<DVec3> {
        self.0.inverse().transform_vector3(vector(parent, name)?).try_normalize()
    }

    pub fn point_as(self, name: &str, point: DVec3) -> Xml {
        element(name, self.0.transform_point3(point))
    }

    pub fn direction_as(self, name: &str, direction: DVec3) -> Xml {
        element(name, self.0.transform_vector3(direction).normalize_or(DVec3::Y))
    }
}

pub fn camera_of(viewpoint: &Xml) -> Option<&Xml> {
    viewpoint.find(&["PerspectiveCamera"]).or(viewpoint.find(&["OrthogonalCamera"]))
}

pub fn number(parent: &Xml, name: &str) -> Option<f64> {
    parent.text_of(name).trim().parse::<f64>().ok().filter(|value| value.abs() < MAX_COORDINATE)
}

/// How many metres from the building an eye is, and how far its line of sight passes from it.
pub fn distances_to(building: &Model, eye: DVec3, direction: DVec3) -> [f64; 2] {
    let [low, high] = [building.building_bounds.mins, building.building_bounds.maxs]
        .map(|corner| building.to_scene(corner));
    let passing = eye + direction * (low.midpoint(high) - eye).dot(direction).max(0.0);
    [eye, passing].map(|point| point.distance(point.max(low).min(high)))
}

fn vector(parent: &Xml, name: &str) -> Option<DVec3> {
    let [x, y, z] = ["X", "Y", "Z"].map(|axis| number(parent.find(&[name])?, axis));
    Some(dvec3(x?, z?, -y?) + 0.0)
}

fn element(name: &str, vector: DVec3) -> Xml {
    let parts = [("X", vector.x), ("Y", -vector.z), ("Z", vector.y)];
    Xml::new(name).with(parts.map(|(axis, value)| Xml::new(axis).with_text(value + 0.0)))
}
