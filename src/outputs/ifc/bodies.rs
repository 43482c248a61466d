//! An element's parts as the items of a body: extrusions where they are such, and otherwise triangles.

use glam::{Affine3A, U16Vec4, Vec2, Vec3, Vec4, Vec4Swizzles};

use crate::formats::revision::{Form, Item, Paint};
use crate::math::linear_from_srgb;
use crate::model::{AlphaMode, Mesh, PartId, TextureSlot};
use crate::region::Region;
use crate::remodel::shape::{PlaneAxes, Prism, Solid, Zone, carving};
use crate::scene::Scene;

/// An element with more triangles is not examined for prisms.
const MAX_TRIANGLES_TO_EXAMINE: usize = 2000;

/// One of the scene's parts, where it is now.
#[derive(Clone, Copy)]
pub struct Placed {
    pub part: PartId,
    pub transform: Affine3A,
    pub is_repeated: bool,
}

/// `holes` are filled first, since openings will cut them. Each solid is tried as a prism along each of `axes`.
pub fn items_of(scene: &Scene, parts: &[Placed], holes: &[Zone], axes: &[Vec3]) -> Vec<Item> {
    let mesh_item = |mesh, transform, is_repeated, paint| Item {
        form: Form::Mesh { mesh, transform, is_repeated },
        paint,
    };
    let as_drawn = || {
        let item = |own: &Placed| {
            mesh_item(
                scene.mesh_of(own.part).clone(),
                own.transform,
                own.is_repeated,
                paint_of(scene, own.part),
            )
        };
        parts.iter().map(item).collect()
    };
    let triangles: usize = parts.iter().map(|own| scene.mesh_of(own.part).triangles.len()).sum();
    if triangles > MAX_TRIANGLES_TO_EXAMINE || axes.is_empty() {
        return as_drawn();
    }
    let solids = Vec::from_iter(parts.iter().flat_map(|&Placed { part, transform, .. }| {
        let mesh = scene.mesh_of(part);
        (0..mesh.islands.len()).map(move |island| {
            let mut solid = Solid::of_mesh(&mesh.island(island).transformed(&transform));
            for hole in holes.iter().filter(|_| mesh.islands[island].thickness.is_some()) {
                let mut filled = solid.clone();
                if carving::fill(&mut filled, hole) && filled.volume() > solid.volume() {
                    solid = filled;
                }
            }
            (solid, paint_of(scene, part))
        })
    }));
    let prisms = solids
        .iter()
        .map(|(solid, paint)| Some(extrusions(axes.iter().find_map(|&axis| solid.as_prism(axis))?, paint)));
    match prisms.collect::<Option<Vec<_>>>() {
        Some(all) => all.into_iter().flatten().collect(),
        None if holes.is_empty() => as_drawn(),
        None => {
            let item = |(solid, paint): (Solid, _)| {
                Some(mesh_item(solid.to_mesh()?.into(), Affine3A::IDENTITY, false, paint))
            };
            solids.into_iter().filter_map(item).collect()
        }
    }
}

pub fn extrusions(
    Prism { axes: PlaneAxes { origin, x, y }, outline, depth }: Prism,
    paint: &Paint,
) -> Vec<Item> {
    let frame = Affine3A::from_cols(x.into(), y.into(), x.cross(y).into(), origin.into());
    outline
        .into_iter()
        .map(|outline| Item { form: Form::Extrusion { frame, outline, depth }, paint: paint.clone() })
        .collect()
}

/// An outline in x and z, swept upwards. It has no colour of its own.
pub fn upright(outline: &Region, [bottom, top]: [f32; 2]) -> Vec<Item> {
    let axes = PlaneAxes { origin: Vec3::Y * bottom, x: Vec3::X, y: Vec3::NEG_Z };
    let prism =
        Prism { axes, outline: crate::region::mapped(outline, |at| at.with_y(-at.y)), depth: top - bottom };
    extrusions(prism, &Paint { name: String::new(), colour: Vec4::ONE })
}

/// A part's mean colour, with its texture and its vertices' colours.
pub fn paint_of(scene: &Scene, part: PartId) -> Paint {
    const MOST_SAMPLES: usize = 256;
    let (material, mesh): (_, &Mesh) = (scene.material_of(part), scene.mesh_of(part));
    let texture = material.texture(TextureSlot::BaseColour);
    let texture = texture
        .and_then(|binding| Some((binding, &scene.model_of(part).images[binding.image].as_ref()?.samples)));
    let colour_at = |sample: usize| {
        let triangle = sample * mesh.triangles.len() / MOST_SAMPLES;
        let corners = mesh.triangles[triangle].map(|vertex| mesh.attributes[vertex as usize]);
        // The samples are spread over a triangle by two irrational steps.
        let spread = (Vec2::new(0.754_877_7, 0.569_840_3) * sample as f32).fract();
        let [u, v] = if spread.element_sum() > 1.0 { 1.0 - spread } else { spread }.to_array();
        let texel = texture.map_or(Vec3::ONE, |(binding, pixels)| {
            let [a, b, c] = corners.map(|own| own.uv[usize::from(binding.second_uv_set)]);
            let at = if material.is_finish {
                spread
            } else {
                binding.transform.transform_point2(a + (b - a) * u + (c - a) * v)
            };
            let [x, y] = (at.fract_gl() * Vec2::new(pixels.width() as f32, pixels.height() as f32))
                .as_uvec2()
                .to_array();
            let [red, green, blue, _] =
                pixels.get_pixel(x.min(pixels.width() - 1), y.min(pixels.height() - 1)).0;
            (Vec3::from([red, green, blue].map(f32::from)) / 255.0).map(linear_from_srgb)
        });
        let own = if material.is_finish {
            Vec3::ONE
        } else {
            U16Vec4::from(corners[0].colour).as_vec4().xyz() / f32::from(u16::MAX)
        };
        (texel * own).extend(1.0) * mesh.area(triangle).max(f32::MIN_POSITIVE)
    };
    let sum: Vec4 = (0..MOST_SAMPLES).map(colour_at).sum();
    let opacity = if material.alpha == AlphaMode::Blend {
        material.base_colour.w * (1.0 - 0.85 * material.transmission)
    } else {
        1.0
    };
    // The colour is rounded, so that parts of one material share a style.
    let colour = (material.base_colour.xyz() * sum.xyz() / sum.w * 500.0).round() / 500.0;
    Paint { name: material.label(), colour: colour.extend(opacity) }
}
