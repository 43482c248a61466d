//! The models that stand for a visitor: a figure, and a headset's controllers.
//!
//! Both are always given to the renderer, seen or not, so that their first appearance uploads nothing.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::Vec3;

use crate::catalogue::{CONTROLLERS, FIGURE};
use crate::import::{self, ImportOptions};
use crate::math::Pose;
use crate::model::{Model, Object, ObjectId};
use crate::render_scene::{ObjectState, PosedModel};
use crate::sim::input::Input;
use crate::sim::{Figure, RemoteVisitor, Visitor};

/// In metres along a controller's ray.
const GRIP_BEHIND_AIM: f32 = 0.09;

pub struct Avatars {
    figure: Figure,
    controllers: Arc<Model>,
    /// The controller for each hand, indexed by side.
    hands: [ObjectId; 2],
}

impl Avatars {
    pub fn load() -> Result<Self> {
        let load = |bytes| {
            import::from_bytes(bytes, None, &ImportOptions::fully_marked()).map(|imported| imported.model)
        };
        let controllers = load(CONTROLLERS)?;
        let hand =
            |name| controllers.object_named(name).with_context(|| format!("there is no {name} controller"));
        Ok(Self {
            figure: Figure::new(load(FIGURE)?)?,
            hands: [hand("Left")?, hand("Right")?],
            controllers: Arc::new(controllers),
        })
    }

    /// With `is_reflected`, mirrors show it even when its owner cannot see it.
    pub fn figure(&self, visitor: &Visitor, is_reflected: bool) -> PosedModel {
        let is_only_reflected = is_reflected && visitor.figure_opacity() == 0.0;
        let (body, opacity) =
            (visitor.body(), if is_only_reflected { 1.0 } else { visitor.figure_opacity() });
        let limbs = self.figure.poses(&visitor.gait, &body).into_iter();
        let objects = limbs.map(|pose| ObjectState { opacity, ..ObjectState::at(pose) }).collect();
        PosedModel {
            casts_shadows: !is_only_reflected,
            is_only_reflected,
            ..apart_from_scene(&self.figure.model, objects, Figure::scale(&body))
        }
    }

    /// Their figure, and their controllers if they hold any.
    pub fn of_other(&self, other: &RemoteVisitor, opacity: f32) -> [PosedModel; 2] {
        let (body, hands) = (other.posture(), other.shown.hands.map(|hand| hand.map(|hand| hand.pose)));
        let mut limbs = self.figure.poses(&other.gait, &body);
        let palms = hands.map(|hand| hand.map(|aim| aim.transform_point(Vec3::Z * GRIP_BEHIND_AIM)));
        self.figure.look_and_reach(&mut limbs, &body, other.shown.head.rotation, palms);
        let objects =
            limbs.into_iter().map(|pose| ObjectState { opacity, ..ObjectState::at(pose) }).collect();
        let figure = apart_from_scene(&self.figure.model, objects, Figure::scale(&body));
        let held = hands.map(|hand| hand.filter(|_| other.shown.in_vr && opacity > 0.0));
        [PosedModel { casts_shadows: true, ..figure }, self.controllers_at(held, 1.0)]
    }

    /// The simulation's right hand is the main one, so a left-hander's controllers change places.
    pub fn controllers(&self, visitor: &Visitor, input: &Input) -> PosedModel {
        let mut poses = [0, 1].map(|side| {
            let is_bare = input.headset.and_then(|tracking| tracking.hands[side]?.fingers).is_some();
            visitor.draggers[side].pointer.filter(|_| visitor.in_vr() && !is_bare).map(|pointer| pointer.pose)
        });
        if input.preferences.is_left_handed {
            poses.reverse();
        }
        self.controllers_at(poses, visitor.scale())
    }

    /// Left and right.
    fn controllers_at(&self, poses: [Option<Pose>; 2], scale: f32) -> PosedModel {
        let unseen = |object: &Object| ObjectState { opacity: 0.0, ..ObjectState::at(object.authored_pose) };
        let mut objects = Vec::from_iter(self.controllers.objects.iter().map(unseen));
        for (controller, pose) in self.hands.into_iter().zip(poses) {
            objects[controller] = pose.map_or(objects[controller], ObjectState::at);
        }
        apart_from_scene(&self.controllers, objects, scale)
    }
}

fn apart_from_scene(model: &Arc<Model>, objects: Vec<ObjectState>, scale: f32) -> PosedModel {
    PosedModel {
        model: model.clone(),
        objects,
        selected_elements: Vec::new(),
        unseen_elements: None,
        faint_elements: None,
        tints: None,
        first_scene_part: None,
        casts_shadows: false,
        is_only_reflected: false,
        scale,
    }
}
