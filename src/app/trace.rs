//! `--trace`: one JSON line for each frame. The format is in `docs/programmers/formats.md`.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::Vec3;
use rustc_hash::FxHashSet;
use serde_json::{Map, Value, json};

use crate::catalogue::Source;
use crate::layout::Finish;
use crate::light::Lighting;
use crate::log::printable;
use crate::math::Pose;
use crate::model::{Model, Object, ObjectId};
use crate::outputs::destination::Inputs;
use crate::settings::Settings;
use crate::sim::{Dollhouse, RemoteVisitor};
use crate::ui::Workbench;
use crate::walkthrough::Snapshot;

/// The writer of a trace file.
pub struct Trace {
    path: PathBuf,
    /// The file is made with the first line, once all the files that the scene is read from are known.
    file: Option<File>,
    /// Each object's pose as last written. It is empty before a scene's first line.
    written: Vec<Pose>,
}

impl Trace {
    /// Fails at once if the path is that of a model, a layout or the settings.
    pub fn new(path: &Path, source: &Source) -> Result<Self> {
        Inputs::of_source(source).with([Settings::path()]).check_output(path)?;
        Ok(Self { path: path.to_owned(), file: None, written: Vec::new() })
    }

    /// `buttons` are those that the interface has drawn, and `more_keys` is an object that is added to the line.
    /// Nothing is written until a scene has loaded.
    pub fn write(
        &mut self,
        workbench: &Workbench,
        buttons: &[(String, Vec3)],
        more_keys: Value,
    ) -> Result<()> {
        let (workspace, snapshot) = (&workbench.workspace, &workbench.workspace.walkthrough.snapshot());
        let Some(source) = snapshot.source else { return Ok(()) };
        if workspace.has_new_building() {
            self.written.clear();
        }
        let mut line = self.line(snapshot, source, workspace.settings.preferences().is_left_handed);
        let more_keys = more_keys.as_object().cloned().into_iter().flatten();
        more_keys.chain(workbench.trace_keys(snapshot)).for_each(|(key, value)| line[key] = value);
        let place = |at: Vec3| match snapshot.visitor.in_vr() {
            true => json!(snapshot.world.scene.building.to_scene(at)),
            false => json!(at.truncate()),
        };
        line["menu"] = buttons.iter().map(|(label, at)| (label.clone(), place(*at))).collect();
        if workspace.walkthrough.meeting.is_in_meeting() {
            let building = &snapshot.world.scene.building;
            let visitor = |other: &RemoteVisitor| json!({"feet": building.to_scene(other.shown.feet), "eye": pose_in(building, other.shown.head)});
            line["visitors"] =
                snapshot.others.iter().map(|other| (other.name.clone(), visitor(other))).collect();
        }
        let failure = || format!("cannot write the trace to {}", self.path.display());
        let mut file = match self.file.take() {
            Some(file) => file,
            None => {
                Inputs::default()
                    .with_document(snapshot.document.imports(), snapshot.layout, snapshot.document.path())
                    .check_output(&self.path)?;
                File::create(&self.path).with_context(failure)?
            }
        };
        // In one write, so that a reader never sees half a line.
        file.write_all(format!("{line}\n").as_bytes()).with_context(failure)?;
        self.file = Some(file);
        Ok(())
    }

