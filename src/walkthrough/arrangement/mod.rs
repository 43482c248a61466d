//! Ties a layout to one loaded model: which object each entry means, and where it then stands.
//!
//! It holds nothing that the layout and the model do not say, and is made afresh whenever the model is read.

mod faces;
mod finishes;
mod frame;
mod furniture;
mod load;
mod matching;
mod shift;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::Vec3;
use rustc_hash::FxHashMap;

pub use self::faces::is_flat_face;
use self::finishes::Finishes;
pub use self::frame::LayoutFrame;
use self::furniture::FurnitureModels;
pub use self::furniture::{FurnitureFile, FurnitureReader, name_in_layout};
pub use self::load::{ArrangedModel, LoadNeeds, content_hash, link_to};
use self::matching::ElementMatcher;
use crate::layout::{
    Addition, AdditionSource, Alternative, ElementRef, Layout, ListEdit, Move, Operation, Placement,
    ReadSettings, Shift, unused_name,
};
use crate::library;
use crate::math::Pose;
use crate::model::{ElementId, Model, ObjectId};
use crate::sim::World;

/// A layout's numbers are rounded. A pose within this of the one wanted is left alone, or the light would be solved again.
const ROUNDING: f32 = 3e-5;
const MOST_TRIANGLES_ADDED: u64 = 20_000_000;
/// A notice names no more than this many of the things that no longer match.
const MOST_NAMED: usize = 6;

pub struct Arrangement {
    pub frame: LayoutFrame,
    /// The layout's folder, which its files are relative to.
    pub folder: PathBuf,
    /// The settings that the model was read with.
    pub read_with: ReadSettings,
    /// The files that the model and its additions were read from.
    pub files: Vec<PathBuf>,
    /// What the shown alternative has and the model does not.
    pub unmatched: Vec<String>,
    /// The files that it adds and that have not been read.
    pub unread_files: Vec<String>,
    /// A game moves its own pieces, and a layout has no say in it.
    is_game: bool,
    matcher: ElementMatcher,
    furniture: FurnitureModels,
    finishes: Finishes,
    pub reader: FurnitureReader,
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
    /// For the empty world that there is before any scene.
    pub fn of_nothing(world: &World) -> Self {
        Self::new(world, Shift::default())
    }

    fn new(world: &World, shift: Shift) -> Self {
        let frame = LayoutFrame::new(world.scene.building.clone(), shift);
        Self {
            matcher: ElementMatcher::new(&world.scene.building, &frame),
            frame,
            folder: PathBuf::new(),
            read_with: ReadSettings::default(),
            files: Vec::new(),
            unmatched: Vec::new(),
            unread_files: Vec::new(),
            is_game: false,
            furniture: FurnitureModels::default(),
            finishes: Finishes::default(),
            reader: FurnitureReader::default(),
            move_ids: FxHashMap::default(),
            furnishings: FxHashMap::default(),
            triangles_added: 0,
        }
    }

    /// Puts every movable object where the shown alternative has it, apart from those that are moving, and puts on
    /// its finishes.
    pub fn arrange(&mut self, layout: &Layout, world: &mut World, is_moving: impl Fn(ObjectId) -> bool) {
        if self.is_game {
            return;
        }
        self.furnishings.clear();
        self.unmatched.clear();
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
        self.refinish(layout.shown(), world);
    }

