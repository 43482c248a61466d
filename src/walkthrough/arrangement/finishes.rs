//! Puts a layout's finishes on the scene.
//!
//! A finish on a material or an element replaces the material of whole parts. One on a face is a veneer: an addition
//! that lies over the face, and whose one part has the finish.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Result, anyhow};
use glam::Vec3;
use rapier3d::parry::query::PointQuery;
use rapier3d::parry::shape::Triangle;
use rustc_hash::FxHashMap;

use super::{Arrangement, faces};
use crate::import;
use crate::layout::{Addition, Alternative, Finish, FinishSurface, FinishTarget};
use crate::model::{FinishMaterial, ObjectId, PartId, Surface, TextureImage};
use crate::sim::World;
use crate::spatial_index::RayHit;

/// In texels, of a built-in surface.
const PICTURE_SIDE: u32 = 768;
const PAINT_ROUGHNESS: f32 = 0.85;
const PICTURE_ROUGHNESS: f32 = 0.7;
/// In metres: how near a point must be to a veneer to be under it.
const UNDER_VENEER: f32 = 0.004;

/// A picture that another thread makes or reads; or why it could not.
type PendingPicture = Arc<OnceLock<Result<Arc<TextureImage>, String>>>;

/// What has been made for finishes, and what was last put on.
#[derive(Default)]
pub struct Finishes {
    /// By the name of a built-in surface, or the layout's name for a file.
    pictures: FxHashMap<String, PendingPicture>,
    /// Those that a finish is still waiting for.
    awaited: Vec<PendingPicture>,
    /// By the text of the point and the normal that each was made for. `None` where there is no face.
    veneers: FxHashMap<String, Option<ObjectId>>,
    /// For the building, and for each addition, its finished parts with the titles of their finishes.
    applied: FxHashMap<Option<ObjectId>, Vec<(PartId, String)>>,
    /// The id of the finish that each of the scene's parts shows.
    shown: FxHashMap<PartId, String>,
}

impl Arrangement {
    /// Whether the pictures that [`Self::arrange`] lacked have come.
    pub fn has_new_pictures(&self) -> bool {
        let awaited = &self.finishes.awaited;
        !awaited.is_empty() && awaited.iter().all(|picture| picture.get().is_some())
    }

    pub(super) fn wait_for_pictures(&mut self, shown: &Alternative) {
        let all =
            Vec::from_iter(shown.finishes.iter().filter_map(|finish| self.picture(finish.surface.as_ref()?)));
        all.iter().for_each(|picture| _ = picture.wait());
    }

    /// The ids of the finishes at a point of a surface, the uppermost first.
    pub fn finishes_at(&self, world: &World, hit: &RayHit) -> Vec<String> {
        let is_over = |&object: &ObjectId| {
            let part = world.scene.object(object).parts[0];
            let (mesh, transform) = (world.scene.mesh_of(part), &world.scene.part(part).transform);
            (0..mesh.triangles.len()).any(|i| {
                let triangle = Triangle::from(mesh.corners_at(i, transform));
                triangle.normal().is_some_and(|normal| normal.dot(hit.normal) > 0.9)
                    && triangle.distance_to_local_point(hit.point, true) < UNDER_VENEER
            })
        };
        let veneers = self
            .finishes
            .veneers
            .values()
            .flatten()
            .copied()
            .filter(|&object| world.visible_pose(object).is_some());
        let parts =
            veneers.filter(is_over).map(|object| world.scene.object(object).parts[0]).chain([hit.part]);
        parts.filter_map(|part| self.finishes.shown.get(&part).cloned()).collect()
    }

    pub(super) fn refinish(&mut self, shown: &Alternative, world: &mut World) {
        self.finishes.awaited.clear();
        // One on an element goes over one on its material.
        let mut finishes = Vec::from_iter(&shown.finishes);
        finishes.sort_by_key(|finish| !matches!(finish.on, FinishTarget::Material(_)));
        let (mut materials, mut by_part) = (Vec::new(), BTreeMap::new());
        for finish in finishes {
            match self.material_of(finish).and_then(|material| Ok((material, self.parts_of(finish, world)?)))
            {
                Ok((Some(material), parts)) => {
                    by_part.extend(parts.into_iter().map(|part| (part, (materials.len(), &finish.id))));
                    materials.push(material);
                }
                Ok((None, _)) => {}
                Err(why) => self.unmatched.push(format!("the finish {:?} ({why:#})", finish.title())),
            }
        }
        if !self.finishes.awaited.is_empty() {
            return;
        }
        for &veneer in self.finishes.veneers.values().flatten() {
            world.set_hidden(veneer, !by_part.contains_key(&world.scene.object(veneer).parts[0]));
        }
        let scene = &mut world.scene;
        let added =
            scene.added().map(|(object, added)| (Some(object), added.first_part, added.authored.clone()));
        for (addition, first_part, model) in Vec::from_iter(added.chain([(None, 0, scene.building.clone())]))
        {
            let own = by_part.range(first_part..first_part + model.parts.len());
            let own = Vec::from_iter(own.map(|(part, &(material, _))| (part - first_part, material)));
            let titles =
                Vec::from_iter(own.iter().map(|&(part, material)| (part, materials[material].name.clone())));
            let applied = self.finishes.applied.entry(addition).or_default();
            if *applied != titles {
                *applied = titles;
                scene.set_finished(
                    addition,
                    if own.is_empty() { model } else { model.with_finishes(&materials, &own).into() },
                );
            }
        }
        self.finishes.shown = by_part.into_iter().map(|(part, (_, id))| (part, id.clone())).collect();
    }

