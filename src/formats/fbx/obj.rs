//! What is particular to OBJ: it has no signature, unit or up axis, and its materials are in other files.

use anyhow::Result;

use super::without_byte_order_mark;
use crate::formats::resources::Resources;
use crate::formats::{Progress, phong};
use crate::model::authored::AuthoredModel;

/// The statements that an OBJ file begins with.
const FIRST_WORDS: [&str; 8] = ["mtllib", "usemtl", "o", "g", "s", "v", "vn", "vt"];
const MOST_MATERIAL_FILES: usize = 100;

pub fn recognises(bytes: &[u8]) -> bool {
    let first = lines(bytes).find(|line| !line.starts_with(b"#"));
    let word = first.and_then(|line| line.split(u8::is_ascii_whitespace).next());
    word.is_some_and(|word| FIRST_WORDS.iter().any(|known| known.as_bytes() == word))
}

pub fn read(bytes: &[u8], resources: Resources, progress: &Progress) -> Result<AuthoredModel> {
    let mut names = Vec::from_iter(lines(bytes).filter_map(|line| line.strip_prefix(b"mtllib")));
    names.sort_unstable();
    names.dedup();
    let (mut mtl, mut warnings) = (Vec::new(), Vec::new());
    for name in names.into_iter().take(MOST_MATERIAL_FILES).map(String::from_utf8_lossy) {
        let read = |name: &str| resources.search(&[name.trim().trim_matches('"').to_owned()]);
        // The standard parts names by spaces, and most exporters write one name that may have spaces in it.
        let each = || name.split_whitespace().take(MOST_MATERIAL_FILES).map(read).collect::<Result<Vec<_>>>();
        match read(&name).map(|file| vec![file]).or_else(|error| each().map_err(|_| error)) {
            Ok(files) => {
                files.iter().for_each(|file| mtl.extend(without_byte_order_mark(file).iter().chain(b"\n")))
            }
            Err(error) => warnings.push(format!("its materials are left out: {error:#}")),
        }
    }
    let scene = super::parse(without_byte_order_mark(bytes), ufbx::FileFormat::Obj, &mtl, progress)?;
    let first_line = String::from_utf8_lossy(lines(bytes).next().unwrap_or_default());
    let mut model = super::convert(&scene, phong::writes_linear_colours(&first_line), resources, progress)?;
    model.warnings.append(&mut warnings);
    Ok(model)
}

/// Gives the lines that are not blank.
fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    without_byte_order_mark(bytes)
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
}
