//! A scene as light meets it: its triangles, and where each one's light is kept.

use std::sync::Arc;

use glam::{Affine3A, Vec2, Vec3};

use super::cuts;
use super::finish::{Finish, Finishes};
use super::layout::{AtlasLayout, WIDTH, gap, shape_of, takes_part};
use super::packed::{luminance, pack};
use super::tracer::{Facet, Hit, Ray, Tracer, kind};
use crate::math::{Aabb, bounds_of};
use crate::model::prepared::VisibleSides;
use crate::model::{AlphaMode, DoorLeaf, Model, Object, ObjectKind, PartId};
use crate::scene::Scene;

/// In metres beyond the last lit part. Nothing further off shades it.
const HORIZON: f32 = 30.0;
/// Away from the fine region, a triangle counts if it is this large for each metre of the way.
const NOTICEABLE: f32 = 0.02;
/// In metres: the largest thing that glows and is taken for a light fitting.
const LARGEST_FITTING: f32 = 1.2;
/// Stray rays would seldom find something so bright, so it is traced as a lamp.
const BRIGHT: f32 = 2.0;

/// Copies of a mesh cost the file nothing, but each is traced as itself.
const MOST_TRIANGLES: usize = 12_000_000;

#[derive(Clone)]
pub struct Stage {
    pub scene: Scene,
    pub focus: Vec3,
    pub layout: AtlasLayout,
    /// For each distinct model.
    finishes: Vec<(Arc<Model>, Arc<Finishes>)>,
    /// Everything as authored.
    pub tracer: Arc<Tracer>,
}

impl Stage {
    pub fn new(scene: &Scene, focus: Vec3) -> Self {
        let building = Scene::new(scene.building.clone());
        let layout = AtlasLayout::new(&building, focus);
        let finishes = vec![(scene.building.clone(), Finishes::new(&scene.building).into())];
        let mut stage = Self { scene: building, focus, layout, finishes, tracer: Tracer::new(&[]).into() };
        let away = |bounds: &Aabb| gap(bounds, &stage.layout.region);
        let mut triangles = Vec::new();
        for (i, part) in scene.building.parts.iter().enumerate().filter(|(_, part)| takes_part(scene, part)) {
            let (distance, size) = (away(&part.bounds), part.bounds.extents().length());
            if triangles.len() > MOST_TRIANGLES {
                break;
            }
            let is_lit = stage.layout.first_sheet[i] > 0;
            if is_lit || (distance < stage.layout.reach + HORIZON && size > 4.0 * NOTICEABLE * distance) {
                let counts = |[a, b, c]: &[Vec3; 3]| {
                    is_lit || (b - a).cross(c - a).length().sqrt() >= NOTICEABLE * distance
                };
                stage.add_part(i, &part.transform, counts, &mut triangles);
            }
        }
        for object in &scene.building.objects {
            if let ObjectKind::Door(leaf) = object.kind
                && away(&bounds_of([leaf.hinge])) <= stage.layout.reach
            {
                triangles.extend(doorway(object, &leaf));
            }
        }
        stage.tracer = Tracer::new(&triangles).into();
        stage.extended(scene)
    }

    /// The same, for a scene that has been added to.
    pub fn extended(mut self, scene: &Scene) -> Self {
        self.layout.extend(scene);
        for (_, added) in scene.added() {
            if !self.finishes.iter().any(|(model, _)| Arc::ptr_eq(model, &added.model)) {
                self.finishes.push((added.model.clone(), Finishes::new(&added.model).into()));
            }
        }
        Self { scene: scene.clone(), ..self }
    }

    pub fn add_part(
        &self,
        part: PartId,
        transform: &Affine3A,
        counts: impl Fn(&[Vec3; 3]) -> bool,
        triangles: &mut Vec<([Vec3; 3], Facet)>,
    ) {
        let (mesh, shape) = (self.scene.mesh_of(part), shape_of(&self.scene, part));
        let (model, material) = (self.scene.model_of(part), self.scene.part(part).material);
        let (_, finishes) =
            self.finishes.iter().find(|(known, _)| Arc::ptr_eq(known, model)).expect("each model has them");
        let order = if transform.matrix3.determinant() < 0.0 { [0, 2, 1] } else { [0, 1, 2] };
        for (i, triangle) in mesh.triangles.iter().enumerate() {
            let vertices = order.map(|corner| triangle[corner]);
            let corners = vertices.map(|vertex| transform.transform_point3(mesh.positions[vertex as usize]));
            if !counts(&corners) {
                continue;
            }
            let (chart, finish) = (shape.charts.of(i), finishes.of(model, material, mesh, i));
            let sheet = self.layout.sheet_of(part, chart);
            let place = |vertex: u32| match chart {
                Some(chart) => self.layout.sheets[sheet]
                    .even(shape.charts.all[chart].uv(mesh.positions[vertex as usize])),
                None => Vec2::X * shape.charts.uncharted_index(vertex) as f32,
            };
            let byte = |share: f32| (share * 255.0).round() as u8;
            let facet = Facet {
                corners: vertices.map(place),
                is_loose: chart.is_none(),
                sheet: sheet as u32,
                part: part as u32,
                emission: pack(finish.emission),
                albedo: finish.albedo.to_array().map(byte),
                opacity: byte(finish.opacity),
                kind: self.kind(part, &finish),
                sides: shape.sides[i],
            };
            triangles.push((corners, facet));
        }
    }

