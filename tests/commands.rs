//! The commands, as a script would use them.

mod support;

use std::collections::HashSet;
use std::process::Command;

use glam::DVec3;
use serde_json::{Value, json};
use support::building::Building;
use support::ifc_file::IfcFile;
use support::{command, run};

fn without_vulkan(words: &str) -> Command {
    let mut command = command(words);
    command.env("VK_ICD_FILENAMES", "none.json").env("VK_DRIVER_FILES", "none.json");
    command
}

fn point(value: &Value) -> DVec3 {
    serde_json::from_value(value.clone()).unwrap()
}

#[test]
fn each_form_of_the_course_is_understood_and_walked_without_vulkan() {
    let folder = tempfile::tempdir().unwrap();
    let route: Value =
        serde_json::from_slice(&std::fs::read(support::data().join("route.json")).unwrap()).unwrap();
    for (scene, shift) in [
        ("course.glb", DVec3::ZERO),
        ("mirrored.glb", DVec3::ZERO),
        ("no-normals.glb", DVec3::ZERO),
        ("centimetres.glb", DVec3::ZERO),
        ("inches.glb", DVec3::ZERO),
        ("feet.glb", DVec3::ZERO),
        ("inside-out.glb", DVec3::ZERO),
        ("z-up.glb", DVec3::ZERO),
        ("z-up-millimetres.glb", DVec3::ZERO),
        ("z-up-millimetres.glb --unit mm --up z", DVec3::ZERO),
        ("z-up-millimetres.glb --scale 0.001 --up z", DVec3::ZERO),
        ("other-formats/course.fbx", DVec3::ZERO),
        ("other-formats/course.obj", DVec3::ZERO),
        ("other-formats/course.dae", DVec3::ZERO),
        ("map-coordinates.glb", DVec3::new(512_345.0, 210.0, -5_403_210.0)),
    ] {
        let info = run(&mut without_vulkan(&format!("info {scene} --json"))).done().json();
        assert!(
            point(&info["bounds"]["min"]).distance(DVec3::new(-6.2, -0.2, -6.2) + shift) < 1e-4,
            "{scene}: {info}"
        );
        assert!(
            point(&info["bounds"]["max"]).distance(DVec3::new(6.2, 5.7, 6.2) + shift) < 1e-4,
            "{scene}: {info}"
        );
        assert!((point(&info["start"]).y - shift.y).abs() < 1e-3, "{scene}: {info}");
        let found = ["triangles", "movable", "doors", "warnings"].map(|key| &info[key]);
        // The other formats have lost the course's marks, and nothing else tells that a lantern in the air can move.
        let movable = if scene.starts_with("other") { json!(["Crate"]) } else { json!(["Crate", "Lantern"]) };
        assert_eq!(json!(found), json!([360, movable, ["Door"], []]), "{scene}");

        let points: Vec<_> = route["points"].as_array().unwrap().iter().map(|at| point(at) + shift).collect();
        let path = folder.path().join("route.json");
        std::fs::write(&path, format!("\u{feff}{}\r\n", json!({"points": points}))).unwrap();
        let walked = run(without_vulkan(&format!("walk {scene} --route")).arg(&path)).done().json();
        assert_eq!((&walked["reached"], &walked["of"]), (&json!(10), &json!(10)));
        assert!(point(&walked["feet"]).distance(points[9]) <= 0.15);
    }
}

#[test]
fn what_was_assumed_is_said_and_flags_override_it() {
    let guessed = run(&mut command("info z-up-millimetres.glb")).done().out;
    assert!(
        guessed.contains("Z is taken to be up") && guessed.contains("the unit is taken to be mm"),
        "{guessed}"
    );
    let told = run(&mut command("info feet.glb --unit m --up z --json")).done().json();
    assert_eq!(json!([told["unit"], told["up"], told["assumptions"]]), json!(["m", "z", []]));
}

#[test]
fn a_route_through_a_wall_gets_stuck_at_it() {
    let route = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&route, r#"{"points": [[-1, 0, 0], [-1, 0, -4]]}"#).unwrap();
    let walked = run(command("walk course.glb --route").arg(route.path())).failed(1, "stuck").json();
    assert_eq!(walked["reached"], 1);
    assert!(point(&walked["feet"]).distance(DVec3::new(-1.0, 0.0, -1.8)) < 1e-3);
}

