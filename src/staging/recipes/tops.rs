//! Dresses the furniture that was there before: bedding on a bare bed, cushions on a bare sofa, and things on bare tops.

use glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::costs::*;
use crate::layout::RoomUse;
use crate::remodel::shape::Zone;
use crate::staging::fittings::{Fitting, Kind};
use crate::staging::furnisher::{Furnisher, Spot, WALL_GAP};
use crate::staging::group::{Group, size_of};

/// A top is bare where its heights differ by less.
const FLAT: f32 = 0.012;
const ON_WORKTOPS: [&str; 7] =
    ["Kettle", "Fruit bowl", "Storage jars", "Small plant", "Toaster", "Coffee machine", "Bread board"];

pub fn dress_fittings(room: &mut Furnisher) {
    let survey = room.survey;
    for &Fitting { kind, zone, .. } in
        survey.fittings.iter().filter(|own| own.zone.size().xz().min_element() > 0.3)
    {
        let length = zone.size().xz().max_element();
        let things = match kind {
            Kind::Bed => {
                make_bed(room, &zone);
                continue;
            }
            Kind::Sofa => {
                add_cushions(room, &zone);
                continue;
            }
            _ if !(0.3..1.1).contains(&(zone.bounds.maxs.y - survey.level())) => continue,
            Kind::KitchenUnit => {
                let lacking =
                    ON_WORKTOPS.into_iter().filter(|&name| room.placed.iter().all(|own| own.name != name));
                Vec::from_iter(lacking.take((length / 1.2).ceil() as usize))
            }
            Kind::Basin => {
                add_basin(room, &zone);
                continue;
            }
            Kind::Bedside | Kind::CoffeeTable | Kind::Table if length < 0.7 => vec![table_lamp(room)],
            Kind::CoffeeTable | Kind::Table => vec!["Tulips", "Books"],
            Kind::Desk => vec!["Laptop"],
            Kind::Storage if room.brief.room_use != RoomUse::Bathroom => vec!["Vase"],
            _ => continue,
        };
        let (spot, size) = seen_from(room, &zone, |size| size.x >= size.y);
        for (index, name) in things.iter().enumerate() {
            let x = size.x * 0.8 * ((index as f32 + 0.5) / things.len() as f32 - 0.5);
            rest(room, Group::new().resting(name, Vec3::X * x), spot, &zone, size_of(name).xz() * 0.6);
        }
    }
}

fn make_bed(room: &mut Furnisher, zone: &Zone) {
    // Only a king-size bed is about square.
    let (spot, size) = seen_from(room, zone, |size| size.x < size.y + 0.15);
    // A bed that has pillows of its own is flat only below them.
    let sizes = [
        ("Bedding", 0.0),
        ("Bedding", 0.06),
        ("Bedding", 0.15),
        ("Duvet", 0.35),
        ("Duvet", 0.5),
        ("Duvet", 0.65),
    ];
    let made = sizes.into_iter().any(|(name, at_head)| {
        let own = size - 0.03 - vec2(0.0, at_head);
        let bedding =
            Group::new().resting(name, Vec3::Z * at_head / 2.0).sized(|usual| vec3(own.x, usual.y, own.y));
        rest(room, bedding, spot, zone, own * 0.8)
    });
    let wall = room.survey.world.spatial.cast_ray(spot.at + Vec3::Y * 1.5, -spot.facing, size.y, |_| true);
    if let Some(wall) = wall.filter(|_| made) {
        let head = Spot { at: wall.point.with_y(spot.at.y) + spot.facing * WALL_GAP, ..spot };
        room.put(&Group::new().hung("Picture of hills", 0.0, 1.3).required(), head, true);
        room.feature = room.feature.or(Some(head));
    }
}

/// A washstand that is open at the top has its basin in another trade's model.
fn add_basin(room: &mut Furnisher, zone: &Zone) {
    let (spot, size) = seen_from(room, zone, |_| true);
    let top = zone.bounds.maxs.y - room.survey.level();
    if top_at(room, zone, spot.at).is_none_or(|own| own < top - 0.35) {
        let basin = Group::new().resting("Basin on a top", Vec3::Y * (top + 0.002));
        room.put(&basin.sized(|own| vec3(size.x - 0.01, own.y, size.y - 0.01)).required(), spot, false);
    }
}

fn add_cushions(room: &mut Furnisher, zone: &Zone) {
    let (spot, size) = seen_from(room, zone, |size| size.x >= size.y);
    for (name, x) in [("Cushion", 0.42 - size.x / 2.0), ("Plain cushion", size.x / 2.0 - 0.42)] {
        let _has_place = (0..6u8).any(|step| {
            let foot = vec3(x, 0.0, 0.18 - size.y / 2.0 + 0.04 * f32::from(step));
            rest(room, Group::new().resting(name, foot), spot, zone, vec2(0.3, 0.15))
        });
    }
}

/// A fitting's middle and its front, with its width and depth, of those that `suit`. Its back is its higher side, or else
/// the one with less floor.
fn seen_from(room: &Furnisher, zone: &Zone, suits: impl Fn(Vec2) -> bool) -> (Spot, Vec2) {
    let (at, [wide, deep]) = (zone.foot().with_y(room.survey.level()), [zone.size().xz(), zone.size().zx()]);
    let sides = [(zone.normal(), wide), (-zone.normal(), wide), (zone.along, deep), (-zone.along, deep)];
    let openness = |&(facing, size): &(Vec3, Vec2)| {
        let height = |way: f32| top_at(room, zone, at + facing * way * (size.y / 2.0 - 0.04)).unwrap_or(0.0);
        let behind = room.run(at - facing * (size.y / 2.0 + 0.1), -facing).min(1.0);
        let before = room.run(at + facing * (size.y / 2.0 + 0.1), facing).min(1.0);
        100.0 * f32::from(suits(size))
            + 10.0
                * (height(-1.0) - height(1.0)).clamp(-0.3, 0.3)
                * f32::from(height(-1.0).min(height(1.0)) > 0.2)
            + before
            - behind
    };
    let (facing, size) =
        sides.into_iter().max_by(|a, b| openness(a).total_cmp(&openness(b))).unwrap_or(sides[0]);
    (Spot { at, facing }, size)
}

/// The height of a fitting's top at a point, from the floor.
fn top_at(room: &Furnisher, zone: &Zone, at: Vec3) -> Option<f32> {
    let from = at.with_y(zone.bounds.maxs.y + 0.01);
    let hit = room.survey.world.spatial.cast_ray(from, Vec3::NEG_Y, zone.size().y, |_| true)?;
    Some(hit.point.y - room.survey.level())
}

/// Lowers a group's one piece onto a fitting, if that is flat under so much of it.
fn rest(room: &mut Furnisher, group: Group, spot: Spot, zone: &Zone, base: Vec2) -> bool {
    let (mut group, corners) =
        (group.required(), [Vec2::ZERO, Vec2::ONE, Vec2::NEG_ONE, vec2(1.0, -1.0), vec2(-1.0, 1.0)]);
    let heights = corners.map(|corner| {
        let at = group.items[0].foot.xz() + corner * base / 2.0;
        top_at(room, zone, spot.at + spot.along() * at.x + spot.facing * at.y).unwrap_or(f32::NAN)
    });
    let top = heights.into_iter().fold(0.0, f32::max);
    group.items[0].foot.y = top + 0.002;
    heights.iter().all(|own| top - own < FLAT) && top > 0.2 && room.put(&group, spot, false)
}
