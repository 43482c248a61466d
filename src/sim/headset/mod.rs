//! Where the real room lies in the scene, and how a wearer gets about.
//!
//! The view moves only as the wearer asks: smoothly for the stick, at once for a snap turn, and
//! behind a fade for everything else.

mod teleport;

use glam::{Quat, Vec2, Vec3};

pub use self::teleport::TeleportArc;
use super::body::Body;
use super::camera::{OrbitCamera, unobstructed_distance};
use super::controller::{BodyPosition, CharacterController};
use super::drag::{Dragger, Pointer};
use super::input::{Hand, LEFT, Preferences, RIGHT, Tracking, Turning};
use super::world::World;
use crate::math::{Pose, heading, horizontal, move_towards, smoothing_factor, wrap_angle, yaw_of};
use crate::render_scene::ComfortFade;

/// The rate of smooth turning, in radians a second.
const SMOOTH_TURN_RATE: f32 = 100f32.to_radians();
/// The share of a stick's travel that is ignored.
const DEAD_ZONE: f32 = 0.15;
/// A stick counts as pushed beyond this share of its travel.
const STICK_PUSHED: f32 = 0.65;
/// A stick counts as let go again within this.
const STICK_RELEASED: f32 = 0.3;
const FADE_OUT_S: f32 = 0.12;
const FADE_IN_S: f32 = 0.22;
/// The view starts to darken this many metres from a wall, and is black at the second distance.
const WALL_FADE_START: f32 = 0.14;
const WALL_FADE_END: f32 = 0.07;

/// A change of viewpoint that waits for the view to fade to black.
#[derive(Clone, Copy)]
enum PendingMove {
    Teleport(Vec3),
    SwitchView,
    /// Put the viewpoint where it belongs again, turned by this much.
    Relocate(f32),
}

/// What the play area is attached to.
#[derive(Clone, Copy)]
enum Anchor {
    /// First person: the play area's origin lies this far from the body, and goes where it goes.
    Body(Vec3),
    /// Third person: it stands still. The head was at `viewpoint` when it was put there.
    Fixed { origin: Vec3, viewpoint: Vec3, follow: f32 },
    /// The person is in a car, and the play area has this pose in the seat's frame.
    Seat(Pose),
}

/// Raises the play area, so that a seated wearer or another body has the right eye height. Both are in metres.
#[derive(Clone, Copy)]
struct HeightOffset {
    offset: f32,
    eye_height: f32,
}

