//! Reads a model as its layout says, and arranges it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xxhash_rust::xxh3::xxh3_128;

use super::frame::LayoutFrame;
use super::furniture::{FurnitureReader, name_in_layout};
use super::{Arrangement, shift};
use crate::catalogue::Source;
use crate::import::{self, LinkedFile};
use crate::layout::{
    Alternative, BuildingRecord, ElementRef, ImportSettings, Landmark, Layout, LinkedModel, ListEdit,
    Operation, ReadSettings, Shift,
};
use crate::math::wrap_angle;
use crate::model::Model;
use crate::sim::{GameKind, Vantage, World};
use crate::store;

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
    pub(in crate::walkthrough) game: Option<GameKind>,
    pub(in crate::walkthrough) arrangement: Arrangement,
    /// What the layout should now record of its model, if that was asked for.
    pub(in crate::walkthrough) record: Option<BuildingRecord>,
}

/// What is worked out besides the arrangement.
#[derive(Clone, Copy, Default)]
pub struct LoadNeeds {
    /// The meshes are made ready to draw.
    pub drawing: bool,
    /// The layout will be saved, with a record of its model.
    pub record: bool,
}

impl ArrangedModel {
    /// With the layout that the source names, if it names one. Nothing is written.
    pub fn open(source: &Source) -> Result<Self> {
        Self::open_with(source, LoadNeeds::default())
    }

    pub(in crate::walkthrough) fn open_with(source: &Source, needs: LoadNeeds) -> Result<Self> {
        let read = |path| {
            store::read(path)?
                .with_context(|| format!("there is no layout at {}. The window makes one", path.display()))
        };
        let mut layout: Layout = source.layout.as_deref().map(read).transpose()?.unwrap_or_default();
        for file in &source.with {
            layout.apply(link_to(file, &layout, folder_of(source.layout.as_deref())))?;
        }
        Self::load_with(source, layout, source.layout.as_deref(), needs)
    }

    /// `layout_path` is where the layout is kept, since it names files relative to that.
    pub fn load(source: &Source, layout: Layout, layout_path: Option<&Path>) -> Result<Self> {
        Self::load_with(source, layout, layout_path, LoadNeeds::default())
    }

    pub(in crate::walkthrough) fn load_with(
        source: &Source,
        layout: Layout,
        layout_path: Option<&Path>,
        needs: LoadNeeds,
    ) -> Result<Self> {
        let (shown, mut messages) = (layout.shown(), Vec::new());
        let folder = folder_of(layout_path.or(source.layout.as_deref())).to_owned();
        let reader = FurnitureReader::new(source, &folder);
        let read_with = reader.read_settings(&layout);
        let (mut world, mut files, game) = read_model(source, &read_with, &reader, layout.shift())?;
        let has_work =
            !layout.viewpoints.is_empty() || !layout.alternatives.iter().all(Alternative::is_empty);
        let model_file = source.path().filter(|_| has_work || needs.record);
        let pieces = model_file.map(|_| shift::pieces(&world.scene.building));
        let shift =
            pieces.as_ref().and_then(|pieces| find_shift(&layout, &world, pieces)).unwrap_or(layout.shift());
        if shift != layout.shift() && has_work {
            messages.push(shift_notice(&world.scene.building, layout.shift(), shift));
            if !shown.import.movable_points.is_empty() {
                (world, files, _) = read_model(source, &read_with, &reader, shift)?;
            }
        }
        let record = model_file
            .zip(pieces)
            .filter(|_| needs.record)
            .map(|(file, pieces)| record_of(file, &world.scene.building, &pieces, shift, &layout));
        if needs.drawing {
            world.scene.building.prepared();
        }

        let mut arrangement = Arrangement {
            folder,
            files,
            read_with,
            is_game: game.is_some(),
            reader: reader.clone(),
            ..Arrangement::new(&world, shift)
        };
        for &point in &shown.import.movable_points {
            let is_movable = |at| {
                world
                    .spatial
                    .nearest_part(at, MOVABLE_POINT_RANGE, |part| world.owner(part).is_some())
                    .is_some()
            };
            if !arrangement.frame.to_world(point).is_ok_and(is_movable) {
                messages.push(format!(
                    "nothing is at {:.2} to make movable now. The layout keeps the mark",
                    shift.apply(point)
                ));
            }
        }
        for file in shown.added_files().filter(|file| game.is_none() && !reader.awaits(file)) {
            if arrangement.furniture.file(file).is_none() {
                messages.extend(arrangement.take_file(reader.read(file, needs.drawing)));
            }
        }
        arrangement.wait_for_pictures(shown);
        arrangement.arrange(&layout, &mut world, |_| false);
        messages.extend(arrangement.unmatched_notice());
        Ok(Self { world, layout, messages, game, arrangement, record: record.transpose()? })
    }

