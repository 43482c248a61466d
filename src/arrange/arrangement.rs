//! Ties a layout to one loaded model: which object each entry means, and where it then stands.
//!
//! An arrangement holds nothing that the layout and the model do not say, and is made afresh with each building.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use rustc_hash::FxHashMap;

use super::finishes::{Finishes, picture_of};
use super::frame::LayoutFrame;
use super::furniture::FurnitureModels;
use super::imports::{Imports, Resource};
use super::matching::ElementMatcher;
use super::{Groundwork, Recipe};
use crate::layout::{
    Addition, AdditionSource, Alternative, ElementRef, FinishId, Layout, Move, Placement, unused_name,
};
use crate::library;
use crate::math::{Pose, rounded};
use crate::model::{ElementId, Model, ObjectId, PartId};
use crate::remodel::{Failure, Outcome, Remodeller};
use crate::scenery::Scenery;
use crate::sim::{GameKind, World};
use crate::spatial_index::RayHit;

/// A layout's numbers are rounded. A pose within this of the one wanted is left alone, or the light would be solved again.
const ROUNDING: f32 = 3e-5;
const MOST_TRIANGLES_ADDED: u64 = 20_000_000;
/// A notice names no more than this many of the things that no longer match.
const MOST_NAMED: usize = 6;

pub struct Arrangement {
    frame: LayoutFrame,
    imports: Imports,
    /// What the building was made by.
    recipe: Recipe,
    /// The building as authored, and what the recipe's building work has made of it, if there is any.
    remodeller: Arc<Remodeller>,
    outcome: Option<Outcome>,
    scenery: Arc<Scenery>,
    /// What the shown alternative has and the model does not.
    unmatched: Vec<String>,
    /// A game moves its own pieces, and a layout has no say in it.
    game: Option<GameKind>,
    matcher: ElementMatcher,
    furniture: FurnitureModels,
    finishes: Finishes,
    /// The id of the move that each of the building's moved objects has.
    move_ids: FxHashMap<ObjectId, ElementId>,
    /// How the layout has each object that is not as authored.
    furnishings: FxHashMap<ObjectId, Furnishing>,
    triangles_added: u64,
}

/// How a movable object stands in the world.
#[derive(Clone, Copy)]
pub struct Furnishing {
    pub pose: Pose,
    pub is_hidden: bool,
    pub is_fixed: bool,
}

impl Furnishing {
    pub fn of(world: &World, object: ObjectId) -> Self {
        Self {
            pose: world.pose(object),
            is_hidden: world.visible_pose(object).is_none(),
            is_fixed: world.is_fixed(object),
        }
    }

    /// An added object that the layout does not list is hidden.
    fn authored(world: &World, object: ObjectId) -> Self {
        Self {
            pose: world.scene.object(object).authored_pose,
            is_hidden: world.scene.is_added(object),
            is_fixed: false,
        }
    }

    fn placed(pose: Pose, to: &Placement) -> Self {
        Self { pose, is_hidden: to.hidden, is_fixed: to.fixed }
    }

    fn is_near(&self, pose: &Pose) -> bool {
        self.pose.translation.abs_diff_eq(pose.translation, ROUNDING)
            && [pose.rotation, -pose.rotation]
                .into_iter()
                .any(|turn| self.pose.rotation.abs_diff_eq(turn, ROUNDING))
    }

    fn is_like(&self, other: &Self) -> bool {
        self.is_near(&other.pose) && (self.is_hidden, self.is_fixed) == (other.is_hidden, other.is_fixed)
    }
}

impl Arrangement {
    pub fn new(world: &World, groundwork: Groundwork, outcome: Option<Outcome>) -> Self {
        let Groundwork { remodeller, imports, recipe, game, scenery } = groundwork;
        let frame = LayoutFrame::new(world.scene.building.clone(), remodeller.placing.shift);
        Self {
            matcher: ElementMatcher::new(&world.scene.building, &frame),
            frame,
            imports,
            recipe,
            unmatched: Vec::new(),
            remodeller,
            scenery,
            outcome,
            game,
            furniture: FurnitureModels::default(),
            finishes: Finishes::default(),
            move_ids: FxHashMap::default(),
            furnishings: FxHashMap::default(),
            triangles_added: 0,
        }
    }

