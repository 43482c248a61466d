//! Turns the simulation into a snapshot, with the figure and the controllers in it.

use std::sync::Arc;

use anyhow::{Context, Result};

use crate::catalogue::{CONTROLLERS, FIGURE};
use crate::import::{self, ImportOptions};
use crate::light::FrameLight;
use crate::model::{Model, ObjectId};
use crate::render_scene::{ObjectState, PosedModel, RenderScene};
use crate::sim::{Figure, Sim};
use crate::ui::marks;

/// A held object keeps a trace of its highlight.
const HELD_GLOW: f32 = 0.25;

pub struct Cast {
    figure: Figure,
    controllers: Arc<Model>,
    /// Left and right.
    hands: [ObjectId; 2],
    /// The simulation's hands are then the other way round.
    pub is_left_handed: bool,
}

impl Cast {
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
            is_left_handed: false,
        })
    }

    /// What is not seen is there all the same, so that its first appearance uploads nothing.
    pub fn snapshot(&self, sim: &Sim, light: FrameLight) -> RenderScene {
        let mut scene = RenderScene::new(sim.posed_models(), light);
        if let Some(rink) = &sim.rink {
            scene.object_mut(rink.chosen_object()).highlight = rink.highlight;
        }
        for dragger in &sim.draggers {
            for (object, highlight) in [(dragger.held(), HELD_GLOW), (dragger.hovered(), 1.0)] {
                if let Some(object) = object {
                    scene.object_mut(object).highlight = highlight;
                }
            }
        }

        let opacity = sim.figure_opacity();
        let limbs = self
            .figure
            .poses(&sim.gait, &sim.world.body)
            .into_iter()
            .map(|pose| ObjectState { opacity, ..ObjectState::at(pose) });
        let figure = PosedModel {
            model: self.figure.scene.clone(),
            objects: limbs.collect(),
            first_scene_part: None,
            casts_shadows: true,
            scale: Figure::scale(&sim.world.body),
        };

        let hidden = self
            .controllers
            .objects
            .iter()
            .map(|object| ObjectState { opacity: 0.0, ..ObjectState::at(object.authored_pose) });
        let mut controllers = PosedModel {
            model: self.controllers.clone(),
            objects: hidden.collect(),
            first_scene_part: None,
            casts_shadows: false,
            scale: sim.scale(),
        };
        for (side, dragger) in sim.draggers.iter().enumerate() {
            if let Some(pointer) = dragger.pointer.filter(|_| sim.in_vr()) {
                controllers.objects[self.hands[side ^ usize::from(self.is_left_handed)]] =
                    ObjectState::at(pointer.pose);
            }
        }
        scene.models.extend([figure, controllers]);
        RenderScene {
            shadow_focus: sim.shadow_focus(),
            comfort_fade: sim.comfort_fade(),
            overlays: vec![marks::contact_shadows(sim)],
            section_box: sim.dollhouse.as_ref().map(|dollhouse| dollhouse.section_box()),
            ..scene
        }
    }
}
