//! Picking, dragging, turning and holding objects: Begin, Update, End and Cancel, written once for
//! the mouse and the controllers.

mod arcball;
mod carried;
mod footprint;
mod hold;
mod sliding;
mod sweep;

use glam::Vec3;

pub use self::carried::CarriedGroup;
pub use self::footprint::Footprint;
use self::hold::{Grip, Hold};
use self::sliding::Sliding;
use super::physics::Physics;
use super::world::World;
use crate::math::{Pose, forward};
use crate::model::ObjectId;
use crate::spatial_index::RayHit;

/// How far a pointer's ray reaches, in metres.
const MAX_PICK_DISTANCE: f32 = 60.0;
/// A palm within this many metres of an object touches it.
const TOUCH_DISTANCE: f32 = 0.07;

/// A mouse or a controller, in the world.
#[derive(Clone, Copy, Debug, Default)]
pub struct Pointer {
    pub pose: Pose,
    /// Whether the left button or the trigger is down.
    pub drag: bool,
    /// Whether the right button or the grip is down.
    pub rotate: bool,
    /// The position of a hand's palm. With `rotate`, the hand takes hold of what it touches.
    pub palm: Option<Vec3>,
    pub velocity: Option<Vec3>,
    /// What this frame multiplies the drag distance by, as a natural logarithm.
    pub push: f32,
    /// How far this frame turns what is held, in radians about the vertical.
    pub twist: f32,
    /// How far a mouse's wheel turned in this frame, away from the person.
    pub wheel_notches: f32,
    /// The pointer is on a menu or through a wall, and cannot begin a drag.
    pub is_blocked: bool,
    /// A press adds to the selection, and begins no drag.
    pub extends_selection: bool,
    /// How far along the ray the model begins and ends, in the dollhouse.
    pub within: Option<[f32; 2]>,
}

impl Pointer {
    /// The first surface along its ray.
    pub fn cast(&self, world: &World) -> Option<RayHit> {
        let ([near, far], direction) = (self.within.unwrap_or([0.0, MAX_PICK_DISTANCE]), forward(&self.pose));
        let from = self.pose.translation + direction * near;
        let hit = world.spatial.cast_ray(from, direction, far - near, |part| world.stops_rays(part))?;
        Some(RayHit { distance: hit.distance + near, ..hit })
    }
}

/// What a pointer would pick.
#[derive(Clone, Copy, Debug)]
pub struct Pick {
    /// The distance in metres to the first surface along the ray, or to the grabbed point.
    pub distance: Option<f32>,
    /// The first surface along the ray, unless something is held.
    pub hit: Option<RayHit>,
    /// The movable object that the ray hits.
    pub object: Option<ObjectId>,
    /// The movable object that the palm touches.
    pub touched: Option<ObjectId>,
}

/// A pulse that a controller should give.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Haptic {
    Hover,
    Release,
    Grab,
    Bump,
}

/// What one pointer hovers over or holds.
#[derive(Default)]
pub struct Dragger {
    /// The pointer, or `None` while it is not tracked.
    pub pointer: Option<Pointer>,
    pub pick: Option<Pick>,
    pub haptic: Option<Haptic>,
    /// Whether a drag was cancelled in this frame.
    pub was_cancelled: bool,
    hold: Option<Hold>,
}

/// Where a pointer would have the game piece that it holds.
pub struct DragTarget {
    pub pointer: Pose,
    /// Where the piece's origin would be if nothing constrained it.
    pub origin: Vec3,
    pub is_in_hand: bool,
    /// The offset from the piece's origin to the grabbed point.
    offset: Vec3,
}

impl DragTarget {
    /// The origin at this height that keeps the grabbed point under the ray, if the ray gets there.
    pub fn at_height(&self, height: f32) -> Option<Vec3> {
        let (from, direction) = (self.pointer.translation - self.offset, forward(&self.pointer));
        let distance = (height - from.y) / direction.y;
        (0.0..MAX_PICK_DISTANCE).contains(&distance).then(|| from + direction * distance)
    }
}

/// The settings that both pointers share in a frame.
#[derive(Clone, Copy)]
pub struct DragFrame<'a> {
    pub dt: f32,
    /// Puts back whatever is held.
    pub cancel: bool,
    /// What a ray takes hold of slides upright over the floor.
    pub slides: bool,
    /// The selected furniture. Whoever takes hold of one piece carries them all.
    pub group: &'a [ObjectId],
}

/// Runs a frame for both pointers.
pub fn update(
    draggers: &mut [Dragger; 2],
    pointers: [Option<Pointer>; 2],
    world: &mut World,
    physics: &mut Physics,
    frame: DragFrame,
) {
    let [first, second] = draggers;
    (first.haptic, second.haptic) = (None, None);
    // A hand that takes an object over goes first, or one that lets go in the same frame would drop it.
    let mut order = [(first, pointers[0]), (second, pointers[1])];
    order.sort_by_key(|(dragger, _)| dragger.hold.is_some());
    let [(first, first_pointer), (second, second_pointer)] = order;
    first.update(first_pointer, second, world, physics, frame);
    second.update(second_pointer, first, world, physics, frame);
}

impl Dragger {
    pub fn held(&self) -> Option<ObjectId> {
        self.hold.as_ref().map(|hold| hold.carried.object)
    }

