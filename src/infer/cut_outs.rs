//! Trims flat pictures of people and trees to what is painted on them, so that their clear margins stop nobody.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::math::{Polygon, clip};
use crate::model::{
    AlphaMode, Bitmap, Island, Mesh, Model, PartId, TextureBinding, TextureSlot, VertexAttributes,
};

/// Two sheets that cross, each with two sides.
const MAX_TRIANGLES: usize = 8;
/// A silhouette follows its picture in this many level bands.
const BANDS: usize = 32;
/// Out of 255. What is fainter is not painted.
const MIN_ALPHA: u8 = 8;
/// A picture that is painted over more of its width than this, on average, has no margin worth trimming.
const MAX_PAINTED_SHARE: f32 = 0.85;

/// How far across a picture is painted at the top and the bottom of each band, in texture coordinates. Where
/// neither band at an edge is painted, that edge has `None`.
type Silhouette = Vec<Option<Range<f32>>>;

/// Gives each cut-out a trimmed mesh, and returns those parts, in order.
pub fn trim(model: &mut Model) -> Vec<PartId> {
    let (mut silhouettes, mut trimmed_meshes) = (FxHashMap::default(), FxHashMap::default());
    let mut cut_outs = Vec::new();
    for (id, part) in model.parts.iter_mut().enumerate() {
        let (mesh, material) = (model.meshes[part.mesh].clone(), &model.materials[part.material]);
        let is_sheet = material.alpha != AlphaMode::Opaque && mesh.triangles.len() <= MAX_TRIANGLES;
        let Some(texture) = material.texture(TextureSlot::BaseColour).filter(|_| is_sheet) else { continue };
        let trimmed = *trimmed_meshes.entry((part.mesh, part.material)).or_insert_with(|| {
            let silhouette = silhouettes.entry(texture.image).or_insert_with(|| {
                silhouette_of(
                    &model.images[texture.image]
                        .as_ref()
                        .filter(|image| image.least_alpha < MIN_ALPHA)?
                        .pixels(),
                )
            });
            model.meshes.push(Arc::new(trimmed(&mesh, texture, silhouette.as_ref()?)?));
            Some(model.meshes.len() - 1)
        });
        if let Some(mesh) = trimmed {
            part.mesh = mesh;
            part.bounds = crate::math::bounds_of(model.meshes[mesh].points(&part.transform));
            cut_outs.push(id);
        }
    }
    cut_outs
}

/// Gives `None` if the picture has no clear margins, or nothing else.
fn silhouette_of(image: &Bitmap) -> Option<Silhouette> {
    let (width, height) = (image.width() as usize, image.height() as usize);
    let merged = |a: Range<f32>, b: Range<f32>| a.start.min(b.start)..a.end.max(b.end);
    let painted_in_row = |row: usize| {
        let pixels = image.as_raw()[4 * width * row..][..4 * width].as_chunks::<4>().0;
        let is_painted = |pixel: &[u8; 4]| pixel[3] >= MIN_ALPHA;
        // A texel more on each side, which filtering blends in.
        let (first, last) = (pixels.iter().position(is_painted)?, pixels.iter().rposition(is_painted)?);
        Some((first as f32 - 1.0) / width as f32..(last as f32 + 2.0) / width as f32)
    };
    let band = |band: usize| {
        (band * height / BANDS..((band + 1) * height).div_ceil(BANDS))
            .filter_map(painted_in_row)
            .reduce(merged)
    };
    let bands: Vec<_> = (0..BANDS).map(band).collect();
    let painted = bands.iter().flatten().map(|span| span.end - span.start).sum::<f32>() / BANDS as f32;
    let at_edge = |edge: usize| {
        bands[edge.saturating_sub(1)..BANDS.min(edge + 1)].iter().flatten().cloned().reduce(merged)
    };
    (painted > 0.0 && painted < MAX_PAINTED_SHARE).then(|| (0..=BANDS).map(at_edge).collect())
}

/// Gives `None` if the mesh repeats its picture, as a fence does.
fn trimmed(mesh: &Mesh, texture: &TextureBinding, silhouette: &Silhouette) -> Option<Mesh> {
    const TOLERANCE: f32 = 0.01;
    let (mut positions, mut attributes, mut triangles) = (Vec::new(), Vec::new(), Vec::new());
    let uv = |vertex: &VertexAttributes| {
        texture.transform.transform_point2(vertex.uv[usize::from(texture.second_uv_set)])
    };
    // Some exporters flip a picture by making its coordinates negative.
    let tile = (mesh.attributes.iter().map(uv).fold(Vec2::MAX, Vec2::min) + TOLERANCE).floor();
    mesh.attributes.iter().all(|vertex| (uv(vertex) - tile).max_element() <= 1.0 + TOLERANCE).then_some(())?;
    for (i, triangle) in mesh.triangles.iter().enumerate() {
        let vertices = triangle.map(|vertex| mesh.attributes[vertex as usize]);
        let in_picture = |weights: Vec3| blend(vertices.map(|vertex| uv(&vertex) - tile), weights);
        for (band, ends) in silhouette.windows(2).enumerate() {
            let [Some(top), Some(bottom)] = ends else { continue };
            // Each corner is held as its weights in the triangle.
            let down = |weights: Vec3| in_picture(weights).y * BANDS as f32 - band as f32;
            let side = |weights: Vec3, top: f32, bottom: f32| {
                in_picture(weights).x - (top + (bottom - top) * down(weights))
            };
            let mut polygon: Polygon = Vec3::AXES.into_iter().collect();
            polygon = clip(&clip(&polygon, down), |weights| 1.0 - down(weights));
            polygon = clip(&polygon, |weights| side(weights, top.start, bottom.start));
            polygon = clip(&polygon, |weights| -side(weights, top.end, bottom.end));
            let first = positions.len() as u32;
            for &weights in polygon.iter().filter(|_| polygon.len() >= 3) {
                let uv = [0, 1].map(|set| blend(vertices.map(|vertex| vertex.uv[set]), weights));
                positions.push(blend(mesh.corners(i), weights));
                attributes.push(VertexAttributes { uv, ..vertices[weights.max_position()] });
            }
            triangles
                .extend((2..polygon.len() as u32).map(|corner| [first, first + corner - 1, first + corner]));
        }
    }
    let mut trimmed =
        Some(Mesh::new(positions, attributes, triangles)).filter(|mesh| !mesh.triangles.is_empty())?;
    let (triangles, bounds) = (0..trimmed.triangles.len(), trimmed.bounds);
    trimmed.islands.push(Island { triangles, bounds, thickness: None, is_solid: false });
    Some(trimmed)
}

fn blend<T: Copy + std::ops::Mul<f32, Output = T> + std::ops::Add<Output = T>>(
    [a, b, c]: [T; 3],
    weights: Vec3,
) -> T {
    a * weights.x + b * weights.y + c * weights.z
}
