//! Quantities of rooms that can be worked by hand.

use std::fs;

use serde_json::{Value, json};

use crate::project::{Project, assert_near, cottage};
use crate::support::{command, run};

/// The living room's walls are 14 m by 2.45, less a window and a door.
const LIVING_WALLS: f64 = 14.0 * 2.45 - 1.2 * 1.1 - 1.0 * 2.1;

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array()
        .unwrap()
        .iter()
        .find(|own| own["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {list}"))
}

fn figure(of: &Value, key: &str) -> f64 {
    of[key].as_f64().unwrap()
}

/// The living room's floor is red in both alternatives, and its walls are blue in the second.
fn refinished(prices: Value) -> Value {
    let finish = |id: &str, surface: &str, colour: [f32; 3]| json!({"id": id, "on": {"room": {"point": [2, 1, -1.5], "surface": surface}}, "colour": colour});
    let (floor, walls) = (finish("a", "floor", [1.0, 0.0, 0.0]), finish("b", "walls", [0.0, 0.0, 1.0]));
    let skirting = finish("c", "skirting", [0.0, 1.0, 0.0]);
    let alternatives = json!([
        {"id": "one", "name": "Plain", "finishes": [floor]},
        {"id": "two", "name": "Blue", "finishes": [floor, walls, skirting]},
    ]);
    json!({"roomwalk_layout": 3, "current": "two", "alternatives": alternatives, "prices": prices})
}

#[test]
fn rooms_at_any_angle_have_their_floors_and_their_walls_less_openings() {
    for turn in [0.0, 25.0] {
        let all = Project::of("cottage.ifc", cottage(turn).text()).run("quantities", "").done().json();
        let bathroom = [8.0, 11.3334 * 2.45 - 0.6 * 0.4 - 2.1, 11.3334, 10.3334];
        for (name, wanted) in [("Living room", [12.0, LIVING_WALLS, 14.0, 13.0]), ("Bathroom", bathroom)] {
            for (key, wanted) in ["floor_m2", "wall_m2", "perimeter_m", "skirting_m"].into_iter().zip(wanted)
            {
                assert_near(figure(named(&all["rooms"], name), key), wanted);
            }
        }
        let openings = all["openings"].as_array().unwrap().iter();
        assert_eq!(
            Value::from_iter(openings.map(|own| json!([own["tag"], own["width"], own["height"]]))),
            json!([["D1", 1.0, 2.1], ["W1", 1.2, 1.1], ["W2", 0.6, 0.4]])
        );
    }
}

#[test]
fn each_finish_has_its_area_and_each_alternative_its_total() {
    let project = Project::of("cottage.ifc", cottage(0.0).text());
    let prices = [("#ff0000", 50), ("#0000ff", 10), ("Skirting in #00ff00", 2)];
    let prices = prices.map(|(name, price)| json!({"id": format!("finish: {name}"), "price": price}));
    project.write("layout.json", refinished(json!(prices)));
    let all = project.run("quantities", "").done().json();
    assert_near(figure(named(&all["finishes"], "#ff0000"), "area_m2"), 12.0);
    assert_near(figure(named(&all["finishes"], "#0000ff"), "area_m2"), LIVING_WALLS);
    assert_near(figure(named(&all["finishes"], "#00ff00"), "length_m"), 13.0);
    assert_eq!(named(&all["finishes"], "#0000ff")["room"], "Living room");
    assert_near(figure(named(&all["alternatives"], "Plain"), "total"), 600.0);
    assert_near(figure(named(&all["alternatives"], "Blue"), "total"), 600.0 + 10.0 * LIVING_WALLS + 26.0);
}

