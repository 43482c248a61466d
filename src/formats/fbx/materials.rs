//! FBX and MTL materials.

use glam::{Affine2, DVec2, DVec3};
use ufbx::{MaterialMap, ShaderType, WrapMode};

use crate::formats::phong::{ImageFile, PhongMaterial, Texture};
use crate::model::{Sampling, Wrap};

pub fn read(source: &ufbx::Material, is_from_blender: bool) -> PhongMaterial<'_> {
    let (fbx, pbr) = (&source.fbx, &source.pbr);
    let property = |name| ufbx::find_prop(&source.element.props, name).map(|found| found.value_vec4.x);
    let is_mtl = source.shader_type == ShaderType::WavefrontMtl;
    let is_phong = is_mtl
        || matches!(source.shader_type, ShaderType::Unknown | ShaderType::FbxLambert | ShaderType::FbxPhong);
    let opacity = if is_mtl {
        number(&pbr.opacity).or(property("Tr").map(|transparency| 1.0 - transparency))
    } else if is_phong {
        let transparency = colour(&fbx.transparency_color).zip(number(&fbx.transparency_factor));
        transparency
            .map(|(colour, factor)| 1.0 - factor * colour.element_sum() / 3.0)
            .filter(|&opacity| 0.0 < opacity && opacity < 1.0)
            .or(property("Opacity"))
    } else {
        // Physical glass is opaque, and lets all the light through.
        let clearness = number(&pbr.transmission_factor).unwrap_or(0.0).min(0.9);
        Some(number(&pbr.opacity).unwrap_or(1.0) * (1.0 - clearness))
    };
    let has_highlight = colour(&fbx.specular_color).is_some_and(|colour| colour.max_element() > 0.0);
    PhongMaterial {
        name: source.element.name.to_string(),
        diffuse: colour(&pbr.base_color).or(colour(&fbx.diffuse_color)),
        emission: colour(&pbr.emission_color).unwrap_or_default()
            * number(&pbr.emission_factor).unwrap_or(1.0),
        shininess: number(&fbx.specular_exponent).filter(|_| has_highlight),
        opacity,
        roughness: if is_phong { property("Pr") } else { number(&pbr.roughness) },
        metallic: number(&pbr.metalness),
        diffuse_texture: texture(&pbr.base_color).or(texture(&fbx.diffuse_color)),
        opacity_texture: [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor]
            .into_iter()
            .find_map(texture),
        // In MTL, Blender's `bump` is a normal map, and every other tool's is a height.
        normal_texture: texture(if is_mtl && !is_from_blender { &fbx.normal_map } else { &pbr.normal_map }),
        emission_texture: texture(&pbr.emission_color),
    }
}

fn number(map: &MaterialMap) -> Option<f64> {
    map.has_value.then_some(map.value_vec4.x)
}

fn colour(map: &MaterialMap) -> Option<DVec3> {
    map.has_value.then(|| DVec3::new(map.value_vec4.x, map.value_vec4.y, map.value_vec4.z))
}

fn texture(map: &MaterialMap) -> Option<Texture<'_>> {
    // The first picture of a layered or procedural texture stands for the whole.
    let source: &ufbx::Texture = map.texture.as_ref()?.file_textures.first()?;
    let names = [&source.relative_filename, &source.absolute_filename].map(ToString::to_string);
    let names: Vec<_> = names.into_iter().filter(|name| !name.is_empty()).collect();
    let embedded = Some(&*source.content).filter(|bytes| !bytes.is_empty());
    let wrap = |mode| if mode == WrapMode::Clamp { Wrap::Clamp } else { Wrap::Repeat };
    // MTL's options are `-s` and `-o`.
    let option = |name| {
        ufbx::find_prop(&source.element.props, name)
            .map(|found| DVec2::new(found.value_vec4.x, found.value_vec4.y))
    };
    let matrix = &source.texture_to_uv;
    let of_fbx = Affine2::from_cols_array(
        &[matrix.m00, matrix.m10, matrix.m01, matrix.m11, matrix.m03, matrix.m13].map(|value| value as f32),
    );
    let (scale, offset) = (option("s").unwrap_or(DVec2::ONE), option("o").unwrap_or_default());
    let of_mtl = Affine2::from_scale_angle_translation(
        DVec2::select(scale.cmpeq(DVec2::ZERO), DVec2::ONE, scale).as_vec2(),
        0.0,
        offset.as_vec2(),
    );
    (!names.is_empty() || embedded.is_some()).then(|| Texture {
        file: ImageFile { names, embedded: embedded.map(Into::into) },
        sampling: Sampling { wrap: [source.wrap_u, source.wrap_v].map(wrap), nearest: false },
        transform: if source.has_uv_transform { of_fbx } else { of_mtl },
    })
}
