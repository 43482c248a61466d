//! The models that stand for a visitor: a figure, and a headset's controllers.
//!
//! Both are always given to the renderer, seen or not, so that their first appearance uploads nothing.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::catalogue::{CONTROLLERS, FIGURE};
use crate::import::{self, ImportOptions};
use crate::model::{Model, ObjectId};
use crate::render_scene::{ObjectState, PosedModel};
use crate::sim::input::Input;
use crate::sim::{Figure, Visitor};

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
        PosedModel {
            model: self.figure.model.clone(),
            objects: limbs.map(|pose| ObjectState { opacity, ..ObjectState::at(pose) }).collect(),
            selected_elements: Vec::new(),
            unseen_elements: None,
            first_scene_part: None,
            casts_shadows: !is_only_reflected,
            is_only_reflected,
            scale: Figure::scale(&body),
        }
    }

    /// The simulation's right hand is the main one, so a left-hander's controllers change places.
    pub fn controllers(&self, visitor: &Visitor, input: &Input) -> PosedModel {
        let unseen = self
            .controllers
            .objects
            .iter()
            .map(|object| ObjectState { opacity: 0.0, ..ObjectState::at(object.authored_pose) });
        let mut objects: Vec<_> = unseen.collect();
        for (side, dragger) in visitor.draggers.iter().enumerate() {
            let is_bare = input.headset.and_then(|tracking| tracking.hands[side]?.fingers).is_some();
            if let Some(pointer) = dragger.pointer.filter(|_| visitor.in_vr() && !is_bare) {
                let controller = self.hands[side ^ usize::from(input.preferences.is_left_handed)];
                objects[controller] = ObjectState::at(pointer.pose);
            }
        }
        PosedModel {
            model: self.controllers.clone(),
            objects,
            selected_elements: Vec::new(),
            unseen_elements: None,
            first_scene_part: None,
            casts_shadows: false,
            is_only_reflected: false,
            scale: visitor.scale(),
        }
    }
}
