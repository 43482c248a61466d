//! `roomwalk compare`, on revisions whose differences are known.

use std::fs;

use serde_json::{Value, json};

use crate::project::{Project, assert_near, cottage};
use crate::support::building::Building;
use crate::support::ifc_file::IfcFile;
use crate::support::{command, run};

fn compare(ending: &str, [old, new]: [Vec<u8>; 2], flags: &str) -> Value {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(format!("old.{ending}")), old).unwrap();
    fs::write(folder.path().join(format!("new.{ending}")), new).unwrap();
    run(command(&format!("compare old.{ending} new.{ending} {flags}")).current_dir(&folder)).done().json()
}

/// Each change's name, with what has happened to it.
fn differences(answer: &Value) -> Value {
    let all = ["added", "removed", "changed"].iter().flat_map(|key| answer[key].as_array().unwrap());
    Value::Object(all.map(|own| (own["name"].as_str().unwrap().to_owned(), own["what"].clone())).collect())
}

#[test]
fn each_kind_of_change_is_found_and_what_is_only_drawn_again_is_none() {
    let revision = |is_new: bool| {
        let (mut file, step) = (cottage(0.0), f64::from(u8::from(is_new)));
        let mut post =
            |name, x: f64, height| file.element("IFCCOLUMN", name, [x, 2.0, 0.0], [x + 0.1, 2.2, height]);
        post("Moved", 0.2 + 0.3 * step, 2.0);
        post("Taller", 1.0, 2.0 + 0.4 * step);
        post(if is_new { "New name" } else { "Old name" }, 1.5, 2.0);
        let (rated, redrawn) = (post("Rated", 2.0, 2.0), post("Redrawn", 2.5, 2.0));
        let other = if is_new { post("Added", 3.0, 1.0) } else { post("Removed", 3.5, 2.0) };
        file.properties(
            &rated,
            "Fire",
            &[("Rating", if is_new { "IFCLABEL('60')" } else { "IFCLABEL('30')" })],
        );
        let ids = [redrawn, other].map(|own| IfcFile::global_id(&own)).into_iter().filter(|_| is_new);
        ids.fold(file.text(), |text, id| text.replace(&id, &format!("3{}", &id[1..]))).into_bytes()
    };
    let answer = compare("ifc", [false, true].map(revision), "");
    let wanted = json!({
        "Added": ["added"], "Removed": ["removed"], "Moved": ["moved"], "Taller": ["reshaped"],
        "New name": ["renamed"], "Rated": ["properties"],
    });
    assert_eq!(differences(&answer), wanted);
    assert!(
        answer.to_string().contains("moved by 300 mm") && answer.to_string().contains("is 60, and was 30")
    );
    assert_eq!(differences(&compare("ifc", [true, true].map(revision), "")), json!({}));
}

#[test]
fn a_shift_of_the_whole_building_in_another_unit_is_one_change() {
    let revisions = [(1.0, [0.0; 3]), (0.001, [120.0, -40.0, 3.0])].map(|(unit, origin)| {
        let mut file = IfcFile::with("IFC4", unit, origin);
        file.furnish();
        file.text().into_bytes()
    });
    let answer = compare("ifc", revisions, "");
    assert_eq!(
        (differences(&answer), &answer["rooms"]),
        (json!({"The whole building": ["moved"]}), &json!([]))
    );
}

#[test]
fn files_with_no_ids_are_matched_by_shape_and_place() {
    let revisions = [[0.0, 1.0, -1.0], [-1.0, 1.5, 0.0]].map(|places| {
        let mut room = Building::room(3.0);
        for x in places {
            room.cube("", [x, 0.2, 0.0], 0.4);
        }
        room.bytes()
    });
    let answer = compare("gltf", revisions, "");
    assert_eq!([&answer["added"], &answer["removed"]], [&json!([]); 2]);
    let details = answer["changed"].as_array().unwrap().iter().map(|own| &own["details"]);
    assert_eq!(Vec::from_iter(details), ["It has moved by 500 mm."]);
}

#[test]
fn a_room_is_said_to_lose_area_and_daylight_and_another_the_wheelchair() {
    let project = Project::of("cottage.ifc", cottage(0.0).text());
    let windows = project.run("quantities", "").done().json()["openings"].clone();
    project.edit(json!([
        {"move_wall": "Partition", "by": [-0.5, 0]},
        {"change_opening": windows[1]["id"], "width": 0.6},
        {"change_opening": "Door", "width": 0.65},
    ]));
    project.run("export", "-o next.ifc").done();
    let run_with = |flags: &str| {
        run(command(&format!("compare cottage.ifc next.ifc {flags}")).current_dir(&project.folder))
            .done()
            .json()
    };
    let answer = run_with("--daylight -o changes.pdf");
    let room =
        |name: &str| answer["rooms"].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap();
    let (living, bathroom) = (room("Living room"), room("Bathroom"));
    assert_near(living["after"]["area_m2"].as_f64().unwrap(), 10.5);
    let [was, is] = ["before", "after"].map(|side| living[side]["daylight_factor"].as_f64().unwrap());
    assert!((0.35..0.7).contains(&(is / was)), "{living}");
    assert!(living["details"].as_str().unwrap().starts_with("It lost 1.5"), "{living}");
    assert!(bathroom["details"].as_str().unwrap().contains("A wheelchair no longer gets in."), "{bathroom}");
    assert!(fs::read(project.folder.path().join("changes.pdf")).unwrap().starts_with(b"%PDF"));

    let count = differences(&run_with("-o changes.bcf")).as_object().unwrap().len();
    let notes = project.run("notes", "--read changes.bcf").done().json();
    assert!(count >= 3 && notes["notes"].as_array().unwrap().len() >= count, "{notes}");
}
