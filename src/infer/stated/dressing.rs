//! A CAD colour is a label, and not a paint. So a site becomes grass or paving, a loud colour on the fabric is muted, and
//! the structure is plastered where it faces a room. The file's own colours are kept beside ours. Lengths are in metres.

use std::sync::Arc;

use glam::{IVec4, Vec2, Vec3, Vec4};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::plot;
use crate::math::{Aabb, BoundingVolume, linear_colour};
use crate::model::{Material, Model, Pattern};
use crate::shader_constants::LUMINANCE_WEIGHTS;
use crate::spatial_index::SpatialIndex;
use crate::words::Words;

const STRUCTURE: [&str; 7] = ["Wall", "Slab", "Roof", "Column", "Beam", "Chimney", "BuildingElementPart"];
const FINISHES: &str = "paint wallpaper farbe anstrich tapete peinture pintura pittura verf behang краск обои 涂料 塗装 壁紙 クロス";
const LININGS: &str = "panelling paneling lining finish wainscot täfel paneel lambris вагонка 羽目板";
const GROUND: &str = "grass lawn terrain topo earth _soil _site_ rasen gras gelände wiese herbe gazon césped prato трав газон 草 芝 地形";
const PAVED: &str =
    "paving paved asphalt road _path gravel pflaster straße _weg_ pavé bestrating асфальт 舗装";
const PAVING_COLOUR: Vec3 = Vec3::new(0.36, 0.345, 0.32);
/// A colour is a label if its least channel is less than this share of its greatest, and it is no earth colour.
const LOUD: f32 = 0.3;
/// A face is indoors if this share of the points that lie so far in front of it are in a room.
const INDOORS_SHARE: f32 = 0.25;
const INTO_ROOM: f32 = 0.2;
/// A room's stated height may stop this far short of its ceiling.
const HEIGHT_ALLOWANCE: f32 = 1.0;
const THICKEST_FLOORING: f32 = 0.06;
const MAX_TRIANGLES: usize = 5000;
/// This is twice a triangle's area, in square metres.
const SMALL_FACE: f32 = 12.0;

/// Oak and red brick, in linear light. Timber is no lighter than this, and no more saturated.
const OAK: Vec3 = Vec3::new(0.5, 0.34, 0.19);
const BRICK: Vec3 = Vec3::new(0.3, 0.125, 0.08);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Dress {
    Grass,
    Paving,
    Other {
        is_plastered: bool,
        /// The bits of the colour that stands in for the file's.
        stand_in: Option<[u32; 3]>,
    },
}

