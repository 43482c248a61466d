//! Makes a building from its imports and a layout. The window, the commands and every output get theirs from
//! [`arrange`], and none of them reads a file a second time.

mod arrangement;
mod faces;
mod finishes;
mod frame;
mod furniture;
mod imports;
mod layout_files;
mod matching;
mod remodelling;
pub mod room_faces;
mod shift;

use std::cell::LazyCell;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use glam::Vec3;

pub use self::arrangement::{Arrangement, Furnishing};
pub use self::faces::is_flat_face;
pub use self::frame::LayoutFrame;
pub use self::furniture::{library_models, read_furniture};
pub use self::imports::{ChangedFiles, Imports, Resource};
pub use self::layout_files::LayoutFiles;
pub use self::remodelling::{edit_building, edited_building};
pub use self::shift::shift_between;
use crate::import::{Import, ImportOptions, LinkedImport, Scope};
use crate::job::Progress;
use crate::layout::{
    Alternative, BuildingRecord, ElementRef, ImportSettings, Landmark, Layout, LinkedModel, MovableMark,
    Setting, Shift,
};
use crate::math::wrap_angle;
use crate::model::Model;
use crate::remodel::{BuildingWork, Remodeller};
use crate::scenery::Scenery;
use crate::sim::{GameKind, Vantage, World};

/// How far from a surface a movable point may lie, in metres.
const MOVABLE_POINT_RANGE: f32 = 0.02;
/// A layout is found again from any of this many of its model's exports.
const MOST_CONTENT_HASHES: usize = 8;

/// A model that stands as its layout says.
pub struct ArrangedModel {
    pub world: World,
    pub layout: Layout,
    /// What the user should be told of the layout. The model has its own messages.
    pub messages: Vec<String>,
    pub game: Option<GameKind>,
    /// Keeps the world up with later changes to the layout.
    pub arrangement: Arrangement,
    /// What the layout should now record of its model, if that was asked for.
    pub record: Option<BuildingRecord>,
}

#[derive(Clone, Copy, Default)]
pub struct ArrangeOptions {
    /// The meshes are made ready to draw, and a building with no surroundings gets some.
    pub is_drawn: bool,
    /// No ground of ours is laid round the building.
    pub is_without_ground: bool,
    /// The layout will be saved, with a record of its model.
    pub records_model: bool,
    /// No other building will be made from these imports, so their memory is used for this one.
    pub is_last_use: bool,
    pub scope: Scope,
}

/// All that a layout says of how the building is made from its imports. Any other change to the layout is made to the
/// building that there is.
#[derive(Clone, Default, PartialEq)]
pub struct Recipe {
    import: ImportSettings,
    /// The further models that are shown, and that a guest has received.
    linked_models: Vec<LinkedModel>,
    work: BuildingWork,
    setting: Setting,
}

/// A building as authored, from which one with any building work is quickly made.
#[derive(Clone)]
pub struct Groundwork {
    pub remodeller: Arc<Remodeller>,
    pub imports: Imports,
    pub recipe: Recipe,
    pub game: Option<GameKind>,
    /// The scenery of the building that was last made, which the next one keeps if it fits.
    pub scenery: Arc<Scenery>,
}

impl Recipe {
    pub fn of(layout: &Layout, files: &LayoutFiles) -> Self {
        let shown =
            layout.linked_models.iter().filter(|linked| !linked.hidden && !files.awaits(&linked.file));
        let (import, work) = (layout.shown().import.clone(), BuildingWork::of(layout.shown()));
        Self { import, linked_models: shown.cloned().collect(), work, setting: layout.surroundings.setting }
    }

    /// Whether the two differ in nothing but their building work and their scenery.
    pub fn has_the_groundwork_of(&self, other: &Self) -> bool {
        (&self.import, &self.linked_models) == (&other.import, &other.linked_models)
            && (self.setting == Setting::Nothing) == (other.setting == Setting::Nothing)
    }
}

