//! Where the real room lies in the scene, and how a wearer gets about.
//!
//! The view moves only as the wearer asks: smoothly for the stick, at once for a snap turn, and
//! behind a fade for everything else.

mod teleport;

use glam::{Quat, Vec2, Vec3};

pub use self::teleport::TeleportArc;
use super::body::Body;
use super::camera::{OrbitCamera, free_length};
use super::controller::{BodyPosition, CharacterController};
use super::drag::{Dragger, Pointer};
use super::input::{Hand, LEFT, Preferences, RIGHT, Tracking, Turning};
use super::world::World;
use crate::math::{Pose, heading, horizontal, move_towards, smoothing_factor, wrap_angle, yaw_of};
use crate::render_scene::ComfortFade;

/// In radians a second.
const SMOOTH_TURN: f32 = 100f32.to_radians();
const DEAD_ZONE: f32 = 0.15;
/// A stick counts as pushed beyond the first, and as let go within the second.
const FLICK: [f32; 2] = [0.65, 0.3];
const FADE_OUT_S: f32 = 0.12;
const FADE_IN_S: f32 = 0.22;
/// From a wall, in metres: where the view starts to darken, and where it is black.
const WALL_FADE: [f32; 2] = [0.14, 0.07];

/// What happens while the view is black.
#[derive(Clone, Copy)]
enum PendingMove {
    Teleport(Vec3),
    SwitchView,
    /// Put the viewpoint where it belongs again, turned by this much.
    Relocate(f32),
}

#[derive(Clone, Copy)]
enum Anchor {
    /// First person: the play area's origin lies this far from the body, and goes where it goes.
    Body(Vec3),
    /// Third person: it stands still. The head was at `viewpoint` when it was put there.
    Fixed { origin: Vec3, viewpoint: Vec3, follow: f32 },
    /// In a car: the play area has this pose in the seat's frame.
    Seat(Pose),
}

pub struct PlayArea {
    /// `None` until the head is first tracked.
    anchor: Option<Anchor>,
    yaw: f32,
    /// As last tracked, in the play area.
    pub head: Pose,
    /// How far the play area is raised, to put the head at this eye height. With none, it is on the floor.
    lift: Option<(f32, f32)>,
    is_turning: bool,
    pending: Option<PendingMove>,
    fade: f32,
    wall_fade: f32,
    vignette: f32,
    may_turn: bool,
    out_of_sight_s: f32,
    /// The hand that is aiming a teleport.
    aiming: Option<usize>,
    pub teleport_arc: Option<TeleportArc>,
    /// In the rink, where first person is a ride in this seat, and third is standing at the barrier.
    pub seat: Option<Pose>,
}

/// The parts of the simulation that a wearer acts on.
pub struct Wearer<'a> {
    pub world: &'a World,
    pub controller: &'a mut CharacterController,
    pub camera: &'a mut OrbitCamera,
    pub preferences: Preferences,
}

impl Wearer<'_> {
    fn position(&self) -> BodyPosition {
        self.controller.position(self.world.step_fraction)
    }
}

impl PlayArea {
    pub fn new() -> Self {
        Self {
            anchor: None,
            yaw: 0.0,
            head: Pose::from_translation(Vec3::Y * Body::STANDING.eye_height),
            lift: None,
            is_turning: false,
            pending: None,
            fade: 1.0,
            wall_fade: 0.0,
            vignette: 0.0,
            may_turn: true,
            out_of_sight_s: 0.0,
            aiming: None,
            teleport_arc: None,
            seat: None,
        }
    }

    /// Takes the play area to the world.
    pub fn pose(&self, position: &BodyPosition) -> Pose {
        let origin = match self.anchor {
            Some(Anchor::Body(offset)) => position.ground() + offset,
            Some(Anchor::Fixed { origin, .. }) => origin,
            Some(Anchor::Seat(offset)) => return self.seat.unwrap_or_default() * offset,
            None => position.ground(),
        };
        Pose::from_parts(origin + Vec3::Y * self.lift(), Quat::from_rotation_y(self.yaw))
    }

    fn lift(&self) -> f32 {
        self.lift.map_or(0.0, |(lift, _)| lift)
    }

    /// Above the scene's floor.
    fn head_height(&self) -> f32 {
        self.head.translation.y + self.lift()
    }

    pub fn eye(&self, position: &BodyPosition) -> Pose {
        self.pose(position) * self.head
    }

    pub fn comfort_fade(&self) -> ComfortFade {
        ComfortFade {
            fade: self.fade.max(self.wall_fade),
            vignette: if self.vignette < 0.01 { 0.0 } else { self.vignette },
        }
    }