#[test]
fn what_is_built_and_demolished_is_listed_with_its_area_and_the_rooms_follow() {
    let project = Project::of("cottage.ifc", cottage(0.0).text());
    let wall = json!({"from": [3, 0, 0], "to": [3, 0, -3], "thickness": 0.1, "height": 2.45});
    project.edit(json!([{"remove": "Partition"}, {"add_wall": wall, "name": "Screen"}]));
    let all = project.run("quantities", "").done().json();
    let changes = all["changes"].as_array().unwrap();
    let area_of = |name| {
        figure(changes.iter().find(|own| own["name"].as_str().unwrap().contains(name)).unwrap(), "area_m2")
    };
    assert_near(area_of("Screen"), 3.0 * 2.45);
    assert_near(area_of("Partition"), 3.0 * 2.5 - 2.1);
    let floors = all["rooms"].as_array().unwrap().iter().map(|room| figure(room, "floor_m2"));
    assert_near(floors.sum(), 3.0 * (6.8667 - 0.1));
}

#[test]
fn the_csv_suits_the_users_language_and_no_name_is_a_formula() {
    let mut file = cottage(0.0);
    for x in [0.5, 1.5] {
        file.element("IFCFURNISHINGELEMENT", "=1+1;@Tür \"A\"", [x, 2.0, 0.0], [x + 0.5, 2.5, 0.8]);
    }
    let project = Project::of("cottage.ifc", file.text());
    for (language, delimiter, floor) in [("en_GB.UTF-8", b',', "30.88"), ("de_DE.UTF-8", b';', "30,88")] {
        let mut quantities = command("quantities cottage.ifc --fresh -o out.csv");
        run(quantities.current_dir(&project.folder).env_remove("LANGUAGE").env("LC_ALL", language)).done();
        let bytes = fs::read(project.folder.path().join("out.csv")).unwrap();
        assert!(bytes.starts_with("\u{feff}Section".as_bytes()));
        let mut reader = csv::ReaderBuilder::new().delimiter(delimiter).from_reader(&*bytes);
        let rows = Vec::from_iter(reader.records().map(Result::unwrap));
        assert_eq!(&rows.iter().find(|row| &row[1] == "Walls, less openings").unwrap()[3], floor);
        let pieces = rows.iter().find(|row| &row[0] == "Furniture").unwrap();
        assert_eq!([&pieces[1], &pieces[3]], ["'=1+1;'@Tür \"A\"", "2"]);
    }
}

#[test]
fn the_houses_floorboards_run_under_its_rug_and_its_widest_window_is_measured_without_its_curtains() {
    let all = run(&mut command("quantities house --fresh")).done().json();
    let boards = named(&all["finishes"], "Floorboards");
    assert_eq!(boards["room"], "Living room");
    assert!(
        (figure(boards, "area_m2") - figure(named(&all["rooms"], "Living room"), "floor_m2")).abs() < 0.3,
        "{boards}"
    );
    assert_near(figure(named(&all["openings"], "Main bedroom window 1"), "width"), 3.1);
}

#[test]
fn a_hung_picture_goes_along_with_its_wall_and_is_taken_down_with_it() {
    let project = Project::of("cottage.ifc", cottage(0.0).text());
    let piece = |id: &str, name: &str, at: [f64; 3]| json!({"id": format!("added-{id}"), "name": name, "from": {"library": name}, "to": {"position": at}});
    let additions =
        [piece("1", "Picture of hills", [3.98, 1.3, -2.5]), piece("2", "Floor lamp", [3.7, 0.0, -0.4])];
    let alternatives = json!([{"id": "one", "name": "One", "additions": additions}]);
    project.write("layout.json", json!({"roomwalk_layout": 3, "alternatives": alternatives}));
    project.edit(json!([{"move_wall": "Partition", "by": [-0.5, 0]}]));
    let saved: Value =
        serde_json::from_slice(&fs::read(project.folder.path().join("layout.json")).unwrap()).unwrap();
    assert_near(saved["alternatives"][0]["additions"][0]["to"]["position"][0].as_f64().unwrap(), 3.48);
    project.edit(json!([{"remove": "Partition"}]));
    let furniture = &project.run("quantities", "").done().json()["furniture"];
    assert_eq!(*furniture, json!([{"name": "Floor lamp", "count": 1, "added": 1}]));
}
