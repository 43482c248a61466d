//! The person as seen from outside: a jointed figure that walks, idles and faces the way it moves.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{Quat, Vec3};

use super::body::Body;
use super::controller::WALK_SPEED;
use crate::math::{Pose, horizontal, smoothing_factor, wrap_angle, yaw_of};
use crate::model::{Model, ObjectId};

/// The state of a figure's walk cycle.
#[derive(Default)]
pub struct Gait {
    pub yaw: f32,
    pub feet: Vec3,
    /// How far it is through a pair of strides, in radians.
    phase: f32,
    /// 0 standing, 1 walking, and more when jogging.
    effort: f32,
    time: f32,
}

impl Gait {
    pub fn standing(feet: Vec3, yaw: f32) -> Self {
        Self { feet, yaw, ..Self::default() }
    }

    /// While the figure is unseen it takes `unseen_yaw`, so that it has its back to a camera that leaves it. Returns
    /// whether a heel has just come down.
    pub fn update(
        &mut self,
        feet: Vec3,
        velocity: Vec3,
        is_grounded: bool,
        unseen_yaw: Option<f32>,
        dt: f32,
    ) -> bool {
        let velocity = horizontal(velocity);
        let speed = velocity.length();
        if let Some(yaw) = unseen_yaw {
            self.yaw = yaw;
        } else if speed > 0.15 {
            self.yaw =
                wrap_angle(self.yaw + wrap_angle(yaw_of(velocity) - self.yaw) * smoothing_factor(12.0, dt));
        }
        // On stairs the feet rise faster than the eye, so that the shoes stay near the treads.
        let height = self.feet.y + (feet.y - self.feet.y) * smoothing_factor(20.0, dt);
        self.feet = feet.with_y(height.clamp(feet.y - 0.2, feet.y + 0.2));

        let effort = if is_grounded { (speed / WALK_SPEED).sqrt() } else { 0.0 };
        self.effort += (effort - self.effort) * smoothing_factor(10.0, dt);
        let cycle_length = 0.4 + 1.05 * effort;
        let phase = self.phase + TAU * speed * dt / cycle_length;
        let strides = |phase: f32| (phase / PI + 0.5).floor();
        let has_stepped = is_grounded && strides(phase) > strides(self.phase);
        (self.phase, self.time) = (phase % TAU, self.time + dt);
        has_stepped
    }
}

/// The figure's model, whose parts have their origins at their joints.
pub struct Figure {
    pub model: Arc<Model>,
    hips: ObjectId,
    chest: ObjectId,
    head: ObjectId,
    /// The left side's, then the right's: upper arm, forearm, thigh, shin and foot.
    limbs: [[ObjectId; 5]; 2],
}

impl Figure {
    pub fn new(model: Model) -> Result<Self> {
        let part = |name: &str| model.object_named(name).with_context(|| format!("the figure has no {name}"));
        let mut limbs = [[0; 5]; 2];
        for (side, limbs) in ["Left", "Right"].into_iter().zip(&mut limbs) {
            for (name, limb) in ["upper arm", "forearm", "thigh", "shin", "foot"].into_iter().zip(limbs) {
                *limb = part(&format!("{side} {name}"))?;
            }
        }
        Ok(Self {
            hips: part("Hips")?,
            chest: part("Chest")?,
            head: part("Head")?,
            limbs,
            model: Arc::new(model),
        })
    }