    pub fn switch_view(&mut self) {
        self.pending = if matches!(self.pending, Some(PendingMove::SwitchView)) {
            None
        } else {
            Some(PendingMove::SwitchView)
        };
    }

    pub fn teleport(&mut self, feet: Vec3) {
        self.pending = Some(PendingMove::Teleport(feet));
    }

    pub fn is_seated(&self) -> bool {
        matches!(self.anchor, Some(Anchor::Seat(_)))
    }

    /// Fades out and in, for something to change unseen.
    pub fn relocate(&mut self) {
        self.pending.get_or_insert(PendingMove::Relocate(0.0));
    }

    /// Hides a jump that has just happened.
    pub fn blink(&mut self) {
        (self.fade, self.pending) = (1.0, Some(PendingMove::Relocate(0.0)));
    }

    /// Starts again from black, wherever the person is, facing as the camera does.
    pub fn arrive(&mut self) {
        (self.fade, self.pending, self.anchor, self.aiming, self.teleport_arc) =
            (1.0, None, None, None, None);
    }

    /// A frame in which the wearer looks on from outside, and the person stays put.
    pub fn stand_by(&mut self, tracking: &Tracking, dt: f32) {
        self.head = tracking.head.unwrap_or(self.head);
        (self.fade, self.wall_fade, self.vignette) = (move_towards(self.fade, 0.0, dt / FADE_IN_S), 0.0, 0.0);
    }

    /// What the left stick asks for, unless that hand is dragging.
    pub fn walk(tracking: &Tracking, draggers: &[Dragger; 2]) -> Vec2 {
        free_stick(tracking, draggers, LEFT).map_or(Vec2::ZERO, past_dead_zone)
    }

    /// Returns whether a fade has just reached black, and its change been made.
    pub fn update(
        &mut self,
        tracking: &Tracking,
        draggers: &[Dragger; 2],
        wearer: &mut Wearer,
        dt: f32,
    ) -> bool {
        if tracking.recentred {
            self.anchor = None;
        }
        match (tracking.head, self.anchor) {
            (Some(head), _) => self.head = head,
            (None, Some(_)) => {}
            (None, None) => {
                self.yaw = wearer.camera.yaw;
                return false;
            }
        }
        let body = wearer.controller.body;
        let wanted_eye = (wearer.preferences.is_seated || body != Body::STANDING).then_some(body.eye_height);
        if tracking.recentred || wanted_eye != self.lift.map(|(_, eye)| eye) {
            let was = self.lift();
            self.lift = wanted_eye.map(|eye| (eye - self.head.translation.y, eye));
            self.fade = if self.lift() == was { self.fade } else { 1.0 };
        }
        if self.anchor.is_none() {
            self.yaw = wearer.camera.yaw - heading(self.head.rotation);
            self.place(wearer);
        }
        if !self.is_seated() {
            self.get_about(tracking, draggers, wearer, dt);
        }
        let has_changed = self.run_fade(wearer, dt);

        let is_walking =
            matches!(self.anchor, Some(Anchor::Body(_))) && wearer.controller.actual_velocity.length() > 0.2;
        let is_turning = std::mem::take(&mut self.is_turning);
        let is_moving = wearer.preferences.has_vignette && (is_walking || is_turning || self.is_seated());
        self.vignette +=
            (f32::from(is_moving) - self.vignette) * smoothing_factor(if is_moving { 10.0 } else { 5.0 }, dt);
        self.wall_fade = if self.is_seated() { 0.0 } else { self.darkness_in_walls(wearer) };
        (wearer.camera.yaw, wearer.camera.pitch) = (wrap_angle(self.yaw + heading(self.head.rotation)), 0.0);
        has_changed
    }

    fn get_about(&mut self, tracking: &Tracking, draggers: &[Dragger; 2], wearer: &mut Wearer, dt: f32) {
        self.turn(free_stick(tracking, draggers, RIGHT).unwrap_or_default(), wearer.preferences.turning, dt);
        self.aim_teleport(tracking, draggers, wearer);
        match self.anchor {
            Some(Anchor::Fixed { viewpoint, follow, .. }) => {
                self.keep_figure_in_sight(wearer, viewpoint, follow, dt)
            }
            _ => self.bring_body_under_head(wearer),
        }
        let is_walking = Self::walk(tracking, draggers) != Vec2::ZERO;
        if is_walking && self.wall_fade == 1.0 && !self.is_on_own_side(wearer) {
            // Whoever has walked through a wall in the real room gets back with the stick.
            self.relocate();
        }
    }

