//! A small building that can be worked by hand, and a folder to run commands on it in.

use std::fs;

use serde_json::{Value, json};

use crate::support::ifc_file::IfcFile;
use crate::support::{Outcome, command, run};

/// A model with a layout of its own.
pub struct Project {
    pub folder: tempfile::TempDir,
    scene: &'static str,
}

/// Two rooms, 4 m and 2.667 m long and 3 m wide. The first has a window in its south wall, and the second a high one.
pub fn cottage(turn: f64) -> IfcFile {
    let mut file = IfcFile::new();
    file.placement = file.place(&file.placement.clone(), [0.0; 3], turn);
    file.element("IFCSLAB", "Slab", [-0.2, -0.2, -0.2], [7.0, 3.2, 0.0]);
    file.shell();
    let text = file.text();
    let record = text.lines().find(|line| line.contains("'South'")).unwrap();
    let (south, _) = record.split_once('=').unwrap();
    for ([left, right], [sill, head]) in [([1.0, 2.2], [0.9, 2.0]), ([5.0, 5.6], [1.6, 2.0])] {
        file.opening(south, [left, -0.3, sill], [right, 0.1, head]);
        file.element("IFCWINDOW", "Window", [left, -0.12, sill], [right, -0.08, head]);
    }
    file
}

impl Project {
    pub fn of(scene: &'static str, bytes: impl AsRef<[u8]>) -> Self {
        let project = Self { folder: tempfile::tempdir().unwrap(), scene };
        fs::write(project.folder.path().join(scene), bytes).unwrap();
        project.write("layout.json", json!({"roomwalk_layout": 3}));
        project
    }

    pub fn write(&self, name: &str, json: Value) {
        fs::write(self.folder.path().join(name), json.to_string()).unwrap();
    }

    pub fn run(&self, verb: &str, flags: &str) -> Outcome {
        run(command(&format!("{verb} {} --layout layout.json {flags}", self.scene)).current_dir(&self.folder))
    }

    /// Applies edits. `"remove": "Name"` and `"move_wall": "Name"` take an element's name.
    pub fn edit(&self, mut edits: Value) {
        let listed = self.run("elements", "").done().json();
        for (_, value) in
            edits.as_array_mut().unwrap().iter_mut().flat_map(|own| own.as_object_mut().unwrap())
        {
            if let Some(named) =
                listed["elements"].as_array().unwrap().iter().find(|own| own["name"] == *value)
            {
                *value = named["id"].clone();
            }
        }
        self.write("edits.json", edits);
        self.run("edit", "edits.json").done();
    }
}

#[track_caller]
pub fn assert_near(found: f64, wanted: f64) {
    assert!((found - wanted).abs() < 0.01, "{found} is not {wanted}");
}