    /// The pose of each of the model's objects, which are drawn at [`Self::scale`].
    pub fn poses(&self, gait: &Gait, body: &Body) -> Vec<Pose> {
        let authored = |part: ObjectId| self.model.objects[part].authored_pose;
        let mut poses: Vec<_> = (0..self.model.objects.len()).map(authored).collect();
        let (&Gait { phase, time, .. }, seated) = (gait, f32::from(*body == Body::WHEELCHAIR));
        let effort = gait.effort * (1.0 - seated);
        let (idle, jog) = ((1.0 - effort).max(0.0), (effort - 1.0).max(0.0));
        let (breath, shift) = (idle * (time * 1.7).sin(), idle * (time * 0.6).sin());
        let (pitch, yaw, roll) = (Quat::from_rotation_x, Quat::from_rotation_y, Quat::from_rotation_z);

        poses[self.hips].rotation = yaw(-0.08 * effort * phase.sin()) * roll(0.012 * shift);
        let mut bend = |part: ObjectId, parent: ObjectId, turn: Quat| {
            poses[part] =
                poses[parent] * authored(parent).inv_mul(&authored(part)) * Pose::from_rotation(turn);
        };
        let lean = 0.015 * breath - 0.04 * effort - 0.2 * jog;
        bend(self.chest, self.hips, yaw(0.18 * effort * phase.sin()) * pitch(lean) * roll(-0.025 * shift));
        bend(
            self.head,
            self.chest,
            yaw(0.2 * idle * (time * 0.4).sin() - 0.1 * effort * phase.sin()) * pitch(-0.6 * lean),
        );
        for ([upper_arm, forearm, thigh, shin, foot], (phase, outward)) in
            self.limbs.into_iter().zip([(phase, -1.0), (phase + PI, 1.0)])
        {
            // A positive pitch swings a hanging limb forward. The knee folds while the leg comes through.
            let swing = effort * (0.42 * phase.sin() + 0.12) + 1.45 * seated;
            let fold = effort * (0.1 + 0.9 * (phase + 0.35).cos().max(0.0).powi(2)) + 1.3 * seated;
            bend(thigh, self.hips, pitch(swing));
            bend(shin, thigh, pitch(-fold));
            bend(foot, shin, pitch(0.55 * (fold - swing)));
            bend(
                upper_arm,
                self.chest,
                pitch(-0.4 * effort * phase.sin()) * roll(outward * (0.04 + 0.012 * breath)),
            );
            bend(
                forearm,
                upper_arm,
                pitch(0.12 + effort * (0.2 - 0.14 * phase.sin()) + 2.0 * jog + 0.9 * seated),
            );
        }

        // The lower foot is always on the ground, which gives the hips their bob.
        let lift = |foot: ObjectId| poses[foot].translation.y - authored(foot).translation.y;
        let drop = lift(self.limbs[0][4]).min(lift(self.limbs[1][4]));
        let shift = Vec3::new(0.0, 0.06, 0.17) * seated - Vec3::Y * drop;
        let placed = Pose::from_parts(gait.feet, yaw(gait.yaw));
        let sized =
            |pose: Pose| Pose::from_parts((pose.translation + shift) * Self::scale(body), pose.rotation);
        poses.into_iter().map(|pose| placed * sized(pose)).collect()
    }

    /// Turns the head of a posed figure, and brings its hands as near as they will go to the left and right `hands`.
    pub fn look_and_reach(&self, poses: &mut [Pose], body: &Body, gaze: Quat, hands: [Option<Vec3>; 2]) {
        const MOST_HEAD_TURN: f32 = 1.1;
        // This length is from the elbow to the palm, in the model's own metres.
        const FOREARM: f32 = 0.33;
        let (authored, chest) =
            (|part: ObjectId| self.model.objects[part].authored_pose, poses[self.chest].rotation);
        poses[self.head].rotation = chest.rotate_towards(gaze, MOST_HEAD_TURN);
        for (([upper_arm, forearm, ..], hand), outward) in self.limbs.into_iter().zip(hands).zip([-1.0, 1.0])
        {
            let Some(hand) = hand else { continue };
            let (hanging, upper) =
                (authored(forearm).translation - authored(upper_arm).translation).normalize_and_length();
            let (shoulder, [upper, lower]) =
                (poses[upper_arm].translation, [upper, FOREARM].map(|length| length * Self::scale(body)));
            let way = (hand - shoulder).normalize_or(Vec3::NEG_Y);
            let reach = hand.distance(shoulder).clamp(0.3 * (upper + lower), 0.99 * (upper + lower));
            // The law of cosines puts the elbow on a circle, and it hangs down and a little out.
            let along = (upper * upper - lower * lower + reach * reach) / (2.0 * reach);
            let aside =
                (chest * Vec3::new(0.5 * outward, -1.0, 0.3)).reject_from_normalized(way).normalize_or_zero();
            let elbow = shoulder + way * along + aside * (upper * upper - along * along).max(0.0).sqrt();
            let aimed =
                |rest: Vec3, to: Vec3| Quat::from_rotation_arc(chest * rest, to.normalize_or(way)) * chest;
            poses[upper_arm].rotation = aimed(hanging, elbow - shoulder);
            poses[forearm] = Pose::from_parts(elbow, aimed(Vec3::NEG_Y, shoulder + way * reach - elbow));
        }
    }

    /// How much the model is scaled to fit a body.
    pub fn scale(body: &Body) -> f32 {
        if *body == Body::WHEELCHAIR { 1.0 } else { body.eye_height / Body::STANDING.eye_height }
    }
}
