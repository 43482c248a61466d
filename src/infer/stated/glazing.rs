//! Finds the panes of a window whose file gives it no glass, as one with no colours does.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;

use super::pieces::{self, Drawn, Piece};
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
    done: FxHashMap<Vec<Drawn>, Vec<Drawn>>,
}

impl Glazier {
    /// Adds one window's `instances` to the model, with their panes in glass.
    pub fn add(&mut self, authored: &mut AuthoredModel, instances: &[MeshInstance]) {
        let node = instances[0].node;
        let metres = authored.metres_per_unit.unwrap_or(1.0) * authored.nodes[node].transform.x_axis.length();
        let glazed = self.done.entry(pieces::drawn_by(instances)).or_insert_with_key(|drawn| {
            let mut pieces = pieces::pieces_of(authored, drawn);
            let has_glass =
                drawn.iter().any(|&(_, material)| authored.materials[material].alpha == AlphaMode::Blend);
            // A sill is a thin board too, but does not lie in the window's plane.
            let through =
                pieces::dominant(pieces.iter().flat_map(Piece::area_normals)).filter(|_| !has_glass);
            for piece in pieces
                .iter_mut()
                .filter(|piece| through.is_some_and(|through| is_pane(piece, through, metres as f32)))
            {
                piece.material = *self.glass.get_or_insert_with(|| {
                    authored.materials.push(Material::glass());
                    authored.materials.len() - 1
                });
            }
            pieces::add_meshes(authored, pieces)
        });
        pieces::add_instances(authored, node, glazed);
    }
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