    /// `None` while its picture is being read.
    fn material_of(&mut self, finish: &Finish) -> Result<Option<FinishMaterial>> {
        let (name, colour) = (finish.title(), finish.colour.unwrap_or(Vec3::ONE));
        let (roughness, width, surface) = match &finish.surface {
            None => {
                return Ok(Some(FinishMaterial { name, colour, roughness: PAINT_ROUGHNESS, picture: None }));
            }
            Some(surface @ FinishSurface::Picture { width, .. }) => {
                (PICTURE_ROUGHNESS, *width as f32, surface)
            }
            Some(surface @ FinishSurface::BuiltIn(name)) => {
                let known = Surface::named(name).context("there is no such surface")?;
                (known.roughness, known.metres, surface)
            }
        };
        let Some(pending) = self.picture(surface) else { return Ok(None) };
        let Some(picture) = pending.get() else {
            self.finishes.awaited.push(pending);
            return Ok(None);
        };
        let picture = Some((picture.clone().map_err(|why| anyhow!(why))?, width));
        Ok(Some(FinishMaterial { name, colour, roughness, picture }))
    }

    /// `None` while its file has yet to come from a meeting's host.
    fn picture(&mut self, surface: &FinishSurface) -> Option<PendingPicture> {
        if matches!(surface, FinishSurface::Picture { file, .. } if self.reader.awaits(file)) {
            return None;
        }
        let (FinishSurface::BuiltIn(name) | FinishSurface::Picture { file: name, .. }) = surface;
        let start = || {
            let (pending, surface, reader) =
                (PendingPicture::default(), surface.clone(), self.reader.clone());
            let result = pending.clone();
            std::thread::spawn(move || {
                let picture = match &surface {
                    FinishSurface::Picture { file, .. } => import::read_picture(&reader.locate(file)),
                    FinishSurface::BuiltIn(name) => {
                        Surface::named(name).context("there is no such surface").map(|known| {
                            let pixels = known.picture(PICTURE_SIDE, 1.0);
                            TextureImage::new(&pixels.clone(), None, move || pixels.clone())
                        })
                    }
                };
                result.set(picture.map(Arc::new).map_err(|why| format!("{why:#}"))).ok()
            });
            pending
        };
        Some(self.finishes.pictures.entry(name.clone()).or_insert_with(start).clone())
    }

    /// The scene's parts that a finish is on. For a face, a veneer is made the first time.
    fn parts_of(&mut self, finish: &Finish, world: &mut World) -> Result<Vec<PartId>> {
        let (element, label) = match &finish.on {
            FinishTarget::Material(label) => (None, label),
            FinishTarget::Element { element, material } => {
                let found = self.find_element(world, element);
                // An addition whose file is still being read is no fault.
                if found.is_none() && element.id.0.starts_with(Addition::ID_PREFIX) {
                    return Ok(Vec::new());
                }
                (
                    Some(found.with_context(|| format!("the model no longer has {:?}", element.name))?),
                    material,
                )
            }
            FinishTarget::Face { point, normal, .. } => {
                let (at, facing) =
                    (self.frame.to_world(*point)?, (self.frame.shift.rotation() * *normal).as_vec3());
                let id = format!("finish at {point} facing {normal}");
                let veneer = *self.finishes.veneers.entry(id.clone()).or_insert_with(|| {
                    let model = faces::veneer_at(world, at, facing.try_normalize()?)?;
                    let (pose, name) =
                        (model.objects[0].authored_pose, format!("Finish {}", world.scene.object_count()));
                    Some(world.add(model.into(), id.as_str().into(), name, pose))
                });
                return Ok(world.scene.object(veneer.context("its face has gone")?).parts.clone());
            }
        };
        let scene = &world.scene;
        let is_on = |&part: &PartId| {
            let material = scene.authored_material_of(part);
            element.is_none_or(|element| scene.part(part).element == element)
                && (material.name == *label || (material.name.is_empty() && material.label() == *label))
                && material.takes_a_finish()
        };
        Ok((0..scene.part_count()).filter(is_on).collect())
    }
}
