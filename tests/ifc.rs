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
