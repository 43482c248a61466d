//! IFC files through the commands.

mod support;

use std::path::Path;

use serde_json::{Value, json};
use support::ifc_file::IfcFile;
use support::{command, run};

fn ask(words: &str, file: &Path) -> Value {
    run(command(words).arg(file)).done().json()
}

#[test]
fn each_schemas_cottage_is_described_and_walked() {
    let folder = tempfile::tempdir().unwrap();
    let route = folder.path().join("route.json");
    std::fs::write(
        &route,
        json!({"points": [[1.0, 0.0, -1.5], [5.5, 0.0, -1.5], [1.0, 0.0, -1.5]]}).to_string(),
    )
    .unwrap();
    for (schema, has_slab) in IfcFile::SCHEMAS.into_iter().zip([true, true, false]) {
        let (mut file, path) = (IfcFile::with(schema, 0.001, [0.0; 3]), folder.path().join("cottage.ifc"));
        if has_slab {
            file.furnish()
        } else {
            file.shell()
        }
        std::fs::write(&path, file.text()).unwrap();

        let info = ask("info --json", &path);
        assert_eq!(
            json!([info["unit"], info["up"], info["doors"], info["warnings"]]),
            json!(["mm", "z", ["Door"], []])
        );
        let answer = ask("elements", &path);
        let room = &answer["rooms"][0];
        assert_eq!(
            json!([room["name"], room["storey"], room["area_m2"]]),
            json!(["Living room", "Ground", 12.0])
        );
        let door =
            answer["elements"].as_array().unwrap().iter().find(|element| element["role"] == "door").unwrap();
        assert_eq!(
            json!([door["class"], door["type"], door["storey"]]),
            json!(["IfcDoor", "Flush", "Ground"])
        );
        assert_eq!(run(command("walk --route").arg(&route).arg(&path)).done().json()["reached"], 3);
        assert_eq!(ask("walk --rooms", &path)["reached"], 2);
    }
}

#[test]
fn two_blocks_with_no_site_are_joined_by_a_ground_that_spares_their_basement_and_is_no_part_of_the_file() {
    let mut file = IfcFile::new();
    let storey = file.placement.clone();
    for (x, door) in [(0.0, "West door"), (9.0, "East door")] {
        file.placement = file.place(&storey, [x, 0.0, 0.0], 0.0);
        let block = file.placement.clone();
        file.element("IFCSLAB", "Slab", [-0.2, -0.2, -0.2], [4.2, 2.0, 0.0]);
        file.element("IFCSLAB", "Basement", [-0.2, -0.2, -2.7], [4.2, 3.2, -2.5]);
        file.element("IFCROOF", "Roof", [-0.2, -0.2, 2.5], [4.2, 3.2, 2.7]);
        for (min, max) in [([-0.2, 3.0], [4.2, 3.2]), ([-0.2, 0.0], [0.0, 3.0]), ([4.0, 0.0], [4.2, 3.0])] {
            file.element("IFCWALL", "Wall", [min[0], min[1], -2.5], [max[0], max[1], 2.5]);
        }
        let front = file.element("IFCWALL", "Front", [-0.2, -0.2, -2.5], [4.2, 0.0, 2.5]);
        file.opening(&front, [1.0, -0.3, 0.0], [2.0, 0.1, 2.1]);
        file.space("1", "Hall", [0.0; 3], [4.0, 2.0, 2.5]);
        file.placement = file.place(&block, [1.0, -0.2, 0.0], 0.0);
        let mut items = file.door_frame(1.0);
        items.push(file.block([0.05, 0.16, 0.0], [0.95, 0.2, 2.05]));
        file.door(door, "SINGLE_SWING_LEFT", &items);
    }
    let folder = tempfile::tempdir().unwrap();
    let (path, route) = (folder.path().join("blocks.ifc"), folder.path().join("route.json"));
    std::fs::write(&path, file.text()).unwrap();
    assert_eq!(ask("walk --rooms", &path)["reached"], 2);
    std::fs::write(&route, json!({"points": [[3, 0, -1], [3, -2.5, -2.6]]}).to_string()).unwrap();
    run(command("walk --route").arg(&route).arg(&path)).done();
    let corner = ask("info --json", &path)["bounds"]["max"].take();
    let corner: glam::Vec3 = serde_json::from_value(corner).unwrap();
    assert!(corner.abs_diff_eq([13.2, 2.7, 0.2].into(), 1e-3), "{corner}");
}

