//! Compiles the WGSL in `shaders/` to SPIR-V with naga, so that nobody needs a Vulkan SDK.
//!
//! WGSL has no includes or specialisation here, so a program is a list of files. Before them come the constants of
//! `src/shader_constants.rs`, and those that choose a variant. The result is `$OUT_DIR/shaders.rs`.

#[path = "src/shader_constants.rs"]
mod shader_constants;

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::{Debug, Display, Write};
use std::path::PathBuf;
use std::{env, fs};

use naga::ShaderStage;
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Structs that Rust fills. Their sizes are checked against Rust's when the crate compiles.
const SHARED_STRUCTS: [&str; 4] = ["FrameUniforms", "MaterialUniforms", "OverlayUniforms", "AtlasChart"];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let mut out = Output::default();
    let surface = |fragment| {
        ["frame", "tone_mapping", "mesh", "brdf", "lightmap", "reflection", "shadow", "surface", fragment]
    };
    let variant = |tier: usize, is_glossy: bool, is_white: bool, is_transparent: bool| {
        format!(
            "const TEXTURE_TIER = {tier}; const IS_GLOSSY = {is_glossy}; const IS_WHITE = {is_white}; \
             const IS_TRANSPARENT = {is_transparent};"
        )
    };
    // `render/surface_shader.rs` numbers these.
    let tiers = 0..shader_constants::TEXTURE_TIERS;
    let opaque =
        tiers.clone().flat_map(|tier| [false, true].map(|is_glossy| variant(tier, is_glossy, false, false)));
    let opaque = opaque.chain([variant(0, false, true, false)]);
    let transparent =
        tiers.map(|tier| format!("enable dual_source_blending; {}", variant(tier, true, false, true)));
    let depth = ["frame", "mesh", "depth"];
    let depth_discard = |fragment| ["frame", "mesh", "depth_discard", fragment];

    out.program("SHADOW", &depth, ["const FROM_SUN = true;"])?;
    out.program("SHADOW_DISCARD", &depth_discard("shadow_discard"), ["const FROM_SUN = true;"])?;
    out.program("HIDDEN_AREA", &["frame", "hidden_area"], [""])?;
    out.program("MIRROR_OPENING", &["frame", "mirror"], ["const IS_OPENING = true;"])?;
    out.program("MIRROR_TINT", &["frame", "mirror"], ["const IS_OPENING = false;"])?;
    out.program("DEPTH", &depth, ["const FROM_SUN = false;"])?;
    out.program("DEPTH_DISCARD", &depth_discard("depth_coverage"), ["const FROM_SUN = false;"])?;
    out.program("OPAQUE", &surface("opaque"), opaque)?;
    out.program("SKY", &["frame", "tone_mapping", "fullscreen", "sky"], [""])?;
    out.program("TRANSPARENT", &surface("glass"), transparent)?;
    out.program("WORLD_OVERLAY", &["frame", "overlay"], ["const IN_WORLD = true;"])?;
    out.program("SCREEN_OVERLAY", &["frame", "overlay"], ["const IN_WORLD = false;"])?;
    out.program("COMFORT_FADE", &["frame", "fullscreen", "comfort_fade"], [""])?;

    for (name, size) in &out.struct_sizes {
        writeln!(out.code, "pub const {}_BYTES: usize = {size};", upper_snake_case(name))?;
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("shaders.rs"), out.code)?)
}

fn upper_snake_case(camel_case: &str) -> String {
    let letters = camel_case.char_indices().flat_map(|(i, letter)| {
        (i > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_uppercase())
    });
    letters.collect()
}

/// The shared constants as WGSL. An array becomes a vector.
fn shared_constants() -> String {
    let declaration = |(name, value): &(&str, &dyn Debug)| {
        let value = format!("{value:?}");
        match value.strip_prefix('[').and_then(|list| list.strip_suffix(']')) {
            Some(list) => format!("const {name} = vec{}({list});\n", list.split(',').count()),
            None => format!("const {name} = {value};\n"),
        }
    };
    shader_constants::ALL.iter().map(declaration).collect()
}

/// The Rust that has been generated so far.
#[derive(Default)]
struct Output {
    code: String,
    struct_sizes: BTreeMap<String, u32>,
}

impl Output {
    /// Declares a static with one `Program` for each of `variants`, which are lines of WGSL.
    fn program(
        &mut self,
        name: &str,
        files: &[&str],
        variants: impl IntoIterator<Item: Display>,
    ) -> Result<()> {
        let read = |file| fs::read_to_string(format!("shaders/{file}.wgsl"));
        let body = shared_constants() + &files.iter().map(read).collect::<std::io::Result<String>>()?;
        writeln!(self.code, "pub static {name}: &[Program] = &[")?;
        for variant in variants {
            self.variant(&format!("{variant}\n{body}")).inspect_err(|error| eprintln!("{name}: {error}"))?;
        }
        Ok(writeln!(self.code, "];")?)
    }

    fn variant(&mut self, source: &str) -> Result<()> {
        let module = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
        let info = Validator::new(
            ValidationFlags::all(),
            Capabilities::MULTIVIEW | Capabilities::IMMEDIATES | Capabilities::DUAL_SOURCE_BLENDING,
        )
        .validate(&module)
        .map_err(|error| error.emit_to_string(source))?;
        for (_, ty) in module.types.iter() {
            if let Some(name) = ty.name.clone().filter(|name| SHARED_STRUCTS.contains(&name.as_str())) {
                self.struct_sizes.insert(name, ty.inner.size(module.to_ctx()));
            }
        }
        // The default flags would flip Y; our projections do that themselves.
        let options = spv::Options {
            lang_version: (1, 3),
            flags: spv::WriterFlags::empty(),
            force_loop_bounding: false,
            ..Default::default()
        };
        let stage = |shader_stage, name: &str| -> Result<Option<Vec<u32>>> {
            let entry = spv::PipelineOptions { shader_stage, entry_point: name.to_owned() };
            let exists = module.entry_points.iter().any(|entry| entry.name == name);
            Ok(exists.then(|| spv::write_vec(&module, &info, &options, Some(&entry))).transpose()?)
        };
        let vertex = stage(ShaderStage::Vertex, "vertex")?.ok_or("no vertex stage")?;
        let fragment = stage(ShaderStage::Fragment, "fragment")?;
        let fragment = fragment.map_or("None".to_owned(), |words| format!("Some(&{words:?})"));
        Ok(writeln!(self.code, "Program {{ vertex: &{vertex:?}, fragment: {fragment} }},")?)
    }
}
