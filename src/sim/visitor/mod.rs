//! One person in the world: their body, camera, pointers and selection.

mod frame;
mod going_to;
mod presence;
mod viewing;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashSet;

pub use self::presence::{opacity_of, presence_of};
pub use self::viewing::Vantage;
use super::body::Body;
use super::camera::OrbitCamera;
use super::controller::{BodyPosition, CharacterController, MoveIntent};
use super::dollhouse::Dollhouse;
use super::doors::PasserBy;
use super::drag::{Dragger, Pointer};
use super::figure::Gait;
use super::game::{Game, GameKind};
use super::headset::{PlayArea, TeleportArc};
use super::input::{Input, RIGHT};
use super::marked_view::{Camera, MarkedView};
use super::obstruction::Obstruction;
use super::physics::Physics;
use super::pointer_mode::PointerMode;
use super::sounds::Sound;
use super::world::World;
use crate::math::{Aabb, Plane, Pose};
use crate::model::{ObjectId, Standpoint};
use crate::render_scene::{ComfortFade, SectionBox};
use crate::spatial_index::RayHit;

/// Which of the two draggers the mouse uses.
pub const MOUSE: usize = 0;
/// In metres from the figure's eyes: the camera sees none of it nearer than this, and all of it this much further off.
const FIGURE_HIDDEN_WITHIN: f32 = 0.25;
const FIGURE_FADE_DISTANCE: f32 = 0.2;
/// While it would hide what the mouse holds.
const SEE_THROUGH_OPACITY: f32 = 0.35;

pub struct Visitor {
    pub camera: OrbitCamera,
    /// The left and right hands, or the mouse and nothing.
    pub draggers: [Dragger; 2],
    pub pointer_mode: PointerMode,
    /// The main pointer in this frame, unless the dollhouse has it.
    pub aim: Option<Pointer>,
    /// The scene's elements that they have selected, the latest last.
    pub selection: Vec<usize>,
    /// Every click adds to the selection, as Shift makes it do at a desk.
    pub selects_several: bool,
    /// They may take hold of nothing.
    pub is_view_only: bool,
    /// The surface that they clicked in this frame.
    pub clicked: Option<RayHit>,
    pub dollhouse: Option<Dollhouse>,
    /// The vertical field of view that shows all of a photo's frame, while they frame one.
    pub framing_fov: Option<f32>,
    marked: Option<Marked>,
    pub gait: Gait,
    /// The camera, or midway between the eyes.
    pub eye: Pose,
    /// They are walking into something thin, with room beyond it.
    pub could_step_through: bool,
    /// What they are walking into, where that needs saying.
    pub obstruction: Option<Obstruction>,
    controller: CharacterController,
    /// The game that they are playing.
    game: Option<GameKind>,
    /// `Some` while they wear a headset.
    play_area: Option<PlayArea>,
    start_yaw: f32,
    /// How far through a fixed step the last frame ended.
    step_fraction: f32,
    /// Where the car that they would ride was in the last frame.
    car_position: Vec3,
    /// The yaw and pitch of the mouse's ray, from the camera's.
    ray_offset: Vec2,
    /// From their eyes to those of a camera in the file, until they walk on.
    eye_offset: Vec3,
    /// How many cars on to move, once a headset's fade hides it.
    pending_car_changes: usize,
    has_changed_mode: bool,
}

/// The marked view that a visitor is in.
struct Marked {
    view: MarkedView,
    scene_bounds: Aabb,
    /// What was out of view before, and will be again.
    out_of_view: FxHashSet<usize>,
}

/// A visitor, together with what they act on.
pub struct Actor<'a> {
    pub(super) visitor: &'a mut Visitor,
    pub(super) world: &'a mut World,
    pub(super) physics: &'a mut Physics,
    pub(super) game: Option<&'a mut Game>,
    pub(super) sounds: &'a mut Vec<Sound>,
}

impl Visitor {
    pub fn new(world: &World, game: Option<GameKind>, start: Standpoint) -> Self {
        let mut camera = OrbitCamera::new(start.yaw);
        if start == world.scene.building.start {
            camera.pitch = world.scene.building.start_pitch;
        }
        Self {
            camera,
            draggers: Default::default(),
            pointer_mode: PointerMode::Drag,
            aim: None,
            selection: Vec::new(),
            selects_several: false,
            is_view_only: false,
            clicked: None,
            dollhouse: None,
            framing_fov: None,
            marked: None,
            gait: Gait::default(),
            eye: Pose::IDENTITY,
            could_step_through: false,
            obstruction: None,
            controller: CharacterController::new(world, start.feet),
            game,
            play_area: None,
            start_yaw: start.yaw,
            step_fraction: 0.0,
            car_position: Vec3::ZERO,
            ray_offset: Vec2::ZERO,
            eye_offset: Vec3::ZERO,
            pending_car_changes: 0,
            has_changed_mode: false,
        }
    }

