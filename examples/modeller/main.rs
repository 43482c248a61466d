//! Makes the files in `assets/`; see `docs/programmers/assets.md`.
//!
//! `cargo run --release --example modeller [FOLDER]`

mod cars;
mod controller;
mod figure;
mod hockey;
mod house;
mod kit;
mod rink;

#[path = "../../src/library"]
#[allow(dead_code, unused_imports, reason = "the program's library has pieces that no built-in scene has")]
mod library {
    pub mod designs;
    pub mod kit;
}

#[path = "../../src/model/pattern"]
mod model {
    pub mod procedural;
}

use std::path::PathBuf;
use std::{env, fs};

use anyhow::{Context, Result};

use kit::glb;

fn main() -> Result<()> {
    let folder = env::args_os().nth(1).map_or_else(|| PathBuf::from("assets"), PathBuf::from);
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for (name, bytes) in [
        ("car.glb", glb::encode(&cars::dodgem::scene())?),
        ("duck.glb", glb::encode(&cars::duck::scene())?),
        ("rink.glb", glb::encode(&rink::scene())?),
        ("hockey.glb", glb::encode(&hockey::scene())?),
        ("controller.glb", glb::encode(&controller::scene())?),
        ("figure.glb", glb::encode(&figure::scene())?),
        ("house.glb", glb::encode(&house::scene())?),
        ("house.route.json", house::tour::route().into_bytes()),
        ("house.rooms.json", house::tour::room_names().into_bytes()),
        ("house.path.json", house::tour::views().into_bytes()),
    ] {
        let path = folder.join(name);
        fs::write(&path, &bytes).with_context(|| format!("cannot write {}", path.display()))?;
        println!("{}: {} bytes", path.display(), bytes.len());
    }
    Ok(())
}