impl Groundwork {
    /// Makes the building as a layout has it, whose recipe must have this groundwork. The new building shares all that it
    /// can with `earlier`, which was made from the same.
    pub fn arrange(
        mut self,
        earlier: &World,
        layout: &Layout,
        is_drawn: bool,
        progress: &Progress,
    ) -> Result<ArrangedModel> {
        let (imports, game, authored) = (self.imports.clone(), self.game, self.remodeller.authored().clone());
        self.recipe = Recipe::of(layout, imports.files());
        if is_drawn {
            authored.prepared();
        }
        let (building, outcome) = if self.recipe.work.is_empty() || game.is_some() {
            (authored, None)
        } else {
            let (model, outcome) = self.remodeller.remodel(&self.recipe.work, Some(&earlier.scene.building));
            (model.into(), Some(outcome))
        };
        let spatial = earlier.spatial.for_remodelled(&building);
        let mut world = World::new(building, spatial);
        self.scenery = self.scenery.for_building(&world, self.recipe.setting);
        let _held = library_models(layout.shown(), is_drawn);
        let mut arrangement = Arrangement::new(&world, self, outcome);
        read_all(&imports, &arrangement.missing(layout.shown()), is_drawn, progress)?;
        arrangement.arrange(layout, &mut world, |_| false);
        let unmatched = arrangement.unmatched_notice().filter(|_| !world.scene.building.is_partial);
        let messages = imports.take_messages().into_iter().chain(unmatched).collect();
        Ok(ArrangedModel { world, layout: layout.clone(), messages, game, arrangement, record: None })
    }
}

/// Makes the building as the layout's shown alternative has it. This is slow, and reads any file that has not been
/// read yet.
pub fn arrange(
    imports: &Imports,
    layout: &Layout,
    options: ArrangeOptions,
    progress: &Progress,
) -> Result<ArrangedModel> {
    let (recipe, marks) = (Recipe::of(layout, imports.files()), &layout.shown().import.movable);
    let content_hash = imports.import(&Resource::Model, progress)?.content_hash.clone();
    // A new export may have moved, and only the whole building tells how far.
    let is_known =
        layout.building.as_ref().is_none_or(|own| own.content_hashes.first() == Some(&content_hash));
    let options = ArrangeOptions { scope: if is_known { options.scope } else { Scope::Whole }, ..options };
    // The building is made a second time if it has moved under some marks.
    let first = ArrangeOptions { is_last_use: options.is_last_use && marks.is_empty(), ..options };
    let (mut world, game) = build(imports, &recipe, layout.shift(), first, progress)?;

    let has_work = !layout.viewpoints.is_empty()
        || !layout.notes.is_empty()
        || !layout.alternatives.iter().all(Alternative::is_empty);
    let is_whole = !world.scene.building.is_partial;
    let model_file = imports.source().path().filter(|_| is_whole && (has_work || options.records_model));
    let pieces = model_file.map(|_| shift::pieces(&world.scene.building));
    let shift =
        pieces.as_ref().and_then(|pieces| find_shift(layout, &world, pieces)).unwrap_or(layout.shift());
    let mut messages = Vec::new();
    if shift != layout.shift() && has_work {
        messages.push(shift_notice(&world.scene.building, layout.shift(), shift));
        if !marks.is_empty() {
            (world, _) = build(imports, &recipe, shift, options, progress)?;
        }
    }
    let record = model_file
        .zip(pieces)
        .filter(|_| options.records_model)
        .map(|(file, pieces)| record_of(file, content_hash, &world.scene.building, &pieces, shift, layout));
    let frame = LayoutFrame::new(world.scene.building.clone(), shift);
    messages.extend(marks.iter().filter(|mark| is_whole && !has_found(mark, &world, &frame)).map(|mark| {
        format!("nothing is at {:.2} to make movable now. The layout keeps the mark", shift.apply(mark.point))
    }));
    let remodeller = Remodeller::new(world.scene.building.clone(), shift).into();
    let groundwork =
        Groundwork { remodeller, imports: imports.clone(), recipe, game, scenery: Arc::default() };
    let mut model = groundwork.arrange(&world, layout, options.is_drawn, progress)?;
    model.messages.splice(..0, messages);
    Ok(ArrangedModel { record, ..model })
}

