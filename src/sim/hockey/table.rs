//! The puck, two mallets and the rails, with swept contacts. A `Vec2` is the scene's x and z.

use glam::{Vec2, vec2};

/// The distance from the table's centre to its rails. The near end is +Z. All lengths here are in metres.
pub const HALF_SIZE: Vec2 = vec2(0.5, 0.8);
pub const GOAL_HALF_WIDTH: f32 = 0.16;
pub const PUCK_RADIUS: f32 = 0.06;
pub const MALLET_RADIUS: f32 = 0.08;
/// The distance between the centres of a puck and a mallet that touch.
pub const CONTACT_DISTANCE: f32 = PUCK_RADIUS + MALLET_RADIUS;
/// Where the mallets wait for a serve, from the centre line.
pub const MALLET_START: f32 = 0.65;
/// The players, as indices.
pub const NEAR: usize = 0;
pub const FAR: usize = 1;
/// The share of its speed that the puck keeps in each sixtieth of a second.
const SPEED_RETAINED: f32 = 0.99;
const POCKET_DEPTH: f32 = 0.16;
/// The puck's top speed, in metres a second, is twice the fastest mallet's. Only repeated strikes could pass it.
pub const MAX_PUCK_SPEED: f32 = 40.0;
/// More contacts than this in one step mean that the puck is wedged.
const MAX_CONTACTS: usize = 24;
/// A mallet that pushes the puck at a rail this near is pinching it.
const PINCH_DISTANCE: f32 = 0.015;

/// The positions of the puck and the mallets, and the puck's velocity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HockeyTable {
    pub puck: Vec2,
    pub velocity: Vec2,
    pub mallets: [Vec2; 2],
}

/// A collision of the puck with a mallet or a rail.
#[derive(Clone, Copy, Debug)]
pub struct Contact {
    /// The mallet that was hit, or `None` for a rail.
    pub mallet: Option<usize>,
    pub at: Vec2,
    /// The closing speed.
    pub speed: f32,
}

/// The direction of a player's own end, along z.
pub fn end_sign(player: usize) -> f32 {
    if player == NEAR { 1.0 } else { -1.0 }
}

/// The nearest place to `wanted` where a player's mallet is wholly in their half.
pub fn in_own_half(player: usize, wanted: Vec2) -> Vec2 {
    let (flip, limit) = (vec2(1.0, end_sign(player)), HALF_SIZE - MALLET_RADIUS);
    (wanted * flip).clamp(vec2(-limit.x, MALLET_RADIUS), limit) * flip
}

impl HockeyTable {
    /// Moves on by `dt`, in which each mallet goes straight to its target unless a pinched puck stops it.
    pub fn advance(&mut self, targets: [Vec2; 2], dt: f32, mut on_contact: impl FnMut(Contact)) {
        let mut strokes = [NEAR, FAR].map(|i| (targets[i] - self.mallets[i]) / dt);
        let (mut time_left, mut was_pinched) = (dt, false);
        for contacts in 0.. {
            let with_mallets = [NEAR, FAR].into_iter().filter_map(|i| {
                let (time, normal) =
                    sweep_disc(self.puck - self.mallets[i], self.velocity - strokes[i], CONTACT_DISTANCE)?;
                Some((time, normal, Some(i)))
            });
            let with_rails = self.sweep_rails(self.velocity).map(|(time, normal)| (time, normal, None));
            let first = with_mallets
                .chain(with_rails)
                .filter(|(time, ..)| *time <= time_left)
                .min_by(|a, b| a.0.total_cmp(&b.0));

            let time = first.map_or(time_left, |(time, ..)| time);
            self.puck += self.velocity * time;
            self.mallets = [NEAR, FAR].map(|i| self.mallets[i] + strokes[i] * time);
            time_left -= time;
            let Some((_, normal, mallet)) = first else { break };
            if contacts >= MAX_CONTACTS {
                (self.velocity, strokes) = (Vec2::ZERO, [Vec2::ZERO; 2]);
                continue;
            }

            let stroke = mallet.map_or(Vec2::ZERO, |i| strokes[i]);
            let closing = (stroke - self.velocity).dot(normal);
            // Bouncing between a rail and an oncoming mallet would pump the puck to any speed.
            let is_pinched = stroke.dot(normal) > 0.0
                && self.sweep_rails(normal).is_some_and(|(gap, _)| gap < PINCH_DISTANCE);
            self.velocity = (self.velocity + normal * closing * if is_pinched { 1.01 } else { 2.0 })
                .clamp_length_max(MAX_PUCK_SPEED);
            // A pinch makes no sound, or it would rattle in every step.
            was_pinched |= is_pinched;
            if !was_pinched {
                on_contact(Contact { mallet, at: self.puck - normal * PUCK_RADIUS, speed: closing });
            }
        }
        self.velocity *= SPEED_RETAINED.powf(dt * 60.0);
    }

    /// When a puck moving at `velocity` would first meet a rail or a pocket's wall, and the normal there.
    fn sweep_rails(&self, velocity: Vec2) -> Option<(f32, Vec2)> {
        let back = HALF_SIZE.y + POCKET_DEPTH;
        // This quarter of the outline is mirrored into the other three.
        let outline = [
            vec2(HALF_SIZE.x, 0.0),
            HALF_SIZE,
            vec2(GOAL_HALF_WIDTH, HALF_SIZE.y),
            vec2(GOAL_HALF_WIDTH, back),
            vec2(0.0, back),
        ];
        let mirrors = [vec2(1.0, 1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, -1.0)];
        let impacts = mirrors.into_iter().flat_map(|mirror| {
            let corner = move |i: usize| outline[i] * mirror;
            let post = sweep_disc(self.puck - corner(2), velocity, PUCK_RADIUS);
            (0..4)
                .filter_map(move |i| sweep_rail(self.puck - corner(i), velocity, corner(i + 1) - corner(i)))
                .chain(post)
        });
        impacts.min_by(|a, b| a.0.total_cmp(&b.0))
    }
}

/// When a point at `from`, moving at `velocity`, comes within `radius` of the origin; and the normal there.
fn sweep_disc(from: Vec2, velocity: Vec2, radius: f32) -> Option<(f32, Vec2)> {
    let (closing, outside) = (-from.dot(velocity), (from.length_squared() - radius * radius).max(0.0));
    let discriminant = closing * closing - velocity.length_squared() * outside;
    (closing > 1e-7 && discriminant >= 0.0).then(|| {
        let time = outside / (closing + discriminant.sqrt());
        (time, (from + velocity * time).normalize_or(Vec2::Y))
    })
}

/// Finds when the puck meets a straight rail, which runs from the origin to `span`, and the normal there.
fn sweep_rail(from: Vec2, velocity: Vec2, span: Vec2) -> Option<(f32, Vec2)> {
    let across = span.perp().normalize();
    let normal = across * across.dot(from).signum();
    let closing = -velocity.dot(normal);
    let time = (from.dot(normal) - PUCK_RADIUS).max(0.0) / closing;
    let along = (from + velocity * time).dot(span) / span.length_squared();
    (closing > 1e-7 && (-1e-4..=1.0 + 1e-4).contains(&along)).then_some((time, normal))
}
