//! The numbers that Rust and the shaders must agree on.
//!
//! This is their one source. `build.rs` compiles this file too, and puts each constant, under the same name,
//! before every shader. There a number takes whichever type its use calls for.

macro_rules! shared_with_shaders {
    ($($(#[$doc:meta])* pub const $name:ident: $type:ty = $value:expr;)*) => {
        $($(#[$doc])* pub const $name: $type = $value;)*

        /// Each constant's name and value.
        pub const ALL: &[(&str, &dyn std::fmt::Debug)] = &[$((stringify!($name), &$name)),*];
    };
}

shared_with_shaders! {
    /// The most views that one frame draws: one for each eye.
    pub const MAX_VIEWS: usize = 2;
    /// The shadow map's layers, and its side in texels.
    pub const NEAR_CASCADE: usize = 0;
    pub const FAR_CASCADE: usize = 1;
    pub const SHADOW_CASCADES: usize = 2;
    pub const SHADOW_MAP_SIDE: u32 = 2048;

    /// A material's textures, in the order of `model::TextureSlot`.
    pub const BASE_COLOUR_SLOT: usize = 0;
    pub const NORMAL_SLOT: usize = 1;
    pub const METALLIC_ROUGHNESS_SLOT: usize = 2;
    pub const EMISSIVE_SLOT: usize = 3;
    pub const OCCLUSION_SLOT: usize = 4;
    pub const TRANSMISSION_SLOT: usize = 5;
    pub const TEXTURE_SLOTS: usize = 6;
    /// The surface shader has a variant for each tier: it reads no texture, the first, the first two, or all.
    pub const TEXTURE_TIERS: usize = 4;
    /// The bits of a material's flags. A pattern of courses lines up from one wall to the next.
    pub const UNLIT_FLAG: u32 = 1;
    pub const COURSES_FLAG: u32 = 2;
    pub const CAD_GLASS_FLAG: u32 = 4;
    pub const FINISH_FLAG: u32 = 8;
    pub const PLASTER_FLAG: u32 = 16;
    /// The linear red, green and blue of plaster.
    pub const PLASTER_COLOUR: [f32; 3] = [0.8, 0.785, 0.75];
    /// A pattern's texels hold this share of the factor that they scale a colour by.
    pub const PATTERN_MEAN: f32 = 0.5;
    /// A blended surface that is smoother than this is a pane. It tints what is behind it by this much for each unit of alpha.
    pub const MAX_PANE_ROUGHNESS: f32 = 0.2;
    pub const PANE_TINT: f32 = 0.7;

    /// The f0 of a material whose refractive index is 1.5.
    pub const DIELECTRIC_F0: f32 = 0.04;
    /// A white model's albedo.
    pub const WHITE_ALBEDO: f32 = 0.7;
    /// A screen or a bulb still glows by day.
    pub const MIN_EMISSIVE_EXPOSURE: f32 = 0.8;
    /// Each layer of coplanar faces is drawn nearer by this share of its distance, which is well over the depth's error.
    pub const LAYER_SHARE: f32 = 1e-4;

    /// The lightmap atlas's width, in texels.
    pub const ATLAS_WIDTH: usize = 1024;
    /// On the GPU, the atlas's layers 0 and 1 take turns to hold the newest light. This one holds each texel's
    /// metadata: two cut lines, a reflection probe's index, and [`MAY_SEE_SUN`].
    pub const ATLAS_METADATA_LAYER: u32 = 2;
    /// This one holds how much a glossy texel sees of each of its probe's windows, in a byte for each.
    pub const ATLAS_SPECULAR_LAYER: u32 = 3;
    pub const WINDOWS_PER_PROBE: usize = 4;
    /// A surface is level if its normal's y is beyond this. Its directions are then reckoned from Z, and not from Y.
    pub const LEVEL_NORMAL_Y: f32 = 0.97;

    /// A cut line, where a wall crosses a lightmap cell, is two fields this wide: its direction, then its offset.
    pub const CUT_FIELD_BITS: u32 = 6;
    pub const CUT_FIELD_MASK: u32 = (1 << CUT_FIELD_BITS) - 1;
    /// The value of a field that stands for zero.
    pub const CUT_FIELD_ZERO: f32 = (1 << (CUT_FIELD_BITS - 1)) as f32;
    pub const CUT_LINE_BITS: u32 = 2 * CUT_FIELD_BITS;
    /// Both of a cell's cut lines.
    pub const CUT_LINES_MASK: u32 = (1 << (2 * CUT_LINE_BITS)) - 1;
    /// The steps of a line's offset across a cell. The outermost pass a hair inside the cell's corners.
    pub const CUT_OFFSET_STEPS: f32 = 62.01;
    /// Added to each corner's bilinear weight in a cut cell, so that a corner on the point's own side always counts.
    pub const CUT_WEIGHT_BIAS: f32 = 0.001;
    /// Scales the weight of a corner beyond a cut line. It is not 0, so that weights can always be normalised.
    pub const CUT_OFF_WEIGHT: f32 = 1e-9;

    /// Where a texel's metadata holds its reflection probe's index.
    pub const PROBE_SHIFT: u32 = 2 * CUT_LINE_BITS;
    pub const PROBE_MASK: u32 = 63;
    /// The index of no probe. Such a surface reflects the light that falls on it.
    pub const NO_PROBE: u8 = PROBE_MASK as u8;
    pub const MAX_PROBES: usize = NO_PROBE as usize;
    /// A section box of another program's is six planes, and an orthogonal camera adds one.
    pub const MAX_SECTION_PLANES: usize = 8;
    /// Clear in a texel's metadata where the sun cannot reach, which saves reading the shadow map.
    pub const MAY_SEE_SUN: u32 = 1 << 30;

    /// Each probe has a tile of this size in the reflection atlas, which is as wide as the lightmap's.
    pub const REFLECTION_TILE_WIDTH: usize = 200;
    pub const REFLECTION_TILE_HEIGHT: usize = 152;
    pub const REFLECTION_COLUMNS: usize = ATLAS_WIDTH / REFLECTION_TILE_WIDTH;
    /// A tile holds this many octahedral maps, from the sharpest to the most blurred.
    pub const REFLECTION_LEVELS: usize = 4;
    /// Each level's corner in the tile, and its side with a border of one texel.
    pub const REFLECTION_LEVEL_X: [usize; REFLECTION_LEVELS] = [0, 152, 152, 176];
    pub const REFLECTION_LEVEL_Y: [usize; REFLECTION_LEVELS] = [0, 0, 48, 48];
    pub const REFLECTION_LEVEL_SIDE: [usize; REFLECTION_LEVELS] = [152, 48, 24, 12];
    /// A surface this rough or rougher uses no probe.
    pub const MAX_PROBE_ROUGHNESS: f32 = 0.75;

    /// Vulkan's `E5B9G9R9` colour: three mantissas, red lowest, under one shared exponent.
    pub const RGB9E5_MANTISSA_BITS: u32 = 9;
    pub const RGB9E5_MANTISSA_MASK: u32 = (1 << RGB9E5_MANTISSA_BITS) - 1;
    pub const RGB9E5_EXPONENT_SHIFT: u32 = 3 * RGB9E5_MANTISSA_BITS;
    /// Added to the shared exponent, it gives the exponent field of the `f32` that one step of a mantissa is worth.
    pub const RGB9E5_TO_F32_EXPONENT: u32 = 127 - 15 - RGB9E5_MANTISSA_BITS;

    /// Cloud fades in above the horizon at this rate for each unit of a direction's y.
    pub const CLOUD_FADE_RATE: f32 = 7.0;

    /// The shares of linear red, green and blue in luminance (ITU-R BT.709).
    pub const LUMINANCE_WEIGHTS: [f32; 3] = [0.2126, 0.7152, 0.0722];
}