    fn line(&mut self, snapshot: &Snapshot, source: &Source, is_left_handed: bool) -> Value {
        let (world, visitor, scene) = (snapshot.world, snapshot.visitor, &snapshot.world.scene);
        let (building, in_vr) = (&scene.building, visitor.in_vr());
        let pose = |pose| pose_in(building, pose);
        let name = |object: Option<ObjectId>| json!(object.map(|object| &scene.object(object).name));

        let mut pointers = Map::new();
        let names: &[&str] = match (in_vr, is_left_handed) {
            (true, false) => &["left", "right"],
            (true, true) => &["right", "left"],
            (false, _) => &["mouse"],
        };
        for (dragger, &pointer) in visitor.draggers.iter().zip(names) {
            // Where the mouse has no ray of its own, the crosshair's stands in for it.
            let ray = dragger.pointer.map(|pointer| pointer.pose).or((!in_vr).then_some(visitor.eye));
            let Some(mut entry) = ray.map(pose) else { continue };
            (entry["held"], entry["target"]) = (name(dragger.held()), name(dragger.hovered()));
            pointers.insert(pointer.into(), entry);
        }

        let now: Vec<_> = (0..scene.object_count()).map(|object| world.drawn_pose(object)).collect();
        let changed = |is_wanted: fn(&Object) -> bool| -> Map<_, _> {
            let objects = scene.objects().zip(&now).enumerate();
            let changed =
                objects.filter(|(i, (object, now))| is_wanted(object) && self.written.get(*i) != Some(now));
            changed.map(|(_, (object, now))| (object.name.clone(), pose(*now))).collect()
        };
        // A piece that was resized leaves its old self behind, under the same name.
        let shown_additions =
            scene.added().map(|(object, _)| object).filter(|&object| world.visible_pose(object).is_some());
        let shown_additions: FxHashSet<_> = shown_additions.map(|object| &scene.object(object).id).collect();
        let hidden = (0..now.len()).filter(|&object| {
            world.visible_pose(object).is_none()
                && scene.object(object).is_movable()
                && !shown_additions.contains(&scene.object(object).id)
        });
        let clearances = visitor.draggers.iter().flat_map(|dragger| dragger.clearances());
        let shown = snapshot.layout.shown();
        let line = json!({
            "t": (snapshot.time * 1e6).round() / 1e6,
            "scene": printable(&source.to_string()),
            "mode": if in_vr { "vr" } else { "desktop" },
            "view": if visitor.camera.is_third_person { "third" } else { "first" },
            "follow_m": rounded(visitor.camera.follow_distance),
            "feet": building.to_scene(visitor.feet()),
            "eye": pose(visitor.eye),
            "pointers": pointers,
            "objects": changed(Object::is_movable),
            "doors": changed(Object::is_door),
            "hidden": hidden.map(|object| name(Some(object))).collect::<Vec<_>>(),
            "body": visitor.body().name,
            "clearances": clearances.map(|[from, to]| rounded(from.distance(*to))).collect::<Vec<_>>(),
            "cut": visitor.dollhouse.as_ref().map(|dollhouse| building.to_scene(Vec3::Y * dollhouse.cuts.height).y),
            "section": visitor.dollhouse.as_ref().and_then(|dollhouse| dollhouse.cuts.section).map(|section| rounded(section.depth)),
            "handles": Vec::from_iter(visitor.dollhouse.iter().flat_map(Dollhouse::handles).map(|handle| building.to_scene(handle.position))),
            "selection": Vec::from_iter(visitor.selection.iter().map(|&element| &*scene.element(element).name)),
            "notes": Vec::from_iter(snapshot.layout.notes.iter().map(|note| &note.title)),
            "out_of_view": world.out_of_view().len(),
            "finishes": Vec::from_iter(shown.finishes.iter().map(Finish::title)),
            "scale": rounded(visitor.scale()),
            "fade": rounded(visitor.comfort_fade().fade),
            "partial": snapshot.world.scene.building.is_partial,
            "loading": snapshot.loading.map(|job| job.progress.fraction()),
            "light": snapshot.light_progress(),
            "is_lit": snapshot.lighting.is_some_and(Lighting::has_light),
            "sun": snapshot.sun.to_sun(),
            "layout": shown.name,
            "measurements": shown.measurements.iter().map(|line| line.from.distance(line.to)).collect::<Vec<_>>(),
        });
        self.written = now;
        line
    }
}

fn rounded(value: f32) -> f64 {
    crate::math::rounded(value, 7)
}

fn pose_in(building: &Model, pose: Pose) -> Value {
    json!({"position": building.to_scene(pose.translation), "rotation": pose.rotation.to_array().map(rounded)})
}