    /// Takes over what someone had chosen in a world that has since been made again. If the building `has_moved`, and
    /// turned by `turn`, a headset's play area is placed afresh.
    pub fn carry_on_from(&mut self, earlier: &mut Self, turn: f32, has_moved: bool) {
        std::mem::swap(&mut self.camera, &mut earlier.camera);
        self.camera.turn(Vec2::X * turn);
        self.pointer_mode = earlier.pointer_mode;
        (self.controller.body, self.controller.is_flying) = (earlier.body(), earlier.is_flying());
        self.play_area = earlier.play_area.take().filter(|_| !has_moved);
    }

    /// Lets go of all that was of the world before, and steps out of any wall that now stands in their place.
    pub(super) fn fit_into(&mut self, world: &World) {
        self.clicked = None;
        self.draggers.iter_mut().for_each(|dragger| dragger.pick = None);
        self.dollhouse.iter_mut().for_each(|dollhouse| dollhouse.fit_to(&world.scene.building));
        let (body, feet) = (self.body(), self.controller.feet());
        if !self.is_flying() && body.standing_at(world, feet).is_none() {
            // From inside a wall, nowhere is in sight.
            let around = (0..32).map(|i| {
                feet + (Vec3::X * 0.25 * (1 + i / 8) as f32).rotate_y(i as f32 * std::f32::consts::FRAC_PI_4)
            });
            [feet]
                .into_iter()
                .chain(around)
                .find_map(|point| body.standing_near(world, point))
                .into_iter()
                .for_each(|feet| self.controller.teleport(world, feet));
        }
    }

    /// The camera of the plan, while they look at that.
    pub fn plan_camera(&self) -> Option<Camera> {
        self.dollhouse.as_ref()?.plan_camera()
    }

    pub fn vantage(&self) -> Vantage {
        let (feet, is_flying) = (self.controller.feet(), self.controller.is_flying);
        Vantage { feet, yaw: self.camera.yaw, pitch: self.camera.pitch, is_flying }
    }

    /// Between first and third person. In the rink, that is into a car or out of it.
    pub fn toggle_view(&mut self) {
        match &mut self.play_area {
            _ if self.dollhouse.is_some() => {}
            Some(area) => area.switch_view(),
            None => self.camera.is_third_person ^= true,
        }
    }

    pub fn toggle_flight(&mut self) {
        self.controller.is_flying ^= self.dollhouse.is_none() && !self.is_in_rink();
    }

    /// Moves the camera out by this many steps, or in.
    pub fn zoom(&mut self, steps: f32) {
        match &mut self.dollhouse {
            Some(dollhouse) => dollhouse.zoom(steps),
            None => self.camera.zoom(steps),
        }
    }

    pub fn marked_view(&self) -> Option<&MarkedView> {
        self.marked.as_ref().map(|marked| &marked.view)
    }

    /// The camera of a marked view, while they look through that.
    pub fn fixed_camera(&self) -> Option<Camera> {
        self.marked_view()?.camera.filter(|_| !self.in_vr())
    }

    /// The window's vertical field of view.
    pub fn fov_y(&self, preferred: f32) -> f32 {
        self.fixed_camera()
            .or(self.plan_camera())
            .map_or(self.framing_fov.unwrap_or(preferred), |camera| camera.as_perspective().1)
    }

    /// What the dollhouse or a marked view leaves of the scene.
    pub fn section_box(&self) -> Option<SectionBox> {
        let marked = || self.marked.as_ref().and_then(|marked| marked.view.section_box(&marked.scene_bounds));
        self.dollhouse.as_ref().map(Dollhouse::section_box).or_else(marked)
    }

    /// The planes by which the dollhouse or a marked view cuts into the building.
    pub fn cutting_planes(&self) -> Vec<Plane> {
        let marked = || self.marked_view().map(|view| view.cuts.clone());
        self.dollhouse.as_ref().map(|dollhouse| dollhouse.cuts.planes()).or_else(marked).unwrap_or_default()
    }

    pub fn body(&self) -> Body {
        self.controller.body
    }

    pub fn set_body(&mut self, body: Body) {
        self.controller.body = body;
    }

    /// Where they are drawn in this frame: on their feet, or in their car.
    pub fn feet(&self) -> Vec3 {
        if self.is_riding() { self.car_position } else { self.position().feet }
    }

    pub fn in_vr(&self) -> bool {
        self.play_area.is_some()
    }

    pub fn is_flying(&self) -> bool {
        self.controller.is_flying
    }

    /// Whether the visitor has a figure that stands on the floor. In the rink they ride, or look on from above.
    pub fn has_figure(&self) -> bool {
        !self.is_in_rink()
    }

    pub fn is_riding(&self) -> bool {
        self.is_in_rink() && !self.camera.is_third_person
    }

    pub fn is_holding(&self) -> bool {
        self.draggers.iter().any(|dragger| dragger.held().is_some())
    }

