//! Finds the panes of a window whose file gives it no glass, as one with no colours does.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::pieces::{self, Drawn, Piece};
use crate::math::{Aabb, union};
use crate::model::authored::{AuthoredModel, MeshInstance};
use crate::model::{AlphaMode, Material};

/// Both in metres. Triple glazing is this thick, and a stile or a rail is narrower.
const MAX_PANE_THICKNESS: f32 = 0.06;
const MIN_PANE_WIDTH: f32 = 0.15;
/// A pane fills at least this share of the rectangle round it. A triangular pane fills half, and a sash less.
const MIN_FILLED_SHARE: f32 = 0.45;

/// Does the work once for all copies of a window.
#[derive(Default)]
pub struct Glazier {
    glass: Option<usize>,
    /// What each window is drawn as, and whether it was a block with no pane of its own.
    done: FxHashMap<Vec<Drawn>, (Vec<Drawn>, bool)>,
    blocks: usize,
}

impl Glazier {
    /// Adds one window's `instances` to the model, with their panes in glass.
    pub fn add(&mut self, authored: &mut AuthoredModel, instances: &[MeshInstance]) {
        let node = instances[0].node;
        let metres = authored.metres_per_unit.unwrap_or(1.0) * authored.nodes[node].transform.x_axis.length();
        let (glazed, is_block) = self.done.entry(pieces::drawn_by(instances)).or_insert_with_key(|drawn| {
            let mut pieces = pieces::pieces_of(authored, drawn);
            let has_glass =
                drawn.iter().any(|&(_, material)| authored.materials[material].alpha == AlphaMode::Blend);
            // A sill is a thin board too, and may be the largest, but does not lie in the window's plane.
            let depth = |&way: &Vec3| bounds_facing(&pieces, way).extents().y.to_bits();
            let through = pieces::facings(&pieces, None).into_iter().min_by_key(depth).filter(|_| !has_glass);
            let Some(through) = through else { return (pieces::add_meshes(authored, pieces), false) };
            let glass = *self.glass.get_or_insert_with(|| {
                authored.materials.push(Material::glass());
                authored.materials.len() - 1
            });
            let panes = pieces.iter_mut().filter(|piece| is_pane(piece, through, metres as f32));
            let has_panes = panes.map(|pane| pane.material = glass).count() > 0;
            let is_block = !has_panes && glaze_faces(&mut pieces, through, glass);
            (pieces::add_meshes(authored, pieces), is_block)
        });
        self.blocks += usize::from(*is_block);
        pieces::add_instances(authored, node, glazed);
    }

    pub fn assumption(&self) -> Option<String> {
        (self.blocks > 0).then(|| {
            format!("{} of its windows are solid, with no glass in the file, and are glazed", self.blocks)
        })
    }
}

/// Makes glass of the faces that close a window, where it is one block or its panes are welded to its frame. Returns
/// whether there were any.
fn glaze_faces(pieces: &mut Vec<Piece>, through: Vec3, glass: usize) -> bool {
    // Both are shares of the window: of its depth, and of the rectangle round it.
    const SAME_PLANE: f32 = 0.01;
    const MIN_PLANE_SHARE: f32 = 0.3;
    let facing_y = Affine3A::from_quat(Quat::from_rotation_arc(through, Vec3::Y));
    let bounds = bounds_facing(pieces, through);
    let (size, middle) = (bounds.extents(), bounds.center().xz());
    let triangles = Vec::from_iter(pieces.iter().flat_map(Piece::shattered));
    let plane_of = |triangle: &Piece| {
        let own = triangle.bounds_in(&facing_y);
        (own.extents().y <= SAME_PLANE * size.y)
            .then(|| (own.center().y / (SAME_PLANE * size.y)).round() as i64)
    };
    // A frame's face is large too, but lies round the edge, so only what reaches the middle half counts.
    let mut areas = FxHashMap::<_, f32>::default();
    for triangle in &triangles {
        let own = triangle.bounds_in(&facing_y);
        let is_inner =
            (middle.clamp(own.mins.xz(), own.maxs.xz()) - middle).abs().cmplt(size.xz() / 4.0).all();
        *areas.entry(plane_of(triangle)).or_default() += triangle.mesh.area(0) * f32::from(is_inner);
    }
    let closes = |triangle: &Piece| {
        plane_of(triangle).is_some_and(|plane| areas[&Some(plane)] >= MIN_PLANE_SHARE * size.x * size.z)
    };
    let Some(kept) = triangles.iter().filter(|own| closes(own)).filter_map(plane_of).min() else {
        return false;
    };
    // One face is the pane. With the other too, daylight would pass through two.
    let glazed = triangles.iter().filter(|own| !closes(own) || plane_of(own) == Some(kept));
    *pieces = glazed
        .map(|own| Piece { material: if closes(own) { glass } else { own.material }, ..own.clone() })
        .collect();
    true
}

/// The bounds of some pieces, once they are turned so that `through` is along Y.
fn bounds_facing(pieces: &[Piece], through: Vec3) -> Aabb {
    let facing_y = Affine3A::from_quat(Quat::from_rotation_arc(through, Vec3::Y));
    union(pieces.iter().map(|piece| piece.bounds_in(&facing_y)))
}

/// `metres` is the length of the piece's unit.
fn is_pane(piece: &Piece, through: Vec3, metres: f32) -> bool {
    let mut piece = piece.clone();
    let facing_y = Quat::from_rotation_arc(through, Vec3::Y);
    piece.transform(&Affine3A::from_scale_rotation_translation(Vec3::splat(metres), facing_y, Vec3::ZERO));
    let size = piece.size();
    // A pane may be a single face.
    let area_facing =
        |way: f32| piece.area_normals().map(|normal| (normal.y * way).max(0.0) / 2.0).sum::<f32>();
    size.y <= MAX_PANE_THICKNESS
        && size.xz().min_element() >= MIN_PANE_WIDTH
        && area_facing(1.0).max(area_facing(-1.0)) >= MIN_FILLED_SHARE * size.x * size.z
        && piece.covers(piece.bounds().center().xz())
}
