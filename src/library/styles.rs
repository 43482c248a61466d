//! The timbers, metals and colours that each style puts in place of the designs' own.

use super::designs::palette::*;
use super::kit::prelude::*;
use crate::layout::Style;

const MATERIALS: [Material; 4] = [OAK, WALNUT, BRASS, MARBLE];
/// The last two are the paints of kitchen units and of wardrobes.
const COLOURS: [u32; 9] = [SAGE, INK, OCHRE, RUST, FOREST, OATMEAL, BLUSH, 0x7d9484, 0xd8d0c0];

const fn timber(name: &'static str, colour: u32) -> Material {
    Material { name, colour, ..OAK }
}

pub fn restyled(mut design: Model, style: Style) -> Model {
    let (materials, colours) = match style {
        Style::Classic => return design,
        Style::Nordic => (
            [timber("Ash", 0xeedcbd), timber("Pale oak", 0xe2c59b), IRON, timber("Ash", 0xeedcbd)],
            [0xb9bbba, 0x8e9ca6, 0xd8c3a0, 0xc9a08a, 0x84958c, 0xd6d2ca, 0xdcc6bc, 0xe4e3de, 0xe4e3de],
        ),
        Style::Loft => (
            [
                timber("Smoked oak", 0x96704e),
                timber("Dark oak", 0x54402f),
                IRON,
                Material { name: "Soapstone", colour: 0x8c8c8a, ..MARBLE },
            ],
            [0xa3663a, 0x4a4c50, 0xc8962e, 0x8e3f2c, 0x3d4f48, 0x8f8a82, 0x8a7f78, 0x45484c, 0x55585c],
        ),
        Style::Coastal => (
            [timber("Limed oak", 0xf4e9d6), TEAK, STEEL, MARBLE],
            [0xe6e1d4, 0x3a5a84, 0x86b4cc, 0xe08a6c, 0x2f6a86, 0xdccfb2, 0xb4d0d8, 0x4a6f96, 0xdfe6e8],
        ),
    };
    for (material, _) in &mut design.parts {
        let colour = COLOURS.iter().position(|&own| Some(own) == material.vertex_colour);
        material.vertex_colour = colour.map(|own| colours[own]).or(material.vertex_colour);
        *material = MATERIALS
            .iter()
            .position(|own| own.name == material.name)
            .map_or(*material, |own| materials[own]);
    }
    design
}