pub fn dress(model: &mut Model, spatial: &SpatialIndex) {
    let rooms = Bvh::from_iter(
        BvhBuildStrategy::Binned,
        model.rooms.iter().map(|room| room.bounds().loosened(HEIGHT_ALLOWANCE)).enumerate(),
    );
    let named =
        model.materials.iter().map(|own| [FINISHES, LININGS].map(|list| Words::of(&own.name).has_any(list)));
    let named = Vec::from_iter(named);
    let dressed = (0..model.parts.len()).into_par_iter().filter_map(|id| {
        let part = &model.parts[id];
        let material = Some(&model.materials[part.material])
            .filter(|own| own.takes_a_finish() && own.slots_used() == 0 && own.stand_in.is_none())?;
        if let Some(ground) = as_ground(model, spatial, id).filter(|_| part.owner.is_none()) {
            return Some((id, ground, Vec::new()));
        }
        let [is_finish, is_lining] = named[part.material];
        (!is_finish).then_some(())?;
        let class = model.elements[part.element].plain_class();
        // A wall of layers has its cladding's colour on the vertices of its outer faces.
        let vertices = &model.meshes[part.mesh].attributes;
        let is_clad = material.pattern.is_some() && vertices.iter().any(|own| own.uv[0] == Pattern::BARE_UV);
        let tint = vertices
            .iter()
            .find(|own| is_clad && own.uv[0] != Pattern::BARE_UV)
            .map(|own| Vec4::from(own.colour.map(f32::from)) / f32::from(u16::MAX));
        let colour = (material.base_colour * tint.unwrap_or(Vec4::ONE)).truncate();
        let is_structure = part.owner.is_none() && STRUCTURE.iter().any(|own| class.starts_with(own));
        let stand_in = natural(colour, material.pattern)
            .or(muted(colour).filter(|_| is_structure || class == "Covering"));
        // Timber is only what a wall is built of, unless it is a lining or a thin floor. A beam is meant to be seen.
        let is_bare_timber =
            ["Beam", "Column"].contains(&class) || is_lining || part.bounds.extents().y < THICKEST_FLOORING;
        let is_laid = match material.pattern {
            Some(Pattern::Boards | Pattern::Timber) => is_bare_timber,
            pattern => matches!(pattern, Some(Pattern::Tiles | Pattern::Carpet)),
        };
        let mut indoors =
            if is_laid || !is_structure { Vec::new() } else { vertices_indoors(model, spatial, &rooms, id) };
        indoors.extend((0..vertices.len() as u32).filter(|&own| {
            is_clad && stand_in.is_some() && vertices[own as usize].uv[0] == Pattern::BARE_UV
        }));
        let (is_plastered, stand_in) =
            (!indoors.is_empty(), stand_in.map(|own| own.to_array().map(f32::to_bits)));
        (is_plastered || stand_in.is_some()).then_some((id, Dress::Other { is_plastered, stand_in }, indoors))
    });
    let (dressed, mut materials, mut meshes) =
        (dressed.collect::<Vec<_>>(), FxHashMap::default(), FxHashMap::default());
    let mut uses = vec![0; model.meshes.len()];
    model.parts.iter().for_each(|part| uses[part.mesh] += 1);
    for (part, dress, indoors) in dressed {
        let part = &mut model.parts[part];
        part.material = *materials.entry((part.material, dress)).or_insert_with(|| {
            model.materials.push(dressed_as(model.materials[part.material].clone(), dress));
            model.materials.len() - 1
        });
        if !indoors.is_empty() {
            part.mesh = *meshes.entry((part.mesh, indoors.clone())).or_insert_with(|| {
                let mut mesh = (*model.meshes[part.mesh]).clone();
                indoors
                    .iter()
                    .for_each(|&vertex| mesh.attributes[vertex as usize].uv = [Pattern::BARE_UV, Vec2::X]);
                if uses[part.mesh] == 1 {
                    model.meshes[part.mesh] = Arc::new(mesh);
                    return part.mesh;
                }
                model.meshes.push(Arc::new(mesh));
                model.meshes.len() - 1
            });
        }
    }
}

fn dressed_as(mut material: Material, dress: Dress) -> Material {
    match dress {
        Dress::Grass => material.make_grass(),
        Dress::Paving => (material.pattern, material.stand_in) = (Some(Pattern::Stone), Some(PAVING_COLOUR)),
        Dress::Other { is_plastered, stand_in } => {
            (material.stand_in, material.has_plaster) =
                (stand_in.map(|own| own.map(f32::from_bits).into()), is_plastered)
        }
    }
    material
}

/// The colour that real brick or timber has, for a label that stands for one.
fn natural(colour: Vec3, pattern: Option<Pattern>) -> Option<Vec3> {
    // A material that has no colour has been given its pattern's.
    pattern.is_none_or(|own| !linear_colour(own.colour()).abs_diff_eq(colour, 0.03)).then_some(())?;
    let is_orange = colour.x > 1.15 * colour.y && colour.y > 1.15 * colour.z && colour.y > 0.35 * colour.x;
    let is_timber = matches!(pattern, Some(Pattern::Boards | Pattern::Timber));
    if pattern == Some(Pattern::Brick) {
        (colour.x > 1.8 * colour.y).then(|| BRICK.lerp(colour, 0.15))
    } else {
        let is_garish = colour.min_element() < 0.45 * colour.max_element() && colour.x > 0.12;
        (is_garish && (is_timber || (is_orange && pattern.is_none())))
            .then(|| (OAK * (colour.x / OAK.x).min(1.0)).lerp(colour, 0.1))
    }
}

/// A warm grey, for a loud colour. Earth colours, which go down from red through green to blue, are not loud.
fn muted(colour: Vec3) -> Option<Vec3> {
    let is_earthy = colour.x >= colour.y && colour.y >= colour.z && colour.x < 0.7;
    let grey = colour.dot(LUMINANCE_WEIGHTS.into()).clamp(0.2, 0.65);
    (colour.min_element() < LOUD * colour.max_element() && colour.max_element() > 0.1 && !is_earthy)
        .then(|| (PAVING_COLOUR / PAVING_COLOUR.y * grey).lerp(colour, 0.08))
}