/// A headset wearer's real room: where it lies in the scene, and the fades that hide its jumps.
pub struct PlayArea {
    /// The anchor is `None` until the head is first tracked.
    anchor: Option<Anchor>,
    yaw: f32,
    /// The head's pose in the play area, as last tracked.
    pub head: Pose,
    /// The offset is `None` while the play area is on the scene's floor.
    height_offset: Option<HeightOffset>,
    is_turning: bool,
    pending: Option<PendingMove>,
    fade: f32,
    wall_fade: f32,
    vignette: f32,
    /// The stick has been let go since the last snap turn.
    may_turn: bool,
    /// How long the figure has walked unseen, in third person.
    out_of_sight_s: f32,
    /// The hand that is aiming a teleport.
    aiming_hand: Option<usize>,
    pub teleport_arc: Option<TeleportArc>,
    /// The seat of the rink's chosen car. There, first person is a ride in it, and third is standing at the barrier.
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
            height_offset: None,
            is_turning: false,
            pending: None,
            fade: 1.0,
            wall_fade: 0.0,
            vignette: 0.0,
            may_turn: true,
            out_of_sight_s: 0.0,
            aiming_hand: None,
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
        Pose::from_parts(origin + Vec3::Y * self.height_offset(), Quat::from_rotation_y(self.yaw))
    }

    fn height_offset(&self) -> f32 {
        self.height_offset.map_or(0.0, |raised| raised.offset)
    }

    /// The head's height above the scene's floor.
    fn head_height(&self) -> f32 {
        self.head.translation.y + self.height_offset()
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

    /// Fades in from black, wherever the person is, facing as the camera does.
    pub fn arrive(&mut self) {
        (self.fade, self.pending, self.anchor, self.aiming_hand, self.teleport_arc) =
            (1.0, None, None, None, None);
    }

    /// Runs a frame in which the wearer looks at the dollhouse, and the body stays put.
    pub fn track_head_only(&mut self, tracking: &Tracking, dt: f32) {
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
        if tracking.recentred || wanted_eye != self.height_offset.map(|raised| raised.eye_height) {
            let was = self.height_offset();
            self.height_offset = wanted_eye
                .map(|eye_height| HeightOffset { offset: eye_height - self.head.translation.y, eye_height });
            self.fade = if self.height_offset() == was { self.fade } else { 1.0 };
        }
        if self.anchor.is_none() {
            self.yaw = wearer.camera.yaw - heading(self.head.rotation);
            self.place(wearer);
        }
        if !self.is_seated() {
            self.locomote(tracking, draggers, wearer, dt);
        }
        let has_changed = self.run_fade(wearer, dt);

        let is_walking =
            matches!(self.anchor, Some(Anchor::Body(_))) && wearer.controller.actual_velocity.length() > 0.2;
        let is_turning = std::mem::take(&mut self.is_turning);
        let is_moving = wearer.preferences.has_vignette && (is_walking || is_turning || self.is_seated());
        self.vignette +=
            (f32::from(is_moving) - self.vignette) * smoothing_factor(if is_moving { 10.0 } else { 5.0 }, dt);
        self.wall_fade = if self.is_seated() { 0.0 } else { self.wall_fade_amount(wearer) };
        (wearer.camera.yaw, wearer.camera.pitch) = (wrap_angle(self.yaw + heading(self.head.rotation)), 0.0);
        has_changed
    }

    /// Turns, aims a teleport, and keeps the body and the head together.
    fn locomote(&mut self, tracking: &Tracking, draggers: &[Dragger; 2], wearer: &mut Wearer, dt: f32) {
        self.turn(free_stick(tracking, draggers, RIGHT).unwrap_or_default(), wearer.preferences.turning, dt);
        self.aim_teleport(tracking, draggers, wearer);
        match self.anchor {
            Some(Anchor::Fixed { viewpoint, follow, .. }) => {
                self.keep_figure_in_sight(wearer, viewpoint, follow, dt)
            }
            _ => self.bring_body_under_head(wearer),
        }
        let is_walking = Self::walk(tracking, draggers) != Vec2::ZERO;
        if is_walking && self.wall_fade == 1.0 && !self.sees_safe_point(wearer) {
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
            // Only the stronger axis counts, so that pushing an object does not also turn it.
            push: if stick.y.abs() >= stick.x.abs() { stick.y * 1.2 * dt } else { 0.0 },
            twist: if stick.y.abs() < stick.x.abs() { -stick.x * 2.0 * dt } else { 0.0 },
            is_blocked: hand.menu_distance.is_some() || self.aiming_hand.is_some() || !is_reachable,
            ..Pointer::default()
        }
    }

    /// Puts the head over the body, or level and behind it, or in the seat.
    fn place(&mut self, wearer: &Wearer) {
        if self.seat.is_some() && !wearer.camera.is_third_person {
            let head =
                Pose::from_parts(self.head.translation, Quat::from_rotation_y(heading(self.head.rotation)));
            (self.anchor, self.aiming_hand, self.teleport_arc) =
                (Some(Anchor::Seat(head.inverse())), None, None);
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
            // Stop far enough from a wall that the view does not fade.
            let length = (unobstructed_distance(wearer.world, centre, back, follow + 0.2) - 0.2).max(0.0);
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
        self.may_turn |= stick.x.abs() < STICK_RELEASED;
        // A viewpoint that stands still moves only behind a fade, and so in steps.
        let is_smooth = turning == Turning::Smooth && matches!(self.anchor, Some(Anchor::Body(_)));
        let threshold = if is_smooth { STICK_RELEASED } else { STICK_PUSHED };
        if !(self.may_turn || is_smooth)
            || self.aiming_hand.is_some()
            || stick.x.abs() < threshold.max(stick.y.abs())
        {
            return;
        }
        (self.may_turn, self.is_turning) = (false, is_smooth);
        let turn = match turning {
            _ if is_smooth => -SMOOTH_TURN_RATE * stick.x * dt,
            Turning::Snap45 => -45f32.to_radians().copysign(stick.x),
            _ => -30f32.to_radians().copysign(stick.x),
        };
        if let Some(Anchor::Body(offset)) = &mut self.anchor {
            // Turn about the head, which stays where it is.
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
                Some(stick) if self.aiming_hand.is_some() => stick.length() > threshold,
                Some(stick) => side == RIGHT && stick.y > threshold.max(stick.x.abs()),
                None => hand.trigger && hand.menu_distance.is_none() && draggers[side].hovered().is_none(),
            })
        };
        match self.aiming_hand.map(|side| aims(side, STICK_RELEASED)) {
            None => {
                self.aiming_hand =
                    [LEFT, RIGHT].into_iter().find(|&side| aims(side, STICK_PUSHED) == Some(true))
            }
            Some(Some(true)) => {}
            // Letting go teleports, but losing tracking does not.
            Some(still_tracked) => {
                let landing =
                    self.teleport_arc.take().and_then(|arc| arc.landing).filter(|_| still_tracked.is_some());
                (self.aiming_hand, self.pending) =
                    (None, landing.map(PendingMove::Teleport).or(self.pending));
            }
        }
        let (area, world) = (self.pose(&wearer.position()), wearer.world);
        self.teleport_arc = self.aiming_hand.and_then(|side| tracking.hands[side]).map(|hand| {
            let hand = area * hand.aim;
            let arc = TeleportArc::thrown(world, &wearer.controller.body, &hand);
            // A hand or head put through a wall does not take the body through it.
            let is_reachable = world
                .spatial
                .is_clear(self.safe_point(wearer), hand.translation, |part| world.is_building(part));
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
        let remaining = gap - moved;
        if remaining.length() > 2.0 * wearer.controller.body.radius && self.sees_safe_point(wearer) {
            let beyond =
                wearer.controller.body.standing_at(wearer.world, wearer.controller.feet() + remaining);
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

    /// How far the view is faded because the head is near a wall or through it, from 0 to 1.
    fn wall_fade_amount(&self, wearer: &Wearer) -> f32 {
        if !self.sees_safe_point(wearer) {
            return 1.0;
        }
        let (world, head) = (wearer.world, self.eye(&wearer.position()).translation);
        let wall = world.spatial.nearest_part(head, WALL_FADE_START, |part| world.is_building(part));
        wall.map_or(0.0, |(_, distance)| {
            ((WALL_FADE_START - distance) / (WALL_FADE_START - WALL_FADE_END)).min(1.0)
        })
    }

    fn sees_safe_point(&self, wearer: &Wearer) -> bool {
        let (world, head) = (wearer.world, self.eye(&wearer.position()).translation);
        world.spatial.is_clear(self.safe_point(wearer), head, |part| world.is_building(part))
    }

    /// A point in the open, on the side of any wall where the head belongs.
    fn safe_point(&self, wearer: &Wearer) -> Vec3 {
        match self.anchor {
            Some(Anchor::Fixed { viewpoint, .. }) => viewpoint,
            _ => {
                wearer.position().feet
                    + Vec3::Y * self.head_height().clamp(0.3, wearer.controller.body.ducked_height - 0.05)
            }
        }
    }
}

/// A hand's stick, unless it is moving what that hand's ray holds.
fn free_stick(tracking: &Tracking, draggers: &[Dragger; 2], side: usize) -> Option<Vec2> {
    tracking.hands[side]?.stick.filter(|_| draggers[side].held().is_none() || draggers[side].is_in_hand())
}

fn past_dead_zone(stick: Vec2) -> Vec2 {
    stick.normalize_or_zero() * ((stick.length() - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}
