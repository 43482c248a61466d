//! A scene made ready for ray tracing: the building's triangles, and where each one's light is kept.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::atlas::{AtlasLayout, distance_between, distance_to_box, is_traced};
use super::colour::luminance;
use super::metadata::{self, CORNER_OFFSETS};
use super::reflectance::{DiffuseReflectance, TextureThumbnails};
use super::tracer::{LightRay, RayTracer, TracedTriangle, TriangleAttributes, TriangleHit, flags};
use crate::model::prepared::VisibleSides;
use crate::model::{DoorLeaf, Object, ObjectId, ObjectKind, Part, PartId};
use crate::scene::Scene;
use crate::shader_constants::ATLAS_WIDTH;

/// Nothing more than this many metres beyond the last lit part casts shade on it.
const OCCLUDER_REACH: f32 = 30.0;
/// The smallest triangle, and the smallest part, that is traced if it has no light of its own. Both are in radians, as
/// seen from the fine region.
const MIN_TRIANGLE_ANGLE: f32 = 0.02;
const MIN_PART_ANGLE: f32 = 4.0 * MIN_TRIANGLE_ANGLE;
/// The size of the largest emissive part that is taken for a light fitting, in metres.
pub const MAX_FITTING_SIZE: f32 = 1.2;
/// Gathering rays would seldom find something brighter than this, so it is sampled directly, as a lamp is.
const AREA_LIGHT_LUMINANCE: f32 = 2.0;
/// Instances of a mesh cost the file nothing, but each is traced as itself.
const MAX_TRIANGLES: usize = 12_000_000;

/// What the solver and its solutions share, and no move changes. A clone shares the ray tracer.
#[derive(Clone)]
pub struct TracedScene {
    pub scene: Scene,
    /// The middle of the region that is lit most finely.
    pub focus: Vec3,
    pub atlas: AtlasLayout,
    /// The building as authored, without any addition.
    pub tracer: Arc<RayTracer>,
    /// The thumbnails, keyed by the address of a model, which the scene keeps alive. Copies of an addition share
    /// theirs.
    thumbnails: FxHashMap<usize, Arc<TextureThumbnails>>,
}

impl TracedScene {
    pub fn new(scene: &Scene, focus: Vec3) -> Self {
        Self::with_atlas(scene, focus, AtlasLayout::new(&Scene::new(scene.building.clone()), focus))
    }

    /// `atlas` has a place for each of the building's parts.
    pub fn with_atlas(scene: &Scene, focus: Vec3, atlas: AtlasLayout) -> Self {
        let (building, tracer) = (Scene::new(scene.building.clone()), Arc::default());
        let mut traced = Self { scene: building, focus, atlas, tracer, thumbnails: FxHashMap::default() };
        traced
            .thumbnails
            .insert(Arc::as_ptr(&scene.building).addr(), TextureThumbnails::new(&scene.building).into());
        traced.tracer = RayTracer::new(traced.building_triangles()).into();
        traced.extended(scene, |_| false, focus)
    }

    /// Takes on its scene's new additions and finishes, and keeps all that it has worked out for the rest.
    pub fn extended(mut self, scene: &Scene, is_shown: impl Fn(ObjectId) -> bool, eye: Vec3) -> Self {
        self.atlas.extend(scene, is_shown, eye);
        let mut thumbnails = FxHashMap::default();
        for model in scene.added().map(|(_, added)| &added.model).chain([&scene.finished_building]) {
            let address = Arc::as_ptr(model).addr();
            let known = self.thumbnails.get(&address).cloned();
            thumbnails
                .entry(address)
                .or_insert_with(|| known.unwrap_or_else(|| TextureThumbnails::new(model).into()));
        }
        Self { scene: scene.clone(), thumbnails, ..self }
    }

    /// Whether an object is an addition that is too far off to be lit. Rays then pass through it, and its lamps do not count.
    pub fn leaves_out(&self, object: ObjectId) -> bool {
        self.scene.is_added(object)
            && self.atlas.lights_only_near_additions()
            && !self.scene.object(object).parts.iter().any(|&part| self.atlas.is_lit(part))
    }

