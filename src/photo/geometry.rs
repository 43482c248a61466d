//! All that a photo shows, placed in one ray tracer.

use std::sync::Arc;

use glam::{Affine3A, Mat3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::Subject;
use super::texture::Texture;
use crate::appearance::{Appearance, Look};
use crate::light::reflectance::TextureThumbnails;
use crate::light::tracer::{LightRay, RayTracer, TracedTriangle, TriangleAttributes, TriangleHit, flags};
use crate::light::{Emitter, MAX_FITTING_SIZE};
use crate::math::transform_bounds;
use crate::model::prepared::VisibleSides;
use crate::model::{Material, Mesh, Model, ObjectId, PartId, TextureSlot};
use crate::render_scene::PosedModel;
use crate::shader_constants::{LAYER_SHARE, WHITE_ALBEDO};

/// The flag of what is seen and yet stops no light, such as a painted sky or a far hill.
pub const BACKDROP: u8 = flags::DOORWAY;
/// A part that looks smaller than this many radians is left out. It is under a pixel of the largest photo.
const MIN_PART_ANGLE: f32 = 2e-4;

pub struct Geometry {
    tracer: RayTracer,
    parts: Vec<PlacedPart>,
    pub lamps: Vec<Emitter>,
}

pub struct PlacedPart {
    pub mesh: Arc<Mesh>,
    pub material: Arc<PhotoMaterial>,
    pub transform: Affine3A,
    pub normal_transform: Mat3,
    pub is_mirrored: bool,
}

/// A material as the chosen look has it, with its images.
pub struct PhotoMaterial {
    pub own: Material,
    pub textures: [Option<Arc<Texture>>; TextureSlot::ALL.len()],
    pub is_mirror: bool,
}

/// What every placement of one model shares.
struct SharedModel {
    materials: Vec<Arc<PhotoMaterial>>,
    thumbnails: TextureThumbnails,
    /// Of parts in one plane, the one with the higher layer is seen.
    layers: Vec<u8>,
}

impl Geometry {
    pub fn new(subject: &Subject, eye: Vec3) -> Self {
        let (mut shared, mut textures) = (FxHashMap::default(), FxHashMap::default());
        for PosedModel { model, .. } in subject.models.iter().filter(|posed| is_shown(posed)) {
            shared
                .entry(Arc::as_ptr(model).addr())
                .or_insert_with(|| SharedModel::new(model, &subject.appearance, &mut textures));
        }
        let placed =
            Vec::from_iter(subject.models.iter().filter(|posed| is_shown(posed)).flat_map(|posed| {
                posed.model.parts.iter().enumerate().filter_map(move |(id, part)| {
                    let is_out_of_view =
                        posed.unseen_elements.as_ref().is_some_and(|own| own.contains(&part.element));
                    let transform =
                        motion_of(posed, part.owner).filter(|_| !is_out_of_view)? * part.transform;
                    let bounds = transform_bounds(&posed.model.meshes[part.mesh].bounds, &transform);
                    (bounds.extents().length() > MIN_PART_ANGLE * bounds.center().distance(eye))
                        .then_some((posed, id, transform))
                })
            }));
        let shared_of = |posed: &PosedModel| &shared[&Arc::as_ptr(&posed.model).addr()];
        let parts = Vec::from_iter(placed.iter().map(|&(posed, id, transform)| {
            let (part, shared) = (&posed.model.parts[id], shared_of(posed));
            let nearer = 1.0 - LAYER_SHARE * f32::from(shared.layers[id]);
            PlacedPart {
                mesh: posed.model.meshes[part.mesh].clone(),
                material: shared.materials[part.material].clone(),
                transform: Affine3A::from_mat3_translation(Mat3::IDENTITY * nearer, eye * (1.0 - nearer))
                    * transform,
                normal_transform: cofactors(transform.matrix3.into()),
                is_mirrored: transform.matrix3.determinant() < 0.0,
            }
        }));
        let triangles =
            placed.par_iter().zip(&parts).enumerate().flat_map_iter(|(index, (&(posed, id, _), part))| {
                shared_of(posed).triangles(posed, id, part, index as u32)
            });
        let mut geometry = Self { tracer: RayTracer::new(triangles.collect()), parts, lamps: Vec::new() };
        let lamps =
            subject.models.iter().flat_map(|posed| posed.model.lamps.iter().map(move |lamp| (posed, lamp)));
        let lamps = lamps.filter_map(|(posed, lamp)| {
            Emitter::of_lamp(lamp, &motion_of(posed, lamp.owner)?, &subject.daylight, |ray| {
                geometry.closest_hit(ray)
            })
        });
        geometry.lamps = lamps.collect();
        geometry
    }

    pub fn closest_hit(&self, ray: &LightRay) -> Option<TriangleHit<'_>> {
        self.tracer.closest_hit(ray, &[])
    }

    pub fn is_blocked(&self, ray: &LightRay) -> bool {
        self.tracer.is_blocked(ray, &[])
    }

    pub fn part_at(&self, hit: &TriangleHit) -> &PlacedPart {
        &self.parts[hit.triangle.part as usize]
    }
}

