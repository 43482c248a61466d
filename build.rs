//! Compiles the WGSL in `shaders/` to SPIR-V with naga, so that nobody needs a Vulkan SDK.
//!
//! WGSL has no includes or specialisation here, so a program is a list of files and a variant is
//! some constants put before them. The result is `$OUT_DIR/shaders.rs`.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;
use std::path::PathBuf;
use std::{env, fs};

use naga::ShaderStage;
use naga::back::spv;
use naga::valid::{Capabilities, ValidationFlags, Validator};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Structs that Rust fills. Their sizes are checked against Rust's when the crate compiles.
const SHARED_STRUCTS: [&str; 4] = ["Frame", "Material", "Layer", "Sheet"];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=shaders");
    let mut out = Output::default();
    let surface_variants = [false, true]
        .into_iter()
        .flat_map(|blends| (0..4).map(move |maps| format!("const MAPS = {maps}; const BLENDS = {blends};")));
    let either = |name: &str| [false, true].map(|value| format!("const {name} = {value};"));
    let mesh = |last| ["frame", "mesh", last];

    out.program("SURFACE", &["frame", "mesh", "lightmap", "reflection", "sun", "surface"], surface_variants)?;
    out.program("DEPTH", &mesh("depth"), either("FROM_SUN"))?;
    out.program("CUT_OUT", &mesh("cut_out"), either("FROM_SUN"))?;
    out.program("SKY", &["frame", "everywhere", "sky"], [String::new()])?;
    out.program("VEIL", &["frame", "everywhere", "veil"], [String::new()])?;
    out.program("HIDDEN_AREA", &["frame", "hidden_area"], [String::new()])?;
    out.program("OVERLAY", &["frame", "overlay"], either("IN_WORLD"))?;

    for (name, size) in &out.sizes {
        writeln!(out.code, "pub const {}_BYTES: usize = {size};", name.to_uppercase())?;
    }
    Ok(fs::write(PathBuf::from(env::var("OUT_DIR")?).join("shaders.rs"), out.code)?)
}

#[derive(Default)]
struct Output {
    code: String,
    sizes: BTreeMap<String, u32>,
}

impl Output {
    fn program(
        &mut self,
        name: &str,
        files: &[&str],
        variants: impl IntoIterator<Item = String>,
    ) -> Result<()> {
        let read = |file| fs::read_to_string(format!("shaders/{file}.wgsl"));
        let body = files.iter().map(read).collect::<std::io::Result<String>>()?;
        writeln!(self.code, "pub static {name}: &[Program] = &[")?;
        for constants in variants {
            self.variant(&format!("{constants}\n{body}"))
                .inspect_err(|error| eprintln!("{name}: {error}"))?;
        }
        Ok(writeln!(self.code, "];")?)
    }

    fn variant(&mut self, source: &str) -> Result<()> {
        let module = naga::front::wgsl::parse_str(source).map_err(|error| error.emit_to_string(source))?;
        let info = Validator::new(ValidationFlags::all(), Capabilities::MULTIVIEW | Capabilities::IMMEDIATES)
            .validate(&module)
            .map_err(|error| error.emit_to_string(source))?;
        for (_, ty) in module.types.iter() {
            if let Some(name) = ty.name.clone().filter(|name| SHARED_STRUCTS.contains(&name.as_str())) {
                self.sizes.insert(name, ty.inner.size(module.to_ctx()));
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
