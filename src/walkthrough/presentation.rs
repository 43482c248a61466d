//! Says what the renderer is to draw, and keeps the light up with it.

use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;
use rustc_hash::FxHashSet;

use super::avatars::Avatars;
use crate::appearance::Appearance;
use crate::light::{Daylight, FrameLight, Lighting};
use crate::math::Pose;
use crate::model::{Model, ObjectId};
use crate::render_scene::{PosedModel, RenderScene, Tints};
use crate::scenery::Scenery;
use crate::sim::input::Input;
use crate::sim::{Game, Sim, World, opacity_of};

/// A held object keeps a trace of its highlight.
const HELD_HIGHLIGHT: f32 = 0.25;

/// A plan is this many stops lighter than a room, so that ink shows on it.
const PLAN_EXPOSURE: f32 = 0.5;

pub struct Presentation {
    pub appearance: Appearance,
    pub still_camera: Option<StillCamera>,
    /// The colours that elements are shown in. A marked view's own outrank them.
    pub tints: Option<Tints>,
    pub redline: Option<Redline>,
    /// A walkthrough that is not drawn has neither of these.
    lighting: Option<Lighting>,
    avatars: Option<Avatars>,
}

/// What differs from another revision, laid over the scene.
pub struct Redline {
    pub tints: Tints,
    /// The elements that are left out, because the earlier revision is shown in their place.
    pub hidden: Arc<FxHashSet<usize>>,
    /// What the earlier revision had, with each of its objects' opacity.
    pub earlier: Arc<Model>,
    pub opacities: Vec<f32>,
}

/// A camera for pictures. It sees the scene at rest, with its doors shut, as an eye that has adapted to the light would.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StillCamera {
    pub pose: Pose,
    /// A scene too large to light whole is lit round this point.
    pub light_focus: Vec3,
}

impl Presentation {
    pub fn new(appearance: Appearance, is_drawn: bool) -> Result<Self> {
        Ok(Self {
            appearance,
            still_camera: None,
            tints: None,
            redline: None,
            lighting: None,
            avatars: is_drawn.then(Avatars::load).transpose()?,
        })
    }

    pub fn lighting(&self) -> Option<&Lighting> {
        self.lighting.as_ref()
    }

    /// Starts to solve the light of a building that has just been entered.
    pub(super) fn start_light(&mut self, sim: &Sim, daylight: Daylight) {
        let start =
            |_| Lighting::start_after_a_frame(&sim.world.scene, daylight, sim.visitor.eye.translation);
        self.lighting = self.avatars.as_ref().map(start);
    }

    pub fn expect_building_work(&mut self) {
        self.lighting.iter_mut().for_each(|lighting| lighting.expects_building_work = true);
    }