    /// What it holds, and all that stands on that.
    pub fn carried_objects(&self) -> impl Iterator<Item = ObjectId> {
        self.hold.iter().flat_map(|hold| hold.carried.objects())
    }

    pub fn is_rotating(&self) -> bool {
        matches!(self.hold, Some(Hold { grip: Grip::Ball(_), .. }))
    }

    pub fn is_in_hand(&self) -> bool {
        matches!(self.hold, Some(Hold { grip: Grip::Hand(_), .. }))
    }

    /// Gives a line from each side of the thing that is being slid, if any, to the nearest obstacle.
    pub fn clearances(&self) -> &[[Vec3; 2]] {
        match &self.hold {
            Some(Hold { grip: Grip::Floor(sliding), .. }) => &sliding.clearances,
            _ => &[],
        }
    }

    /// Puts back what it holds, at once.
    pub fn cancel(&mut self, world: &mut World, physics: &mut Physics) {
        if let Some(hold) = self.hold.take() {
            hold.carried.put_back(world, physics);
        }
    }

    pub fn drag_target(&self) -> Option<DragTarget> {
        let (hold, pointer) = (self.hold.as_ref()?, self.pointer?.pose);
        let origin = hold.wanted.translation;
        let offset = pointer.translation + forward(&pointer) * hold.distance - origin;
        Some(DragTarget { pointer, origin, is_in_hand: self.is_in_hand(), offset })
    }

    /// What pressing a button would pick.
    pub fn hovered(&self) -> Option<ObjectId> {
        self.pick.filter(|_| self.hold.is_none()).and_then(|picked| picked.touched.or(picked.object))
    }

    fn update(
        &mut self,
        pointer: Option<Pointer>,
        other: &mut Self,
        world: &mut World,
        physics: &mut Physics,
        DragFrame { dt, cancel, slides, group }: DragFrame,
    ) {
        let before = std::mem::replace(&mut self.pointer, pointer);
        self.was_cancelled = self.hold.is_some() && (cancel || pointer.is_none());
        if self.was_cancelled {
            self.cancel(world, physics);
        }
        let Some(pointer) = pointer else {
            self.pick = None;
            return;
        };
        // Buttons that were down when tracking came back are not presses.
        let before = before.unwrap_or(pointer);

        if let Some(mut hold) = self.hold.take() {
            let is_gripped = pointer.rotate || (pointer.drag && !matches!(hold.grip, Grip::Hand(_)));
            if is_gripped {
                self.haptic = hold.follow(&pointer, world, dt).then_some(Haptic::Bump);
                self.pick =
                    Some(Pick { distance: Some(hold.distance), hit: None, object: None, touched: None });
                self.hold = Some(hold);
                return;
            }
            let motion = hold.release_velocity(&pointer);
            hold.carried.let_go(world, physics, motion);
            self.haptic = Some(Haptic::Release);
        }

        let old_target = self.hovered();
        let picked = pick(&pointer, world, other.held());
        self.pick = Some(picked);
        if self.haptic.is_none() && self.hovered().is_some_and(|target| Some(target) != old_target) {
            self.haptic = Some(Haptic::Hover);
        }
        let (drags, rotates) = (pointer.drag && !before.drag, pointer.rotate && !before.rotate);
        let in_hand = picked.touched.filter(|_| rotates);
        let Some(object) =
            in_hand.or(picked.object).filter(|_| (drags || rotates) && !cancel && !pointer.extends_selection)
        else {
            return;
        };

        let carried = match other.hold.take_if(|hold| hold.carried.object == object) {
            Some(passed) => passed.carried,
            None => CarriedGroup::pick_up(
                world,
                physics,
                object,
                if group.contains(&object) { group } else { &[] },
            ),
        };
        let mut hold =
            Hold::begin(carried, &pointer, in_hand.is_some(), picked.distance.unwrap_or(0.0), world);
        if slides && in_hand.is_none() && !hold.carried.is_game_piece {
            let footprint =
                Footprint::of(world.scene.object(object), &physics.hulls.of(&world.scene, object));
            hold.grip =
                Grip::Floor(Sliding::new(footprint, world.pose(object), &pointer.pose, hold.distance));
        }
        self.hold = Some(hold);
        self.haptic = Some(Haptic::Grab);
    }
}

fn pick(pointer: &Pointer, world: &World, in_other_hand: Option<ObjectId>) -> Pick {
    let is_free = |&object: &ObjectId| {
        !pointer.is_blocked
            && world.is_pickable(object)
            && (!world.is_carried(object) || Some(object) == in_other_hand)
    };
    let free = |part| world.movable(part).filter(is_free);
    let hit = pointer.cast(world);
    let touched = pointer.palm.and_then(|palm| {
        let near = |point| world.spatial.nearest_part(point, TOUCH_DISTANCE, |part| free(part).is_some());
        let nearest =
            [palm, pointer.pose.translation].into_iter().filter_map(near).min_by(|a, b| a.1.total_cmp(&b.1));
        nearest.and_then(|(part, _)| free(part)).or_else(|| world.surrounding(palm).filter(is_free))
    });
    Pick { distance: hit.map(|hit| hit.distance), hit, object: hit.and_then(|hit| free(hit.part)), touched }
}