#[test]
fn the_house_is_furnished_and_its_tour_arrives() {
    let info = run(&mut command("info house --json")).done().json();
    assert!(info["movable"].as_array().unwrap().len() >= 40 && info["doors"].as_array().unwrap().len() >= 8);
    assert_eq!(
        json!([info["unit"], info["scale"], info["up"], info["warnings"]]),
        json!(["m", 1.0, "y", []])
    );
    let walked = run(&mut command("walk house")).done().json();
    assert_eq!(walked["reached"], walked["of"]);
}

#[test]
fn a_way_is_found_to_each_room_and_one_that_cannot_be_reached_is_named() {
    let walked = run(&mut command("walk house --rooms")).done().json();
    assert!(walked["of"].as_u64() >= Some(6) && walked["reached"] == walked["of"], "{walked}");

    let mut file = IfcFile::new();
    file.furnish();
    file.add_storey("Loft", 3.0);
    file.shell();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("no-stairs.ifc"), file.text()).unwrap();
    let outcome = run(command("walk --rooms").arg(folder.path().join("no-stairs.ifc")));
    assert_eq!(outcome.json()["missed"][0]["name"], "Living room");
    outcome.failed(1, "2 of the 4 rooms were not reached");
}

#[test]
fn elements_have_ids_that_last_and_stand_as_the_layout_has_them() {
    let listed = |words: &str| run(&mut without_vulkan(&format!("elements {words}"))).done().json();
    let named = |list: &Value, name: &str| {
        list["elements"].as_array().unwrap().iter().find(|element| element["name"] == name).cloned()
    };
    let (course, arranged) = (listed("course.glb"), listed("course.glb --layout saved/layout-v1.json"));
    assert_eq!(course, listed("course.glb"));
    let elevations =
        course["storeys"].as_array().unwrap().iter().map(|storey| storey["elevation"].as_f64().unwrap());
    assert_eq!(elevations.map(|metres| (metres * 100.0).round()).collect::<Vec<_>>(), [0.0, 285.0]);
    let [crate_, door] = ["Crate", "Door"].map(|name| named(&course, name).unwrap());
    assert_eq!(
        json!([crate_["role"], crate_["class"], crate_["storey"], crate_["bounds"], door["role"]]),
        json!(["movable", "Furniture", course["storeys"][0]["name"], {"min": [-0.25, 0.0, 0.75], "max": [0.25, 0.5, 1.25]}, "door"])
    );
    let ids: HashSet<_> =
        arranged["elements"].as_array().unwrap().iter().map(|element| &element["id"]).collect();
    assert_eq!(ids.len(), arranged["elements"].as_array().unwrap().len());

    let moved = named(&arranged, "Crate").unwrap();
    assert_eq!((&moved["id"], &moved["role"]), (&crate_["id"], &json!("fixed")));
    assert!(
        point(&moved["bounds"]["min"])
            .midpoint(point(&moved["bounds"]["max"]))
            .distance(DVec3::new(-3.0, 0.25, 4.0))
            < 1e-4
    );
    assert!(named(&arranged, "Lantern").is_none() && named(&arranged, "Crate copy").is_some());
    assert_eq!(named(&listed("z-up-millimetres.glb"), "Crate").unwrap()["id"], crate_["id"]);
}

#[test]
fn the_games_list_their_pieces_and_a_car_that_cannot_be_used_is_named() {
    let movable =
        |words: &str| run(&mut command(&format!("info --json {words}"))).done().json()["movable"].clone();
    let cars: Vec<_> = (1..=8).map(|car| format!("Car {car}")).collect();
    for car in ["classic", "duck", "course.glb"] {
        assert_eq!(movable(&format!("rink --car {car}")), json!(cars));
    }
    assert_eq!(movable("hockey"), json!(["Puck", "Near mallet", "Far mallet"]));
    run(&mut command("rink --car broken/empty.glb"))
        .failed(1, "the car cannot be used: cannot open broken/empty.glb");
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    for (file, cause) in [
        ("accessor-count.glb", "2000000000 elements"),
        ("accessor-index.glb", "accessor 9999 does not exist"),
        ("buffer-missing.gltf", "\"absent.bin\" is missing"),
        ("cut-short.glb", "cut short"),
        ("empty.glb", "is empty"),
        ("lfs-pointer.glb", "Git LFS pointer"),
        ("login-page.glb", "web page"),
        ("node-cycle.glb", "cycle"),
        ("node-explosion.glb", "more than one parent"),
        ("unknown-required.glb", "ACME_voxels"),
        ("version-1.glb", "version 1"),
        ("absent.glb", "No such file"),
        (".", "not a regular file"),
    ] {
        assert_eq!(run(&mut command(&format!("info broken/{file}"))).failed(1, cause).out, "");
    }
}

