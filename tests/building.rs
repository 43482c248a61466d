//! `roomwalk edit` and `stage`, and what the other commands then see. `tests/handouts` has IfcOpenShell's view of the exports.

mod support;

use std::path::PathBuf;

use glam::{DVec3, dvec3};
use serde_json::{Value, json};
use support::building::Building;
use support::ifc_file::IfcFile;
use support::{Outcome, command, run};

/// A model with a layout of its own.
struct Project {
    folder: tempfile::TempDir,
    scene: PathBuf,
    /// Whether the model is IFC or not, it is turned by so many degrees.
    turn: f64,
}

impl Project {
    fn built_in(name: &str) -> Self {
        let project = Self { folder: tempfile::tempdir().unwrap(), scene: name.into(), turn: 0.0 };
        std::fs::write(project.path("layout.json"), r#"{"roomwalk_layout": 3}"#).unwrap();
        project
    }

    fn of(name: &str, bytes: impl AsRef<[u8]>, turn: f64) -> Self {
        let project = Self::built_in(name);
        std::fs::write(project.path(name), bytes).unwrap();
        Self { scene: project.path(name), turn, ..project }
    }

    /// The living room is from x = 0 to 4, the bathroom is beyond it, and both are from z = -3 to 0.
    fn cottage(mut file: IfcFile, turn: f64) -> Self {
        file.placement = file.place(&file.placement.clone(), [0.0; 3], turn);
        file.furnish();
        Self::of("cottage.ifc", file.text(), turn)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn point(&self, x: f64, y: f64, z: f64) -> DVec3 {
        dvec3(x, y, z).rotate_y(self.turn.to_radians())
    }

    /// `words` end with whatever takes the file.
    fn run_with(&self, words: &str, file: &str) -> Outcome {
        let (verb, flags) = words.split_once(' ').unwrap_or((words, ""));
        let mut command = command(verb);
        command.arg(&self.scene).arg("--layout").arg(self.path("layout.json")).args(flags.split_whitespace());
        run(command.args((!file.is_empty()).then(|| self.path(file))))
    }

    fn run_on(&self, words: &str, json: Value) -> Outcome {
        std::fs::write(self.path("input.json"), json.to_string()).unwrap();
        self.run_with(words, "input.json")
    }

    #[track_caller]
    fn edit(&self, edits: Value) -> Value {
        self.run_on("edit", edits).done().json()["elements"].clone()
    }

    fn listed(&self) -> Value {
        self.run_with("elements", "").done().json()
    }

    #[track_caller]
    fn named(&self, list: &str, name: &str) -> Value {
        self.listed()[list].as_array().unwrap().iter().find(|own| own["name"] == name).unwrap().clone()
    }

    fn id(&self, name: &str) -> Value {
        self.named("elements", name)["id"].clone()
    }

    #[track_caller]
    fn assert_areas(&self, expected: &[f64]) {
        let areas = Vec::from_iter(
            self.listed()["rooms"].as_array().unwrap().iter().map(|room| room["area_m2"].as_f64().unwrap()),
        );
        let are_near = areas.iter().zip(expected).all(|(area, expected)| (area - expected).abs() < 0.03);
        assert!(are_near && areas.len() == expected.len(), "{areas:?}");
    }

    /// Whether one can walk from the living room to the bathroom at this z.
    fn can_cross_at(&self, z: f64) -> bool {
        self.run_on("walk --route", json!({"points": [self.point(3.2, 0.0, z), self.point(5.2, 0.0, z)]}))
            .json()["reached"]
            == 2
    }

    fn daylight_at(&self, x: f64) -> f64 {
        let points = json!({"points": [self.point(x, 0.85, -1.5)]});
        self.run_on("daylight --points", points).done().json()["daylight_factor"][0].as_f64().unwrap()
    }
}

fn corners(of: &Value) -> [DVec3; 2] {
    ["min", "max"].map(|corner| serde_json::from_value(of["bounds"][corner].clone()).unwrap())
}

#[test]
fn stage_names_each_room_s_use_and_pieces_repeats_itself_and_leaves_the_rooms_walkable() {
    let project = Project::cottage(IfcFile::new(), 33.0);
    let stage = |flags: &str| project.run_with(&format!("stage {flags}"), "");
    let (first, listed) = (stage("--style loft --seed 4").done().json(), project.listed());
    let rooms = first["rooms"].as_array().unwrap();
    assert_eq!(
        Vec::from_iter(rooms.iter().map(|room| room["use"].as_str().unwrap())),
        ["living", "bathroom"]
    );
    for room in rooms {
        let (pieces, elements) = (room["pieces"].as_array().unwrap(), listed["elements"].as_array().unwrap());
        assert!(
            pieces.len() > 3 && pieces.iter().all(|id| elements.iter().any(|own| own["id"] == *id)),
            "{room}"
        );
    }
    project.run_with("walk --rooms", "").done();
    assert_ne!(stage("--style loft --seed 5").done().json(), first);
    assert_eq!(stage("--style loft --seed 4").done().json(), first);

    let one = stage(&format!("--room {}", rooms[1]["id"].as_str().unwrap())).done().json();
    assert_eq!(one["rooms"].as_array().unwrap().len(), 1);
    let saved = std::fs::read_to_string(project.path("layout.json")).unwrap();
    assert!(saved.contains(rooms[0]["pieces"][0].as_str().unwrap()));
    stage("--room nowhere").failed(1, "no room has the id");
    assert_eq!(std::fs::read_to_string(project.path("layout.json")).unwrap(), saved);
}

#[test]
fn a_removed_wall_takes_its_door_lets_people_and_light_through_and_leaves_its_rooms_their_names() {
    for turn in [0.0, 33.0] {
        let project = Project::cottage(IfcFile::new(), turn);
        project
            .edit(json!([{"add_window": {"at": project.point(3.0, 0.9, 0.0), "width": 1.5, "height": 1.2}}]));
        let rooms = || {
            Vec::from_iter(
                project.listed()["rooms"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(|room| [room["id"].clone(), room["name"].clone()]),
            )
        };
        let (before, wall) = (rooms(), project.id("Partition"));
        assert!(!project.can_cross_at(-0.5) && project.daylight_at(4.6) < 0.01);
        assert_eq!(project.edit(json!([{"remove": wall}])), json!([wall]));
        assert!(project.can_cross_at(-0.5) && project.daylight_at(4.6) > 0.3);
        assert!(rooms() == before && !project.listed()["elements"].to_string().contains("IfcDoor"));
        project.assert_areas(&[12.3, 8.3]);
    }
}

#[test]
fn a_pushed_wall_takes_its_door_along_and_stretches_the_walls_that_end_on_it() {
    let project = Project::cottage(IfcFile::new(), 0.0);
    let door = corners(&project.named("elements", "Door"));
    project.edit(json!([{"move_wall": project.id("Partition"), "by": [0.5, 0]}]));
    assert!(corners(&project.named("elements", "Door"))[0].abs_diff_eq(door[0] + DVec3::X * 0.5, 1e-3));
    project.assert_areas(&[13.5, 6.5]);
    let pushed = project.run_on("edit", json!([{"move_wall": project.id("South"), "by": [0, 1]}])).done();
    assert!(pushed.log.contains("edit 1 changes \"South\", an outside wall"), "{}", pushed.log);
    assert!(
        ["West", "Partition", "East"]
            .iter()
            .all(|name| (corners(&project.named("elements", name))[1].z - 1.0).abs() < 1e-3)
    );
    project.assert_areas(&[18.0, 8.667]);
    assert!(project.can_cross_at(-1.5) && !project.can_cross_at(0.5) && project.daylight_at(2.0) < 0.01);
}

#[test]
fn a_door_is_slid_resized_and_filled_and_a_new_wall_parts_a_room() {
    let project = Project::cottage(IfcFile::with("IFC2X3", 0.001, [0.0; 3]), -70.0);
    let door = project.id("Door");
    project.edit(json!([{"change_opening": door, "at": project.point(4.1, 0.0, -0.7), "width": 1.2}]));
    assert!(project.can_cross_at(-0.5) && !project.can_cross_at(-1.7));
    project.edit(json!([{"remove": door}]));
    assert!(!project.can_cross_at(-0.5) && !project.can_cross_at(-1.5));
    let wall = json!({"from": project.point(3.0, 0.0, 0.0), "to": project.point(3.0, 0.0, -3.0), "thickness": 0.1, "height": 2.45});
    let made = project.edit(json!([{"add_wall": wall, "name": "Screen"}, {"add_door": {"at": project.point(4.1, 0.0, -1.0), "width": 0.9, "height": 2.1}}]));
    assert!(project.id("Screen") == made[0] && project.can_cross_at(-1.0));
    project.assert_areas(&[8.85, 8.0, 2.85]);
}

#[test]
fn a_wider_door_keeps_its_frame_and_lets_the_wheelchair_through() {
    let (project, plan) = (Project::cottage(IfcFile::new(), 0.0), "plan --body wheelchair --at 2,0,-1 -o");
    for (width, barriers) in [(0.7, vec![0.6]), (0.8, vec![0.7]), (1.1, vec![])] {
        project.edit(json!([{"change_opening": project.id("Door"), "width": width}]));
        let found = project.run_with(plan, "plan.svg").done().json();
        let found = Vec::from_iter(
            found["barriers"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|own| own["at"][0].as_f64() > Some(3.9) && own["at"][0].as_f64() < Some(4.3)),
        );
        let widths =
            Vec::from_iter(found.iter().map(|own| (own["width"].as_f64().unwrap() * 100.0).round() / 100.0));
        assert_eq!(widths, barriers);
    }
}

#[test]
fn bare_triangles_in_one_mesh_can_be_changed_too() {
    let mut building = Building::empty();
    let mut boxes = vec![[[-0.2, -0.2, -3.2], [7.0, 0.0, 0.2]], [[-0.2, 2.5, -3.2], [7.0, 2.7, 0.2]]];
    boxes.extend([-0.2, 4.0, 6.8].map(|x| [[x, 0.0, -3.0], [x + 0.2, 2.5, 0.0]]));
    boxes.extend([-3.2, 0.0].map(|z| [[-0.2, 0.0, z], [7.0, 2.5, z + 0.2]]));
    building.merged("Mesh", &boxes);
    let project = Project::of("bare.gltf", building.bytes(), 0.0);
    let walls = project.listed()["walls"].clone();
    let partition = &walls
        .as_array()
        .unwrap()
        .iter()
        .find(|wall| (wall["from"][0].as_f64().unwrap() - 4.1).abs() < 0.01)
        .unwrap()["id"];
    project.edit(json!([{"move_wall": partition, "by": [0.4, 0]}, {"add_door": {"at": [4.5, 0, -1]}}]));
    assert!(project.can_cross_at(-1.0) && !project.can_cross_at(-2.3));
    project.edit(json!([{"remove": partition}]));
    assert!(project.can_cross_at(-2.3));
}

#[test]
fn the_built_in_house_can_be_opened_up_and_every_room_still_reached() {
    let project = Project::built_in("house");
    let wall = project.named("walls", "Wall between Kitchen and Laundry")["id"].clone();
    let area = project.named("rooms", "Laundry")["area_m2"].as_f64().unwrap();
    project.edit(json!([{"move_wall": project.named("walls", "Wall between Main bedroom and Child's room")["id"], "by": [-0.1, 0]}, {"remove": wall}]));
    assert!(project.named("rooms", "Laundry")["area_m2"].as_f64().unwrap() > area + 0.1);
    project.edit(json!([{"remove": project.named("walls", "Wall between Kitchen and Hall")["id"]}]));
    project.run_on("walk --route", json!({"points": [[1.0, 0, -1.4], [2.4, 0, -1.4]]})).done();
    project.run_with("walk --rooms", "").done();
}

#[test]
fn an_edit_that_cannot_be_made_says_which_and_why_and_none_is_made() {
    let project = Project::cottage(IfcFile::new(), 0.0);
    let (wall, door, saved) =
        (project.id("Partition"), project.id("Door"), std::fs::read(project.path("layout.json")).unwrap());
    for (edit, cause) in [
        (json!({"remove": "nothing"}), "nothing has the id"),
        (json!({"move_wall": wall, "by": [3, 0]}), "it would run into \"East\""),
        (json!({"move_wall": wall, "by": [0, 1]}), "square to its faces"),
        (json!({"move_wall": project.id("Sofa"), "by": [1, 0]}), "is no straight wall"),
        (json!({"move_wall": wall}), "it lacks \"by\""),
        (json!({"add_door": {"at": [2, 0, -1.5]}}), "there is no wall there"),
        (json!({"add_door": {"at": [4.1, 0, -1.2]}}), "it would run into \"Door\""),
        (json!({"add_window": {"at": [2, 2, 0]}}), "past the top of its wall"),
        (json!({"add_window": {"at": [2, 1, 0], "width": -1}}), "must be from 0.2 to 20 m"),
        (json!({"add_wall": {"from": [1, 0, 0], "to": [1, 0, 0]}}), "must be from 0.05"),
        (json!({"add_wall": {"from": [1, 0, 0], "to": [1e30, 0, 0]}}), "km from the scene"),
        (json!({"change_opening": door, "width": 4}), "past the end of its wall"),
        (json!({"change_opening": door, "widht": 1}), "\"widht\" does not go with"),
        (json!({"paint": wall}), "it has none of the keys"),
        (json!(7), "it is no object"),
    ] {
        let first = json!({"add_window": {"at": [5, 1, -3]}});
        project.run_on("edit", json!([first, edit])).failed(1, "edit 2 of 2 cannot be made").failed(1, cause);
    }
    assert_eq!(std::fs::read(project.path("layout.json")).unwrap(), saved);
}

#[test]
fn a_curved_wall_says_why_it_cannot_be_pushed_and_can_be_removed() {
    let mut file = IfcFile::new();
    file.furnish();
    let arc = |radius: f64, steps: Vec<u8>| {
        steps
            .into_iter()
            .map(move |step| (f64::from(step) / 8.0).sin_cos())
            .map(move |(y, x)| [radius * x, radius * y])
    };
    let outline = Vec::from_iter(arc(2.0, (0..12).collect()).chain(arc(1.9, (0..12).rev().collect())));
    let prism = file.prism(&outline, [0.0; 3], 0.0, 2.4);
    file.made_of("IFCWALL", "Curve", &[prism]);
    let project = Project::of("curved.ifc", file.text(), 0.0);
    project
        .run_on("edit", json!([{"move_wall": project.id("Curve"), "by": [0.2, -0.2]}]))
        .failed(1, "is curved");
    project.edit(json!([{"remove": project.id("Curve")}]));
    assert!(!project.listed().to_string().contains("Curve"));
}

#[test]
fn a_house_of_two_storeys_is_built_from_nothing_walked_and_exported() {
    let project = Project::built_in("blank");
    let ring = [[-4, -3], [4, -3], [4, 3], [-4, 3], [-4, -3]];
    let wall = |[x, z]: [i32; 2], [to_x, to_z]: [i32; 2]| json!({"add_wall": {"from": [x, 0, z], "to": [to_x, 0, to_z], "thickness": 0.2, "height": 2.5}});
    project.edit(ring.windows(2).map(|ends| wall(ends[0], ends[1])).collect());
    project.assert_areas(&[7.8 * 5.8]);
    project.edit(json!([
        wall([2, -3], [2, 3]),
        {"add_door": {"at": [0, 0, 3]}},
        {"add_door": {"at": [2, 0, 1], "kind": "sliding"}},
        {"add_window": {"at": [-2, 0.9, 3], "kind": "casement"}},
        {"add_storey": {}, "name": "Upstairs"},
        {"add_stair": {"at": [0.5, 0, -2.4], "towards": [-1, 0], "width": 1, "turn": "left"}},
        {"add_roof": {"pitch": 30}},
    ]));
    project.edit(json!([{"name_room": project.listed()["rooms"][1]["id"], "name": "Küche"}]));
    assert_eq!(project.run_with("walk --rooms", "").done().json()["reached"], 3);
    project.run_with("export -o", "house.ifc").done();
    let back = Project::of("back.ifc", std::fs::read(project.path("house.ifc")).unwrap(), 0.0);
    assert!((back.named("rooms", "Küche")["area_m2"].as_f64().unwrap() - 1.8 * 5.8).abs() < 0.01);
    assert_eq!(back.listed()["storeys"][1]["name"], "Upstairs");
    assert_eq!(back.run_with("walk --rooms", "").done().json()["reached"], 3);
}

#[test]
fn an_export_keeps_what_was_not_touched_reads_back_the_same_and_takes_the_layout_without_doing_it_twice() {
    for (schema, unit) in IfcFile::SCHEMAS.into_iter().zip([0.001, 1.0, 0.3048]) {
        let project = Project::cottage(IfcFile::with(schema, unit, [0.0; 3]), 20.0);
        let (original, exported) = (std::fs::read_to_string(&project.scene).unwrap(), || {
            project.run_with("export -o", "out.ifc").done();
            std::fs::read_to_string(project.path("out.ifc")).unwrap()
        });
        assert_eq!(exported().replace("\n/* Written by roomwalk */", ""), original);
        let by = project.point(0.4, 0.0, 0.0);
        project.edit(json!([
            {"move_wall": project.id("Partition"), "by": [by.x, by.z]},
            {"change_opening": project.id("Door"), "width": 1.2, "flip_hinge": true},
            {"add_wall": {"from": project.point(3.0, 0.0, 0.0), "to": project.point(3.0, 0.0, -3.0), "height": 2.45}, "name": "O'Neill \\ 壁"},
            {"add_door": {"at": project.point(3.0, 0.0, -1.0)}},
            {"add_window": {"at": project.point(1.5, 0.9, 0.0)}},
            {"remove": project.id("WC")},
        ]));
        let text = exported();
        let is_kept = |line: &&str| {
            ["Sofa", "IFCPROPERTY", "UNIT", "'North'", "'South'"].iter().any(|word| line.contains(word))
        };
        assert!(
            original
                .lines()
                .filter(is_kept)
                .filter(|line| !line.contains("IFCREL"))
                .all(|line| text.contains(line))
                && text.contains(schema)
        );

        let back = Project::of("back.ifc", text, 20.0);
        let summary = |project: &Project| {
            let listed = project.listed();
            let all =
                ["elements", "rooms"].into_iter().flat_map(|list| listed[list].as_array().unwrap().clone());
            let mut all = Vec::from_iter(all.map(|own| {
                (own["id"].to_string(), own["name"].to_string(), own["role"].to_string(), corners(&own))
            }));
            all.sort_by(|a, b| a.0.cmp(&b.0));
            all
        };
        let ours = summary(&project);
        for takes_layout in [false, true] {
            if takes_layout {
                std::fs::copy(project.path("layout.json"), back.path("layout.json")).unwrap();
                assert!(!back.run_with("elements", "").done().log.contains("no longer match"));
            }
            let theirs = summary(&back);
            assert_eq!(ours.len(), theirs.len(), "{schema}");
            for (one, other) in ours.iter().zip(&theirs) {
                let is_in_place = one.3.iter().zip(other.3).all(|(one, other)| one.abs_diff_eq(other, 0.002));
                assert!(
                    (&one.0, &one.1, &one.2) == (&other.0, &other.1, &other.2) && is_in_place,
                    "{schema}: {one:?} {other:?}"
                );
            }
        }
        assert!(back.daylight_at(1.5) > 0.5);
        project.run_with("export -o", "cottage.ifc").failed(1, "never written over");
    }
}

#[test]
fn the_changes_go_out_as_a_topic_each() {
    let project = Project::cottage(IfcFile::new(), 0.0);
    project.run_with("export -o", "changes.bcf").failed(1, "makes no change");
    let wall = project.id("Partition");
    project.edit(
        json!([{"move_wall": wall, "by": [0.5, 0]}, {"add_window": {"at": [2, 0.9, 0]}, "name": "Bay"}]),
    );
    project.run_with("export -o", "changes.bcf").done();
    let notes = project.run_with("notes --read", "changes.bcf").done().json()["notes"].clone();
    let topic = |title: &str| notes.as_array().unwrap().iter().find(|own| own["title"] == title).unwrap();
    assert!(
        topic("Move Partition")["elements"] == json!([wall])
            && topic("Move Partition")["text"].to_string().contains("by 500 mm")
    );
    assert!(topic("Build Bay")["text"].to_string().contains("This changes an outside wall"));
}
