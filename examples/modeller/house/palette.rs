//! The library's materials and colours, with those that only the house has.

use super::floors;
use crate::kit::material::Material;
use crate::kit::surfaces;
pub use crate::library::designs::palette::*;

pub const CEILING: Material = emulsion("Ceiling", 0xeceae5);
pub const FLOORBOARDS: Material = Material::new("Floorboards", 0xffffff, 0.45).textured(&floors::FLOORBOARDS);
pub const CARPET: Material = Material::new("Carpet", 0xdcd2c2, 1.0).textured(&floors::CARPET);
pub const LIMESTONE: Material = Material::new("Limestone", 0xe6d8c0, 0.55).textured(&surfaces::FLAGSTONES);
pub const STAR_TILE: Material = Material::new("Star tile", 0xffffff, 0.45).textured(&floors::STAR_TILE);
pub const GREEN_TILE: Material = Material::new("Green tile", 0x8ab0a6, 0.15).textured(&surfaces::WALL_TILE);
