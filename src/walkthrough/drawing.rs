//! Says what the renderer is to draw, and keeps the light up with it.

use anyhow::Result;
use glam::Vec3;

use super::{LOCAL, Walkthrough};
use crate::light::{Daylight, FrameLight};
use crate::math::Pose;
use crate::model::ObjectId;
use crate::render_scene::{PosedModel, RenderScene};
use crate::sim::input::Input;
use crate::sim::{Game, World};

/// A held object keeps a trace of its highlight.
const HELD_HIGHLIGHT: f32 = 0.25;

impl Walkthrough {
    pub(super) fn render_scene(&mut self, input: &Input) -> RenderScene {
        let light = self.frame_light(input.dt);
        let (world, visitor) = (&self.sim.world, self.visitor());
        let models = match self.still_camera {
            Some(camera) => PosedModel::of_scene(&world.scene, camera.pose.translation, |object| {
                pose_at_rest(world, object)
            }),
            None => PosedModel::of_scene(&world.scene, visitor.eye.translation, |object| {
                world.visible_pose(object).map(|_| world.drawn_pose(object))
            }),
        };
        let mut scene = RenderScene::new(models, light);
        scene.put_out_of_view(&world.scene, world.out_of_view());
        scene.appearance = self.options.appearance;
        scene.comfort_fade = visitor.comfort_fade();
        scene.section_box = visitor.dollhouse.as_ref().map(|dollhouse| dollhouse.section_box());
        // A game is watched from all round, so its sharp shadows stay on its floor.
        scene.shadow_focus = scene.section_box.map(|section| section.bounds.center()).or(self
            .sim
            .game
            .as_ref()
            .map(|_| Vec3::ZERO));

        if let Some(Game::Rink(rink)) = &self.sim.game {
            scene.object_mut(rink.chosen_object()).highlight = rink.highlight;
        }
        for dragger in &visitor.draggers {
            dragger.held().into_iter().for_each(|held| scene.object_mut(held).highlight = HELD_HIGHLIGHT);
            dragger.hovered().into_iter().for_each(|hovered| scene.object_mut(hovered).highlight = 1.0);
        }
        if self.still_camera.is_some() {
            scene.remove_highlights();
        }
        if let Some(avatars) = &self.avatars {
            let is_reflected =
                self.still_camera.is_none() && self.sim.game.is_none() && visitor.dollhouse.is_none();
            scene.models.extend([avatars.figure(visitor, is_reflected), avatars.controllers(visitor, input)]);
            let others = self.sim.others.iter().map(|other| (other, visitor.opacity_of(other)));
            scene.models.extend(others.flat_map(|(other, opacity)| avatars.of_other(other, opacity)));
        }
        scene
    }

    fn frame_light(&mut self, dt: f32) -> FrameLight {
        let (daylight, head) = (Daylight::at(&self.sun), self.light_meter_pose());
        let Some(lighting) = &mut self.lighting else { return FrameLight::unsolved(daylight) };
        let (world, focus) =
            (&self.sim.world, self.still_camera.map_or(head.translation, |camera| camera.light_focus));
        lighting.request(&world.scene, daylight, focus, |object| world.visible_pose(object));
        lighting.advance(&head, if self.still_camera.is_some() { f32::MAX } else { dt })
    }

    /// Waits until the light is final for the scene as the last step left it.
    pub fn wait_for_light(&mut self) -> Result<()> {
        let head = self.light_meter_pose();
        self.lighting.iter_mut().try_for_each(|lighting| lighting.wait_until_final(&head).map(drop))
    }

    fn light_meter_pose(&self) -> Pose {
        self.still_camera.map_or(self.sim.visitors[LOCAL].head(), |camera| camera.pose)
    }
}

/// Furniture stands where it was put. Doors and a game's pieces are as authored.
fn pose_at_rest(world: &World, id: ObjectId) -> Option<Pose> {
    let object = world.scene.object(id);
    world
        .visible_pose(id)
        .map(|pose| if object.is_movable() && !object.is_dynamic { pose } else { object.authored_pose })
}
