//! Where the dollhouse is cut open, and the handles that move the cuts.

use std::f32::consts::FRAC_PI_2;

use glam::Vec3;

use crate::math::{Aabb, Plane, Pose, forward, horizontal};
use crate::model::{Model, Storey};
use crate::render_scene::SectionBox;

/// A storey is cut this many metres above its floor, through its windows and doors.
const CUT_ABOVE_FLOOR: f32 = 1.5;
const MIN_CUT_ABOVE_FLOOR: f32 = 0.1;
/// A ray that passes this near to a handle is on it, in radians.
const HANDLE_RADIUS: f32 = 0.035;

/// A level cut, and perhaps a vertical section too. Lengths are in the scene's metres.
#[derive(Clone, Copy)]
pub struct Cuts {
    /// The box round the building.
    pub extent: Aabb,
    pub height: f32,
    pub section: Option<VerticalSection>,
    /// The lowest that the level cut can go.
    pub lowest: f32,
    pub wall_yaw: f32,
}

#[derive(Clone, Copy)]
pub struct VerticalSection {
    /// The way that one faces to look into it.
    pub yaw: f32,
    /// How much of the building is cut away, from 0 to 1.
    pub depth: f32,
}

/// A knob that moves a cut.
#[derive(Clone, Copy)]
pub struct CutHandle {
    pub is_section: bool,
    pub position: Vec3,
    /// The way that it slides.
    pub axis: Vec3,
}

impl Cuts {
    pub(super) fn through_storey(building: &Model, storey: usize, wall_yaw: f32) -> Self {
        Self {
            extent: building.rooms_bounds,
            height: building.storeys[storey].elevation + CUT_ABOVE_FLOOR,
            section: None,
            lowest: building.storeys[0].elevation + MIN_CUT_ABOVE_FLOOR,
            wall_yaw,
        }
    }

    pub fn section_box(&self) -> SectionBox {
        SectionBox::new(
            Aabb::new(self.extent.mins, self.extent.maxs.with_y(self.height)),
            self.section_plane(),
        )
    }

    /// The vertical section's plane, whose normal is the way that one looks at it.
    pub fn section_plane(&self) -> Option<Plane> {
        self.section.map(|section| {
            let (normal, across) = self.section_axis(section);
            Plane { normal, offset: normal.dot(self.extent.center()) + (section.depth - 0.5) * across }
        })
    }

    /// The planes that cut into the building, with their normals towards what is left.
    pub fn planes(&self) -> Vec<Plane> {
        let level =
            (self.height < self.extent.maxs.y).then_some(Plane { normal: Vec3::NEG_Y, offset: -self.height });
        level.into_iter().chain(self.section_box().planes()).collect()
    }

    /// The storey that the level cut passes through.
    pub fn storey(&self, storeys: &[Storey]) -> usize {
        storeys.iter().rposition(|storey| storey.elevation < self.height).unwrap_or(0)
    }

    /// Moves the level cut to the next storey up or down. Above the last, the roof is on.
    pub fn change_storey(&mut self, storeys: &[Storey], is_up: bool) {
        let mut cuts =
            storeys.iter().map(|storey| storey.elevation + CUT_ABOVE_FLOOR).chain([self.extent.maxs.y]);
        let next = match is_up {
            true => cuts.find(|&cut| cut > self.height + 0.01),
            false => cuts.rfind(|&cut| cut < self.height - 0.01),
        };
        self.height = next.unwrap_or(self.height);
    }

    pub fn set_height(&mut self, height: f32) {
        self.height = height.min(self.extent.maxs.y.max(self.height)).max(self.lowest);
    }

    /// Cuts through the middle, square to the walls, for someone who looks along `yaw`. All storeys then show.
    pub(super) fn open_section(&mut self, yaw: f32) {
        let yaw = self.wall_yaw + ((yaw - self.wall_yaw) / FRAC_PI_2).round() * FRAC_PI_2;
        (self.section, self.height) = (Some(VerticalSection { yaw, depth: 0.5 }), self.extent.maxs.y);
    }

    /// Each is on the side that is to the right of someone who looks along `yaw`.
    pub(super) fn handles(&self, yaw: f32) -> impl Iterator<Item = CutHandle> {
        let (middle, half) = (self.extent.center(), horizontal(self.extent.half_extents()));
        let far_right = Vec3::new(1.0, 0.0, -0.3).rotate_y(yaw);
        let level = CutHandle {
            is_section: false,
            position: (middle + half * far_right.signum()).with_y(self.height),
            axis: Vec3::Y,
        };
        let section = self.section.map(|section| {
            let (axis, across) = self.section_axis(section);
            let sideways = axis.cross(Vec3::Y) * axis.cross(Vec3::Y).dot(far_right).signum();
            let foot =
                middle + axis * (section.depth - 0.5) * across + sideways * 1.08 * sideways.abs().dot(half);
            CutHandle { is_section: true, position: foot.with_y(self.lowest), axis }
        });
        section.into_iter().chain([level])
    }

    /// Slides a handle along its axis.
    pub(super) fn slide(&mut self, handle: &CutHandle, metres: f32) {
        match self.section.filter(|_| handle.is_section) {
            Some(section) => {
                let depth = (section.depth + metres / self.section_axis(section).1).clamp(0.0, 1.0);
                self.section = Some(VerticalSection { depth, ..section });
            }
            None => self.set_height(self.height + metres),
        }
    }

    /// The way into what is left, and how far it is across the building that way.
    fn section_axis(&self, section: VerticalSection) -> (Vec3, f32) {
        let normal = Vec3::NEG_Z.rotate_y(section.yaw);
        (normal, normal.abs().dot(self.extent.extents()).max(f32::MIN_POSITIVE))
    }
}

impl CutHandle {
    pub(super) fn is_under(&self, ray: &Pose) -> bool {
        (self.position - ray.translation).angle_between(forward(ray)) < HANDLE_RADIUS
    }

    /// How far along its axis a ray passes. `None` for a ray that runs along it.
    pub(super) fn offset_of(&self, ray: &Pose) -> Option<f32> {
        let (direction, to_ray) = (forward(ray), ray.translation - self.position);
        let cosine = direction.dot(self.axis);
        (cosine.abs() < 0.995)
            .then(|| (to_ray.dot(self.axis) - cosine * to_ray.dot(direction)) / (1.0 - cosine * cosine))
    }
}
