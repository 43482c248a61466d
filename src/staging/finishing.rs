//! Chooses a room's floor, walls and skirting, and finishes the file's furniture where that has none.

use glam::Vec3;
use xxhash_rust::xxh3::xxh3_64;

use super::fittings::{Fitting, Kind};
use super::furnisher::Furnisher;
use super::point_in;
use crate::arrange::Arrangement;
use crate::arrange::room_faces::{RoomFace, faces_of, has_own_finish, is_fabric};
use crate::layout::{Alternative, Finish, FinishSurface, FinishTarget, RoomSurface, RoomUse, Style};
use crate::math::{BoundingVolume, linear_colour};
use crate::region;

/// A floor or the walls get a finish if more than this share of them has none.
const MIN_BARE_SHARE: f32 = 0.2;

/// A built-in surface, or a paint in sRGB.
#[derive(Clone, Copy)]
enum Coat {
    Surface(&'static str),
    Paint(u32),
    /// Linen with this tint.
    Cloth(u32),
}

use Coat::{Cloth, Paint, Surface};

struct Scheme {
    /// The floors of living rooms, of kitchens and of bathrooms.
    floors: [&'static str; 3],
    /// The walls of living rooms, of bedrooms and of bathrooms.
    walls: [Coat; 3],
    /// The walls behind a sofa, a bed, a child's bed and a bath.
    features: [Coat; 4],
    skirting: u32,
    /// What a sofa, kitchen units and a worktop get, where the file has them all in one plain colour.
    sofa: u32,
    units: u32,
    worktop: &'static str,
}

fn scheme(style: Style) -> Scheme {
    match style {
        Style::Classic => Scheme {
            floors: ["Oak herringbone", "Limestone", "Chequerboard"],
            walls: [Paint(0xe9e2d4), Paint(0xe8dfd4), Surface("Metro tiles")],
            features: [Paint(0x8fa394), Paint(0xc9a798), Paint(0xa9c2cc), Surface("Green metro tiles")],
            skirting: 0xeeece6,
            sofa: 0xa3b59c,
            units: 0x7d9484,
            worktop: "White marble",
        },
        Style::Nordic => Scheme {
            floors: ["Pale ash boards", "Pale ash boards", "Terrazzo"],
            walls: [Paint(0xeceae6), Paint(0xe6e6e4), Surface("White tiles")],
            features: [Paint(0xc3cbc8), Paint(0xaab6be), Paint(0xe0cdbf), Surface("Terrazzo")],
            skirting: 0xf0efec,
            sofa: 0xd4dcea,
            units: 0xe4e3de,
            worktop: "Oak veneer",
        },
        Style::Loft => Scheme {
            floors: ["Concrete", "Concrete", "Slate"],
            walls: [Paint(0xd6d3cd), Paint(0xd2cfca), Surface("Metro tiles")],
            features: [Surface("Red brick"), Paint(0x565b5e), Surface("Painted brick"), Surface("Concrete")],
            skirting: 0x3c3e40,
            sofa: 0x74777f,
            units: 0x45484c,
            worktop: "Concrete",
        },
        Style::Coastal => Scheme {
            floors: ["Oak boards", "Terracotta", "White marble"],
            walls: [Paint(0xe7ecec), Paint(0xe2eaee), Surface("White tiles")],
            features: [Paint(0x8fb2c6), Paint(0x50749a), Paint(0xbfdcd6), Surface("Blue mosaic")],
            skirting: 0xf0f0ee,
            sofa: 0xffffff,
            units: 0x4a6f96,
            worktop: "White marble",
        },
    }
}

/// A surface that the file or the user has finished is left as it is.
pub fn finishes(furnisher: &Furnisher, arrangement: &Arrangement, shown: &Alternative) -> Vec<Finish> {
    let (survey, room_use, frame) = (furnisher.survey, furnisher.brief.room_use, arrangement.frame());
    let (world, Scheme { floors, walls, features, skirting, .. }) = (survey.world, scheme(furnisher.style));
    let (floor, wall) = match room_use {
        RoomUse::Terrace | RoomUse::Garage | RoomUse::Other => return Vec::new(),
        RoomUse::Bathroom => (floors[2], walls[2]),
        RoomUse::Wc => (floors[2], if furnisher.brief.is_at_work { walls[2] } else { features[2] }),
        RoomUse::Kitchen | RoomUse::Utility | RoomUse::Store => (floors[1], walls[0]),
        RoomUse::Office | RoomUse::Meeting if furnisher.brief.is_at_work => ("Grey carpet", walls[0]),
        RoomUse::Bedroom | RoomUse::Child => {
            (if furnisher.style == Style::Loft { "Walnut boards" } else { floors[0] }, walls[1])
        }
        RoomUse::Living | RoomUse::Dining | RoomUse::Hall | RoomUse::Office | RoomUse::Meeting => {
            (floors[0], walls[0])
        }
    };
    let is_here = |point| frame.to_world(point).is_ok_and(|at| survey.room.contains(at));
    let is_bare = |faces: &[RoomFace]| {
        let parts = || faces.iter().flat_map(|own| &own.parts);
        // A slab shows in the doorways of a room that has its own floor, and that is nothing to finish.
        let has_bare_area = || {
            let bare = faces_of(world, survey.room, |part| !has_own_finish(world, part));
            let bare = bare.iter().filter(|own| own.is_wall() == faces[0].is_wall());
            let area = |face: &RoomFace| region::area(&face.region);
            bare.map(area).sum::<f32>() > MIN_BARE_SHARE * faces.iter().map(area).sum::<f32>()
        };
        parts().any(|&part| !has_own_finish(world, part))
            && parts().all(|&part| !world.scene.material_of(part).is_finish)
            && (parts().all(|&part| !has_own_finish(world, part)) || has_bare_area())
    };
    let point = frame.to_layout(point_in(survey.room));
    let of_room = [
        (RoomSurface::Floor, Surface(floor), is_bare(&survey.floors)),
        (RoomSurface::Walls, wall, is_bare(&survey.walls)),
        (RoomSurface::Skirting, Paint(skirting), matches!(wall, Paint(_)) && !survey.walls.is_empty()),
    ];
    let is_finished = |wanted| {
        shown.finishes.iter().any(|own| matches!(own.on, FinishTarget::Room { point, surface } if surface == wanted && is_here(point)))
    };
    let of_room = of_room.into_iter().filter(|&(surface, _, is_due)| is_due && !is_finished(surface));

    let has_painted_face = shown.finishes.iter().any(
        |own| matches!(own.on, FinishTarget::Face { point, normal, .. } if is_here(point + normal * 0.2)),
    );
    let feature =
        furnisher.feature.filter(|_| !has_painted_face && is_bare(&survey.walls)).and_then(|spot| {
            let hit = world
                .spatial
                .cast_ray(spot.at + Vec3::Y * 0.5, -spot.facing, 0.1, |part| is_fabric(world, part))
                .filter(|hit| !has_own_finish(world, hit.part))?;
            let element = arrangement.element_ref(world, world.scene.part(hit.part).element);
            let on = FinishTarget::Face {
                element,
                point: frame.to_layout(hit.point),
                normal: frame.shift.rotation().inverse() * hit.normal.as_dvec3(),
            };
            Some((
                on,
                features[[RoomUse::Bedroom, RoomUse::Child, RoomUse::Bathroom]
                    .iter()
                    .position(|&own| own == room_use)
                    .map_or(0, |own| own + 1)],
            ))
        });
    let all =
        of_room.map(|(surface, coat, _)| (FinishTarget::Room { point, surface }, coat)).chain(feature).chain(
            of_fittings(furnisher, arrangement).into_iter().filter(|(on, _)| !has_users_finish(shown, on)),
        );
    let finishes = all.map(|(on, coat)| {
        let (colour, surface) = match coat {
            Paint(colour) => (Some(linear_colour(colour)), None),
            Cloth(tint) => (Some(linear_colour(tint)), Some(FinishSurface::BuiltIn("Linen".into()))),
            Surface(name) => (None, Some(FinishSurface::BuiltIn(name.into()))),
        };
        Finish {
            id: format!("{:012x}", xxh3_64(format!("{on:?}").as_bytes()) >> 16).into(),
            on,
            colour,
            surface,
            staged: true,
        }
    });
    finishes.collect()
}

/// A piece that is all of one plain colour has been given no finish by its file.
fn of_fittings(furnisher: &Furnisher, arrangement: &Arrangement) -> Vec<(FinishTarget, Coat)> {
    const THICKEST_WORKTOP: f32 = 0.25;
    let (world, scheme) = (furnisher.survey.world, scheme(furnisher.style));
    let finishes = furnisher.survey.fittings.iter().filter_map(|&Fitting { kind, element, zone }| {
        let coat = match kind {
            _ if element >= world.scene.building.elements.len() => return None,
            Kind::Sofa => Cloth(scheme.sofa),
            Kind::Bed => Cloth(0xffffff),
            Kind::KitchenUnit if zone.size().y < THICKEST_WORKTOP => Surface(scheme.worktop),
            Kind::KitchenUnit => Paint(scheme.units),
            Kind::Wardrobe => Paint(scheme.skirting),
            _ => return None,
        };
        let bounds = world.element_bounds(element)?.loosened(0.01);
        let materials =
            world.spatial.parts_in(&bounds).filter(|&part| world.scene.part(part).element == element);
        let materials = Vec::from_iter(materials.map(|part| world.scene.authored_material_of(part)));
        let material = materials.first()?.label();
        let is_plain = materials
            .iter()
            .all(|own| own.label() == material && own.slots_used() == 0 && own.takes_a_finish());
        is_plain.then(|| {
            (
                FinishTarget::Element {
                    element: arrangement.element_ref(world, element),
                    material: material.to_string(),
                },
                coat,
            )
        })
    });
    finishes.collect()
}

fn has_users_finish(shown: &Alternative, target: &FinishTarget) -> bool {
    let FinishTarget::Element { element, material } = target else { return false };
    shown.finishes.iter().any(|own| match &own.on {
        FinishTarget::Element { element: other, .. } => other.id == element.id,
        FinishTarget::Material(other) => other == material,
        FinishTarget::Face { .. } | FinishTarget::Room { .. } => false,
    })
}
