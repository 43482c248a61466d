//! Layouts on the command line, and the commands that hand something on.

#[path = "handing_on/comparing.rs"]
mod comparing;
#[path = "handing_on/drawings.rs"]
mod drawings;
#[path = "handing_on/project.rs"]
mod project;
#[path = "handing_on/quantities.rs"]
mod quantities;
mod support;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};
use support::building::Building;
use support::{command, data, run};

const SAMPLE: &str = "--layout saved/layout-v1.json";

/// With no Vulkan driver to be found.
fn roomwalk(words: &str) -> support::Outcome {
    run(command(words).env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none"))
}

fn document(glb: &Path) -> Value {
    let bytes = fs::read(glb).unwrap();
    serde_json::from_slice(&bytes[20..][..u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize])
        .unwrap()
}

/// By Khronos's validator, which `scripts/test` installs.
fn assert_valid(glbs: &[std::path::PathBuf]) {
    let script = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/validator/validate.js");
    let modules = Path::new(env!("CARGO_TARGET_TMPDIR")).join("../validator/node_modules");
    let outcome = run(Command::new("node").arg(script).args(glbs).env("NODE_PATH", modules));
    assert_eq!(
        (outcome.status, outcome.out.lines().count()),
        (0, glbs.len()),
        "{}{}",
        outcome.out,
        outcome.log
    );
}

#[test]
fn every_command_takes_a_layout_and_refuses_one_that_is_missing_or_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().display();
    fs::write(folder.path().join("newer.json"), r#"{"roomwalk_layout": 99}"#).unwrap();
    for words in [
        "info course.glb".into(),
        "elements course.glb".into(),
        "walk course.glb --route route.json".into(),
        "bench course.glb".into(),
    ]
    .into_iter()
    .chain(
        [("shot", "png"), ("export", "glb"), ("plan", "svg")]
            .map(|(verb, ending)| format!("{verb} course.glb -o {out}/a.{ending}")),
    ) {
        roomwalk(&format!("{words} --layout {out}/missing.json")).failed(1, "there is no layout at");
        roomwalk(&format!("{words} --layout {out}/newer.json")).failed(1, "newer roomwalk");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    let info = roomwalk(&format!("info course.glb --json {SAMPLE}")).done().json();
    assert_eq!(
        (&info["movable"], &info["warnings"]),
        (&json!(["Stair tread 14", "Crate copy", "Shop model"]), &json!([]))
    );
}

#[test]
fn an_export_is_valid_and_reopens_with_everything_in_place() {
    let folder = tempfile::tempdir().unwrap();
    let glb = folder.path().join("arranged.glb");
    roomwalk(&format!("export course.glb {SAMPLE} -o {}", glb.display())).done();
    let document = document(&glb);
    let node = |name: &str| document["nodes"].as_array().unwrap().iter().rfind(|node| node["name"] == name);
    let at = |name| node(name).map(|node| node["translation"].clone());
    assert_eq!(
        [at("Crate"), at("Crate copy"), at("Lantern")],
        [Some(json!([-3.0, 0.25, 4.0])), Some(json!([2.0, 0.25, 3.0])), None]
    );
    assert!((node("Crate").unwrap()["rotation"][1].as_f64().unwrap() - 0.258819).abs() < 1e-5);
    assert_eq!(node("From the gallery").unwrap()["camera"], 0);
    let info = roomwalk(&format!("info {} --json", glb.display())).done().json();
    assert_eq!(
        (&info["movable"], &info["doors"]),
        (&json!(["Stair tread 14", "Crate copy", "Shop model"]), &json!(["Door"]))
    );
    assert_valid(&[glb]);
}

#[test]
fn exports_of_every_kind_of_file_are_valid_and_the_same_building() {
    let folder = tempfile::tempdir().unwrap();
    let mut odd = Building::room(2.0);
    odd.block("Squashed", [0.0; 3], [1.0, 0.0, 1.0]);
    odd.root(json!({"name": "Sheared", "mesh": 0, "matrix": [-1, 0, 0, 0, 0.5, 1, 0, 0, 0, 0, 1, 0, 0, 0.5, 0, 1]}));
    let mut texture = odd.texture(image::RgbaImage::new(3, 5));
    texture["extensions"] =
        json!({"KHR_texture_transform": {"rotation": 0.5, "scale": [2, -3], "offset": [0.25, 0]}});
    let glowing = odd.material(json!({"emissiveTexture": texture, "emissiveFactor": [1, 0.5, 0], "extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 9}}}));
    odd.block("Screen", [1.0; 3], [1.5; 3])["mesh"] = glowing.into();
    let [odd_path, empty_path] =
        ["odd.gltf", "empty.gltf"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&odd_path, odd.bytes()).unwrap();
    fs::write(&empty_path, Building::empty().bytes()).unwrap();

    let forms = [
        "z-up-millimetres.glb",
        "map-coordinates.glb",
        "mirrored.glb",
        "inside-out.glb",
        "compressed/draco.glb",
        "house",
        "rink",
    ];
    let exports = [&odd_path, &empty_path].map(String::as_str).into_iter().chain(forms).enumerate().map(
        |(i, scene)| {
            let glb = folder.path().join(format!("{i}.glb"));
            roomwalk(&format!("export {scene} -o {}", glb.display())).done();
            let [before, after] = [scene, glb.to_str().unwrap()]
                .map(|scene| roomwalk(&format!("info {scene} --json")).done().json());
            for key in ["triangles", "movable", "doors"] {
                assert_eq!(before[key], after[key], "{scene}");
            }
            for corner in ["min", "max"] {
                let [was, is] = [&before, &after].map(|info| {
                    serde_json::from_value::<glam::DVec3>(info["bounds"][corner].clone()).unwrap()
                });
                assert!(was.distance(is) < 0.001, "{scene}: {was} became {is}");
            }
            glb
        },
    );
    let exports: Vec<_> = exports.collect();
    assert_valid(&exports);
    let materials = &document(&exports[0])["materials"];
    let transform = &materials[1]["emissiveTexture"]["extensions"]["KHR_texture_transform"];
    let numbers = [&transform["rotation"], &transform["scale"][0], &transform["scale"][1]]
        .map(|value| value.as_f64().unwrap());
    assert!(glam::DVec3::from(numbers).distance([0.5, 2.0, -3.0].into()) < 1e-5, "{transform}");
    roomwalk(&format!("walk {} --route route.json", exports[2].display())).done();
}

#[test]
fn no_output_is_written_over_a_model_a_layout_or_another_input() {
    let folder = tempfile::tempdir().unwrap();
    let place = |name: &str| folder.path().join(name);
    let mut textured = Building::room(2.0);
    textured.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] =
        textured.texture(image::RgbaImage::new(1, 1));
    textured.json["images"][0]["uri"] = "wood.png".into();
    fs::write(place("textured.gltf"), textured.bytes()).unwrap();
    image::RgbaImage::new(1, 1).save(place("wood.png")).unwrap();
    for (from, to) in [
        ("course.glb", "mine.glb"),
        ("feet.glb", "other.glb"),
        ("saved/layout-v1.json", "layout.json"),
        ("saved/layout-v1.json", "layout.svg"),
    ] {
        fs::copy(data().join(from), place(to)).unwrap();
    }
    fs::hard_link(place("mine.glb"), place("link.svg")).unwrap();
    fs::hard_link(place("wood.png"), place("000.png")).unwrap();
    fs::write(place("route.json"), r#"{"points": [[0, 0, 0]]}"#).unwrap();
    let contents = || {
        let files = folder.path().read_dir().unwrap().map(|entry| entry.unwrap().path());
        files.map(|file| (fs::read(&file).unwrap(), file)).collect::<BTreeSet<_>>()
    };
    let before = contents();
    for words in [
        "mine.glb --trace mine.glb",
        "mine.glb --trace other.glb",
        "mine.glb --trace layout.json",
        "mine.glb --layout new.json --trace ./new.json",
        "export mine.glb -o ./mine.glb",
        "export mine.glb -o other.glb",
        "plan mine.glb -o link.svg",
        "plan mine.glb -o layout.svg",
        "shot textured.gltf --size 8x8 -o wood.png",
        "walk textured.gltf --route route.json --size 8x8 --shots .",
    ] {
        run(command(words).current_dir(folder.path())).failed(1, "never written over");
        assert!(contents() == before, "{words}");
    }
    // An earlier export is no one's model, until it is opened.
    for _ in 0..2 {
        run(command("export mine.glb -o out.glb").current_dir(folder.path())).done();
    }
    run(command("export out.glb -o out.glb").current_dir(folder.path())).failed(1, "never written over");
}

#[test]
fn a_plan_has_each_storey_to_scale_with_its_furniture_measurements_and_reach() {
    let folder = tempfile::tempdir().unwrap();
    let (svg, layout) = (folder.path().join("plan.svg"), folder.path().join("layout.json"));
    let name = "<b>&\"Box\u{1}";
    let sample = fs::read_to_string(data().join("saved/layout-v1.json")).unwrap();
    fs::write(&layout, sample.replace("\"Crate copy\"", &json!(name).to_string())).unwrap();
    let area = |more: &str| {
        let outcome = roomwalk(&format!("plan course.glb -o {} {more}", svg.display())).done();
        outcome.json()["reachable_m2"].as_f64().unwrap()
    };
    // The hall is 96 m², and the back room and the upper floor 48 each.
    assert!((188.0..196.0).contains(&area("--at 0,0,3")));
    assert!((188.0..196.0).contains(&area("--at 0,0,3 --body child")));
    assert!((46.0..48.5).contains(&area("--at 0,0,-4 --body wheelchair")));
    assert!(
        (86.0..96.0).contains(&area(&format!(
            "--at 0,0,3 --body wheelchair --paper a1 --layout {}",
            layout.display()
        )))
    );

    let text = fs::read_to_string(&svg).unwrap();
    let sheet = roxmltree::Document::parse(&text).unwrap();
    let levels =
        Vec::from_iter(sheet.descendants().filter(|node| node.has_tag_name("g") && node.has_attribute("id")));
    let has = |level: usize, class: &str| {
        levels[level].descendants().any(|node| node.attribute("class") == Some(class))
    };
    assert_eq!(
        (
            levels.len(),
            [has(0, "furniture"), has(0, "reach"), has(0, "barrier"), has(1, "wall"), has(1, "reach")]
        ),
        (2, [true, true, true, true, false])
    );
    assert!(
        ["12.000 m", "700 mm wide"].iter().all(|wanted| words(&sheet).contains(wanted)),
        "{:?}",
        words(&sheet)
    );
    assert!(words(&sheet).iter().any(|word| word.starts_with("<b>&\"Box")), "{:?}", words(&sheet));
    // 12 m at the scale that it states, on a sheet whose units are millimetres.
    let scale = words(&sheet)
        .into_iter()
        .find_map(|word| word.strip_prefix("Scale 1:")?.split(' ').next()?.parse::<f64>().ok());
    let line = sheet
        .descendants()
        .find(|node| node.attribute("class") == Some("measurement"))
        .and_then(|group| group.first_element_child())
        .unwrap();
    let ends: Vec<f64> =
        line.attribute("d").unwrap().split(['M', ' ']).filter_map(|number| number.parse().ok()).collect();
    let [width, view] = ["width", "viewBox"].map(|name| sheet.root_element().attribute(name).unwrap());
    assert!(((ends[2] - ends[0]).hypot(ends[3] - ends[1]) - 12_000.0 / scale.unwrap()).abs() < 0.02);
    assert_eq!(view.split(' ').nth(2), width.strip_suffix("mm"));
}

fn words<'a>(sheet: &'a roxmltree::Document) -> Vec<&'a str> {
    sheet.descendants().filter(|node| node.is_text()).filter_map(|node| Some(node.text()?.trim())).collect()
}

#[test]
fn a_turned_building_is_drawn_square_on_standard_paper_with_its_door_and_rooms_and_no_reach() {
    let folder = tempfile::tempdir().unwrap();
    let svg = folder.path().join("plan.svg");
    for (paper, size) in [("a4", ["297mm", "210mm"]), ("a1", ["841mm", "594mm"])] {
        roomwalk(&format!("plan troubles/rotated.glb --paper {paper} -o {}", svg.display())).done();
        let text = fs::read_to_string(&svg).unwrap();
        let sheet = roxmltree::Document::parse(&text).unwrap();
        assert_eq!(["width", "height"].map(|name| sheet.root_element().attribute(name).unwrap()), size);
        assert!(
            ["8.400 m", "6.400 m", "Room 1", "Room 2", "N"]
                .iter()
                .all(|wanted| words(&sheet).contains(wanted))
        );
        let has = |class| sheet.descendants().any(|node| node.attribute("class") == Some(class));
        assert_eq!(["wall", "door", "glass", "reach"].map(has), [true, true, true, false]);
    }
}

/// A project folder with the course in it, and a user whose own folder is `home` there.
struct Project(tempfile::TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for file in ["course.glb", "notes/answer-in-march.bcf", "notes/answer-on-an-older-copy.bcf"] {
            fs::copy(data().join(file), project.0.path().join(file.trim_start_matches("notes/"))).unwrap();
        }
        project
    }

    fn run(&self, words: &str) -> support::Outcome {
        let mut command = command(words);
        run(command
            .current_dir(&self.0)
            .env("ROOMWALK_HOME", self.0.path().join("home"))
            .env("VK_ICD_FILENAMES", "none"))
    }

    fn note_count(&self, flags: &str) -> usize {
        self.run(&format!("notes course.glb {flags}")).done().json()["notes"].as_array().unwrap().len()
    }
}

#[test]
fn a_command_uses_the_windows_layout_and_names_it_unless_it_is_fresh() {
    let project = Project::new();
    fs::write(project.0.path().join("course.json"), r#"{"points": []}"#).unwrap();
    assert!(!project.run("info course.glb").done().log.contains("layout"));
    assert_eq!(project.note_count("--read answer-in-march.bcf"), 1);
    let layout =
        project.0.path().join("home/layouts").read_dir().unwrap().flatten().map(|entry| entry.path());
    let layout =
        layout.filter(|path| path.extension().is_some_and(|ending| ending == "json")).last().unwrap();
    for words in ["info course.glb", "notes course.glb", "plan course.glb -o plan.svg"] {
        assert!(project.run(words).done().log.contains(layout.to_str().unwrap()), "{words}");
        assert!(!project.run(&format!("{words} --fresh")).done().log.contains("layout"), "{words}");
    }
    assert_eq!([project.note_count(""), project.note_count("--fresh")], [1, 0]);

    let movable =
        |flags: &str| roomwalk(&format!("info course.glb --json {flags}")).done().json()["movable"].clone();
    let empty = run(command(&format!("info course.glb --json {SAMPLE} --alternative")).arg("Layout 1"));
    assert!(empty.done().json()["movable"] == movable("--fresh") && movable(SAMPLE) != movable("--fresh"));
    roomwalk(&format!("info course.glb {SAMPLE} --alternative other")).failed(1, "By the wall");
}

#[test]
fn no_output_replaces_other_peoples_topics_or_a_notes_picture_and_each_is_checked_first() {
    let project = Project::new();
    let bytes = |name: &str| fs::read(project.0.path().join(name)).unwrap();
    let theirs = bytes("answer-in-march.bcf");
    project.run("notes course.glb -o answer-in-march.bcf").failed(1, "merge it first with --read");
    project
        .run("notes course.glb --read answer-on-an-older-copy.bcf -o answer-in-march.bcf")
        .failed(1, "not written over");
    assert_eq!((bytes("answer-in-march.bcf"), project.note_count("")), (theirs, 0));

    (0..2).for_each(|_| {
        _ = project.run("notes course.glb --layout ours.json --read answer-in-march.bcf -o ours.bcf").done()
    });
    let layout: Value = serde_json::from_slice(&bytes("ours.json")).unwrap();
    let picture = format!("notes/{}", layout["notes"][0]["picture"].as_str().unwrap());
    for flags in ["", "--fresh", "--layout ours.json"] {
        project.run(&format!("shot course.glb {flags} -o {picture}")).failed(1, "a note's picture");
    }
    // There is no Vulkan and no such model, so any other error would mean that the work had begun.
    for words in [
        "shot none.glb -o course.glb/a.png",
        "tour none.glb -o course.glb/a.html",
        "walk course.glb --rooms --shots course.glb",
    ] {
        project.run(words).failed(1, "course.glb/");
    }
}

#[test]
fn doctor_names_the_log_of_the_last_run() {
    let project = Project::new();
    project.run("info missing.glb").failed(1, "missing.glb");
    let log = project.0.path().join("home/last-run.log");
    assert!(project.run("doctor").out.contains(log.to_str().unwrap()));
    assert!(fs::read_to_string(log).unwrap().contains("missing.glb"));
    // A user who has no folder for logs and layouts is still told, and their commands still work.
    let homeless = |words| run(command(words).env("ROOMWALK_HOME", data().join("route.json")));
    homeless("info missing.glb").failed(1, "missing.glb");
    homeless("info course.glb").done();
}
