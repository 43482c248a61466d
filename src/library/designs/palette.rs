//! The materials and colours of the designs.

use crate::library::kit::material::{Material, Opacity};
use crate::library::kit::surfaces;

pub const CHALK: u32 = 0xeae7e0;
pub const CREAM: u32 = 0xe6dcc8;
pub const OATMEAL: u32 = 0xcdbfa8;
pub const OCHRE: u32 = 0xd6a650;
pub const RUST: u32 = 0xb56445;
pub const BLUSH: u32 = 0xdba995;
pub const SAGE: u32 = 0x9aaa8e;
pub const FOREST: u32 = 0x526f5e;
pub const SKY: u32 = 0x93b2c2;
pub const INK: u32 = 0x44576c;
pub const CHARCOAL: u32 = 0x3a3b3d;
pub const ACCENTS: [u32; 10] = [CREAM, OATMEAL, OCHRE, RUST, BLUSH, SAGE, FOREST, SKY, INK, CHALK];

pub const fn matt(colour: u32) -> Material {
    Material::new("Matt", 0xffffff, 0.85).with_vertex_colour(colour)
}

pub const fn paint(colour: u32) -> Material {
    Material::new("Satin paint", 0xffffff, 0.5).with_vertex_colour(colour)
}

pub const fn glaze(colour: u32) -> Material {
    Material::new("Glaze", 0xffffff, 0.18).with_vertex_colour(colour)
}

pub const fn fabric(colour: u32) -> Material {
    Material::new("Fabric", 0xffffff, 0.95).textured(&surfaces::WEAVE).with_vertex_colour(colour)
}

pub const fn foliage(colour: u32) -> Material {
    Material::new("Foliage", 0xffffff, 0.9).textured(&surfaces::FOLIAGE).with_vertex_colour(colour)
}

pub const fn leaf_spray(colour: u32) -> Material {
    Material::new("Leaf spray", 0xffffff, 0.9)
        .textured(&surfaces::SPRAY)
        .opacity(Opacity::CutOut)
        .with_vertex_colour(colour)
}

/// Walls are large, so each colour is a material of its own that a designer can change.
pub const fn emulsion(name: &'static str, colour: u32) -> Material {
    Material::new(name, colour, 0.9)
}

pub const JOINERY: Material = Material::new("White joinery", CHALK, 0.45);
pub const CHINA: Material = glaze(0xecebe7);
pub const LEATHER: Material = paint(0x9c5f35);

pub const OAK: Material = Material::new("Oak", 0xdbb486, 0.55).textured(&surfaces::WOOD);
pub const WALNUT: Material = Material::new("Walnut", 0x8a5d3e, 0.45).textured(&surfaces::WOOD);
pub const TEAK: Material = Material::new("Teak", 0xb98c5f, 0.7).textured(&surfaces::WOOD);
pub const BARK: Material = Material::new("Bark", 0x75604d, 0.95).textured(&surfaces::SOIL);
pub const WICKER: Material = Material::new("Wicker", 0xd9bc8c, 0.8).textured(&surfaces::WICKER);
pub const MARBLE: Material = Material::new("Marble", 0xffffff, 0.25).textured(&surfaces::MARBLE);

pub const BRASS: Material = Material::new("Brass", 0xdcb770, 0.35).metal();
pub const STEEL: Material = Material::new("Steel", 0xcfd1d3, 0.35).metal();
pub const MIRROR: Material = Material::new("Mirror", 0xdbe4e6, 0.05).metal();
pub const IRON: Material = Material::new("Black iron", 0x2e3032, 0.5);
pub const ANTHRACITE: Material = Material::new("Anthracite", 0x43484c, 0.5);
pub const BLACK_GLASS: Material = glaze(0x17191c);
pub const GLASS: Material = Material::new("Glass", 0xd5e6ea, 0.04).opacity(Opacity::Clear(0.1));

pub const LAMPSHADE: Material = Material::new("Lampshade", 0xe6dac2, 0.9).glowing(0x9a8260);
pub const OPAL: Material = Material::new("Opal glass", 0xe8e4da, 0.3).glowing(0xe8d2ac);
pub const FLAME: Material = Material::new("Flame", 0x803008, 1.0).glowing(0xff9a30);

pub const WHITE_TILE: Material = Material::new("White tile", 0xece8df, 0.15).textured(&surfaces::WALL_TILE);

pub const BRICK: Material = Material::new("Brick", 0xffffff, 0.9).textured(&surfaces::BRICK);
pub const LARCH: Material = Material::new("Larch cladding", 0xcfa97e, 0.8).textured(&surfaces::CLADDING);
pub const SLATES: Material = Material::new("Slates", 0xffffff, 0.65).textured(&surfaces::SLATES);
pub const PAVING: Material = Material::new("Paving", 0xc9c0b0, 0.85).textured(&surfaces::FLAGSTONES);
pub const GRASS: Material = Material::new("Grass", 0xffffff, 1.0).textured(&surfaces::GRASS);
pub const SOIL: Material = Material::new("Soil", 0x614a39, 1.0).textured(&surfaces::SOIL);
