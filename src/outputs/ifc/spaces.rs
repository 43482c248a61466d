//! Has the file's spaces follow the building's rooms.

use glam::Vec3;

use super::{Export, SAME, bodies, frame_at};
use crate::formats::revision::NewProduct;
use crate::model::Room;
use crate::remodel::outline_of_room;

pub fn write(export: &mut Export) {
    let (before, rooms) = (&export.before.0.rooms, &export.world.scene.building.rooms);
    let was = |room: &Room| before.iter().find(|own| own.id == room.id);
    let is_as_before =
        |room: &Room| was(room).is_some_and(|own| own.floor == room.floor && own.name == room.name);
    for room in before.iter().filter(|room| rooms.iter().all(|own| own.id != room.id)) {
        export.revision.product(&room.id).into_iter().for_each(|space| export.revision.remove(space));
    }
    // Rooms are guessed only on a storey that has no spaces, so it gets all of them or none.
    let changed_storeys = Vec::from_iter(
        rooms
            .iter()
            .filter(|room| !is_as_before(room) || export.coverings.contains_key(&room.id))
            .map(|room| room.storey),
    );
    for room in rooms.iter().filter(|room| changed_storeys.contains(&room.storey) && room.area() > SAME) {
        let (known, bounds) = (export.revision.product(&room.id), room.bounds());
        if known.is_none() && !room.is_guessed && was(room).is_some() {
            export.left_out.extend((!is_as_before(room)).then(|| room.title()));
            continue;
        }
        let space = known.unwrap_or_else(|| {
            export.revision.add(NewProduct {
                id: &room.id,
                class: "IfcSpace",
                predefined_type: Some("INTERNAL"),
                name: room.number.as_ref().unwrap_or(&room.name),
                frame: frame_at(bounds.mins, Vec3::X),
                parent: export.storeys[room.storey.unwrap_or(0)],
            })
        });
        let old = was(room).filter(|_| known.is_some());
        if old.is_none_or(|old| old.floor != room.floor) {
            export.revision.set_body(
                space,
                &bodies::upright(&outline_of_room(room), [bounds.mins.y, bounds.maxs.y]),
                None,
                false,
            );
        }
        if old.is_none_or(|old| old.name != room.name) {
            export.revision.name_space(space, &room.name);
        }
        export.coverings.get(&room.id).into_iter().for_each(|own| export.revision.cover_space(space, own));
    }
}
