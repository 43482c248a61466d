//! The hard rules for one piece: it is in no wall or other piece, in no door's swing, on no stair, and not tall before a window.

use glam::{Vec3, Vec3Swizzles};

use super::{Furnisher, Placed, Spot, WALL_GAP};
use crate::math::{on_ground, yaw_of};
use crate::region;
use crate::remodel::shape::Zone;
use crate::sim::is_empty;
use crate::staging::group::{Item, Stance};
use crate::staging::room_survey::Window;

const HUNG_GAP: f32 = 0.003;
/// Two boxes that overlap by less only touch.
const TOUCH: f32 = 0.0008;
/// What is within this of a window is before it. There it is no taller than the sill allows, or than a worktop.
const BEFORE_WINDOW: f32 = 0.6;
pub const LOW: f32 = 1.0;
const OVER_SILL: f32 = 0.36;

pub fn overlap(one: &Zone, other: &Zone) -> bool {
    one.bounds.mins.y < other.bounds.maxs.y
        && other.bounds.mins.y < one.bounds.maxs.y
        && one.grown(Vec3::splat(-TOUCH)).intersects(other)
}

impl Furnisher<'_> {
    pub(super) fn access_of(&self, item: &Item, spot: Spot) -> impl Iterator<Item = Zone> {
        item.access.into_iter().flatten().map(move |[middle, size]| {
            spot.zone(
                item.foot + on_ground(middle).rotate_y(item.turn.to_radians()),
                on_ground(size).with_y(LOW),
                item.turn,
            )
        })
    }

    /// Where an item would be, if it breaks no rule there but perhaps that of reach.
    pub fn fitted(&self, item: &Item, spot: Spot, is_backed: bool) -> Option<Placed> {
        let (survey, mut size, mut foot) = (self.survey, item.size(), item.foot);
        let mut sized = item.size;
        match item.stance {
            Stance::Hung | Stance::Draped => foot.z = size.z / 2.0 + HUNG_GAP - WALL_GAP,
            Stance::Overhead(lowest) => {
                let ceiling = survey.ceiling_over(spot.zone(foot, size, 0.0).foot())?;
                if item.piece.is_fitted() {
                    size.y = ((ceiling - lowest) * 10.0).floor().min(30.0) / 10.0;
                    sized = Some(size);
                }
                (size.y > 0.35 || !item.piece.is_fitted()).then_some(())?;
                foot.y = Some(ceiling - size.y - 0.001).filter(|&own| own >= lowest - 0.01)?;
            }
            Stance::Standing | Stance::OnTop | Stance::Rug => {}
        }
        let zone = spot.zone(foot, size, item.turn);
        let placed =
            Placed { name: item.piece.name, size: sized, zone, stance: item.stance, is_always_on: false };
        (self.has_space_for(&placed)
            && self.is_held(&placed, is_backed && item.foot.z < size.z / 2.0 + 0.1)
            && self.can_be_used(item, spot))
        .then_some(placed)
    }

    fn has_space_for(&self, &Placed { zone, stance, .. }: &Placed) -> bool {
        let (survey, height) = (self.survey, zone.bounds.maxs.y - self.survey.level());
        let is_rug = stance == Stance::Rug;
        let is_in_room = || {
            zone.grown(Vec3::new(-0.04, 0.0, -0.04).max(-zone.size() / 2.0))
                .moved(zone.normal() * 0.03)
                .outline()
                .iter()
                .all(|&own| region::distance_to(&survey.outline, own) < 0.1)
        };
        let before_window = |own: &Window| {
            let front = own
                .zone
                .grown(Vec3::new(-0.03, 0.0, BEFORE_WINDOW / 2.0))
                .moved(own.zone.normal() * BEFORE_WINDOW / 2.0);
            let sill = own.zone.foot().y - survey.level();
            height > LOW.max((sill + OVER_SILL).min(1.25)).max(sill) && overlap(&zone, &front)
        };
        !survey.ways.iter().any(|own| overlap(&zone, own))
            && !self
                .placed
                .iter()
                .any(|own| (own.stance == Stance::Rug) == is_rug && overlap(&zone, &own.zone))
            && (stance != Stance::Standing || !self.in_use.iter().any(|own| overlap(&zone, own)))
            && !survey.kept_clear.iter().any(|own| overlap(&zone, own))
            && !survey.fittings.iter().any(|own| {
                let bears_it = stance == Stance::OnTop && own.zone.contains(zone.foot());
                (is_rug || own.zone.size().y > 0.04) && !bears_it && overlap(&zone, &own.zone)
            })
            && (matches!(stance, Stance::Draped | Stance::Overhead(_))
                || !survey.windows.iter().any(before_window))
            && is_in_room()
            && {
                let (lift, spare) = match stance {
                    Stance::Standing => (0.03, 0.012),
                    Stance::Rug => (0.02, 0.05),
                    // Only the rose touches a sloping ceiling.
                    Stance::Overhead(_) => {
                        (0.0, -(zone.size().xz().max_element() / 2.0).min(zone.size().y * 0.6))
                    }
                    Stance::OnTop | Stance::Hung | Stance::Draped => (0.0, 0.012),
                };
                let (size, yaw) =
                    (zone.size() + Vec3::new(0.004, spare - lift, 0.004), yaw_of(-zone.normal()));
                is_empty(survey.world, zone.foot() + Vec3::Y * lift, size, yaw, |_| true)
            }
    }

    /// Whether a piece has the floor under it, or the wall behind it, that it needs.
    fn is_held(&self, &Placed { zone, stance, .. }: &Placed, is_backed: bool) -> bool {
        let (survey, [low, high]) = (self.survey, zone.limits(1).map(|own| own - self.survey.level()));
        let has_floor = || {
            let under = zone.grown(Vec3::splat(-0.03)).outline().into_iter().chain([zone.centre().xz()]);
            under.into_iter().all(|at| {
                let from = on_ground(at).with_y(survey.level() + 0.04);
                survey
                    .world
                    .spatial
                    .cast_ray(from, Vec3::NEG_Y, 0.07, |part| survey.world.owner(part).is_none())
                    .is_some()
            })
        };
        match stance {
            Stance::Standing => {
                (!is_backed || survey.wall_behind(&zone, 0.15, [0.15, 0.3]).is_some())
                    && has_floor()
                    && survey.walkways.clearance_at(zone.centre()) > 0.0
            }
            Stance::Rug => has_floor(),
            Stance::Hung => survey.wall_behind(&zone, 0.02, [low + 0.01, high - 0.01]).is_some(),
            Stance::Draped | Stance::OnTop | Stance::Overhead(_) => true,
        }
    }

    fn can_be_used(&self, item: &Item, spot: Spot) -> bool {
        self.access_of(item, spot).all(|zone| {
            let inner = zone.grown(Vec3::new(-0.06, 0.0, -0.06));
            let is_free = |at| self.walkways.clearance_at(on_ground(at)) > 0.0;
            inner.outline().into_iter().chain([zone.centre().xz()]).all(is_free)
                && !self.placed.iter().any(|own| own.stance == Stance::Standing && overlap(&inner, &own.zone))
        })
    }
}