#[test]
fn the_fuzzers_seeds_are_sound_files() {
    for entry in std::fs::read_dir(support::data().join("ifc")).unwrap() {
        let info = ask("info --json", &entry.unwrap().path());
        assert!(info["warnings"] == json!([]) && info["triangles"].as_u64() > Some(0), "{info}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    let (folder, text) = (tempfile::tempdir().unwrap(), IfcFile::new().text());
    let path = folder.path().join("cut.ifc");
    std::fs::write(&path, &text[..text.len() / 2]).unwrap();
    run(command("info").arg(&path)).failed(1, "cut short");
}

#[test]
fn a_sealed_room_fails_the_walk_to_every_room() {
    let mut file = IfcFile::new();
    file.furnish();
    file.element("IFCSLAB", "Annexe floor", [7.0, -0.2, -0.2], [9.2, 3.2, 0.0]);
    for (min, max) in [([7.0, -0.2], [9.2, 0.0]), ([7.0, 3.0], [9.2, 3.2]), ([9.0, 0.0], [9.2, 3.0])] {
        file.element("IFCWALL", "Annexe wall", [min[0], min[1], 0.0], [max[0], max[1], 2.5]);
    }
    file.space("3", "Store", [7.0, 0.0, 0.0], [9.0, 3.0, 2.45]);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sealed.ifc");
    std::fs::write(&path, file.text()).unwrap();
    let answer = run(command("walk --rooms").arg(&path)).failed(1, "1 of the 3 rooms").json();
    assert_eq!(
        json!([answer["missed"][0]["name"], answer["missed"][0]["has_door"]]),
        json!(["Store", false])
    );
    // The last room is one of the other two, whose middles are at these distances along the cottage.
    let along = answer["feet"][0].as_f64().unwrap();
    assert!([2.0, 5.53].iter().any(|middle| (along - middle).abs() < 0.4), "{answer}");
}

#[test]
fn no_figure_depends_on_how_long_or_tall_the_building_is() {
    let folder = tempfile::tempdir().unwrap();
    let figures = |storeys: u8, length: f64, words: &str| {
        let path = folder.path().join("block.ifc");
        std::fs::write(&path, IfcFile::block_of_storeys(storeys, length, 0.9).text()).unwrap();
        run(command(words).arg(&path).current_dir(folder.path())).done().json()
    };
    let [low, tall] =
        [2, 30].map(|storeys| figures(storeys, 4.0, "daylight --storey Ground")["rooms"].clone());
    assert_eq!((tall.as_array().unwrap().len(), &low[0]["sun_hours"]), (1, &tall[0]["sun_hours"]));
    for key in ["daylight_factor_mean", "daylight_factor_min"] {
        let [low, tall] = [&low, &tall].map(|rooms| rooms[0][key].as_f64().unwrap());
        assert!(low > 0.1 && (tall / low - 1.0).abs() < 0.05, "{key}: {low} and {tall}");
    }
    // The lift takes a wheelchair to each room, which is 300 m².
    let reached = figures(2, 100.0, "plan --body wheelchair --at 2,0,-1.5 -o plan.svg")["reachable_m2"]
        .as_f64()
        .unwrap();
    assert!((590.0..610.0).contains(&reached), "{reached}");
}

#[test]
fn a_large_file_comes_from_the_cache_just_as_it_was_read_and_a_changed_or_damaged_one_does_not() {
    let (folder, mut file) = (tempfile::tempdir().unwrap(), IfcFile::new());
    let (path, cache) = (folder.path().join("cottage.ifc"), folder.path().join("cache"));
    file.furnish();
    (0..30_000).for_each(|_| _ = file.point(&[0.0; 3]));
    let elements = |text: &str| {
        std::fs::write(&path, text).unwrap();
        run(command("elements").arg(&path).env("ROOMWALK_CACHE", &cache)).done().out
    };
    let entries = || Vec::from_iter(std::fs::read_dir(&cache).unwrap().map(|entry| entry.unwrap().path()));
    let first = elements(&file.text());
    assert!(first.contains("Pset_Sofa") && entries().len() == 2);
    assert_eq!(elements(&file.text()), first);
    entries().iter().for_each(|entry| std::fs::write(entry, "damaged").unwrap());
    assert_eq!(elements(&file.text()), first);
    assert_eq!(elements(&file.text().replace("'Sofa'", "'Sofb'")), first.replace("\"Sofa\"", "\"Sofb\""));
}
