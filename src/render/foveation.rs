//! Fixed foveation: far from the middle of a headset's lenses, where they blur anyway, one shader run colours 2 × 2 pixels.

use anyhow::Result;
use ash::vk::{self, ImageUsageFlags as Usage};
use glam::{UVec2, vec2};

use crate::gpu::{AttachmentFormats, Commands, Image, ImageSpec};
use crate::render_scene::View;

/// The tangent of the angle from an eye's axis within which every pixel is shaded. It is 35°.
const SHARP_WITHIN: f32 = 0.7;
/// Vulkan's codes for a fragment's size: the logarithms of its width and height, in two bits each.
const ONE_BY_ONE: u8 = 0;
const TWO_BY_TWO: u8 = 1 << 2 | 1;

/// The shading-rate image. It has one layer for both eyes, since not every GPU takes two.
#[derive(Default)]
pub struct Foveation {
    image: Option<Image>,
    /// The size of the picture that the shading rates were made for.
    size: [u32; 2],
}

impl Foveation {
    /// Gives `None` for a target that is not foveated.
    pub fn shading_rates(
        &mut self,
        commands: &mut Commands,
        formats: AttachmentFormats,
        views: &[View],
        size: [u32; 2],
    ) -> Result<Option<&Image>> {
        let Some(tile) = commands.gpu.adapter.shading_rate_tile.filter(|_| formats.is_foveated) else {
            return Ok(None);
        };
        if self.size != size {
            let spec = ImageSpec::new(size.map(|side| side.div_ceil(tile)), vk::Format::R8_UINT);
            let image = Image::new(
                commands.gpu,
                spec,
                Usage::FRAGMENT_SHADING_RATE_ATTACHMENT_KHR | Usage::TRANSFER_DST,
            )?;
            commands.write_rows(&image, 0, &rates(views, spec.size.into()))?;
            *self = Self { image: Some(image), size };
        }
        Ok(self.image.as_ref())
    }
}

/// A rate for each tile, row by row from the top.
fn rates(views: &[View], tiles: UVec2) -> Vec<u8> {
    let rate = |tile: UVec2| {
        let share = (tile.as_vec2() + 0.5) / tiles.as_vec2();
        let tangents =
            |view: &View| view.fov_tangents.min + view.fov_tangents.size() * vec2(share.x, 1.0 - share.y);
        if views.iter().any(|view| tangents(view).length() < SHARP_WITHIN) { ONE_BY_ONE } else { TWO_BY_TWO }
    };
    (0..tiles.y).flat_map(|y| (0..tiles.x).map(move |x| UVec2::new(x, y))).map(rate).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Pose;
    use crate::render_scene::Bounds2;

    #[test]
    fn the_sharp_part_is_round_each_eyes_own_axis() {
        let eye = |left: f32| View {
            pose: Pose::IDENTITY,
            fov_tangents: Bounds2 { min: vec2(left, -2.0), max: vec2(left + 3.0, 1.0) },
        };
        let map = rates(&[eye(-2.0), eye(-1.0)], UVec2::new(6, 3));
        let rows: Vec<String> = map
            .chunks(6)
            .map(|row| row.iter().map(|&rate| if rate == ONE_BY_ONE { '#' } else { '.' }).collect())
            .collect();
        assert_eq!(rows, [".####.", ".####.", "......"]);
    }
}