    pub fn frame(&self) -> &LayoutFrame {
        &self.frame
    }

    pub fn imports(&self) -> &Imports {
        &self.imports
    }

    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// Whether the building is the one that a layout calls for.
    pub fn is_made_for(&self, layout: &Layout) -> bool {
        self.recipe == Recipe::of(layout, self.imports.files())
    }

    pub fn remodeller(&self) -> &Arc<Remodeller> {
        &self.remodeller
    }

    /// An arrangement of the same building that has placed nothing, for work on another thread.
    pub fn afresh(&self, world: &World) -> Self {
        Self::new(world, self.groundwork(), self.outcome.clone())
    }

    pub fn scenery(&self) -> &Scenery {
        &self.scenery
    }

    pub fn outcome(&self) -> Option<&Outcome> {
        self.outcome.as_ref()
    }

    pub fn groundwork(&self) -> Groundwork {
        let Self { remodeller, imports, recipe, game, .. } = self;
        Groundwork {
            remodeller: remodeller.clone(),
            imports: imports.clone(),
            recipe: recipe.clone(),
            game: *game,
            scenery: self.scenery.clone(),
        }
    }

    pub fn unmatched(&self) -> &[String] {
        &self.unmatched
    }

    /// What an alternative needs that has not been read, apart from what a meeting's host is yet to send.
    pub fn missing(&self, alternative: &Alternative) -> Vec<Resource> {
        let is_here = |file: &&str| !self.imports.files().awaits(file);
        let models = alternative.added_files().filter(is_here).map(|file| Resource::Furniture(file.into()));
        let finishes = alternative.finishes.iter().filter(|finish| finish.file().iter().all(is_here));
        let pictures = finishes.flat_map(|finish| &finish.surface).map(picture_of);
        let needed = std::collections::BTreeSet::from_iter(models.chain(pictures));
        needed
            .into_iter()
            .filter(|resource| self.game.is_none() && !self.imports.has_read(resource))
            .collect()
    }

    /// Puts every movable object where the shown alternative has it, apart from those that are moving, and puts on
    /// its finishes.
    pub fn arrange(&mut self, layout: &Layout, world: &mut World, is_moving: impl Fn(ObjectId) -> bool) {
        if self.game.is_some() {
            return;
        }
        self.furnishings.clear();
        let failures = self.outcome.iter().flat_map(|outcome| &outcome.failures);
        self.unmatched = failures.map(|Failure { name, why, .. }| format!("{name:?} ({why})")).collect();
        self.match_moves(layout.shown());
        self.match_additions(layout.shown(), world);
        for object in 0..world.scene.object_count() {
            if !world.scene.object(object).is_movable() || is_moving(object) {
                continue;
            }
            let wanted = self.wanted(world, object);
            if !wanted.is_near(&world.pose(object)) || !self.furnishings.contains_key(&object) {
                world.set_pose(object, wanted.pose);
            }
            world.set_hidden(object, wanted.is_hidden);
            world.set_fixed(object, wanted.is_fixed);
        }
        let unfinished =
            self.finishes.refinish(layout.shown(), world, (&self.imports, &self.frame, &self.matcher));
        self.unmatched.extend(unfinished);
    }

    /// Where the layout has an object.
    pub fn resting_pose(&self, world: &World, object: ObjectId) -> Pose {
        self.wanted(world, object).pose
    }

    fn wanted(&self, world: &World, object: ObjectId) -> Furnishing {
        self.furnishings.get(&object).copied().unwrap_or_else(|| Furnishing::authored(world, object))
    }