    pub fn pointer(&self, hand: &Hand, world: &World, position: &BodyPosition, dt: f32) -> Pointer {
        let area = self.pose(position);
        let (pose, stick) = (area * hand.aim, past_dead_zone(hand.stick.unwrap_or_default()));
        let is_reachable = world
            .spatial
            .is_clear(self.eye(position).translation, pose.translation, |part| world.is_building(part));
        Pointer {
            pose,
            drag: hand.trigger,
            rotate: hand.grip,
            palm: Some(area.transform_point(hand.palm)),
            velocity: hand.velocity.map(|velocity| area.rotation * velocity),
            // The stronger axis alone, so that pushing does not turn it too.
            push: if stick.y.abs() >= stick.x.abs() { stick.y * 1.2 * dt } else { 0.0 },
            twist: if stick.y.abs() < stick.x.abs() { -stick.x * 2.0 * dt } else { 0.0 },
            notches: 0.0,
            is_blocked: hand.menu_distance.is_some() || self.aiming.is_some() || !is_reachable,
        }
    }

    /// Puts the head over the body, or level and behind it, or in the seat.
    fn place(&mut self, wearer: &Wearer) {
        if self.seat.is_some() && !wearer.camera.is_third_person {
            let head =
                Pose::from_parts(self.head.translation, Quat::from_rotation_y(heading(self.head.rotation)));
            (self.anchor, self.aiming, self.teleport_arc) = (Some(Anchor::Seat(head.inverse())), None, None);
            return;
        } else if self.is_seated() {
            // Out of the car, the wearer faces the middle of the rink.
            self.yaw = yaw_of(-wearer.position().feet) - heading(self.head.rotation);
        }
        let (position, follow) = (wearer.position(), wearer.camera.follow_distance);
        let under_head = -horizontal(self.head.translation).rotate_y(self.yaw);
        self.out_of_sight_s = 0.0;
        self.anchor = Some(if wearer.camera.is_third_person && self.seat.is_none() {
            let back = Vec3::Z.rotate_y(self.yaw + heading(self.head.rotation));
            let centre =
                position.feet + Vec3::Y * self.head_height().clamp(0.5, wearer.controller.body.eye_height);
            // Short of a wall by enough to keep the wall fade away.
            let length = (free_length(wearer.world, centre, back, follow + 0.2) - 0.2).max(0.0);
            Anchor::Fixed {
                origin: position.feet + back * length + under_head,
                viewpoint: centre + back * length,
                follow,
            }
        } else {
            Anchor::Body(under_head)
        });
    }

    fn turn(&mut self, stick: Vec2, turning: Turning, dt: f32) {
        self.may_turn |= stick.x.abs() < FLICK[1];
        // A viewpoint that stands still moves only behind a fade, and so in steps.
        let is_smooth = turning == Turning::Smooth && matches!(self.anchor, Some(Anchor::Body(_)));
        let least = if is_smooth { FLICK[1] } else { FLICK[0] };
        if !(self.may_turn || is_smooth) || self.aiming.is_some() || stick.x.abs() < least.max(stick.y.abs())
        {
            return;
        }
        (self.may_turn, self.is_turning) = (false, is_smooth);
        let turn = match turning {
            _ if is_smooth => -SMOOTH_TURN * stick.x * dt,
            Turning::Snap45 => -45f32.to_radians().copysign(stick.x),
            _ => -30f32.to_radians().copysign(stick.x),
        };
        if let Some(Anchor::Body(offset)) = &mut self.anchor {
            // About the head, which stays where it is.
            let head = horizontal(self.head.translation);
            *offset += head.rotate_y(self.yaw) - head.rotate_y(self.yaw + turn);
            self.yaw += turn;
        } else {
            self.pending = Some(PendingMove::Relocate(turn));
        }
    }

    fn aim_teleport(&mut self, tracking: &Tracking, draggers: &[Dragger; 2], wearer: &Wearer) {
        let aims = |side: usize, threshold: f32| {
            let hand = tracking.hands[side].filter(|_| draggers[side].held().is_none())?;
            Some(match hand.stick {
                Some(stick) if self.aiming.is_some() => stick.length() > threshold,
                Some(stick) => side == RIGHT && stick.y > threshold.max(stick.x.abs()),
                None => hand.trigger && hand.menu_distance.is_none() && draggers[side].hovered().is_none(),
            })
        };
        match self.aiming.map(|side| aims(side, FLICK[1])) {
            None => self.aiming = [LEFT, RIGHT].into_iter().find(|&side| aims(side, FLICK[0]) == Some(true)),
            Some(Some(true)) => {}
            // Let go, it teleports. Lost tracking does not.
            Some(still_tracked) => {
                let landing =
                    self.teleport_arc.take().and_then(|arc| arc.landing).filter(|_| still_tracked.is_some());
                (self.aiming, self.pending) = (None, landing.map(PendingMove::Teleport).or(self.pending));
            }
        }
        let (area, world) = (self.pose(&wearer.position()), wearer.world);
        self.teleport_arc = self.aiming.and_then(|side| tracking.hands[side]).map(|hand| {
            let hand = area * hand.aim;
            let arc = TeleportArc::thrown(world, &wearer.controller.body, &hand);
            // A hand or head put through a wall does not take the body through it.
            let is_reachable = world
                .spatial
                .is_clear(self.own_side(wearer), hand.translation, |part| world.is_building(part));
            TeleportArc { landing: arc.landing.filter(|_| is_reachable), ..arc }
        });
    }

