//! The page's triangles. Each piece is kept once, however often and in however many alternatives it is placed.

use bytemuck::cast_slice;
use glam::{Vec2, Vec3, Vec4};
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::columns::{Block, Blocks};
use super::detail::Placement;
use crate::model::{Material, TextureSlot};
use crate::shader_constants::PLASTER_COLOUR;

/// The steps in a metre, and in a texture's repeat.
pub const POSITION_STEPS: u32 = 8192;
const UV_STEPS: u32 = 2048;

/// One cluster at one level of detail, in one colour. It is in metres, at the largest scale at which it is placed.
#[derive(Default, PartialEq, Eq, Hash)]
struct Piece {
    positions: Vec<[i32; 3]>,
    /// The normal in 127ths, and the edge flags.
    normals: Vec<[i32; 4]>,
    uvs: Vec<[i32; 2]>,
    /// The square roots of red, green and blue, and the alpha, as bytes.
    colours: Vec<[i32; 4]>,
    /// The chart, and the halves of what `LightmapCoordinate` has after it.
    light: Vec<[i32; 3]>,
    corners: Vec<[i32; 1]>,
}

#[derive(Default)]
pub struct Pieces(IndexSet<Piece, rustc_hash::FxBuildHasher>);

impl Piece {
    fn of(placement: &Placement, material: &Material, has_our_surfaces: bool) -> Self {
        let Placement { model, instance, level, .. } = *placement;
        let (mesh, prepared) = (&model.meshes[instance.mesh], &model.prepared().meshes[instance.mesh]);
        let range = prepared.clustered.clusters[instance.cluster].levels[level].triangles.clone();
        let (mut piece, mut numbers) = (Self::default(), FxHashMap::default());
        for &corner in
            cast_slice::<_, u32>(&prepared.clustered.triangles[range.start as usize..range.end as usize])
        {
            let number = *numbers.entry(corner).or_insert_with(|| {
                let vertex = prepared.clustered.vertices[corner as usize];
                let attributes = mesh.attributes[vertex.attributes as usize];
                let position = mesh.positions[vertex.position as usize] * prepared.scale;
                piece.positions.push((position * POSITION_STEPS as f32).round().as_ivec3().into());
                let normal = (attributes.unit_normal() / prepared.scale).normalize_or(Vec3::Y);
                piece
                    .normals
                    .push((normal * 127.0).round().as_ivec3().extend(vertex.edge_flags.into()).into());
                let uv = match material.texture(TextureSlot::BaseColour) {
                    // A pattern's coordinates only say where it is left off.
                    _ if material.pattern.is_some() => attributes.uv[0].x * Vec2::X,
                    Some(own) if !material.is_finish => {
                        own.transform.transform_point2(attributes.uv[usize::from(own.second_uv_set)])
                    }
                    _ => Vec2::ZERO,
                };
                piece.uvs.push((uv * UV_STEPS as f32).round().as_ivec2().into());
                let own_colour = Vec4::from(attributes.colour.map(f32::from)) / f32::from(u16::MAX);
                let colour = match material.stand_in.filter(|_| has_our_surfaces) {
                    _ if has_our_surfaces && material.has_plaster && attributes.is_plastered() => {
                        Vec3::from(PLASTER_COLOUR).extend(1.0)
                    }
                    Some(stand_in) => stand_in.extend(1.0),
                    None => material.base_colour * if material.is_finish { Vec4::ONE } else { own_colour },
                };
                let colour = colour.clamp(Vec4::ZERO, Vec4::ONE);
                piece.colours.push(
                    (colour.truncate().map(f32::sqrt).extend(colour.w) * 255.0).round().as_ivec4().into(),
                );
                let [chart, place]: [u32; 2] = bytemuck::cast(vertex.lightmap);
                piece.light.push([chart, place & 0xffff, place >> 16].map(|own| own as i32));
                piece.positions.len() as i32 - 1
            });
            piece.corners.push([number]);
        }
        piece
    }
}

impl Pieces {
    /// Gives the number of a placement's piece.
    pub fn add(&mut self, placement: &Placement, material: &Material, has_our_surfaces: bool) -> usize {
        self.0.insert_full(Piece::of(placement, material, has_our_surfaces)).0
    }

    pub fn write(self, blocks: &mut Blocks) -> Value {
        fn table<const N: usize>(
            block: &mut Block,
            all: &Pieces,
            of: fn(&Piece) -> &Vec<[i32; N]>,
            steps: u32,
        ) -> Value {
            let mut table = block.whole(&Vec::from_iter(all.0.iter().flat_map(of).copied()));
            table["steps"] = steps.into();
            table
        }
        let mut block = Block::default();
        let sizes =
            Vec::from_iter(self.0.iter().map(|own| [own.positions.len() as i32, own.corners.len() as i32]));
        json!({
            "sizes": block.whole(&sizes),
            "positions": table(&mut block, &self, |own| &own.positions, POSITION_STEPS),
            "normals": table(&mut block, &self, |own| &own.normals, 1),
            "uvs": table(&mut block, &self, |own| &own.uvs, UV_STEPS),
            "colours": table(&mut block, &self, |own| &own.colours, 1),
            "light": table(&mut block, &self, |own| &own.light, 1),
            "corners": table(&mut block, &self, |own| &own.corners, 1),
            "block": blocks.add(block),
        })
    }
}