    pub fn kind(&self, part: PartId, finish: &Finish) -> u8 {
        let (is_lit, material, part) =
            (self.layout.first_sheet[part] > 0, self.scene.material_of(part), self.scene.part(part));
        let glow = luminance(finish.emission);
        let is_small = part.bounds.extents().max_element() < LARGEST_FITTING;
        let kinds = [
            (kind::GLASS, material.alpha == AlphaMode::Blend),
            (kind::CUT_OUT, material.is_alpha_tested()),
            (kind::OBJECT, part.owner.is_some()),
            (kind::GLOWING, glow > 0.0 && is_small),
            (kind::LAMP, glow > BRIGHT && is_lit),
            (kind::UNLIT, material.unlit),
        ];
        kinds.into_iter().filter(|(_, is)| *is).map(|(kind, _)| kind).sum()
    }

    /// The nearest slot on a hit's own side of any wall. `word_at` reads the atlas's cuts.
    pub fn slot(&self, hit: &Hit, word_at: impl Fn(usize) -> u32) -> Option<usize> {
        let (sheet, [a, b, c]) = (&self.layout.sheets[hit.facet.sheet as usize], hit.facet.corners);
        let side = if hit.is_back { sheet.back() } else { 0 };
        let shares = Vec3::new(1.0 - hit.shares.element_sum(), hit.shares.x, hit.shares.y);
        if !sheet.is_lit() {
            None
        } else if hit.facet.is_loose {
            Some(sheet.first_slot() + side + hit.facet.corners[shares.max_position()].x as usize)
        } else {
            let point = sheet.in_atlas(a * shares.x + b * shares.y + c * shares.z);
            let cell = point.as_ivec2();
            let first = cell.y as usize * WIDTH + cell.x as usize + side;
            Some(
                first
                    + cuts::CORNER_SLOTS
                        [cuts::weights(word_at(first), point - cell.as_vec2()).max_position()],
            )
        }
    }

    /// Whether an eye has gone so far from the fine region that the light should be solved round it.
    pub fn is_outgrown_by(&self, eye: Vec3) -> bool {
        let away = gap(&bounds_of([eye]), &self.layout.region);
        let meets = |way, range| {
            self.tracer
                .trace::<true>(&Ray::new(eye, way, kind::OBJECT | kind::CUT_OUT).up_to(range), &[])
                .is_some()
        };
        let is_near = |part: &crate::model::Part| gap(&part.bounds, &bounds_of([eye])) < 3.0;
        let is_indoors = away > 2.0 && meets(Vec3::Y, 20.0) && meets(Vec3::NEG_Y, 4.0);
        is_indoors
            || (away > self.layout.reach / 2.0
                && self.scene.parts().any(|part| !part.is_backdrop && is_near(part)))
    }
}

/// Through the middle of the leaf, and a little beyond its edges.
fn doorway(door: &Object, leaf: &DoorLeaf) -> [([Vec3; 3], Facet); 2] {
    const BEYOND: f32 = 0.03;
    let along = leaf.span.normalize_or(Vec3::X);
    let through = along.cross(Vec3::Y);
    let to_middle = through * (door.authored_pose * door.bounds.center() - leaf.hinge).dot(through);
    let corner = leaf.hinge + to_middle - (along + Vec3::Y) * BEYOND;
    let (across, up) = (leaf.span + along * 2.0 * BEYOND, Vec3::Y * (leaf.height + 2.0 * BEYOND));
    let facet = Facet {
        corners: [Vec2::ZERO; 3],
        is_loose: false,
        sheet: 0,
        part: u32::MAX,
        emission: 0,
        albedo: [0; 3],
        opacity: u8::MAX,
        kind: kind::DOORWAY,
        sides: VisibleSides::Both,
    };
    [[across, across + up], [across + up, up]].map(|[b, c]| ([corner, corner + b, corner + c], facet))
}
