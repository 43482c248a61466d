//! Edits that give furniture a typed position, angle or size.

use std::f32::consts::FRAC_PI_2;

use anyhow::Result;
use glam::{DVec3, Quat, Vec3};

use super::adding::add_copy;
use super::edits::{Subject, subjects};
use crate::layout::{Addition, Placement};
use crate::math::{Pose, wrap_angle, yaw_of};
use crate::model::ObjectId;
use crate::sim::World;
use crate::ui::Action;
use crate::walkthrough::Visit;

/// How a piece of furniture stands, in the figures that the user reads and types.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// The middle of the underside, in the world.
    pub foot: Vec3,
    /// The angle is in radians, and at 0 the width lies along X.
    pub yaw: f32,
    /// The width, depth and height.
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

/// Puts the foot of the furniture that was selected last here, in scene coordinates. The rest goes along.
pub fn move_to(foot: DVec3) -> Action {
    Action::new(move |workspace| {
        let foot = workspace.walkthrough.world().scene.building.to_local(foot)?;
        move_selection(workspace.visit_mut(), |stance| Pose::from_translation(foot - stance.foot))
    })
}

/// Turns the furniture that was selected last to this angle. The rest goes along.
pub fn turn_to(degrees: f64) -> Action {
    Action::new(move |workspace| {
        move_selection(workspace.visit_mut(), |stance| {
            let turn = Quat::from_rotation_y((degrees % 360.0).to_radians() as f32 - stance.yaw);
            Pose::from_parts(stance.foot - turn * stance.foot, turn)
        })
    })
}

/// Stretches the selected piece to this width, depth and height. One of the building's own pieces is hidden, and a
/// stretched copy takes its place.
pub fn resize(size: Vec3) -> Action {
    Action::new(move |workspace| {
        let visit = workspace.visit_mut();
        visit.bring_to_rest()?;
        let id = subjects(visit, Subject::Selected)?.pop().unwrap_or_default();
        let (world, mut own_size) = (visit.world(), Vec3::ZERO);
        let (object, mut pose) = (world.scene.object(id), world.pose(id));
        object.size_axes().into_iter().zip(size.to_array()).for_each(|(axis, side)| own_size[axis] = side);
        let stretched = object
            .bounds
            .scaled(own_size / object.bounds.extents().max(Vec3::splat(1e-4)))
            .transform_by(&pose);
        pose.translation += Stance::of(world, id).foot - stretched.center().with_y(stretched.mins.y);
        let Some(addition) = visit.layout().shown().additions.get(&object.id).cloned() else {
            add_copy(visit, id, &format!("{} resized", object.name), &pose, Some(own_size))?;
            return visit.refurnish("resizing furniture", &[id], |_, furnishing| furnishing.is_hidden = true);
        };
        let to = Placement { fixed: addition.to.fixed, ..visit.frame().placement(&pose) };
        visit.edit("resizing furniture", |layout| {
            layout.shown_mut().additions.put(Addition {
                size: Some(own_size),
                to,
                staged: false,
                ..addition
            });
            Ok(())
        })
    })
}

/// Moves the selected furniture, and what stands on it, as the piece that was selected last needs.
fn move_selection(visit: &mut Visit, motion: impl FnOnce(Stance) -> Pose) -> Result<()> {
    visit.bring_to_rest()?;
    let selected = subjects(visit, Subject::Selected)?;
    let motion = motion(Stance::of(visit.world(), selected[selected.len() - 1]));
    let mut all = Vec::from_iter(selected.into_iter().flat_map(|object| visit.sim.with_objects_on(object)));
    all.sort_unstable();
    all.dedup();
    visit.refurnish("moving furniture", &all, |_, furnishing| furnishing.pose = motion * furnishing.pose)
}