fn as_ground(model: &Model, spatial: &SpatialIndex, id: usize) -> Option<Dress> {
    const MIN_WIDTH: f32 = 3.0;
    let (part, material) = (&model.parts[id], &model.materials[model.parts[id].material]);
    let (element, size, colour) =
        (&model.elements[part.element], part.bounds.extents(), material.base_colour);
    (size.x.min(size.z) > MIN_WIDTH.max(1.5 * size.y)).then_some(())?;
    let words = Words::of(&format!(
        "{} {} {}",
        material.name,
        element.name,
        element.type_name.as_deref().unwrap_or_default()
    ));
    let is_green = colour.y > 1.2 * colour.x.max(colour.z);
    let lies_round = !model.rooms_bounds.add_half_extents(Vec3::new(1.0, 1e3, 1.0)).contains(&part.bounds);
    let is_bare_plot = || plot::is_open(model, spatial, id) && !plot::is_in_building(model, spatial, id);
    let is_site = matches!(element.plain_class(), "Site" | "GeographicElement")
        || (lies_round && (is_green || words.has_any(GROUND) || is_bare_plot()));
    let is_paved = words.has_any(PAVED) || material.pattern.is_some();
    is_site.then_some(if is_paved { Dress::Paving } else { Dress::Grass })
}

/// The vertices of a part's walls and ceilings that face a room, and those of its reveals.
fn vertices_indoors(model: &Model, spatial: &SpatialIndex, rooms: &Bvh, id: usize) -> Vec<u32> {
    const POINTS: [[f32; 3]; 7] = [
        [1.0, 1.0, 1.0],
        [4.0, 1.0, 1.0],
        [1.0, 4.0, 1.0],
        [1.0, 1.0, 4.0],
        [5.0, 5.0, 1.0],
        [1.0, 5.0, 5.0],
        [5.0, 1.0, 5.0],
    ];
    let (part, mesh) = (&model.parts[id], &model.meshes[model.parts[id].mesh]);
    let is_in_room = |&at: &Vec3| {
        let near = Aabb::new(at, at);
        rooms.intersect_aabb(&near).any(|room| {
            [0.0, 0.5, 1.0]
                .iter()
                .any(|down| model.rooms[room as usize].contains(at - Vec3::Y * down * HEIGHT_ALLOWANCE))
        })
    };
    let is_covered = |at: Vec3| spatial.cast_ray(at, Vec3::Y, f32::MAX, |_| true).is_some();
    // The triangles of a plane go together: its area indoors, its whole area, and its vertices.
    let mut planes = FxHashMap::<IVec4, (f32, f32, Vec<u32>)>::default();
    for (index, triangle) in
        mesh.triangles.iter().enumerate().filter(|_| mesh.triangles.len() <= MAX_TRIANGLES)
    {
        let [a, b, c] = mesh.corners_at(index, &part.transform);
        let (normal, area) =
            ((b - a).cross(c - a) * part.transform.matrix3.determinant().signum()).normalize_and_length();
        let points = POINTS.map(|[x, y, z]| (a * x + b * y + c * z) / (x + y + z));
        let is_reveal = || {
            model.elements[part.element].plain_class().starts_with("Wall")
                && spatial.cast_ray(points[0] + normal * 0.01, normal, 6.0, |own| own == id).is_some()
        };
        let share = match normal.y > 0.3 {
            true => 0.0,
            false => {
                let mut inside =
                    points.into_iter().map(|at| at + normal * INTO_ROOM).filter(is_in_room).peekable();
                // A terrace is a room too. Most faces are small enough for one ray to speak for all their points.
                let is_all_covered = inside.peek().is_some_and(|&at| area < SMALL_FACE && is_covered(at));
                inside.filter(|&at| is_all_covered || is_covered(at)).count() as f32 / POINTS.len() as f32
            }
        };
        let plane = planes
            .entry((normal.extend(normal.dot(a - part.bounds.center())) * 50.0).round().as_ivec4())
            .or_default();
        (plane.0, plane.1) = (
            plane.0 + area * if share < 1.0 && area > 0.0 && is_reveal() { 1.0 } else { share },
            plane.1 + area,
        );
        plane.2.extend(triangle);
    }
    let mut vertices = Vec::from_iter(
        planes.into_values().filter(|own| own.0 > INDOORS_SHARE * own.1).flat_map(|own| own.2),
    );
    vertices.sort_unstable();
    vertices.dedup();
    vertices
}
