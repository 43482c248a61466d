//! What the keys and the menu do to a layout.

use std::path::Path;

use glam::Vec3;

use super::identity::{place_of, rounded};
use super::{Review, Stock, stock};
use crate::layout::{Addition, Alternative, MOST_ADDITIONS, Origin, Viewpoint, numbered};
use crate::math::{Pose, forward};
use crate::model::ObjectId;
use crate::scene::Scene;
use crate::sim::{Marked, Sim, Vantage};

const NO_SUBJECT: &str = "Point at a piece of furniture first, or pick one up.";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Edit {
    Undo,
    Redo,
    Duplicate(Subject),
    Hide(Subject),
    Reset(Subject),
    ShowHidden,
    ResetAll,
    /// Makes what is pointed at movable, or fixes it.
    Mark,
    /// The one that is pointed at, or else the newest.
    RemoveMeasurement,
    RemoveLastMeasurement,
    ClearMeasurements,
    AddViewpoint,
    RemoveViewpoint(usize),
    Flip(usize),
    Branch,
    RemoveAlternative,
    SetUnit(Option<f64>),
    SetUp(Option<bool>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Subject {
    /// Or else the selected one.
    PointedAt,
    Selected,
}

impl Review {
    /// Returns what to tell the user.
    pub fn edit(&mut self, edit: Edit, sim: &mut Sim) -> String {
        let subject = match edit {
            Edit::Duplicate(which) | Edit::Hide(which) | Edit::Reset(which) => {
                let object = if which == Subject::Selected { sim.selected } else { sim.subject() };
                let Some(object) = object.filter(|&object| sim.world.visible_pose(object).is_some()) else {
                    return NO_SUBJECT.into();
                };
                object
            }
            _ => 0,
        };
        self.record(&sim.world);
        if !matches!(edit, Edit::Undo | Edit::Redo | Edit::Flip(_)) {
            self.begin_step(sim);
        }
        let (scene, before) = (sim.world.scene.clone(), self.layout.shown().clone());
        let name = |object: ObjectId| &scene.object(object).name;
        let [can_undo, can_redo] = self.history.can();
        let told = match edit {
            Edit::Undo => {
                self.history.undo(&mut self.layout);
                if can_undo { "Undone." } else { "There is nothing to undo." }.into()
            }
            Edit::Redo => {
                self.history.redo(&mut self.layout);
                if can_redo { "Redone." } else { "There is nothing to redo." }.into()
            }
            Edit::Duplicate(_) => self.duplicate(sim, subject),
            Edit::Hide(_) => {
                sim.hide(subject);
                format!(
                    "{} is {}.",
                    name(subject),
                    if scene.is_added(subject) { "removed" } else { "hidden" }
                )
            }
            Edit::Reset(_) if scene.is_added(subject) => {
                format!("{} was added, so it has no place in the model.", name(subject))
            }
            Edit::Reset(_) => {
                sim.reset(subject);
                format!("{} is back where the model has it.", name(subject))
            }
            Edit::ShowHidden => {
                (0..scene.building.objects.len()).for_each(|object| sim.world.set_hidden(object, false));
                "All that was hidden is back.".into()
            }
            Edit::ResetAll => {
                let Alternative { moves, additions, .. } = self.layout.shown_mut();
                (*moves, *additions) = Default::default();
                "Everything is where the model has it. Undo brings your layout back.".into()
            }
            Edit::Mark => match sim.mark() {
                Some(Marked::Fixed(object)) => format!("{} now stays where it is.", name(object)),
                Some(Marked::Freed(object)) => format!("{} can be moved again.", name(object)),
                Some(Marked::Building(point)) => {
                    self.layout.shown_mut().reading.marks.push(rounded(scene.building.to_scene(point), 5));
                    "That will be movable in a moment.".into()
                }
                None => "Point at a thing to make it movable, or to fix it in place.".into(),
            },
            Edit::RemoveMeasurement => self.remove_measurement(sim),
            Edit::RemoveLastMeasurement => {
                self.layout.shown_mut().measurements.pop();
                "The last measurement is removed.".into()
            }
            Edit::ClearMeasurements => {
                self.layout.shown_mut().measurements.clear();
                "The measurements are cleared.".into()
            }
            Edit::AddViewpoint => self.add_viewpoint(&scene, sim.outlook()),
            Edit::RemoveViewpoint(index) => {
                let removed =
                    (index < self.layout.viewpoints.len()).then(|| self.layout.viewpoints.remove(index));
                removed.map(|removed| format!("{} is removed.", removed.name)).unwrap_or_default()
            }
            Edit::Flip(index) => {
                self.layout.current =
                    self.layout.alternatives[index % self.layout.alternatives.len()].name.clone();
                self.layout.current.clone()
            }
            Edit::Branch => {
                self.layout.branch(before.clone());
                format!("{} is a copy of {}. Changes now go to the copy.", self.layout.current, before.name)
            }
            Edit::RemoveAlternative if self.layout.alternatives.len() == 1 => "The only layout stays.".into(),
            Edit::RemoveAlternative => {
                self.layout.alternatives.remove(self.layout.index());
                self.layout.current = self.layout.shown().name.clone();
                format!("{} is removed. Undo brings it back.", before.name)
            }
            Edit::SetUnit(metres) => {
                self.layout.shown_mut().reading.metres_per_unit = metres;
                String::new()
            }
            Edit::SetUp(z_up) => {
                self.layout.shown_mut().reading.z_up = z_up;
                String::new()
            }
        };
        let shown = self.layout.shown();
        if (&shown.moves, &shown.additions) != (&before.moves, &before.additions)
            && !matches!(edit, Edit::Duplicate(_))
        {
            sim.freeze();
            self.arrange(&mut sim.world);
        }
        self.record(&sim.world);
        self.history.note(&self.layout);
        told
    }

    /// Of a viewpoint, or else of the shown alternative. Returns whether the name could be given.
    pub fn rename(&mut self, sim: &Sim, viewpoint: Option<usize>, name: &str) -> bool {
        let name = name.trim().to_owned();
        if name.is_empty() || (viewpoint.is_none() && self.layout.has(&name) && self.layout.current != name) {
            return false;
        }
        self.begin_step(sim);
        match viewpoint {
            Some(index) => {
                self.layout.viewpoints.get_mut(index).into_iter().for_each(|known| known.name = name.clone())
            }
            None => {
                self.layout.shown_mut().name = name.clone();
                self.layout.current = name;
            }
        }
        self.history.note(&self.layout);
        true
    }

    /// It is placed once [`Self::take_additions`] has it.
    pub fn add_file(&mut self, sim: &Sim, path: &Path) {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        let from = Origin::File(stock::name_of_file(path, &self.folder));
        self.awaited =
            Some(self.new_addition(&sim.world.scene, &stem, from, &Pose::from_translation(sim.feet())));
    }

    /// Carries on in a scene that has been given what was [`Self::missing`]. Returns what to tell the user.
    pub fn take_additions(&mut self, sim: &mut Sim, scene: Scene, stock: Stock) -> Vec<String> {
        self.record(&sim.world);
        let known = sim.world.scene.object_count();
        sim.world.extend(scene.clone());
        self.stock = stock;
        self.objects.resize(scene.object_count(), Default::default());
        let mut told = std::mem::take(&mut self.stock.remarks);
        let awaited = self.awaited.take_if(|awaited| self.stock.find(awaited).is_some());
        match awaited.as_ref().and_then(|awaited| Some((awaited, self.stock.find(awaited)?.clone()))) {
            Some(_) if self.is_full() => told.push(format!("a layout adds at most {MOST_ADDITIONS} things")),
            Some((awaited, Ok(object))) => {
                self.begin_step(sim);
                let to = place_of(&scene, &sim.room_for_model(scene.object(object).bounds.extents()));
                self.layout.shown_mut().additions.push(Addition { to, ..awaited.clone() });
                self.history.note(&self.layout);
            }
            Some((_, Err(why))) => told.push(why),
            None => {}
        }
        // Only the new ones are placed, so that nothing is taken out of a hand or stopped in its fall.
        for addition in &self.layout.shown().additions {
            match self.stock.find(addition) {
                Some(&Ok(object)) if object >= known => {
                    sim.world.set_pose(
                        object,
                        super::pose_of(&scene, &addition.to).unwrap_or(scene.object(object).authored_pose),
                    );
                    sim.world.set_hidden(object, addition.to.hidden);
                    sim.world.set_fixed(object, addition.to.fixed);
                    sim.selected = Some(object);
                }
                Some(Err(why)) if !self.unmatched.contains(&format!("{:?} ({why})", addition.name)) => {
                    self.unmatched.push(format!("{:?} ({why})", addition.name));
                    told.push(format!("{} cannot be shown: {why}", addition.name));
                }
                _ => {}
            }
        }
        (known..scene.object_count())
            .for_each(|object| self.objects[object].state = super::state_of(&sim.world, object));
        told
    }

    /// The user's own viewpoints, and then the file's cameras.
    pub fn view_names<'a>(&'a self, scene: &'a Scene) -> impl Iterator<Item = &'a str> {
        self.layout
            .viewpoints
            .iter()
            .map(|own| own.name.as_str())
            .chain(scene.building.cameras.iter().map(|camera| camera.name.as_str()))
    }

    /// By its place in [`Self::view_names`].
    pub fn go_to_view(&self, sim: &mut Sim, index: usize) -> anyhow::Result<()> {
        let (scene, own) = (sim.world.scene.clone(), &self.layout.viewpoints);
        match own.get(index) {
            Some(view) => sim.go_to(view.outlook(&scene)?),
            None => scene
                .building
                .cameras
                .get(index - own.len())
                .into_iter()
                .for_each(|camera| sim.look_through(&camera.pose)),
        }
        Ok(())
    }

    fn is_full(&self) -> bool {
        self.layout.shown().additions.len() >= MOST_ADDITIONS
    }

    fn duplicate(&mut self, sim: &mut Sim, object: ObjectId) -> String {
        let (scene, addition) = (sim.world.scene.clone(), self.stock.addition_of(object));
        let from = self
            .identities
            .get(object)
            .cloned()
            .map(Origin::CopyOf)
            .or(addition.map(|known| known.from.clone()));
        let Some(from) = from.filter(|_| !self.is_full()) else {
            return format!("A layout adds at most {MOST_ADDITIONS} things.");
        };
        let name = &scene.object(object).name;
        let stem = format!(
            "{} copy",
            name.rsplit_once(" copy").filter(|_| addition.is_some()).map_or(&**name, |(stem, _)| stem)
        );
        let addition = self.new_addition(&scene, &stem, from, &sim.room_for_copy(object));
        let told = format!("{} is added.", addition.name);
        self.layout.shown_mut().additions.push(addition);
        told
    }

    fn new_addition(&self, scene: &Scene, stem: &str, from: Origin, pose: &Pose) -> Addition {
        let all = || self.layout.alternatives.iter().flat_map(|alternative| &alternative.additions);
        let is_taken =
            |name: &str| scene.object_named(name).is_some() || all().any(|known| known.name == name);
        let name = if is_taken(stem) { numbered(stem, 2, is_taken) } else { stem.to_owned() };
        let id = std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), &name) as u32 % 1_000_000;
        Addition { name, id, from, to: place_of(scene, pose) }
    }

    fn remove_measurement(&mut self, sim: &Sim) -> String {
        let (ray, scene) = (sim.pointing(), &sim.world.scene);
        let measurements = &mut self.layout.shown_mut().measurements;
        let off_ray = |i: usize| {
            let [from, to] =
                [measurements[i].from, measurements[i].to].map(|end| (end - scene.building.origin).as_vec3());
            let angle = |point: Vec3| (point - ray.translation).angle_between(forward(&ray));
            (0..=32).map(|step| angle(from.lerp(to, step as f32 / 32.0))).fold(f32::MAX, f32::min)
        };
        let pointed_at = (0..measurements.len())
            .filter(|&i| off_ray(i) < 0.06)
            .min_by(|&a, &b| off_ray(a).total_cmp(&off_ray(b)));
        match pointed_at.or(measurements.len().checked_sub(1)).map(|index| measurements.remove(index)) {
            Some(_) => "The measurement is removed.".into(),
            None => "There is no measurement to remove.".into(),
        }
    }

    fn add_viewpoint(&mut self, scene: &Scene, Vantage { feet, yaw, pitch, is_flying }: Vantage) -> String {
        let name = numbered("View", 1, |name| self.view_names(scene).any(|known| known == name));
        let [facing, pitch] =
            [yaw, pitch].map(|angle| (f64::from(angle).to_degrees() * 100.0).round() / 100.0 + 0.0);
        let feet = rounded(scene.building.to_scene(feet), 4);
        self.layout.viewpoints.push(Viewpoint { name: name.clone(), feet, facing, pitch, flying: is_flying });
        format!("{name} is kept.")
    }
}

impl Viewpoint {
    pub fn outlook(&self, scene: &Scene) -> anyhow::Result<Vantage> {
        let [yaw, pitch] =
            [self.facing % 360.0, self.pitch.clamp(-89.0, 89.0)].map(|degrees| degrees.to_radians() as f32);
        Ok(Vantage { feet: scene.building.to_local(self.feet)?, yaw, pitch, is_flying: self.flying })
    }
}