    fn match_moves(&mut self, shown: &Alternative) {
        self.move_ids.clear();
        let found = self.matcher.find(&shown.moves.iter().map(|moved| &moved.element).collect::<Vec<_>>());
        for (Move { element, to }, object) in shown.moves.iter().zip(found) {
            match object.and_then(|object| Some((object, self.pose_of(object, element, to).ok()?))) {
                Some((object, pose)) => {
                    self.furnishings.insert(object, Furnishing::placed(pose, to));
                    self.move_ids.insert(object, element.id.clone());
                }
                None => self.unmatched.push(format!("{:?}", element.name)),
            }
        }
    }

    fn match_additions(&mut self, shown: &Alternative, world: &mut World) {
        self.triangles_added = 0;
        for addition in &shown.additions {
            if let Err(why) = self.match_addition(addition, world) {
                self.unmatched.push(format!("{:?} ({why:#})", addition.name));
            }
        }
    }

    fn match_addition(&mut self, addition: &Addition, world: &mut World) -> Result<()> {
        let (model, pose) = match &addition.from {
            AdditionSource::CopyOf(original) => {
                let object = self.original(original)?;
                (
                    self.furniture.copy_of(&world.scene.building, object),
                    self.pose_of(object, original, &addition.to),
                )
            }
            AdditionSource::File(file) => match self.imports.furniture(file) {
                Some(model) => (model?, self.frame.pose(&addition.to)),
                None => return Ok(()),
            },
            AdditionSource::Library(name) => (
                library::piece(name)
                    .context("the library has no such piece")?
                    .model(addition.style, addition.size),
                self.frame.pose(&addition.to),
            ),
        };
        let stretched_to = addition.size.filter(|_| !matches!(addition.from, AdditionSource::Library(_)));
        let model = stretched_to.map_or(model.clone(), |size| self.furniture.resized(model, size));
        let pose = pose.ok().context("it is nowhere near the model")?;
        self.check_room_for(&model)?;
        self.triangles_added += model.triangles;
        let object = self.furniture.object_for(addition, &model, pose, world);
        self.furnishings.insert(object, Furnishing::placed(pose, &addition.to));
        Ok(())
    }

    fn original(&self, element: &ElementRef) -> Result<ObjectId> {
        self.matcher.find(&[element])[0]
            .with_context(|| format!("the model no longer has {:?}", element.name))
    }

    fn pose_of(&self, object: ObjectId, was: &ElementRef, to: &Placement) -> Result<Pose> {
        self.frame.pose(&self.matcher.for_new_origin(object, was, to))
    }

    pub fn check_room_for(&self, model: &Model) -> Result<()> {
        let triangles = self.triangles_added + model.triangles;
        ensure!(triangles <= MOST_TRIANGLES_ADDED, "a layout adds at most {MOST_TRIANGLES_ADDED} triangles");
        Ok(())
    }

    /// How a layout names one of the scene's elements.
    pub fn element_ref(&self, world: &World, element: usize) -> ElementRef {
        let known = world.scene.furniture_of(element).and_then(|object| self.matcher.element(object));
        known.cloned().unwrap_or_else(|| {
            let (bounds, element) = (world.element_bounds(element), world.scene.element(element));
            let centre = bounds.map(|bounds| self.frame.to_layout(bounds.center())).unwrap_or_default();
            let size = bounds.map(|bounds| bounds.extents().as_dvec3().map(|side| rounded(side, 4)));
            ElementRef {
                name: element.name.to_string(),
                centre,
                position: centre,
                size: size.unwrap_or_default(),
                ..ElementRef::of(element.id.clone())
            }
        })
    }

    /// The scene's element that a layout means, if it is there.
    pub fn find_element(&self, world: &World, wanted: &ElementRef) -> Option<usize> {
        self.matcher.find_element(world, wanted)
    }

    /// The id of the finish that one of the scene's parts shows.
    pub fn finish_on(&self, part: PartId) -> Option<&FinishId> {
        self.finishes.on(part)
    }

    /// The ids of the finishes at a point of a surface, the uppermost first.
    pub fn finishes_at(&self, world: &World, hit: &RayHit) -> Vec<FinishId> {
        self.finishes.at(world, hit)
    }

