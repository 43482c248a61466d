//! roomwalk opens a building and lets you walk it at true scale, at a desk or in a VR headset.
//!
//! The program is the product, so the library's one public item is [`run`].
//! `docs/architecture.md` is the guide to the source.

mod app;
#[cfg(feature = "sound")]
mod audio;
#[cfg(test)]
#[path = "../tests/support/building.rs"]
mod building;
mod catalogue;
mod cli;
mod gpu;
mod guard;
mod import;
mod light;
mod log;
mod math;
mod platform;
mod render;
mod scene;
mod sim;
mod snapshot;
mod space;
mod tree;
mod ui;

pub use cli::run;