#[test]
fn another_format_is_told_how_to_become_one_that_is_read() {
    let folder = tempfile::tempdir().unwrap();
    for (name, way) in [
        ("a.rvt", "as IFC"),
        ("a.ifc", "nor an IFC file"),
        ("a.STL", "Blender"),
        ("a.max", "as FBX"),
        ("a.skp", "SketchUp"),
    ] {
        std::fs::write(folder.path().join(name), "not glTF").unwrap();
        run(command("info").arg(folder.path().join(name))).failed(1, way);
    }
}

#[test]
fn wrong_usage_is_status_2_and_names_the_flag() {
    for (words, flag) in [
        ("--at 1,2", "--at"),
        ("--facing nan", "--facing"),
        ("--msaa 2", "--msaa"),
        ("info house --unit m --scale 2", "--scale"),
        ("info house --scale -1", "--scale"),
        ("shot house -o a.bmp", ".png or .hdr"),
        ("shot house -o a.png --size 0x9", "--size"),
        ("shot house -o a.png --fov 180", "--fov"),
        ("shot house -o a.png --eye 1,1,1", "--target"),
    ] {
        run(&mut command(words)).failed(2, flag);
    }
}

#[test]
fn what_is_missing_is_named_with_what_to_do() {
    run(&mut command("course.glb --at -4,0,-1.5 --facing -90")).failed(1, "roomwalk shot house");
    run(&mut without_vulkan("shot course.glb -o a.png")).failed(1, "mesa-vulkan-drivers");
    run(&mut command("shot course.glb -o a.png --gpu voodoo")).failed(1, "llvmpipe");
    run(&mut command("shot course.glb -o a.png --eye 1,1,1 --target 1,1,1")).failed(1, "same point");
    run(&mut command("walk course.glb")).failed(1, "--route");
    run(&mut command("walk map-coordinates.glb --route route.json")).failed(1, "from the scene");
    run(&mut command("walk course.glb --route course.glb")).failed(1, "cannot read course.glb");

    let report = run(&mut command("doctor")).done().out;
    assert!(
        report.contains("Vulkan   ok") && report.contains("Display  missing") && report.contains("OpenXR"),
        "{report}"
    );
    assert!(run(&mut without_vulkan("doctor")).failed(1, "Vulkan").out.contains("apt install"));
}

#[test]
fn the_doctors_report_passes_here_holds_nothing_personal_and_is_written_without_vulkan_too() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("report.json");
    run(command("doctor --report").arg(&path)).done();
    let mut report: Value = serde_json::from_slice(&std::fs::read(&path).unwrap()).unwrap();
    assert!(
        report["benchmark"]["frames"].as_u64() > Some(5) && report["openxr"]["error"].is_string(),
        "{report:.2000}"
    );
    for picture in report["pictures"].as_array_mut().unwrap() {
        assert!(picture["picture"].take().as_str().unwrap().starts_with("data:image/jpeg;base64,/9j/"));
        assert_eq!(picture["passed"], true, "{picture}");
    }
    assert!(!report.to_string().contains(['/', '\\']), "a path is in {report}");

    run(without_vulkan("doctor --report").arg(&path)).failed(1, "Vulkan");
    assert!(std::fs::read_to_string(&path).unwrap().contains("no Vulkan 1.3 driver"));
    run(&mut command("doctor --report course.glb")).failed(1, "never written over");
}

#[test]
fn names_from_a_file_stay_text() {
    let name = "Sofa \"1\"\n\u{1b}[31m";
    let mut building = Building::floor(2.0);
    building.cube(name, [0.0; 3], 0.5);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, building.bytes()).unwrap();
    assert_eq!(run(command("info --json").arg(file.path())).done().json()["movable"], json!([name]));
    assert!(run(command("info").arg(file.path())).done().out.contains("Sofa \"1\" \u{fffd}[31m\n"));
}
