//! Reads a file's bytes into an [`AuthoredModel`]: what the file says, checked, and in our own terms.
//!
//! Each format has a folder. The files beside them serve every format.

mod archive;
mod builder;
mod collada;
mod fbx;
mod foreign;
mod gltf;
mod ifc;
mod images;
pub mod limits;
mod phong;
mod resources;
mod sheet;
mod time_limit;

use std::path::Path;

use anyhow::Result;

use self::archive::Archive;
pub use self::foreign::conversion_advice;
pub use self::gltf::OUR_EXPORT;
pub use self::ifc::revision;
pub use self::images::read_picture;
use self::resources::{FileSource, Resources};
pub use self::resources::{ModelFolder, read_file};
pub use self::sheet::{Sheet, read_sheet};
use crate::job::Progress;
use crate::model::authored::AuthoredModel;

/// The progress of an import whose file is read, and that has only inference left.
pub const FILE_READ: f32 = 0.65;

/// The file name extensions of the formats that are read, loose or in a zip file.
const EXTENSIONS: &[&str] = &["ifc", "ifczip", "glb", "gltf", "fbx", "obj", "dae"];
/// A zip file may hold one model in several formats, and these say the most of it.
const PREFERRED_EXTENSIONS: &[&str] = &["ifc", "ifczip", "glb", "gltf"];

/// How much of a model is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Scope {
    #[default]
    Whole,
    /// Thousands of pipes, ducts and bars may be left out, so that the building can be walked while they are read.
    WallsFirst,
}

/// The extensions of the files that can be opened. Every file dialog and help text lists these.
pub fn model_extensions() -> Vec<&'static str> {
    [EXTENSIONS, &["zip"]].concat()
}

/// Whether a file's extension is that of a model, or of a zip file that may hold one.
pub fn is_model(path: &Path) -> bool {
    let is_known =
        |own: &std::ffi::OsStr| model_extensions().iter().any(|known| own.eq_ignore_ascii_case(known));
    path.extension().is_some_and(is_known)
}

/// Reads a model, or a zip file with a model in it. The files that a loose model names are looked for in `folder`.
/// Progress is taken as far as [`FILE_READ`].
pub fn read(
    bytes: &[u8],
    folder: Option<&ModelFolder>,
    scope: Scope,
    progress: &Progress,
) -> Result<AuthoredModel> {
    if !Archive::recognises(bytes) {
        return read_loose(bytes, Resources(folder.map(|folder| folder as &dyn FileSource)), scope, progress);
    }
    let (archive, model) = unpack(bytes)?;
    let mut authored = read_loose(&model, Resources(Some(&archive)), scope, progress)?;
    authored.warnings.splice(..0, archive.warning());
    Ok(authored)
}

/// A zip file, and the model in it.
fn unpack(bytes: &[u8]) -> Result<(Archive<'_>, Vec<u8>)> {
    let archive = Archive::open(bytes, PREFERRED_EXTENSIONS).or_else(|_| Archive::open(bytes, EXTENSIONS))?;
    let mut model = archive.unpack_model()?;
    // An `.ifczip` is a zip file itself.
    if Archive::recognises(&model) {
        model = Archive::open(&model, &["ifc"])?.unpack_model()?;
    }
    Ok((archive, model))
}

/// The text of an IFC file, which may be zipped.
pub fn ifc_text(bytes: &[u8]) -> Result<std::borrow::Cow<'_, [u8]>> {
    Ok(if Archive::recognises(bytes) { unpack(bytes)?.1.into() } else { bytes.into() })
}

/// The format is told by the bytes, whatever the file is called.
fn read_loose(
    bytes: &[u8],
    resources: Resources,
    scope: Scope,
    progress: &Progress,
) -> Result<AuthoredModel> {
    match bytes {
        _ if ifc::recognises(bytes) => ifc::read(bytes, resources, scope, progress),
        _ if fbx::recognises(bytes) => fbx::read(bytes, resources, progress),
        _ if fbx::recognises_obj(bytes) => fbx::read_obj(bytes, resources, progress),
        _ if collada::recognises(bytes) => collada::read(bytes, resources, progress),
        _ => gltf::read(bytes, resources, progress),
    }
}
