//! What a visitor asks for between frames: a viewpoint, the dollhouse, another car, or room for new furniture.

use std::f32::consts::PI;

use glam::Vec3;
use rustc_hash::FxHashSet;

use super::{Actor, Marked, PointerMode};
use crate::math::{Pose, forward, heading, pitch_of};
use crate::model::ObjectId;
use crate::sim::dollhouse::{Dollhouse, DollhouseFrame};
use crate::sim::drag::Footprint;
use crate::sim::free_space;
use crate::sim::game::Game;
use crate::sim::headset::PlayArea;
use crate::sim::input::Input;
use crate::sim::marked_view::MarkedView;
use crate::sim::obstruction::Obstruction;
use crate::sim::placing::{self, Mount};
use crate::sim::world::World;
use crate::spatial_index::RayHit;

/// Where someone is, and which way they look. Angles are in radians.
#[derive(Clone, Copy, Debug)]
pub struct Vantage {
    pub feet: Vec3,
    pub yaw: f32,
    pub pitch: f32,
    pub is_flying: bool,
}

impl Vantage {
    /// The eye of someone who stands there.
    pub fn eye(&self) -> Pose {
        Pose::from_parts(
            self.feet + Vec3::Y * crate::sim::Body::STANDING.eye_height,
            crate::math::yaw_pitch(self.yaw, self.pitch),
        )
    }
}