    /// Appends those of a part's triangles that are `wanted`, as `transform` places them.
    pub fn append_triangles(
        &self,
        id: PartId,
        transform: &Affine3A,
        wanted: impl Fn(&[Vec3; 3]) -> bool,
        triangles: &mut Vec<TracedTriangle>,
    ) {
        let (part, model) = (self.scene.part(id), self.scene.model_of(id));
        let (mesh, prepared) = (&*model.meshes[part.mesh], &**self.scene.prepared_mesh_of(id));
        let (material, is_lit) = (&model.materials[part.material], self.atlas.is_lit(id));
        let thumbnails = self.thumbnails[&Arc::as_ptr(model).addr()].of_material(part.material);
        let is_small = part.bounds.extents().max_element() < MAX_FITTING_SIZE;
        let winding = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        for (i, triangle) in mesh.triangles.iter().enumerate() {
            let vertices = winding.map(|corner| triangle[corner]);
            let corners = vertices.map(|vertex| transform.transform_point3(mesh.positions[vertex as usize]));
            if !wanted(&corners) {
                continue;
            }
            let (chart, reflectance) =
                (prepared.charts.of(i), thumbnails.average_over(material, mesh, i, None));
            let atlas_chart = self.atlas.chart_index(id, chart);
            let lightmap_coordinate = |vertex: u32| match chart {
                Some(chart) => self.atlas.sheets[atlas_chart]
                    .linear(prepared.charts.all[chart].uv(mesh.positions[vertex as usize])),
                None => Vec2::X * prepared.charts.uncharted_index(vertex) as f32,
            };
            let is_area_light = luminance(reflectance.emission) > AREA_LIGHT_LUMINANCE && is_lit;
            let plain = TriangleAttributes::new(material, &reflectance, is_small, prepared.sides[i]);
            let attributes = TriangleAttributes {
                lightmap_coordinates: vertices.map(lightmap_coordinate),
                is_vertex_lit: chart.is_none(),
                atlas_chart: atlas_chart as u32,
                part: id as u32,
                triangle: i as u32,
                flags: plain.flags
                    | flags::when(part.owner.is_some(), flags::OBJECT)
                    | flags::when(is_area_light, flags::AREA_LIGHT),
                ..plain
            };
            triangles.push(TracedTriangle { corners, attributes });
        }
    }

    /// The material at the very point of a hit, and not its average over the triangle.
    pub fn reflectance_at(&self, hit: &TriangleHit) -> DiffuseReflectance {
        let (part, model) =
            (self.scene.part(hit.triangle.part as usize), self.scene.model_of(hit.triangle.part as usize));
        let weights = if part.transform.matrix3.determinant() < 0.0 {
            hit.barycentrics().xzy()
        } else {
            hit.barycentrics()
        };
        let thumbnails = self.thumbnails[&Arc::as_ptr(model).addr()].of_material(part.material);
        let (material, mesh) = (&model.materials[part.material], &model.meshes[part.mesh]);
        thumbnails.average_over(material, mesh, hit.triangle.triangle as usize, Some(weights))
    }

    /// The texel nearest to a hit, on its own side of any wall. `metadata_at` reads a texel's metadata.
    pub fn texel_at(&self, hit: &TriangleHit, metadata_at: impl Fn(usize) -> u32) -> Option<usize> {
        let chart = &self.atlas.sheets[hit.triangle.atlas_chart as usize];
        let (coordinates @ [a, b, c], weights) = (hit.triangle.lightmap_coordinates, hit.barycentrics());
        if !chart.is_lit() {
            None
        } else if hit.triangle.is_vertex_lit {
            Some(chart.first_texel(hit.is_back) + coordinates[weights.max_position()].x as usize)
        } else {
            let point = chart.linear_to_atlas(a * weights.x + b * weights.y + c * weights.z);
            let cell = point.as_ivec2();
            let first = cell.y as usize * ATLAS_WIDTH + cell.x as usize + chart.side_offset(hit.is_back);
            let corner = metadata::heaviest_corner(metadata_at(first), point - cell.as_vec2());
            Some(first + CORNER_OFFSETS[corner])
        }
    }

