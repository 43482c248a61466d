//! The scenes that can be opened, and the models that are built in.

use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glam::DVec3;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::import::{self, Imported, Overrides};
use crate::math::yaw_of;
use crate::scene::Placement;

pub const FIGURE: &[u8] = include_bytes!("../assets/figure.glb");
pub const CONTROLLERS: &[u8] = include_bytes!("../assets/controller.glb");

/// In the order of their number keys.
pub static BUILT_IN: [BuiltIn; 1] = [BuiltIn {
    name: "house",
    title: "House",
    model: include_bytes!("../assets/house.glb"),
    tour: include_bytes!("../assets/house.route.json"),
    views: include_bytes!("../assets/house.path.json"),
}];

pub struct BuiltIn {
    name: &'static str,
    title: &'static str,
    model: &'static [u8],
    /// Its first leg is where a visitor starts.
    tour: &'static [u8],
    views: &'static [u8],
}

/// Where a scene comes from.
#[derive(Clone, Debug)]
pub struct Source {
    origin: Origin,
    overrides: Overrides,
}

#[derive(Clone, Debug, PartialEq)]
enum Origin {
    BuiltIn(usize),
    File(PathBuf),
}

/// Feet positions to walk between, in scene coordinates.
#[derive(Deserialize)]
pub struct Route {
    pub points: Vec<DVec3>,
}

/// Views to draw, in scene coordinates.
#[derive(Deserialize)]
pub struct CameraPath {
    pub fov_y_degrees: Option<f32>,
    pub views: Vec<PathView>,
}

#[derive(Deserialize)]
pub struct PathView {
    pub eye: DVec3,
    pub target: DVec3,
}

impl Source {
    /// A built-in scene's name, or else a path.
    pub fn new(name: &Path, overrides: Overrides) -> Self {
        let built_in = BUILT_IN.iter().position(|scene| name.as_os_str() == scene.name);
        Self { origin: built_in.map_or_else(|| Origin::File(name.to_owned()), Origin::BuiltIn), overrides }
    }

    /// The built-in scenes, then this one if it is not among them.
    pub fn with_built_in(&self) -> Vec<Self> {
        let plain = |i| Self { origin: Origin::BuiltIn(i), overrides: Overrides::default() };
        let mut all: Vec<_> = (0..BUILT_IN.len()).map(plain).collect();
        match self.origin {
            Origin::BuiltIn(i) => all[i] = self.clone(),
            Origin::File(_) => all.push(self.clone()),
        }
        all
    }

    pub fn is(&self, other: &Self) -> bool {
        self.origin == other.origin
    }

    pub fn load(&self) -> Result<Imported> {
        let built_in = match &self.origin {
            Origin::BuiltIn(i) => &BUILT_IN[*i],
            Origin::File(path) => return import::from_file(path, self.overrides),
        };
        let mut imported = import::from_bytes(built_in.model, None, self.overrides)?;
        if let Some([first, second, ..]) = self.tour()?.map(|tour| tour.points).as_deref() {
            let (feet, next) = (imported.scene.to_local(*first)?, imported.scene.to_local(*second)?);
            imported.scene.start = Placement { feet, yaw: yaw_of(next - feet) };
        }
        Ok(imported)
    }

    pub fn tour(&self) -> Result<Option<Route>> {
        self.as_authored().map(|scene| parse_json(scene.tour)).transpose()
    }

    pub fn views(&self) -> Result<Option<CameraPath>> {
        self.as_authored().map(|scene| parse_json(scene.views)).transpose()
    }

    /// The built-in scene, unless the user has scaled or turned it away from its tour.
    fn as_authored(&self) -> Option<&'static BuiltIn> {
        let Overrides { metres_per_unit, z_up } = self.overrides;
        match self.origin {
            Origin::BuiltIn(i) if metres_per_unit.unwrap_or(1.0) == 1.0 && z_up != Some(true) => {
                Some(&BUILT_IN[i])
            }
            _ => None,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.origin {
            Origin::BuiltIn(i) => out.write_str(BUILT_IN[*i].title),
            Origin::File(path) => path.file_name().unwrap_or_default().display().fmt(out),
        }
    }
}

/// Reads a route or a camera path.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    import::read_file(path)
        .and_then(|bytes| parse_json(&bytes))
        .with_context(|| format!("cannot read {}", path.display()))
}

fn parse_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(serde_json::from_slice(import::without_byte_order_mark(bytes))?)
}
