//! `--trace`: one JSON line for each frame. The format is in `docs/commands.md`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::Vec3;
use serde_json::{Map, Value, json};

use crate::math::Pose;
use crate::model::Object;
use crate::sim::Sim;
use crate::sim::hockey::table::{FAR, NEAR};

pub struct Trace {
    path: PathBuf,
    file: File,
    /// Each object as last written; empty before a scene's first line.
    written: Vec<Pose>,
}

impl Trace {
    pub fn create(path: &Path) -> Result<Self> {
        let file =
            File::create(path).with_context(|| format!("cannot write the trace to {}", path.display()))?;
        Ok(Self { path: path.to_owned(), file, written: Vec::new() })
    }

    pub fn begin_scene(&mut self) {
        self.written.clear();
    }

    /// `state` is an object of further keys.
    pub fn write(&mut self, sim: &Sim, scene_title: &str, is_left_handed: bool, state: Value) -> Result<()> {
        let scene = &sim.world.scene;
        let rounded = |value: f32| (f64::from(value) * 1e7).round() / 1e7;
        let pose = |pose: Pose| json!({"position": scene.building.to_scene(pose.translation), "rotation": pose.rotation.to_array().map(rounded)});
        let in_vr = sim.in_vr();

        let name = |object: Option<usize>| json!(object.map(|object| &scene.object(object).name));
        let mut pointers = Map::new();
        let names: &[&str] = match (in_vr, is_left_handed) {
            (true, false) => &["left", "right"],
            (true, true) => &["right", "left"],
            (false, _) => &["mouse"],
        };
        for (dragger, &pointer) in sim.draggers.iter().zip(names) {
            // Where the mouse has no ray of its own, the crosshair's stands in for it.
            let ray = dragger.pointer.map(|pointer| pointer.pose).or((!in_vr).then_some(sim.eye));
            let Some(mut entry) = ray.map(pose) else { continue };
            (entry["held"], entry["target"]) = (name(dragger.held()), name(dragger.hovered()));
            pointers.insert(pointer.into(), entry);
        }

        let now: Vec<_> = (0..scene.object_count()).map(|object| sim.pose(object)).collect();
        let changed = |is_wanted: fn(&Object) -> bool| -> Map<_, _> {
            let objects = scene.objects().zip(&now).enumerate();
            objects
                .filter(|(i, (object, now))| is_wanted(object) && self.written.get(*i) != Some(now))
                .map(|(_, (object, now))| (object.name.clone(), pose(*now)))
                .collect()
        };
        let mut line = json!({
            "t": (sim.time * 1e6).round() / 1e6,
            "scene": scene_title,
            "mode": if in_vr { "vr" } else { "desktop" },
            "view": if sim.camera.is_third_person { "third" } else { "first" },
            "follow_m": rounded(sim.camera.follow_distance),
            "feet": scene.building.to_scene(sim.feet()),
            "eye": pose(sim.eye),
            "pointers": pointers,
            "objects": changed(Object::is_movable),
            "doors": changed(Object::is_door),
            "hidden": (0..now.len()).filter(|&object| sim.world.visible_pose(object).is_none()).map(|object| name(Some(object))).collect::<Vec<_>>(),
            "tool": sim.tool,
            "body": sim.world.body.name,
            "clearances": sim.draggers.iter().flat_map(|dragger| dragger.clearances()).map(|[from, to]| rounded(from.distance(*to))).collect::<Vec<_>>(),
            "cut": sim.dollhouse.as_ref().map(|dollhouse| scene.building.to_scene(Vec3::Y * dollhouse.cut_height).y),
            "scale": rounded(sim.scale()),
            "fade": rounded(sim.comfort_fade().fade),
        });
        state.as_object().into_iter().flatten().for_each(|(key, value)| line[key] = value.clone());
        if let Some(hockey) = &sim.hockey {
            line["score"] =
                json!({"near": hockey.hockey_match.score[NEAR], "far": hockey.hockey_match.score[FAR]});
        }
        if let Some(rink) = &sim.rink {
            line["car"] = json!(scene.object(rink.chosen_object()).name);
        }
        self.written = now;
        // In one write, so that a reader never sees half a line.
        let written = self.file.write_all(format!("{line}\n").as_bytes());
        written.with_context(|| format!("cannot write the trace to {}", self.path.display()))
    }
}
