//! The materials and the classes of what is newly built.

use glam::Vec4;

use crate::math::linear_colour;
use crate::model::{Material, Pattern};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stock {
    Plaster,
    Joinery,
    Glass,
    Steel,
    Floorboards,
    Timber,
    RoofTiles,
    Felt,
}

impl Stock {
    pub fn material(self) -> Material {
        let plain = |name: &str, colour, roughness| Material {
            name: name.into(),
            base_colour: Vec4::from((linear_colour(colour), 1.0)),
            roughness,
            double_sided: true,
            ..Material::default()
        };
        let patterned = |name, pattern: Pattern, roughness| Material {
            pattern: Some(pattern),
            ..plain(name, pattern.colour(), roughness)
        };
        match self {
            Self::Plaster => plain("New plaster", 0xe9e6df, 1.0),
            Self::Joinery => plain("New joinery", 0xf2f1ed, 0.5),
            Self::Glass => Material::glass(),
            Self::Steel => Material { metallic: 1.0, ..plain("Brushed steel", 0xb4b6b8, 0.4) },
            Self::Floorboards => patterned("New floorboards", Pattern::Boards, 0.6),
            Self::Timber => patterned("New timber", Pattern::Timber, 0.6),
            Self::RoofTiles => patterned("New roof tiles", Pattern::RoofTiles, 0.9),
            Self::Felt => plain("Roofing felt", 0x55575a, 1.0),
        }
    }
}
