//! The passes of a frame, a file each. `Renderer::draw` runs them in this order:
//!
//! 1. [`shadows`]
//! 2. [`mirrors`], which runs 4 to 7 again for each one
//! 3. [`hidden_area`]
//! 4. [`depth_prepass`]
//! 5. [`opaque`]
//! 6. [`sky`]
//! 7. [`transparent`]
//! 8. [`overlays`]
//! 9. [`comfort_fade`]
//!
//! Each declares its own pipelines, and knows no other pass. A new one needs its program in `build.rs`, its
//! pipelines in [`pipelines_for`], and a line in `Renderer::draw`.

pub mod comfort_fade;
pub mod depth_prepass;
pub mod hidden_area;
pub mod mirrors;
pub mod opaque;
pub mod overlays;
pub mod shadows;
pub mod sky;
pub mod transparent;

use super::pipelines::PipelineKey;
use super::resources::MaterialFeatures;
use crate::gpu::AttachmentFormats;

/// The pipelines that any frame needs to draw such materials into such a target, each with what it draws into.
pub fn pipelines_for(
    features: MaterialFeatures,
    target: AttachmentFormats,
) -> impl Iterator<Item = (AttachmentFormats, PipelineKey)> {
    let always = [
        &depth_prepass::SOLID,
        &sky::PIPELINE,
        &overlays::DEPTH_TESTED,
        &overlays::ON_TOP,
        &comfort_fade::PIPELINE,
    ];
    let for_target = always
        .into_iter()
        .chain(features.has_alpha_test.then_some(&depth_prepass::DISCARDING))
        .chain([&mirrors::OPENING, &mirrors::TINT].into_iter().filter(move |_| features.has_mirror))
        .map(|recipe| recipe.key())
        .chain(features.opaque_variants().map(|variant| opaque::PIPELINE.variant(variant)))
        .chain(features.transparent_variants().map(|variant| transparent::PIPELINE.variant(variant)));
    let for_shadows =
        [&shadows::SOLID].into_iter().chain(features.has_alpha_test.then_some(&shadows::DISCARDING));
    for_target.map(move |key| (target, key)).chain(for_shadows.map(|recipe| (shadows::FORMATS, recipe.key())))
}