    /// Whether the model and its layout have come from a meeting's host.
    pub fn is_received(&self) -> bool {
        self.reader.received.is_some()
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
        self.unread_files = shown
            .added_files()
            .filter(|file| self.furniture.file(file).is_none() && !self.reader.awaits(file))
            .map(str::to_owned)
            .collect();
        self.unread_files.sort_unstable();
        self.unread_files.dedup();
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
            AdditionSource::File(file) => match self.furniture.file(file) {
                Some(model) => (model?, self.frame.pose(&addition.to)),
                None => return Ok(()),
            },
            AdditionSource::Library(name) => (
                library::piece(name).context("the library has no such piece")?.model.clone(),
                self.frame.pose(&addition.to),
            ),
        };
        let model = addition.size.map_or(model.clone(), |size| self.furniture.resized(model, size));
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
            let size = bounds.map(|bounds| bounds.extents().as_dvec3().map(|side| frame::rounded(side, 4)));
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
        let scene = &world.scene;
        if wanted.id.0.starts_with(Addition::ID_PREFIX) {
            let is_it = |&object: &ObjectId| {
                scene.object(object).id == wanted.id && world.visible_pose(object).is_some()
            };
            return scene
                .added()
                .map(|(object, _)| object)
                .find(is_it)
                .map(|object| scene.element_of(object));
        }
        let furniture = self.matcher.find(&[wanted])[0].map(|object| scene.element_of(object));
        furniture.or_else(|| scene.building.elements.iter().position(|element| element.id == wanted.id))
    }

    /// What a copy of an object would be made from, and the size that it has been given.
    pub fn source_of(
        &mut self,
        layout: &Layout,
        world: &World,
        object: ObjectId,
    ) -> Result<(AdditionSource, Option<Vec3>, Arc<Model>)> {
        if let Some(element) = self.matcher.element(object) {
            return Ok((
                AdditionSource::CopyOf(element.clone()),
                None,
                self.furniture.copy_of(&world.scene.building, object),
            ));
        }
        let addition = addition_of(layout, world, object).context("it is no longer in the layout")?;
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

    /// The operations that make the layout have an object stand so. To hide an added one is to remove it.
    pub fn place(
        &self,
        layout: &Layout,
        world: &World,
        object: ObjectId,
        furnishing: Furnishing,
    ) -> Vec<Operation> {
        if furnishing.is_like(&self.wanted(world, object)) {
            return Vec::new();
        }
        let alternative = || layout.current.clone();
        let to = Placement {
            hidden: furnishing.is_hidden,
            fixed: furnishing.is_fixed,
            ..self.frame.placement(&furnishing.pose)
        };
        let Some(element) = self.matcher.element(object) else {
            let edit = addition_of(layout, world, object).map(|addition| match to.hidden {
                true => ListEdit::remove(addition),
                false => {
                    ListEdit::put(Addition { to, from: self.up_to_date(&addition.from), ..addition.clone() })
                }
            });
            let finishes = layout.shown().finishes_on(&world.scene.object(object).id).filter(|_| to.hidden);
            let removed = finishes.map(|finish| Operation::Finish {
                alternative: alternative(),
                edit: ListEdit::remove(finish),
            });
            return edit
                .map(|edit| Operation::Addition { alternative: alternative(), edit })
                .into_iter()
                .chain(removed)
                .collect();
        };
        // After a new export, this element's id may be on a move that is kept for another.
        let old_id = self.move_ids.get(&object);
        let is_taken = |id: &str| {
            old_id.is_none_or(|old| old.0 != id)
                && layout.shown().moves.iter().any(|moved| moved.element.id.0 == id)
        };
        let id = ElementId(unused_name(&element.id.0, is_taken));
        let is_as_authored = furnishing.is_like(&Furnishing::authored(world, object));
        let removed = old_id
            .filter(|&old| is_as_authored || *old != id)
            .map(|old| ListEdit::Remove { id: old.0.clone() });
        let added = (!is_as_authored)
            .then(|| ListEdit::put(Move { element: ElementRef { id, ..element.clone() }, to }));
        removed
            .into_iter()
            .chain(added)
            .map(|edit| Operation::Move { alternative: alternative(), edit })
            .collect()
    }

    /// Takes in a furniture file that has been read. Returns what to tell the user of it.
    pub fn take_file(&mut self, mut file: FurnitureFile) -> Vec<String> {
        self.files.append(&mut file.files_read);
        self.furniture.insert_file(file.name, file.model);
        file.messages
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

pub fn addition_of<'a>(layout: &'a Layout, world: &World, object: ObjectId) -> Option<&'a Addition> {
    layout.shown().additions.iter().find(|addition| addition.id == world.scene.object(object).id)
}
