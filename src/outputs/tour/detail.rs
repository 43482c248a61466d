//! Chooses what of a scene goes in the page, and in how much detail.

use glam::Affine3A;

use super::Extent;
use crate::math::{Aabb, transform_bounds};
use crate::model::prepared::ClusterInstance;
use crate::model::{Model, ObjectId, PartId};
use crate::render_scene::PosedModel;

/// A standalone headset can draw so many triangles for each eye, less a few for the page's own marks.
pub const MAX_TRIANGLES: usize = 299_000;
/// How far a vertex may move for each metre from which it is seen. The first that fits is used.
const TOLERANCES: [f32; 9] = [0.001, 0.0015, 0.002, 0.003, 0.004, 0.0055, 0.008, 0.011, 0.014];
/// What is indoors is taken to be seen from this many metres. A garden is looked at less closely, by this factor.
const NEAREST: f32 = 2.0;
const OUTDOOR_COARSENING: f32 = 2.0;

/// One cluster, where it stands, at one level of detail.
#[derive(Clone, Copy)]
pub struct Placement<'a> {
    pub model: &'a Model,
    pub instance: &'a ClusterInstance,
    pub transform: Affine3A,
    pub bounds: Aabb,
    pub level: usize,
    /// The part's number in the scene, which scenery lacks.
    pub part: Option<PartId>,
    /// The building's object that carries it.
    pub owner: Option<ObjectId>,
    pub casts_shadow: bool,
    scale: f32,
}

impl Placement<'_> {
    fn triangles(&self) -> usize {
        self.model.prepared().cluster(self.instance).levels[self.level].triangles.len()
    }

    /// Gives `None` if it is too small to see.
    fn coarsened(self, tolerance: f32, walked: &Aabb) -> Option<Self> {
        let gap = (self.bounds.mins - walked.maxs).max(walked.mins - self.bounds.maxs).max(glam::Vec3::ZERO);
        let error = tolerance * (NEAREST + OUTDOOR_COARSENING * gap.length());
        let levels = &self.model.prepared().cluster(self.instance).levels;
        let level = levels.iter().rposition(|own| own.error * self.scale <= error)?;
        Some(Self { level, ..self })
            .filter(|own| own.triangles() > 0 && own.bounds.extents().length() > error)
    }
}

/// The building comes first in `models`. If there is too much, this gives the fewest triangles that would do.
pub fn choose<'a>(models: &'a [PosedModel], extent: &Extent) -> Result<Vec<Placement<'a>>, usize> {
    let all = models.iter().enumerate().flat_map(|(index, posed)| {
        let (model, prepared) = (&*posed.model, posed.model.prepared());
        prepared.cluster_instances.iter().filter_map(move |instance| {
            let (transform, part) = (posed.transform_of(instance.part)?, &model.parts[instance.part]);
            let bounds = transform_bounds(&prepared.cluster(instance).bounds, &transform);
            let is_wanted =
                posed.first_scene_part.is_none() || extent.takes(&model.elements[part.element], &bounds);
            is_wanted.then(|| Placement {
                model,
                instance,
                transform,
                bounds,
                level: 0,
                part: posed.first_scene_part.map(|first| first + instance.part),
                owner: part.owner.filter(|_| index == 0),
                casts_shadow: posed.casts_shadows && !part.is_backdrop,
                scale: posed.scale,
            })
        })
    });
    let (all, mut count) = (Vec::from_iter(all), 0);
    for tolerance in TOLERANCES {
        let chosen = Vec::from_iter(all.iter().filter_map(|own| own.coarsened(tolerance, &extent.rooms)));
        count = chosen.iter().map(Placement::triangles).sum();
        if count <= MAX_TRIANGLES {
            return Ok(chosen);
        }
    }
    Err(count)
}
