//! Puts the page's own files and a tour's data together as one HTML file.

use std::fmt::Write;

use quick_xml::escape::escape;
use serde_json::{Value, json};

use super::columns::Blocks;
use crate::outputs::xml_safe;
use crate::shader_constants;

macro_rules! files {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("page/", $name)))),*] };
}

/// Each module comes after those that it imports.
const MODULES: &[(&str, &str)] = &files!(
    "facts.js" "dom.js" "maths.js" "columns.js" "visit.js" "camera.js" "address.js" "gl.js" "marks.js" "labels.js"
    "walk/building.js" "walk/light.js" "walk/rays.js" "walk/exposure.js" "walk/floor.js" "walk/doors.js"
    "walk/renderer.js" "walk/walk.js" "panoramas.js" "tools/panels.js" "tools/places.js" "tools/plan.js"
    "tools/dollhouse.js" "tools/tape.js" "tools/zip.js" "tools/bcf.js" "tools/comments.js" "tools/notes.js"
    "headset/hand_menu.js" "headset/headset.js" "controls.js" "frames.js" "main.js"
);
const SHADERS: &[(&str, &str)] = &files!(
    "shaders/tone_mapping.glsl" "shaders/tables.glsl" "shaders/surface.vert" "shaders/reflection.glsl"
    "shaders/surface.frag" "shaders/shadow.vert" "shaders/shadow.frag" "shaders/screen.vert" "shaders/sky.frag"
    "shaders/panorama.frag" "shaders/marks.vert" "shaders/marks.frag"
);

/// The modules as one, since a single file has nothing to import from. So no two may use one name.
fn script() -> String {
    let mut is_import = false;
    let lines = MODULES.iter().flat_map(|(_, text)| text.split_inclusive('\n')).filter(|line| {
        let is_left_out = is_import || line.starts_with("import ");
        is_import = is_left_out && !line.trim_end().ends_with(';');
        !is_left_out
    });
    lines.collect()
}

/// The shaders by their names, and the constants that ours have.
fn shaders() -> Value {
    let mut constants = String::new();
    for (name, value) in shader_constants::ALL {
        writeln!(constants, "#define {name} {}", format!("{value:?}").trim_matches(['[', ']'])).ok();
    }
    let files = SHADERS.iter().map(|(name, text)| (name.trim_start_matches("shaders/"), *text));
    files.chain([("constants", &*constants)]).map(|(name, text)| (name.to_owned(), json!(text))).collect()
}

fn as_text(text: &str) -> String {
    escape(xml_safe(text)).into_owned()
}

/// Without a "<", no text can end the script that holds it.
fn as_script(value: &Value) -> String {
    value.to_string().replace('<', "\\u003c")
}

/// `pictures` are for a reader that can show nothing else. Each is a caption and a `data:` address.
pub fn html(facts: &Value, blocks: &Blocks, pictures: &[(String, String)]) -> String {
    let (mut figures, mut data) = (String::new(), String::new());
    for (caption, address) in pictures {
        let caption = as_text(caption);
        writeln!(
            figures,
            r#"<figure><img src="{address}" alt=""><figcaption dir="auto">{caption}</figcaption></figure>"#
        )
        .ok();
    }
    for (number, text) in blocks.0.iter().enumerate() {
        writeln!(data, r#"<script id="block-{number}" type="application/octet-stream">{text}</script>"#).ok();
    }
    format!(
        include_str!("page/page.html"),
        title = as_text(facts["title"].as_str().unwrap_or_default()),
        style = include_str!("page/page.css"),
        figures = figures,
        facts = as_script(facts),
        shaders = as_script(&shaders()),
        data = data,
        script = script(),
    )
}
