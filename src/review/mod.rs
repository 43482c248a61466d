//! Keeps a layout and a world in step. What is moved by hand goes into the layout; and whatever else is done,
//! undo included, is done to the layout, and the world is then arranged by it.

mod edits;
mod history;
mod identity;
mod stock;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::Vec3;

pub use self::edits::{Edit, Subject};
use self::history::History;
use self::identity::{Identities, place_of, pose_of, rounded};
pub use self::stock::Stock;
use crate::catalogue::Source;
use crate::layout::{Addition, Alternative, Identity, Layout, Measurement, Move, Place};
use crate::math::Pose;
use crate::model::ObjectId;
use crate::scene::Scene;
use crate::sim::{Haptic, Sim, World};
use crate::store;

/// A pose within this of the one wanted is left alone, so that the light is not solved again for a rounding.
const ROUNDING: f32 = 3e-5;
const MOST_NAMED: usize = 6;

pub struct Review {
    pub layout: Layout,
    /// The layout's own, which its files are relative to.
    pub folder: PathBuf,
    pub stock: Stock,
    /// What the layout has and the model does not.
    pub unmatched: Vec<String>,
    history: History,
    identities: Identities,
    objects: Vec<Tracked>,
    revision: u64,
    /// Not in the layout until its file has been read, and its size is known.
    awaited: Option<Addition>,
}

#[derive(Clone, Default)]
struct Tracked {
    /// As the layout has it. It differs from the object's own after a new export.
    identity: Option<Identity>,
    /// Its pose, and whether it is hidden and fixed, when the two were last in step.
    state: Option<(Pose, bool, bool)>,
    /// It was still falling when the newest step began, so where it lands belongs to the step before.
    is_late: bool,
}

fn state_of(world: &World, object: ObjectId) -> Option<(Pose, bool, bool)> {
    Some((world.pose(object), world.visible_pose(object).is_none(), world.is_fixed(object)))
}

pub fn folder_of(layout: &Path) -> PathBuf {
    layout.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new(".")).to_owned()
}

impl Review {
    /// For a command: the scene as its layout has it, if it names one.
    pub fn open(source: &Source) -> Result<(World, Self)> {
        let read = |path: &Path| {
            store::read(path)?
                .with_context(|| format!("there is no layout at {}. The window makes one", path.display()))
        };
        let layout = source.layout.as_deref().map(read).transpose()?.unwrap_or_default();
        Self::load(source, layout, source.layout.as_deref().map(folder_of).unwrap_or_default())
    }

    pub fn load(source: &Source, layout: Layout, folder: PathBuf) -> Result<(World, Self)> {
        let (mut world, stock) = Stock::load(source, layout.shown(), &folder)?;
        let mut review = Self { layout, folder, ..Self::empty() };
        review.enter(&mut world, stock);
        Ok((world, review))
    }

    pub fn empty() -> Self {
        let (layout, folder, stock, unmatched, history, objects, revision, awaited) = Default::default();
        let identities = Identities::of(&Scene::new(crate::model::Model::empty().into()));
        Self { layout, folder, stock, unmatched, history, identities, objects, revision, awaited }
    }

    /// Arranges a world that has been read again, or added to.
    pub fn enter(&mut self, world: &mut World, stock: Stock) {
        (self.stock, self.identities) = (stock, Identities::of(&world.scene));
        self.arrange(world);
    }

    /// What the user should be told of the scene as it now is. The stock's remarks are given once.
    pub fn remarks(&mut self) -> Vec<String> {
        let mut remarks = std::mem::take(&mut self.stock.remarks);
        if !self.unmatched.is_empty() {
            let more =
                self.unmatched.len().checked_sub(MOST_NAMED + 1).map(|more| format!("and {} more", more + 1));
            let names: Vec<_> = self.unmatched.iter().take(MOST_NAMED).cloned().chain(more).collect();
            remarks.push(format!(
                "the layout keeps these, but they no longer match the model: {}",
                names.join("; ")
            ));
        }
        remarks
    }

    /// What the scene must be given before the layout can be shown whole.
    pub fn missing(&self) -> Vec<Addition> {
        let wanted = self.layout.shown().additions.iter().chain(&self.awaited);
        wanted.filter(|addition| self.stock.find(addition).is_none()).cloned().collect()
    }

    /// The scene's, with the alternative's name if there is a choice of them.
    pub fn title(&self, source: &Source) -> String {
        if self.layout.alternatives.len() > 1 {
            format!("{source}: {}", self.layout.current)
        } else {
            source.to_string()
        }
    }

    pub fn can_undo_and_redo(&self) -> [bool; 2] {
        self.history.can()
    }

    pub fn measurements(&self, scene: &Scene) -> Vec<[Vec3; 2]> {
        let local = |line: &Measurement| {
            Some([scene.building.to_local(line.from).ok()?, scene.building.to_local(line.to).ok()?])
        };
        self.layout.shown().measurements.iter().filter_map(local).collect()
    }

