//! Edits that give furniture a typed position, angle or size.

use std::f32::consts::FRAC_PI_2;

use anyhow::Result;
use glam::{DVec3, Quat, Vec3};

use crate::layout::{Addition, ListEdit, Operation, Placement};
use crate::math::{Pose, wrap_angle, yaw_of};
use crate::model::ObjectId;
use crate::sim::World;
use crate::walkthrough::Walkthrough;
use crate::walkthrough::arrangement::addition_of;
use crate::walkthrough::command::Subject;

/// How a piece of furniture stands, in the figures that the user reads and types.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// The middle of its underside, in the world.
    pub foot: Vec3,
    /// In radians. At 0 its width lies along X.
    pub yaw: f32,
    /// Its width, depth and height.
    pub size: Vec3,
}

impl Stance {
    pub fn of(world: &World, id: ObjectId) -> Self {
        let (object, bounds) = (world.scene.object(id), world.bounds(id));
        let axes = object.size_axes();
        Self {
            foot: bounds.center().with_y(bounds.mins.y),
            yaw: wrap_angle(yaw_of(world.pose(id).rotation * Vec3::AXES[axes[0]]) + FRAC_PI_2),
            size: axes.map(|axis| object.bounds.extents()[axis]).into(),
        }
    }
}

impl Walkthrough {
    pub(super) fn move_to(&mut self, foot: DVec3) -> Result<String> {
        let foot = self.sim.world.scene.building.to_local(foot)?;
        self.move_selection(|stance| Pose::from_translation(foot - stance.foot))
    }

    pub(super) fn turn_to(&mut self, degrees: f64) -> Result<String> {
        self.move_selection(|stance| {
            let turn = Quat::from_rotation_y((degrees % 360.0).to_radians() as f32 - stance.yaw);
            Pose::from_parts(stance.foot - turn * stance.foot, turn)
        })
    }

    /// One of the building's own pieces is hidden, and a stretched copy takes its place.
    pub(super) fn resize(&mut self, size: Vec3) -> Result<String> {
        self.bring_to_rest();
        let id = self.subjects(Subject::Selected)?.pop().unwrap_or_default();
        let (world, mut own_size) = (&self.sim.world, Vec3::ZERO);
        let (object, mut pose) = (world.scene.object(id), world.pose(id));
        object.size_axes().into_iter().zip(size.to_array()).for_each(|(axis, side)| own_size[axis] = side);
        let stretched = object
            .bounds
            .scaled(own_size / object.bounds.extents().max(Vec3::splat(1e-4)))
            .transform_by(&pose);
        pose.translation += Stance::of(world, id).foot - stretched.center().with_y(stretched.mins.y);
        match addition_of(self.editor.layout(), world, id) {
            Some(addition) => {
                let to = Placement { fixed: addition.to.fixed, ..self.arrangement.frame.placement(&pose) };
                let edit = ListEdit::put(Addition { size: Some(own_size), to, ..addition.clone() });
                self.commit(vec![Operation::Addition { alternative: self.shown_id(), edit }])?;
            }
            None => {
                self.add_copy(id, &format!("{} resized", object.name), &pose, Some(own_size))?;
                self.refurnish(vec![id], |_, furnishing| furnishing.is_hidden = true)?;
            }
        }
        Ok(String::new())
    }

    /// Moves the selected furniture, and what stands on it, as the piece that was selected last needs.
    fn move_selection(&mut self, motion: impl FnOnce(Stance) -> Pose) -> Result<String> {
        self.bring_to_rest();
        let selected = self.subjects(Subject::Selected)?;
        let motion = motion(Stance::of(&self.sim.world, selected[selected.len() - 1]));
        let mut all =
            Vec::from_iter(selected.into_iter().flat_map(|object| self.sim.with_objects_on(object)));
        all.sort_unstable();
        all.dedup();
        self.refurnish(all, |_, furnishing| furnishing.pose = motion * furnishing.pose)?;
        Ok(String::new())
    }
}
