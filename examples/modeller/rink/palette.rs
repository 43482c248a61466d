//! The fair's materials and colours, which are louder than the house's.

use crate::kit::material::Material;

pub const CHERRY: u32 = 0xcf3535;
pub const IVORY: u32 = 0xece3cf;
pub const SUNSHINE: u32 = 0xecb936;
pub const LAGOON: u32 = 0x2a9fa6;
pub const NAVY: u32 = 0x274377;
pub const COBALT: u32 = 0x3474c9;
pub const CANDY: u32 = 0xe87fa6;
pub const BRIGHTS: [u32; 5] = [CHERRY, SUNSHINE, LAGOON, CANDY, COBALT];

pub const RUBBER: Material = Material::new("Rubber", 0x3b3c42, 0.6);
pub const CHROME: Material = Material::new("Chrome", 0xe6e9ec, 0.25).metal();

pub const BULB: Material = Material::new("Bulb", 0xe8e0c8, 0.3).glowing(0xffe9b0);
pub const RED_BULB: Material = Material::new("Red bulb", 0x902018, 0.3).glowing(0xff3828);
