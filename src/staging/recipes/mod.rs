//! What each kind of room gets, and where a designer would put it. A cost is roughly in metres from the ideal place.

mod bathrooms;
mod bedrooms;
mod costs;
mod dressing;
mod halls;
mod kitchens;
mod living_rooms;
mod offices;
mod tops;

pub use self::dressing::dress;
use super::furnisher::Furnisher;
use crate::layout::RoomUse;

/// Places what the room is for. [`dress`] then adds what any room has.
pub fn furnish(room: &mut Furnisher) {
    let brief = room.brief;
    match brief.room_use {
        RoomUse::Living | RoomUse::Dining | RoomUse::Kitchen => {
            if brief.room_use == RoomUse::Kitchen || (brief.has_kitchen && brief.room_use == RoomUse::Living)
            {
                kitchens::kitchen(room);
            }
            if brief.room_use == RoomUse::Living {
                living_rooms::seating(room);
            }
            if brief.room_use == RoomUse::Dining || brief.has_dining {
                living_rooms::dining(room);
            }
            if brief.room_use != RoomUse::Kitchen {
                living_rooms::storage(room);
            }
        }
        RoomUse::Bedroom => bedrooms::bedroom(room),
        RoomUse::Child => bedrooms::childs_room(room),
        RoomUse::Bathroom | RoomUse::Wc => bathrooms::bathroom(room),
        RoomUse::Hall => halls::hall(room),
        RoomUse::Utility | RoomUse::Store => halls::utility(room),
        RoomUse::Garage => halls::garage(room),
        RoomUse::Terrace => halls::terrace(room),
        RoomUse::Office => offices::office(room),
        RoomUse::Meeting => offices::meeting_room(room),
        RoomUse::Other => {}
    }
}