    /// The ends of the shown alternative's measurements.
    pub fn measurements(&self) -> Vec<[glam::Vec3; 2]> {
        self.arrangement.frame.measurements(&self.layout)
    }

    pub fn frame(&self) -> &LayoutFrame {
        &self.arrangement.frame
    }

    /// The scene's element that the layout means, if it is there.
    pub fn find_element(&self, element: &ElementRef) -> Option<usize> {
        self.arrangement.find_element(&self.world, element)
    }

    /// The layout's viewpoints, by name.
    pub fn viewpoints(&self) -> Vec<(String, Vantage)> {
        let all = self.layout.viewpoints.iter();
        all.filter_map(|viewpoint| {
            Some((viewpoint.name.clone(), self.arrangement.frame.vantage(viewpoint).ok()?))
        })
        .collect()
    }

    /// Whether a layout's record is of this building, in this export or another.
    pub(in crate::walkthrough) fn is_described_by(&self, record: &BuildingRecord) -> bool {
        self.record.as_ref().is_some_and(|own| shift::by_landmarks(record, &own.landmarks).is_some())
    }

    /// The files that the model and its additions were read from.
    pub fn files_read(&self) -> &[PathBuf] {
        &self.arrangement.files
    }
}

/// The operation that has a layout show a further model, whether or not it has that file already.
pub fn link_to(path: &Path, layout: &Layout, layout_folder: &Path) -> Operation {
    let file = name_in_layout(path, layout_folder);
    let known = layout.linked_models.iter().find(|linked| linked.file == file).cloned();
    // The file serves as the id, so that two windows that add it agree.
    let linked = known.unwrap_or(LinkedModel {
        id: file.clone(),
        file,
        hidden: false,
        import: ImportSettings::default(),
    });
    Operation::LinkedModel(ListEdit::put(LinkedModel { hidden: false, ..linked }))
}

fn folder_of(layout_path: Option<&Path>) -> &Path {
    layout_path.map_or(Path::new("."), store::folder_of)
}

/// What the command line says of the unit and the up axis outranks the layout.
fn read_model(
    source: &Source,
    ReadSettings { import, linked_models }: &ReadSettings,
    reader: &FurnitureReader,
    shift: Shift,
) -> Result<(World, Vec<PathBuf>, Option<GameKind>)> {
    let mut source = source.clone();
    let options = &mut source.options;
    options.metres_per_unit = options.metres_per_unit.or(import.metres_per_unit);
    options.z_up = options.z_up.or(import.z_up);
    options.linked = Vec::from_iter(linked_models.iter().map(|linked| {
        let path = reader.locate(&linked.file);
        let is_required = source.with.iter().any(|named| reader.name_of(named) == linked.file);
        LinkedFile {
            path,
            is_required,
            metres_per_unit: linked.import.metres_per_unit,
            z_up: linked.import.z_up,
        }
    }));
    options.movable_points = import.movable_points.iter().map(|&point| shift.apply(point)).collect();
    let imported = source.load()?;
    Ok((World::new(imported.model, imported.spatial), imported.files, source.game()))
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
    building: &Model,
    pieces: &[Landmark],
    shift: Shift,
    layout: &Layout,
) -> Result<BuildingRecord> {
    let newest = content_hash(file)?;
    let older = layout
        .building
        .iter()
        .flat_map(|record| &record.content_hashes)
        .filter(|&hash| *hash != newest)
        .cloned();
    Ok(BuildingRecord {
        file: std::fs::canonicalize(file)?.to_string_lossy().into_owned(),
        content_hashes: [newest.clone()].into_iter().chain(older).take(MOST_CONTENT_HASHES).collect(),
        metres_per_unit: building.units.metres_per_unit,
        z_up: building.units.z_up,
        shift,
        landmarks: shift::landmarks(pieces, shift),
    })
}

/// Tells one model file from another, whatever they are called.
pub fn content_hash(file: &Path) -> Result<String> {
    let bytes = import::read_file(file).with_context(|| format!("cannot open {}", file.display()))?;
    Ok(format!("{:032x}", xxh3_128(&bytes)))
}