    /// What a copy of an object would be made from, and the size that it has been given.
    pub fn source_of(
        &self,
        layout: &Layout,
        world: &World,
        object: ObjectId,
    ) -> Result<(AdditionSource, Option<Vec3>, Arc<Model>)> {
        if let Some(element) = self.matcher.element(object) {
            return Ok((
                AdditionSource::CopyOf(element.clone()),
                None,
                world.scene.building.of_object(object).into(),
            ));
        }
        let addition = layout
            .shown()
            .additions
            .get(&world.scene.object(object).id)
            .context("it is no longer in the layout")?;
        Ok((
            self.up_to_date(&addition.from),
            addition.size,
            world.scene.model_of(world.scene.object(object).parts[0]).clone(),
        ))
    }

    /// A placement is of the original's origin as this export has it, so the two are written together.
    fn up_to_date(&self, source: &AdditionSource) -> AdditionSource {
        let original = match source {
            AdditionSource::CopyOf(original) => {
                self.original(original).ok().and_then(|object| self.matcher.element(object))
            }
            AdditionSource::File(_) | AdditionSource::Library(_) => None,
        };
        original.map_or(source.clone(), |original| AdditionSource::CopyOf(original.clone()))
    }

    /// Has an alternative, which must be the one that is shown, say that an object stands so. To hide an added object
    /// is to remove it.
    pub fn place(&self, shown: &mut Alternative, world: &World, object: ObjectId, furnishing: Furnishing) {
        if furnishing.is_like(&self.wanted(world, object)) {
            return;
        }
        let (hidden, fixed) = (furnishing.is_hidden, furnishing.is_fixed);
        let to = Placement { hidden, fixed, ..self.frame.placement(&furnishing.pose) };
        let Some(element) = self.matcher.element(object) else {
            let id = &world.scene.object(object).id;
            if hidden {
                shown.additions.remove(id);
                shown.finishes.retain(|finish| !finish.is_on(id));
                shown.lamps.remove(id);
            } else if let Some(addition) = shown.additions.get_mut(id) {
                (addition.to, addition.from, addition.staged) = (to, self.up_to_date(&addition.from), false);
            }
            return;
        };
        // After a new export, this element's id may be on a move that is kept for another.
        let old_id = self.move_ids.get(&object);
        let is_taken =
            |id: &str| old_id.is_none_or(|old| old.0 != id) && shown.moves.get(&id.into()).is_some();
        let id = ElementId(unused_name(&element.id.0, is_taken));
        let is_as_authored = furnishing.is_like(&Furnishing::authored(world, object));
        old_id
            .filter(|&old| is_as_authored || *old != id)
            .into_iter()
            .for_each(|old| shown.moves.remove(old));
        if !is_as_authored {
            shown.moves.put(Move { element: ElementRef { id, ..element.clone() }, to });
        }
    }

    /// Whether an alternative was made on this very model: it speaks of something, and all of that is here.
    pub fn fits(&self, alternative: &Alternative, world: &World) -> bool {
        const ON_SURFACE: f32 = 0.002;
        let elements = alternative.elements().map(|element| self.matcher.is_unchanged(element));
        let ends = alternative
            .measurements
            .iter()
            .flat_map(|line| [line.from, line.to])
            .take(if elements.clone().next().is_some() { 0 } else { usize::MAX });
        let is_on_surface = |end| {
            self.frame
                .to_world(end)
                .is_ok_and(|end| world.spatial.nearest_part(end, ON_SURFACE, |_| true).is_some())
        };
        elements.chain(ends.map(is_on_surface)).reduce(|all, next| all && next) == Some(true)
    }

    /// Names what the layout keeps and cannot show, if there is any.
    pub fn unmatched_notice(&self) -> Option<String> {
        let more =
            self.unmatched.len().checked_sub(MOST_NAMED + 1).map(|more| format!("and {} more", more + 1));
        let names: Vec<_> = self.unmatched.iter().take(MOST_NAMED).cloned().chain(more).collect();
        (!names.is_empty()).then(|| {
            format!("the layout keeps these, but they no longer match the model: {}", names.join("; "))
        })
    }
}