    /// In VR, takes the play area to the world, once it is made larger by [`Self::scale`].
    pub fn play_area_pose(&self) -> Option<Pose> {
        let over_table = self.dollhouse.as_ref().and_then(Dollhouse::play_area);
        self.play_area.as_ref().map(|area| over_table.unwrap_or_else(|| area.pose(&self.position())))
    }

    /// The scene's metres in a real one. It is more than 1 over a headset's dollhouse.
    pub fn scale(&self) -> f32 {
        self.dollhouse.as_ref().and_then(|dollhouse| dollhouse.table).map_or(1.0, |table| table.scale)
    }

    /// Their own head, wherever they are being watched from. Light and sound are judged from there.
    pub fn head(&self) -> Pose {
        match self.dollhouse.is_some() || self.fixed_camera().is_some_and(|camera| camera.is_orthogonal()) {
            true => Pose::from_parts(self.position().eye(), self.camera.rotation()),
            false => self.eye,
        }
    }

    pub fn comfort_fade(&self) -> ComfortFade {
        self.play_area.as_ref().map(PlayArea::comfort_fade).unwrap_or_default()
    }

    pub fn teleport_arc(&self) -> Option<&TeleportArc> {
        self.play_area.as_ref()?.teleport_arc.as_ref()
    }

    /// How solid their own figure is drawn. It thins out as the eye comes close, and to show what the mouse holds.
    pub fn figure_opacity(&self) -> f32 {
        if let Some(dollhouse) = &self.dollhouse {
            return dollhouse.section_box().contains_point(self.feet() + Vec3::Y * 0.01).into();
        } else if self.is_in_rink()
            || self.fixed_camera().is_some()
            || (self.in_vr() && !self.camera.is_third_person)
        {
            return 0.0;
        }
        let is_in_the_way = !self.in_vr() && (self.is_holding() || self.game == Some(GameKind::Hockey));
        let apart = self.eye.translation.distance(self.position().eye() + self.eye_offset);
        ((apart - FIGURE_HIDDEN_WITHIN) / FIGURE_FADE_DISTANCE)
            .clamp(0.0, if is_in_the_way { SEE_THROUGH_OPACITY } else { 1.0 })
    }

    /// The mouse's, or the main hand's.
    pub fn main_dragger(&self) -> &Dragger {
        &self.draggers[self.main_side()]
    }

    /// The main pointer's ray, or else the crosshair's.
    pub fn pointing(&self) -> Pose {
        self.main_dragger().pointer.map_or(self.eye, |pointer| pointer.pose)
    }

    /// What a key acts on: what is held or pointed at.
    pub fn pointed_at(&self) -> Option<ObjectId> {
        let dragger = self.main_dragger();
        dragger.held().or(dragger.hovered())
    }

    /// The surface under the main pointer.
    pub fn pointed_surface(&self) -> Option<RayHit> {
        self.main_dragger().pick?.hit
    }

    /// Selects an element alone. To `extend` the selection is to add the element to it, or take it out.
    pub fn select(&mut self, element: usize, extend: bool) {
        let was_selected = self.selection.contains(&element);
        self.selection.retain(|&other| extend && other != element);
        self.selection.extend((!extend || !was_selected).then_some(element));
    }

    /// The selected furniture that is there, the latest last.
    pub fn selected_furniture(&self, world: &World) -> Vec<ObjectId> {
        let furniture = self.selection.iter().filter_map(|&element| world.scene.furniture_of(element));
        furniture.filter(|&object| world.visible_pose(object).is_some()).collect()
    }

    /// What the keys and the stick ask for together: to the right and ahead.
    pub(super) fn walk(&self, input: &Input) -> Vec2 {
        input.walk + input.headset.map_or(Vec2::ZERO, |tracking| PlayArea::walk(&tracking, &self.draggers))
    }

    /// Moves their body over one fixed step.
    pub(super) fn step(&mut self, world: &World, input: &Input) {
        let is_on_foot =
            self.dollhouse.is_none() && (!self.is_in_rink() || (self.in_vr() && !self.is_riding()));
        let intent = match is_on_foot {
            true => MoveIntent::facing(self.camera.yaw, self.walk(input), input.rise, input.jog),
            false => MoveIntent::default(),
        };
        let fell_off = self.controller.step(world, intent);
        if let Some(area) = self.play_area.as_mut().filter(|_| fell_off) {
            area.blink();
        }
    }

    pub(super) fn as_passer_by(&self) -> PasserBy {
        let feet = self.controller.feet();
        PasserBy { feet, camera: if self.camera.is_third_person { self.eye.translation } else { feet } }
    }

    fn position(&self) -> BodyPosition {
        self.controller.position(self.step_fraction)
    }

    fn main_side(&self) -> usize {
        if self.in_vr() { RIGHT } else { MOUSE }
    }

    fn is_in_rink(&self) -> bool {
        self.game == Some(GameKind::Rink)
    }

    fn standpoint(&self) -> Standpoint {
        Standpoint { feet: self.feet(), yaw: self.camera.yaw }
    }
}