    /// Takes in what was done by hand in the frame that has just run.
    pub fn follow(&mut self, sim: &Sim) {
        if sim.world.game.is_some() {
            return;
        }
        self.record(&sim.world);
        if sim.draggers.iter().any(|dragger| dragger.haptic == Some(Haptic::Grab)) {
            self.begin_step(sim);
        }
        if let Some(ends) = sim.tape.finished {
            self.begin_step(sim);
            let [from, to] = ends.map(|end| rounded(sim.world.scene.building.to_scene(end), 5));
            self.layout.shown_mut().measurements.push(Measurement { from, to });
            self.history.note(&self.layout);
        }
    }

    fn begin_step(&mut self, sim: &Sim) {
        self.history.begin_step(&self.layout);
        self.objects
            .iter_mut()
            .enumerate()
            .for_each(|(object, tracked)| tracked.is_late = sim.is_falling(object));
    }

    /// What is held keeps the place that it was taken from, as it would if the hold were cancelled.
    fn record(&mut self, world: &World) {
        if std::mem::replace(&mut self.revision, world.revision) == world.revision {
            return;
        }
        for object in
            (0..self.objects.len()).filter(|&i| world.scene.object(i).is_movable() && !world.is_carried(i))
        {
            let (tracked, state) = (&mut self.objects[object], state_of(world, object));
            if std::mem::replace(&mut tracked.state, state) == state {
                continue;
            }
            let (hidden, fixed) = (world.visible_pose(object).is_none(), world.is_fixed(object));
            let to = Place { hidden, fixed, ..place_of(&world.scene, &world.pose(object)) };
            let (identity, addition) = (self.identities.get(object), self.stock.addition_of(object));
            let old_identity = std::mem::replace(&mut tracked.identity, identity.cloned());
            let earlier = self
                .history
                .before_step()
                .filter(|earlier| tracked.is_late && earlier.current == self.layout.current);
            for layout in [Some(&mut self.layout), earlier].into_iter().flatten() {
                let Alternative { moves, additions, .. } = layout.shown_mut();
                if let Some(thing) = identity.cloned() {
                    let is_as_authored = to
                        == Place { position: thing.position, rotation: thing.rotation, ..Place::default() };
                    moves.retain(|known| Some(&known.thing) != old_identity.as_ref());
                    moves.extend((!is_as_authored).then_some(Move { thing, to }));
                }
                let entry =
                    additions.iter().position(|known| addition.is_some_and(|addition| addition.is(known)));
                match entry {
                    Some(entry) if hidden => _ = additions.remove(entry),
                    Some(entry) => additions[entry].to = to,
                    None => {}
                }
            }
        }
        self.history.note(&self.layout);
    }

    /// Puts every movable object where the shown alternative has it.
    fn arrange(&mut self, world: &mut World) {
        let (scene, shown) = (world.scene.clone(), self.layout.shown());
        self.objects = vec![Tracked::default(); scene.object_count()];
        self.unmatched.clear();
        if world.game.is_some() {
            return;
        }
        let mut wanted: Vec<_> =
            scene.authored_poses().map(|pose| pose.map(|pose| (pose, Place::default()))).collect();
        let found = self.identities.find(shown.moves.iter().map(|known| &known.thing));
        for (Move { thing, to }, object) in shown.moves.iter().zip(found) {
            match object.and_then(|object| Some((object, self.identities.pose(&scene, object, thing, to)?))) {
                Some((object, pose)) => {
                    (wanted[object], self.objects[object].identity) = (Some((pose, *to)), Some(thing.clone()))
                }
                None => self.unmatched.push(format!("{:?}", thing.name)),
            }
        }
        for addition in &shown.additions {
            match self.stock.find(addition) {
                Some(Ok(object)) => {
                    wanted[*object] = pose_of(&scene, &addition.to).map(|pose| (pose, addition.to))
                }
                Some(Err(why)) => self.unmatched.push(format!("{:?} ({why})", addition.name)),
                None => {}
            }
        }
        for (object, wanted) in wanted.into_iter().enumerate().filter(|(i, _)| scene.object(*i).is_movable())
        {
            let now = world.pose(object);
            let (pose, Place { hidden, fixed, .. }) =
                wanted.unwrap_or((now, Place { hidden: true, ..Place::default() }));
            let is_there = now.translation.abs_diff_eq(pose.translation, ROUNDING)
                && now.rotation.abs_diff_eq(pose.rotation, ROUNDING);
            if !is_there || pose == scene.object(object).authored_pose {
                world.set_pose(object, pose);
            }
            world.set_hidden(object, hidden);
            world.set_fixed(object, fixed);
            self.objects[object].state = state_of(world, object);
        }
        self.revision = world.revision;
    }
}