/// People are left out of a photo, and so is a piece that has been undone.
fn is_shown(posed: &PosedModel) -> bool {
    !posed.is_only_reflected
        && (posed.objects.iter().any(|own| own.opacity > 0.0)
            || posed.model.parts.iter().any(|own| own.owner.is_none()))
}

/// Takes an object, or with `None` the building, from where it was authored to where it is. A hidden one has no motion.
fn motion_of(posed: &PosedModel, owner: Option<ObjectId>) -> Option<Affine3A> {
    let Some(owner) = owner else { return Some(Affine3A::IDENTITY) };
    let pose = Some(posed.objects[owner]).filter(|own| own.opacity > 0.5)?.pose;
    let resize =
        Affine3A::from_mat3_translation(Mat3::IDENTITY * posed.scale, pose.translation * (1.0 - posed.scale));
    Some(resize * posed.model.objects[owner].transform_at(&pose))
}

/// The cofactors turn normals as the inverse transpose would, and exist for a flattened part too.
fn cofactors(matrix @ Mat3 { x_axis: x, y_axis: y, z_axis: z }: Mat3) -> Mat3 {
    Mat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * matrix.determinant().signum()
}

impl SharedModel {
    fn new(model: &Model, appearance: &Appearance, textures: &mut FxHashMap<u128, Arc<Texture>>) -> Self {
        let materials = model.materials.iter().map(|material| {
            let own = in_look(material.clone(), appearance);
            let textures = TextureSlot::ALL.map(|slot| {
                let pattern = own.pattern.filter(|_| slot == TextureSlot::BaseColour).map(|own| own.image());
                let image = pattern.or_else(|| model.images[own.texture(slot)?.image].as_ref())?;
                Some(textures.entry(image.hash).or_insert_with(|| Texture::new(image.clone()).into()).clone())
            });
            Arc::new(PhotoMaterial { is_mirror: own.is_mirror(), own, textures })
        });
        let mut layers = vec![0; model.parts.len()];
        for instance in &model.prepared().cluster_instances {
            layers[instance.part] = instance.layer.max(layers[instance.part]);
        }
        Self { materials: materials.collect(), thumbnails: TextureThumbnails::new(model), layers }
    }

    fn triangles<'a>(
        &'a self,
        posed: &'a PosedModel,
        id: PartId,
        placed: &'a PlacedPart,
        index: u32,
    ) -> impl Iterator<Item = TracedTriangle> + 'a {
        let (part, material, mesh) = (&posed.model.parts[id], &placed.material.own, &placed.mesh);
        let (sides, thumbnails) =
            (&posed.model.prepared().meshes[part.mesh].sides, self.thumbnails.of_material(part.material));
        let backdrop = flags::when(part.is_backdrop || !posed.casts_shadows, BACKDROP);
        let is_small = part.bounds.extents().max_element() < MAX_FITTING_SIZE;
        (0..sides.len()).map(move |triangle| {
            let ([a, b, c], reflectance) = (
                mesh.corners_at(triangle, &placed.transform),
                thumbnails.average_over(material, mesh, triangle, None),
            );
            // A leaf has no inside, though its file may draw only its front.
            let is_leaf = sides[triangle] == VisibleSides::Front && material.is_alpha_tested();
            let plain = TriangleAttributes::new(
                material,
                &reflectance,
                is_small,
                if is_leaf { VisibleSides::Both } else { sides[triangle] },
            );
            let attributes = TriangleAttributes {
                part: index,
                triangle: triangle as u32,
                flags: plain.flags | backdrop,
                ..plain
            };
            TracedTriangle { corners: if placed.is_mirrored { [a, c, b] } else { [a, b, c] }, attributes }
        })
    }
}

fn in_look(material: Material, appearance: &Appearance) -> Material {
    match appearance.look {
        Look::White | Look::Lines if material.is_opaque() => {
            Material { stand_in: Some(Vec3::splat(WHITE_ALBEDO)), ..Material::default() }
        }
        _ if !appearance.has_patterns => {
            Material { pattern: None, stand_in: None, has_plaster: false, ..material }
        }
        _ => material,
    }
}