/// Reads what an [`Arrangement`] is missing. With `is_drawn`, furniture is also made ready to draw.
pub fn read_all(
    imports: &Imports,
    resources: &[Resource],
    is_drawn: bool,
    progress: &Progress,
) -> Result<()> {
    for resource in resources {
        imports.read(resource, progress)?;
        if let (Resource::Furniture(name), true) = (resource, is_drawn) {
            imports.furniture(name).into_iter().flatten().for_each(|model| _ = model.prepared());
        }
    }
    Ok(())
}

impl ArrangedModel {
    /// The ends of the shown alternative's measurements.
    pub fn measurements(&self) -> Vec<[Vec3; 2]> {
        self.frame().measurements(&self.layout)
    }

    pub fn frame(&self) -> &LayoutFrame {
        self.arrangement.frame()
    }

    pub fn imports(&self) -> &Imports {
        self.arrangement.imports()
    }

    /// The same scene as another layout has it, which may differ from this one's in anything but its groundwork.
    pub fn rearranged(&self, layout: &Layout) -> Result<Self> {
        self.arrangement.groundwork().arrange(&self.world, layout, false, &Progress::default())
    }

    /// The building in another alternative, or `None` if that is the one that is shown.
    pub fn other_alternative(
        &self,
        alternative: &Alternative,
        is_drawn: bool,
        progress: &Progress,
    ) -> Result<Option<Self>> {
        let (layout, progress) =
            (Layout { current: alternative.id.clone(), ..self.layout.clone() }, &progress.silent());
        if layout.current == self.layout.current {
            return Ok(None);
        }
        let shares_groundwork =
            Recipe::of(&layout, self.imports().files()).has_the_groundwork_of(self.arrangement.recipe());
        match shares_groundwork && !is_drawn {
            true => self.arrangement.groundwork().arrange(&self.world, &layout, is_drawn, progress),
            false => {
                arrange(self.imports(), &layout, ArrangeOptions { is_drawn, ..Default::default() }, progress)
            }
        }
        .map(Some)
    }

    /// The scene's element that the layout means, if it is there.
    pub fn find_element(&self, element: &ElementRef) -> Option<usize> {
        self.arrangement.find_element(&self.world, element)
    }

    /// The layout's viewpoints, by name.
    pub fn viewpoints(&self) -> Vec<(String, Vantage)> {
        let all = self.layout.viewpoints.iter();
        all.filter_map(|viewpoint| Some((viewpoint.name.clone(), self.frame().vantage(viewpoint).ok()?)))
            .collect()
    }

    /// Gives a test of whether a layout's record is of this building, in this export or another. Landmarks are large
    /// pieces, so a building that has only its walls yet will do.
    pub fn recogniser(&self) -> impl Fn(&BuildingRecord) -> bool {
        let own =
            LazyCell::new(|| shift::landmarks(&shift::pieces(&self.world.scene.building), Shift::default()));
        move |record| shift::by_landmarks(record, &own).is_some()
    }
}