impl Actor<'_> {
    pub fn set_pointer_mode(&mut self, mode: PointerMode) {
        self.cancel_drags();
        self.visitor.pointer_mode = mode;
    }

    /// Puts back whatever the visitor holds.
    pub fn cancel_drags(&mut self) {
        self.visitor.draggers.iter_mut().for_each(|dragger| dragger.cancel(self.world, self.physics));
    }

    /// Where a copy of an object fits: beside it if it can, or else in front of the visitor.
    pub fn room_for_copy(&mut self, object: ObjectId) -> Pose {
        let scene = &self.world.scene;
        let footprint = Footprint::of(scene.object(object), &self.physics.hulls.of(scene, object));
        free_space::beside(self.world, &footprint, &self.world.pose(object), self.visitor.standpoint())
    }

    /// Where a model of this size goes: near a surface that was pointed at, or else in front of the visitor.
    pub fn room_for_model(&self, size: Vec3, mount: Mount, surface: Option<&RayHit>) -> Option<Pose> {
        let person = self.visitor.standpoint();
        let ahead = || {
            let pose = free_space::facing(self.world, size, person);
            let floor =
                self.world.spatial.cast_ray(pose.translation + Vec3::Y * 0.1, Vec3::NEG_Y, 3.0, |part| {
                    self.world.is_building(part)
                });
            let placed = floor
                .filter(|_| mount != Mount::Floor)
                .and_then(|floor| placing::nearest(self.world, size, mount, &floor, person.yaw));
            // Out of doors, a sofa has no wall to stand against.
            placed.or((!mount.hangs()).then_some(pose))
        };
        let Some(surface) = surface else { return ahead() };
        let near =
            |mount| placing::nearest(self.world, size, mount, surface, heading(self.visitor.eye.rotation));
        near(mount).or_else(|| near(Mount::Floor).filter(|_| !mount.hangs()))
    }

    /// Steps out of whatever has been put where the visitor stands.
    pub fn step_clear(&mut self) {
        self.visitor.fit_into(self.world);
    }

    pub fn go_to(&mut self, vantage: Vantage) {
        self.cancel_drags();
        self.leave_marked_view();
        let visitor = &mut *self.visitor;
        (visitor.dollhouse, visitor.eye_offset) = (None, Vec3::ZERO);
        visitor.controller.teleport(self.world, vantage.feet);
        visitor.controller.is_flying = vantage.is_flying;
        (visitor.camera.yaw, visitor.camera.pitch) = (vantage.yaw, vantage.pitch);
        visitor.play_area.iter_mut().for_each(PlayArea::arrive);
    }

    /// At a desk the eye is the camera's exactly, until the first step. The feet are on the nearest floor.
    pub fn look_through(&mut self, camera: &Pose) {
        let body = self.visitor.body();
        let (eye, upright) = (camera.translation, Vec3::Y * body.eye_height);
        let floor = body.standing_near(self.world, eye);
        let feet = floor.unwrap_or(eye - upright);
        let (yaw, pitch) = (heading(camera.rotation), pitch_of(forward(camera)));
        self.go_to(Vantage { feet, yaw, pitch, is_flying: floor.is_none() });
        (self.visitor.camera.is_third_person, self.visitor.eye_offset) = (false, eye - feet - upright);
    }

    /// Goes to a marked view's camera, if it has one, and shows the building as the view has it.
    pub fn enter_marked_view(&mut self, mut view: MarkedView) {
        self.leave_marked_view();
        self.visitor.dollhouse = None;
        if let Some(camera) = view.camera {
            // An orthogonal camera may be anywhere along its line of sight, so the feet go to what it looks at.
            let subject = view.subject(self.world).filter(|_| camera.is_orthogonal());
            let body = self.visitor.body();
            match subject.and_then(|hit| body.standing_near(self.world, hit.point + hit.normal * body.radius))
            {
                Some(feet) => self.go_to(Vantage {
                    feet,
                    yaw: heading(camera.pose.rotation),
                    pitch: 0.0,
                    is_flying: false,
                }),
                None => self.look_through(&camera.pose),
            }
        }
        view.camera = view.camera.filter(|_| !self.visitor.in_vr());
        let out_of_view = FxHashSet::clone(self.world.out_of_view());
        self.world.set_out_of_view(view.out_of_view.clone());
        self.visitor.marked =
            Some(Marked { view, scene_bounds: self.world.scene.building.bounds, out_of_view });
    }

    pub fn leave_marked_view(&mut self) {
        self.visitor
            .marked
            .take()
            .into_iter()
            .for_each(|marked| self.world.set_out_of_view(marked.out_of_view));
    }

    /// Gives the eye back to a visitor who walks or looks round. The view's cuts and colours stay.
    pub(super) fn leave_fixed_camera(&mut self) {
        match &mut self.visitor.marked {
            Some(marked) if marked.view.changes_building() => marked.view.camera = None,
            _ => self.leave_marked_view(),
        }
    }

    /// A game has no dollhouse.
    pub fn toggle_dollhouse(&mut self) {
        self.cancel_drags();
        self.leave_marked_view();
        let visitor = &mut *self.visitor;
        let is_wanted = visitor.dollhouse.is_none() && visitor.game.is_none();
        visitor.dollhouse =
            is_wanted.then(|| Dollhouse::new(self.world, visitor.controller.feet(), visitor.camera.yaw));
        visitor.play_area.iter_mut().for_each(PlayArea::arrive);
    }

    /// Looks straight down on the storey that is cut open, or else on the visitor's. A headset has the dollhouse.
    pub fn show_plan(&mut self) {
        if self.visitor.dollhouse.is_none() {
            self.toggle_dollhouse();
        }
        self.cancel_drags();
        self.visitor
            .dollhouse
            .iter_mut()
            .for_each(|dollhouse| dollhouse.open_plan(&self.world.scene.building));
    }

    /// Goes through a thin thing that is close ahead, such as a door that was not recognised.
    pub fn step_through(&mut self) {
        match (self.place_beyond_obstacle(), &mut self.visitor.play_area) {
            (Some(feet), Some(area)) => area.teleport(feet),
            (Some(feet), None) => self.visitor.controller.teleport(self.world, feet),
            (None, _) => {}
        }
    }

    /// In the rink, chooses the next car. Someone who rides in a headset changes behind a fade.
    pub fn next_car(&mut self) {
        let Some(Game::Rink(rink)) = self.game.as_deref_mut() else { return };
        match self.visitor.play_area.as_mut().filter(|area| area.is_seated()) {
            Some(area) => {
                area.relocate();
                self.visitor.pending_car_changes += 1;
            }
            None => rink.choose_next(1),
        }
    }

    pub(super) fn place_beyond_obstacle(&self) -> Option<Vec3> {
        let visitor = &*self.visitor;
        let ahead = Vec3::NEG_Z.rotate_y(visitor.camera.yaw);
        (visitor.game.is_none() && visitor.dollhouse.is_none())
            .then(|| visitor.body().beyond(self.world, visitor.controller.feet(), ahead))?
    }

    pub(super) fn obstruction_ahead(&self) -> Option<Obstruction> {
        let visitor = &*self.visitor;
        let ahead = Vec3::NEG_Z.rotate_y(visitor.camera.yaw);
        (visitor.game.is_none() && visitor.dollhouse.is_none() && !visitor.is_flying())
            .then(|| Obstruction::ahead_of(self.world, visitor.body(), visitor.controller.feet(), ahead))?
    }

    /// While the dollhouse is open, places the eye over it, and follows a click on it.
    pub(super) fn look_over_dollhouse(&mut self, input: &Input, dt: f32) {
        let (body, visitor) = (self.visitor.body(), &mut *self.visitor);
        let dragger = visitor.main_dragger();
        let extends_selection =
            visitor.selects_several || input.mouse.is_some_and(|mouse| mouse.extends_selection);
        let is_the_tools =
            visitor.dollhouse.as_ref().is_some_and(|own| own.leaves_pointer_to(visitor.pointer_mode));
        let is_on_furniture = is_the_tools || (dragger.hovered().is_some() && !extends_selection);
        let is_holding = dragger.held().is_some();
        let Some(dollhouse) = &mut visitor.dollhouse else { return };
        let frame = DollhouseFrame { world: self.world, dt, is_on_furniture, is_holding };
        let (eye, is_click) = match visitor.play_area.as_mut().zip(input.headset) {
            Some((area, tracking)) => {
                area.track_head_only(&tracking, dt);
                let is_click = dollhouse.in_headset(frame, &tracking, &area.head);
                (dollhouse.in_scene(&area.head), is_click)
            }
            None => dollhouse.at_desk(frame, input),
        };
        visitor.eye = eye;
        let goes_there = match visitor.pointer_mode {
            PointerMode::Drag | PointerMode::Slide => !extends_selection,
            PointerMode::Aim => true,
            PointerMode::Select | PointerMode::Click | PointerMode::Build => false,
        };
        let floor = dollhouse.pointed.filter(|_| goes_there && !is_on_furniture);
        dollhouse.landing =
            floor.and_then(|hit| body.standing_near(self.world, hit.point + hit.normal * 0.02));
        match dollhouse.landing.filter(|_| is_click) {
            Some(feet) => {
                let yaw = open_direction(self.world, feet + Vec3::Y * body.eye_height, heading(eye.rotation));
                self.go_to(Vantage { feet, yaw, pitch: 0.0, is_flying: false })
            }
            None => visitor.clicked = dollhouse.pointed.filter(|_| is_click && !goes_there),
        }
    }
}

/// The yaw with the most room before it, and among those that have enough, the nearest to `preferred`.
fn open_direction(world: &World, eye: Vec3, preferred: f32) -> f32 {
    const TURNS: i8 = 8;
    // In metres, and in radians to each side.
    const ENOUGH_ROOM: f32 = 2.5;
    const HALF_VIEW: f32 = 0.35;
    let depth = |yaw: f32| {
        let hit = world
            .spatial
            .cast_ray(eye, Vec3::NEG_Z.rotate_y(yaw), ENOUGH_ROOM, |part| world.stops_rays(part));
        hit.map_or(ENOUGH_ROOM, |hit| hit.distance)
    };
    let room = |yaw: f32| depth(yaw - HALF_VIEW) + 2.0 * depth(yaw) + depth(yaw + HALF_VIEW);
    // The last of equals is chosen, so the largest turns come first.
    let turns = (0..=TURNS).rev().flat_map(|turn| [turn, -turn]);
    let yaws = turns.map(|turn| preferred + PI * f32::from(turn) / f32::from(TURNS));
    yaws.max_by(|&a, &b| room(a).total_cmp(&room(b))).unwrap_or(preferred)
}