    pub(super) fn render_scene(
        &mut self,
        sim: &Sim,
        scenery: &Scenery,
        daylight: Daylight,
        input: &Input,
    ) -> RenderScene {
        let light = self.frame_light(sim, daylight, input.dt);
        let (world, visitor) = (&sim.world, &sim.visitor);
        let models = match self.still_camera {
            Some(camera) => PosedModel::of_scene(&world.scene, camera.pose.translation, |object| {
                pose_at_rest(world, object)
            }),
            None => PosedModel::of_scene(&world.scene, visitor.eye.translation, |object| {
                world.visible_pose(object).map(|_| world.drawn_pose(object))
            }),
        };
        let mut scene = RenderScene::new(models, light);
        scene.appearance = self.appearance;
        if visitor.plan_camera().is_some() {
            (scene.light, scene.appearance.exposure) = (FrameLight::even(), PLAN_EXPOSURE);
        }
        if let Some(elements) = &world.see_through {
            // What is inside a wall has no light of its own.
            scene.light = FrameLight::even();
            scene.see_through(&world.scene, elements);
        }
        self.tints.iter().for_each(|tints| scene.tint(&world.scene, tints));
        scene.comfort_fade = visitor.comfort_fade();
        scene.section_box = visitor.section_box();
        self.redline.iter().for_each(|redline| redline.mark(&mut scene, world));
        if let Some(view) = visitor.marked_view() {
            scene.tint(&world.scene, &view.tints);
            scene.highlight(&world.scene, &visitor.selection);
        }
        // A game is watched from all round, so its sharp shadows stay on its floor.
        scene.shadow_focus = scene
            .section_box
            .map(|section| if visitor.dollhouse.is_some() { section.bounds.center() } else { visitor.feet() })
            .or(sim.game.as_ref().map(|_| Vec3::ZERO));

        if let Some((chosen, highlight)) = sim.game.as_ref().and_then(Game::highlight) {
            scene.object_mut(chosen).highlight = highlight;
        }
        for dragger in &visitor.draggers {
            dragger.held().into_iter().for_each(|held| scene.object_mut(held).highlight = HELD_HIGHLIGHT);
            dragger.hovered().into_iter().for_each(|hovered| scene.object_mut(hovered).highlight = 1.0);
        }
        if self.still_camera.is_some() {
            scene.remove_highlights();
        }
        scene.models.extend(scenery.posed().filter(|_| visitor.dollhouse.is_none()));
        if let Some(avatars) = &self.avatars {
            let is_reflected =
                self.still_camera.is_none() && sim.game.is_none() && visitor.dollhouse.is_none();
            scene.models.extend([avatars.figure(visitor, is_reflected), avatars.controllers(visitor, input)]);
            let others = sim.others.iter().map(|other| (other, opacity_of(visitor, other)));
            scene.models.extend(others.flat_map(|(other, opacity)| avatars.of_other(other, opacity)));
        }
        scene
    }

    fn frame_light(&mut self, sim: &Sim, daylight: Daylight, dt: f32) -> FrameLight {
        let head = self.light_meter_pose(sim);
        let Some(lighting) = &mut self.lighting else { return FrameLight::unsolved(daylight) };
        let (world, focus) =
            (&sim.world, self.still_camera.map_or(head.translation, |camera| camera.light_focus));
        lighting.request(&world.scene, daylight, focus, |object| world.visible_pose(object));
        lighting.advance(&head, if self.still_camera.is_some() { f32::MAX } else { dt })
    }

    /// Waits until the light is final for the scene as the last step left it.
    pub(super) fn wait_for_light(&mut self, sim: &Sim) -> Result<()> {
        let head = self.light_meter_pose(sim);
        self.lighting.iter_mut().try_for_each(|lighting| lighting.wait_until_final(&head).map(drop))
    }

    fn light_meter_pose(&self, sim: &Sim) -> Pose {
        self.still_camera.map_or(sim.visitor.head(), |camera| camera.pose)
    }
}

impl Redline {
    fn mark(&self, scene: &mut RenderScene, world: &World) {
        // The solved light is the later revision's, and would be wrong for the earlier one.
        scene.light = FrameLight::even();
        scene.tint(&world.scene, &self.tints);
        for object in
            (0..world.scene.object_count()).filter(|&own| self.hidden.contains(&world.scene.element_of(own)))
        {
            scene.object_mut(object).opacity = 0.0;
        }
        if !self.hidden.is_empty() {
            scene.models[0].unseen_elements = Some(Arc::new(&*self.hidden | &**world.out_of_view()));
        }
        let objects = &self.earlier.objects;
        let mut earlier = PosedModel::new(&self.earlier, Vec3::ZERO, |own| Some(objects[own].authored_pose));
        for ((state, object), opacity) in earlier.objects.iter_mut().zip(objects).zip(&self.opacities) {
            // A section cuts only the scene's own models.
            let foot = object.bounds.center().with_y(object.bounds.mins.y);
            state.opacity =
                if scene.section_box.is_none_or(|own| own.contains_point(foot)) { *opacity } else { 0.0 };
        }
        scene.models.extend((!objects.is_empty()).then_some(PosedModel {
            first_scene_part: None,
            casts_shadows: false,
            ..earlier
        }));
    }
}

/// Furniture stands where it was put. Doors and a game's pieces are as authored.
fn pose_at_rest(world: &World, id: ObjectId) -> Option<Pose> {
    let object = world.scene.object(id);
    world
        .visible_pose(id)
        .map(|pose| if object.is_movable() && !object.is_dynamic { pose } else { object.authored_pose })
}
