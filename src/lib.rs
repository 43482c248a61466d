//! roomwalk opens a building and lets you walk it at true scale, at a desk or in a VR headset.
//!
//! The program is the product, so the library's one public item is [`run`].
//! `docs/programmers/architecture.md` is the guide to the source.

mod app;
mod appearance;
mod arrange;
#[cfg(feature = "sound")]
mod audio;
#[cfg(test)]
#[path = "../tests/support/building.rs"]
mod building;
mod bvh;
mod catalogue;
mod cli;
mod disk_cache;
mod document;
mod formats;
mod gpu;
mod guard;
#[cfg(test)]
#[path = "../tests/support/ifc_file.rs"]
mod ifc_file;
mod import;
mod infer;
mod job;
mod layout;
mod length;
mod library;
mod light;
mod log;
mod math;
mod meeting;
mod model;
mod outputs;
mod photo;
mod platform;
mod region;
mod remodel;
mod render;
mod render_scene;
mod scene;
mod scenery;
mod settings;
mod shader_constants;
mod sim;
mod spatial_index;
mod staging;
mod stills;
mod store;
mod tools;
mod ui;
mod walkthrough;
mod words;

pub use cli::run;
