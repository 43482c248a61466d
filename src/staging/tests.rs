//! The names of rooms. `tools/tests/staging` has all that needs a building.

use super::uses::by_name;
use crate::layout::RoomUse::*;

#[test]
fn a_name_gives_a_use_in_many_languages_and_with_numbers_attached() {
    let cases = [
        (
            Living,
            "Living Room|A102 LIVING|Wohnzimmer|Séjour|Salón|Soggiorno|Woonkamer|Гостиная|LDK|客厅|거실",
        ),
        (Dining, "Dining|Esszimmer|Salle à manger|Comedor|Sala da pranzo|食堂|餐厅"),
        (Kitchen, "Kitchen2|Küche|KUECHE|Cuisine|Cocina|Cucina|Keuken|Кухня|台所|厨房|주방"),
        (Bedroom, "Bedroom 2|Bed1|Master Bedroom|Schlafen|Chambre 3|Dormitorio|Спальня|寝室|主卧|침실2"),
        (Child, "Kids room|Kind 1|Kinderzimmer|Chambre enfant|Cameretta|Детская|子供部屋"),
        (Bathroom, "Bathroom 1|Master Bath|Bad|1.04-Bad|Salle de bains|Baño|Bagno|Ванная|浴室|卫生间"),
        (Wc, "WC|WC2|W.C.|Gäste-WC|Toilet|Туалет|トイレ|화장실"),
        (Hall, "Hallway|Foyer|Lift lobby|Flur|Couloir|Pasillo|Коридор|玄関|복도"),
        (Utility, "Utility|Laundry|HWR|Buanderie|Lavanderia|洗衣房"),
        (Office, "Office 101|Büro|Bureau|Ufficio|Кабинет|書斎|办公室"),
        (Meeting, "Conference|Besprechung|Salle de réunion|Sala de reuniones|会議室|회의실"),
        (Terrace, "Roof terrace|Balkon"),
        (Other, "Roof|Lift shaft|Technik"),
    ];
    for (room_use, names) in cases {
        for name in names.split('|') {
            assert_eq!(by_name(name), Some(room_use), "{name}");
        }
    }
    for name in ["", "Room 3", "101", "Badminton", "Embedded"] {
        assert_eq!(by_name(name), None, "{name}");
    }
}
