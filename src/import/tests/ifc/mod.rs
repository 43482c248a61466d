//! IFC files, from their text to a finished model.

mod doors;
mod dressing;
mod exports;
mod faults;
mod reading;
mod repeats;
mod rooms;

use glam::Vec3;

use super::*;
use crate::ifc_file::IfcFile;
use crate::model::{Element, Role};

/// As the file has it. `tests/ifc.rs` covers the ground that is laid round it.
fn try_open(text: impl AsRef<[u8]>) -> Result<Imported> {
    from_bytes(text.as_ref(), None, &ImportOptions { is_without_ground: true, ..ImportOptions::default() })
}

fn open(file: &IfcFile) -> Model {
    try_open(file.text()).unwrap().model
}

fn cottage() -> IfcFile {
    let mut file = IfcFile::new();
    file.furnish();
    file
}

#[track_caller]
fn element<'a>(model: &'a Model, name: &str) -> &'a Element {
    model.elements.iter().find(|element| &*element.name == name).unwrap()
}

/// A point of the file, in the scene's axes.
fn upright([x, y, z]: [f32; 3]) -> Vec3 {
    vec3(x, z, -y)
}

#[track_caller]
fn assert_spans(bounds: crate::math::Aabb, min: [f32; 3], max: [f32; 3]) {
    let expected = crate::math::bounds_of([min, max].map(upright));
    let is_same =
        bounds.mins.abs_diff_eq(expected.mins, 1e-3) && bounds.maxs.abs_diff_eq(expected.maxs, 1e-3);
    assert!(is_same, "{bounds:?} is not {expected:?}");
}