    /// The body follows where it can. Where it cannot, the head leans on, and is never pushed back.
    fn bring_body_under_head(&mut self, wearer: &mut Wearer) {
        let to_head = |area: &Self, wearer: &Wearer| {
            horizontal(area.eye(&wearer.position()).translation - wearer.position().feet)
        };
        let gap = to_head(self, wearer);
        if gap.length() < 1e-4 {
            return;
        }
        let mut moved = wearer.controller.follow(wearer.world, gap);
        let left = gap - moved;
        if left.length() > 2.0 * wearer.controller.body.radius && self.is_on_own_side(wearer) {
            let beyond = wearer.controller.body.standing_at(wearer.world, wearer.controller.feet() + left);
            moved += beyond.map_or(Vec3::ZERO, |feet| wearer.controller.catch_up(feet));
        }
        if let Some(Anchor::Body(offset)) = &mut self.anchor {
            *offset -= moved;
        }
    }

    fn keep_figure_in_sight(&mut self, wearer: &Wearer, viewpoint: Vec3, follow: f32, dt: f32) {
        let (world, position) = (wearer.world, wearer.position());
        let is_seen = world.spatial.is_clear(viewpoint, position.eye(), |part| world.stops_cameras(part));
        let is_walking = wearer.controller.actual_velocity.length() > 0.1;
        self.out_of_sight_s =
            if is_seen { 0.0 } else { self.out_of_sight_s + if is_walking { dt } else { 0.0 } };
        let is_far = horizontal(position.feet - viewpoint).length() > 1.4 * follow + 1.5
            || (position.eye().y - viewpoint.y).abs() > 1.8;
        if is_far || self.out_of_sight_s > 0.4 || follow != wearer.camera.follow_distance {
            self.relocate();
        }
    }

    fn run_fade(&mut self, wearer: &mut Wearer, dt: f32) -> bool {
        self.fade = match self.pending {
            Some(_) => move_towards(self.fade, 1.0, dt / FADE_OUT_S),
            None => move_towards(self.fade, 0.0, dt / FADE_IN_S),
        };
        let Some(change) = self.pending.take_if(|_| self.fade == 1.0) else { return false };
        match change {
            PendingMove::Teleport(feet) => wearer.controller.teleport(wearer.world, feet),
            PendingMove::SwitchView => wearer.camera.is_third_person ^= true,
            PendingMove::Relocate(turn) => self.yaw += turn,
        }
        self.place(wearer);
        true
    }

    fn darkness_in_walls(&self, wearer: &Wearer) -> f32 {
        if !self.is_on_own_side(wearer) {
            return 1.0;
        }
        let (world, head) = (wearer.world, self.eye(&wearer.position()).translation);
        let wall = world.spatial.nearest_part(head, WALL_FADE[0], |part| world.is_building(part));
        wall.map_or(0.0, |(_, distance)| ((WALL_FADE[0] - distance) / (WALL_FADE[0] - WALL_FADE[1])).min(1.0))
    }

    fn is_on_own_side(&self, wearer: &Wearer) -> bool {
        let (world, head) = (wearer.world, self.eye(&wearer.position()).translation);
        world.spatial.is_clear(self.own_side(wearer), head, |part| world.is_building(part))
    }

    /// A point in the open, which the head has not left by going through a wall.
    fn own_side(&self, wearer: &Wearer) -> Vec3 {
        match self.anchor {
            Some(Anchor::Fixed { viewpoint, .. }) => viewpoint,
            _ => {
                wearer.position().feet
                    + Vec3::Y * self.head_height().clamp(0.3, wearer.controller.body.ducked_height - 0.05)
            }
        }
    }
}

/// A dragging hand's stick moves what it holds, and nothing else.
fn free_stick(tracking: &Tracking, draggers: &[Dragger; 2], side: usize) -> Option<Vec2> {
    tracking.hands[side]?.stick.filter(|_| draggers[side].held().is_none() || draggers[side].is_in_hand())
}

fn past_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}
