//! A small picture of a piece of furniture. It is drawn on the processor, so that any thread can make one.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles, vec2, vec3};
use image::imageops::{self, FilterType};

use crate::math::{bounds_of, linear_from_srgb, normal_matrix, srgb_bytes, yaw_pitch};
use crate::model::{Bitmap, Material, Model, TextureSlot, VertexAttributes};

/// In pixels. It is drawn at twice this, and then made smaller.
const SIDE: u32 = 160;
const BACKGROUND: Vec3 = vec3(0.52, 0.54, 0.57);
/// Of the picture's side.
const FILLED_SHARE: f32 = 0.88;

/// From the front, a little to its right and above.
pub fn draw(model: &Model) -> Bitmap {
    let side = 2 * SIDE;
    let turn = Affine3A::from_quat(yaw_pitch(0.55, -0.38).inverse());
    let placed = model.parts.iter().map(|part| (part, &model.meshes[part.mesh], turn * part.transform));
    let seen =
        bounds_of(placed.clone().flat_map(|(_, mesh, to_view)| {
            mesh.positions.iter().map(move |&at| to_view.transform_point3(at))
        }));
    let scale = FILLED_SHARE * side as f32 / seen.extents().xy().max_element();
    let to_pixels =
        |at: Vec3| (at - seen.center()) * vec3(scale, -scale, 1.0) + vec3(0.5, 0.5, 0.0) * side as f32;
    let mut pixels = vec![(f32::MIN, BACKGROUND); (side * side) as usize];
    for (part, mesh, to_view) in placed {
        let (material, normals) = (&model.materials[part.material], normal_matrix(&to_view));
        for (i, triangle) in mesh.triangles.iter().enumerate() {
            let corners @ [a, b, c] = mesh.corners_at(i, &to_view).map(to_pixels);
            let (area, bounds) = ((b - a).xy().perp_dot((c - a).xy()), bounds_of(corners));
            let [low, high] =
                [bounds.mins, bounds.maxs + 1.0].map(|corner| corner.xy().as_uvec2().min([side; 2].into()));
            for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
                let at = vec2(x as f32, y as f32) + 0.5;
                let weights = Vec3::from(
                    [(b, c), (c, a), (a, b)].map(|(from, to)| (to - from).xy().perp_dot(at - from.xy())),
                ) / area;
                let (depth, pixel) = (weights.dot(vec3(a.z, b.z, c.z)), &mut pixels[(y * side + x) as usize]);
                if weights.cmpge(Vec3::ZERO).all() && depth > pixel.0 {
                    let vertices = triangle.map(|vertex| &mesh.attributes[vertex as usize]);
                    let (colour, normal) = surface_at(model, material, vertices, weights);
                    if material.is_opaque() || colour.w > 0.5 {
                        *pixel = (
                            depth,
                            colour.xyz() * light_on(normals * normal)
                                + material.emissive.min(Vec3::splat(0.3)),
                        );
                    }
                }
            }
        }
    }
    let large = Bitmap::from_fn(side, side, |x, y| {
        let [r, g, b] = srgb_bytes(pixels[(y * side + x) as usize].1);
        [r, g, b, u8::MAX].into()
    });
    imageops::resize(&large, SIDE, SIDE, FilterType::Triangle)
}

/// The colour and the normal at a barycentric point of a triangle.
fn surface_at(
    model: &Model,
    material: &Material,
    vertices: [&VertexAttributes; 3],
    weights: Vec3,
) -> (Vec4, Vec3) {
    let weighted = || vertices.into_iter().zip(weights.to_array());
    let tint: Vec4 =
        weighted().map(|(vertex, weight)| Vec4::from(vertex.colour.map(f32::from)) * weight).sum();
    let texel = material.texture(TextureSlot::BaseColour).and_then(|texture| {
        let samples = &model.images[texture.image].as_ref()?.samples;
        let uv: Vec2 =
            weighted().map(|(vertex, weight)| vertex.uv[usize::from(texture.second_uv_set)] * weight).sum();
        let at = texture.transform.transform_point2(uv).fract_gl()
            * vec2(samples.width() as f32, samples.height() as f32);
        let encoded =
            Vec4::from(samples.get_pixel_checked(at.x as u32, at.y as u32)?.0.map(f32::from)) / 255.0;
        Some(encoded.xyz().map(linear_from_srgb).extend(encoded.w))
    });
    let colour = material.base_colour * tint / f32::from(u16::MAX) * texel.unwrap_or(Vec4::ONE);
    (colour, weighted().map(|(vertex, weight)| vertex.unit_normal() * weight).sum())
}

/// A key light from the upper left, and a fill.
fn light_on(normal: Vec3) -> f32 {
    let facing = normal.normalize_or(Vec3::Z) * normal.z.signum();
    0.32 + 0.9 * facing.dot(vec3(-0.45, 0.7, 0.55)).max(0.0)
}