    /// Whether an eye has gone so far from the fine region that the light should be solved round it instead.
    pub fn needs_new_focus(&self, eye: Vec3) -> bool {
        // All in metres. Coarse light shows most indoors, so there the eye may stray least.
        const MAX_DISTANCE_INDOORS: f32 = 2.0;
        const MAX_TO_CEILING: f32 = 20.0;
        const MAX_TO_FLOOR: f32 = 4.0;
        const NEARBY: f32 = 3.0;
        let distance = distance_to_box(eye, &self.atlas.fine_region);
        let meets_building = |direction, within| {
            let ray = LightRay::new(eye, direction, flags::OBJECT | flags::CUT_OUT).up_to(within);
            self.tracer.is_blocked(&ray, &[])
        };
        let is_indoors =
            || meets_building(Vec3::Y, MAX_TO_CEILING) && meets_building(Vec3::NEG_Y, MAX_TO_FLOOR);
        let is_nearby = |part: &Part| !part.is_backdrop && distance_to_box(eye, &part.bounds) < NEARBY;
        (distance > MAX_DISTANCE_INDOORS && is_indoors())
            || (distance > self.atlas.reach() / 2.0 && self.scene.parts().any(is_nearby))
    }

    /// Every lit part, whatever else is large and near enough to shade one, and a plane across each doorway.
    fn building_triangles(&self) -> Vec<TracedTriangle> {
        let (building, atlas, mut triangles) = (&self.scene.building, &self.atlas, Vec::new());
        let traced = building.parts.iter().enumerate().filter(|(_, part)| is_traced(&self.scene, part));
        let mut nearest_first = Vec::from_iter(
            traced.map(|(id, part)| (distance_between(&part.bounds, &atlas.fine_region), id, part)),
        );
        nearest_first.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, id, part) in nearest_first {
            if triangles.len() > MAX_TRIANGLES {
                break;
            }
            let size = part.bounds.extents().length();
            if atlas.is_lit(id) {
                self.append_triangles(id, &part.transform, |_| true, &mut triangles);
            } else if distance < atlas.reach() + OCCLUDER_REACH && size > MIN_PART_ANGLE * distance {
                let is_large = |[a, b, c]: &[Vec3; 3]| {
                    (b - a).cross(c - a).length().sqrt() >= MIN_TRIANGLE_ANGLE * distance
                };
                self.append_triangles(id, &part.transform, is_large, &mut triangles);
            }
        }
        for object in &building.objects {
            if let ObjectKind::Door(leaf) = object.kind
                && distance_to_box(leaf.hinge, &atlas.fine_region) <= atlas.reach()
            {
                triangles.extend(doorway(object, &leaf));
            }
        }
        triangles
    }
}

/// A rectangle through the middle of a closed door, which seals the gaps round the leaf.
fn doorway(door: &Object, leaf: &DoorLeaf) -> [TracedTriangle; 2] {
    /// The doorway reaches this many metres beyond each edge of the leaf.
    const OVERLAP: f32 = 0.03;
    let along = leaf.span.normalize_or(Vec3::X);
    let through = along.cross(Vec3::Y);
    let to_middle = through * (door.authored_pose * door.bounds.center() - leaf.hinge).dot(through);
    let corner = leaf.hinge + to_middle - (along + Vec3::Y) * OVERLAP;
    let (across, up) = (leaf.span + along * 2.0 * OVERLAP, Vec3::Y * (leaf.height + 2.0 * OVERLAP));
    let attributes = TriangleAttributes {
        lightmap_coordinates: [Vec2::ZERO; 3],
        is_vertex_lit: false,
        atlas_chart: 0,
        part: u32::MAX,
        triangle: 0,
        emission: 0,
        albedo: [0; 3],
        opacity: u8::MAX,
        flags: flags::DOORWAY,
        sides: VisibleSides::Both,
    };
    [[across, across + up], [across + up, up]]
        .map(|[b, c]| TracedTriangle { corners: [corner, corner + b, corner + c], attributes })
}
