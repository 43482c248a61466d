//! All that a person can do in the window, done with no window.

mod actions;
mod arranging;
mod building;
mod desk;
mod finding_layouts;
mod finishing;
mod furnishing;
mod handing_on;
mod keeping_work;
mod large_buildings;
mod linked_models;
mod new_exports;
mod note_views;
mod operations;
mod photographing;
mod saving;
mod selecting;
mod staging;
mod typing;
mod visiting;

use std::fs;
use std::path::{Path, PathBuf};

use glam::{DVec3, IVec3, Vec3};

pub use self::desk::Desk;
use super::furniture::SLIDE;
use super::furniture::adding::{self, NewPiece, Spot};
use super::furniture::edits::{self, Subject};
use super::furniture::stance::{self, Stance};
use super::measure::TAPE;
use super::{dollhouse, furniture, layouts, look, notes, scenes, select, sun, trades, undo, views, walking};
use crate::building::Building;
use crate::catalogue::Source;
use crate::document::{Access, OpenOptions};
use crate::import::ImportOptions;
use crate::layout::Layout;
use crate::sim::input::{Input, Mouse};
use crate::ui::{Action, PointerTool};
use crate::walkthrough::{Walkthrough, WalkthroughOptions};

/// A user's computer: a project folder with a model in it, and roomwalk's own folder.
pub struct Computer(tempfile::TempDir);

/// A table with a mug on it, between two chairs. The cupboard is fixed, and makes the room unlike its own mirror image.
pub fn flat() -> Building {
    let mut building = Building::room(4.0);
    building.block("Cupboard", [2.5, 0.0, 3.0], [4.0, 2.6, 4.0]);
    building.table("Table", [0.0, 0.0, -1.0], 0.5, 0.75);
    building.cube("Mug", [0.3, 0.8, -1.3], 0.1);
    for x in [-2.0, 2.0] {
        building.cube("Chair", [x, 0.25, -1.0], 0.5);
    }
    building
}

pub fn data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data")
}

fn add_file(path: PathBuf) -> Action {
    adding::add(NewPiece::File(path), Spot::Ahead)
}

impl Computer {
    pub const MODEL: &str = "project/flat.gltf";

    pub fn with(building: &Building) -> Self {
        let computer = Self(tempfile::tempdir().unwrap());
        computer.write(Self::MODEL, building.bytes());
        computer
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn source(&self, name: &str) -> Source {
        Source::new(&self.path(name), ImportOptions::default())
    }

    pub fn options(&self) -> WalkthroughOptions {
        WalkthroughOptions {
            opening: OpenOptions {
                access: Access::Autosave,
                layouts_folder: Some(self.path("home/layouts")),
                rescue_folder: Some(self.path("documents")),
                is_drawn: false,
                keeps_imports: true,
                scope: crate::import::Scope::WallsFirst,
            },
            at: Some(DVec3::Z * 2.0),
            ..WalkthroughOptions::default()
        }
    }

    pub fn open(&self) -> Desk {
        self.open_file(Self::MODEL)
    }

    pub fn open_file(&self, name: &str) -> Desk {
        Desk::open(&self.source(name), self.options())
    }

    /// Opens a model as `--layout` does.
    pub fn open_with_layout(&self, model: &str, layout: &str) -> Desk {
        let mut source = self.source(model);
        source.layout = Some(self.path(layout));
        Desk::open(&source, self.options())
    }
}