fn build(
    imports: &Imports,
    recipe: &Recipe,
    shift: Shift,
    options: ArrangeOptions,
    progress: &Progress,
) -> Result<(World, Option<GameKind>)> {
    let model = imports.import(&Resource::Model, progress)?;
    let (mut linked, mut warnings) = (Vec::new(), Vec::new());
    for LinkedModel { file, import: settings, .. } in &recipe.linked_models {
        match imports.import(&Resource::LinkedModel(file.clone()), progress) {
            Ok(import) => linked.push((import, settings)),
            Err(error) => warnings.push(format!("a further model is left out: {error:#}")),
        }
    }
    let is_stated =
        |id: &&_| model.states_element(id) || linked.iter().any(|(import, _)| import.states_element(id));
    let (on_elements, at_points): (Vec<_>, Vec<_>) =
        recipe.import.movable.iter().partition(|mark| mark.element.as_ref().filter(is_stated).is_some());
    let mut source = imports.source().clone();
    source.options = ImportOptions {
        metres_per_unit: recipe.import.metres_per_unit,
        z_up: recipe.import.z_up,
        shows_demolished: recipe.import.shows_demolished,
        movable_elements: on_elements.into_iter().flat_map(|mark| mark.element.clone()).collect(),
        movable_points: at_points.into_iter().map(|mark| shift.apply(mark.point)).collect(),
        is_without_ground: options.is_without_ground,
        is_landscaped: (options.is_drawn || source.options.is_landscaped)
            && !options.is_without_ground
            && recipe.setting != Setting::Nothing,
        scope: options.scope,
        progress: progress.clone(),
        ..source.options
    };
    if options.is_last_use {
        imports.release_models();
    }
    let linked = linked.into_iter().map(|(import, settings)| LinkedImport {
        import: Arc::unwrap_or_clone(import),
        metres_per_unit: settings.metres_per_unit,
        z_up: settings.z_up,
    });
    let car = || imports.import(&Resource::Car, progress).map(Arc::<Import>::unwrap_or_clone);
    let mut imported = source.complete(Arc::unwrap_or_clone(model), linked.collect(), car)?;
    imported.model.warnings.append(&mut warnings);
    Ok((World::new(imported.model, imported.spatial), source.game()))
}

/// Whether a mark has made anything movable.
fn has_found(mark: &MovableMark, world: &World, frame: &LayoutFrame) -> bool {
    let is_movable = |at| {
        world.spatial.nearest_part(at, MOVABLE_POINT_RANGE, |part| world.owner(part).is_some()).is_some()
    };
    world.scene.objects().any(|object| Some(&object.id) == mark.element.as_ref())
        || frame.to_world(mark.point).is_ok_and(is_movable)
}

fn find_shift(layout: &Layout, world: &World, pieces: &[Landmark]) -> Option<Shift> {
    let building = &world.scene.building;
    let units = (building.units.metres_per_unit, building.units.z_up);
    // Read in another unit or another way up, it has not moved: it is another shape.
    if layout.building.as_ref().is_some_and(|record| (record.metres_per_unit, record.z_up) != units) {
        return None;
    }
    let by_landmarks = layout.building.as_ref().and_then(|record| shift::by_landmarks(record, pieces));
    by_landmarks.or_else(|| {
        shift::by_furniture(
            &layout.alternatives,
            building,
            &LayoutFrame::new(building.clone(), layout.shift()),
        )
    })
}

fn shift_notice(building: &Model, old: Shift, new: Shift) -> String {
    let middle = building.to_scene(building.building_bounds.center());
    let distance = middle.distance(old.apply(new.undo(middle)));
    let turn = wrap_angle((new.turn - old.turn).to_radians() as f32).to_degrees().abs();
    let turned = if turn < 0.05 { String::new() } else { format!(" and turned it by {turn:.1}°") };
    format!("this export has moved the building by {distance:.2} m{turned}, and the layout has followed it")
}

fn record_of(
    file: &Path,
    content_hash: String,
    building: &Model,
    pieces: &[Landmark],
    shift: Shift,
    layout: &Layout,
) -> BuildingRecord {
    let older = layout.building.iter().flat_map(|record| &record.content_hashes);
    let older = older.filter(|&hash| *hash != content_hash).cloned();
    // The file may have been deleted since it was read.
    let whole = std::fs::canonicalize(file).or_else(|_| std::path::absolute(file)).unwrap_or(file.to_owned());
    BuildingRecord {
        file: whole.to_string_lossy().into_owned(),
        content_hashes: [content_hash.clone()].into_iter().chain(older).take(MOST_CONTENT_HASHES).collect(),
        metres_per_unit: building.units.metres_per_unit,
        z_up: building.units.z_up,
        shift,
        landmarks: shift::landmarks(pieces, shift),
    }
}
