//! The building itself, for a page in which it is walked.

use anyhow::{Result, bail, ensure};
use glam::{Affine3A, Vec3};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::columns::{Block, Blocks};
use super::detail::{self, MAX_TRIANGLES, Placement};
use super::materials::{MAX_TEXTURES, Materials};
use super::pieces::{POSITION_STEPS, Pieces};
use super::{Extent, light};
use crate::appearance::{Appearance, Look};
use crate::light::LightSolution;
use crate::math::BoundingVolume;
use crate::model::{LeafMotion, ObjectKind};
use crate::render_scene::PosedModel;
use crate::sim::reach::Floor;
use crate::sim::{World, usual_swing};

const MATRIX_STEPS: u32 = 1 << 22;

/// What the alternatives share.
pub struct Walk {
    appearance: Appearance,
    pieces: Pieces,
    materials: Materials,
}

/// One alternative's triangles, which wait for their light.
pub struct Shapes<'a> {
    placements: Vec<Placement<'a>>,
    /// Each placement's piece and material.
    numbers: Vec<[usize; 2]>,
}

impl Walk {
    pub fn new(appearance: Appearance) -> Self {
        Self { appearance, pieces: Pieces::default(), materials: Materials::default() }
    }

    /// Fails if they are too much for a page.
    pub fn shapes<'a>(&mut self, models: &'a [PosedModel], extent: &Extent) -> Result<Shapes<'a>> {
        let placements = match detail::choose(models, extent) {
            Ok(placements) => placements,
            Err(count) => bail!(
                extent.refusal(&format!("it needs {count} triangles, and a headset draws {MAX_TRIANGLES}"))
            ),
        };
        let (has_ours, mut materials, mut pieces) =
            (self.appearance.has_patterns, FxHashMap::default(), FxHashMap::default());
        let numbers = placements.iter().map(|placement| {
            let Placement { model, instance, level, .. } = *placement;
            let material = &model.materials[model.parts[instance.part].material];
            let (address, cluster) = (std::ptr::from_ref(material), (instance.mesh, instance.cluster, level));
            [
                *pieces
                    .entry((address, cluster))
                    .or_insert_with(|| self.pieces.add(placement, material, has_ours)),
                *materials.entry(address).or_insert_with(|| self.materials.add(model, material, has_ours)),
            ]
        });
        let (numbers, count) = (Vec::from_iter(numbers), self.materials.texture_count());
        ensure!(
            count <= MAX_TEXTURES,
            extent.refusal(&format!("it has {count} textures, and a page holds {MAX_TEXTURES}"))
        );
        Ok(Shapes { placements, numbers })
    }

    /// Gives what the page is told of one alternative. The `lights` have one layout, and the day's comes first.
    pub fn alternative(
        &self,
        world: &World,
        Shapes { placements, numbers }: Shapes,
        floor: &Floor,
        lights: &[&LightSolution],
        (extent, blocks): (&Extent, &mut Blocks),
    ) -> Result<Value> {
        let (scene, mut block) = (&world.scene, Block::default());
        let first_chart = |own: &Placement| own.part.map_or(0, |part| lights[0].first_charts()[part]);
        let lacks_light = |own: &Placement| {
            own.part.is_some_and(|part| {
                let is_still = scene.part(part).owner.is_none_or(|owner| !scene.object(owner).is_dynamic);
                is_still
                    && own.casts_shadow
                    && !scene.material_of(part).unlit
                    && extent.rooms.contains(&own.bounds)
            }) && first_chart(own) == 0
        };
        ensure!(!placements.iter().any(lacks_light), extent.refusal("it is too large to be lit all at once"));

        let leaves = scene.building.objects.iter().enumerate().filter_map(|(id, object)| match object.kind {
            ObjectKind::Door(leaf)
                if leaf.motion != LeafMotion::StandsOpen && extent.has_height(leaf.hinge.y + 1.0) =>
            {
                Some((id, leaf))
            }
            _ => None,
        });
        let leaves = Vec::from_iter(leaves);
        let doors = leaves.iter().map(|&(id, leaf)| {
            let slide = match leaf.motion {
                LeafMotion::Slides => -leaf.span,
                LeafMotion::Lifts => Vec3::Y * leaf.height,
                _ => Vec3::ZERO,
            };
            json!({
                "hinge": leaf.hinge,
                "span": leaf.span,
                "slide": slide,
                "swing": usual_swing(world, id, leaf).unwrap_or(0.0),
                "swingsEitherWay": leaf.motion == LeafMotion::SwingsEitherWay,
            })
        });
        let rows = placements.iter().zip(numbers).map(|(own, [piece, material])| {
            let door = own.owner.and_then(|owner| leaves.binary_search_by_key(&owner, |own| own.0).ok());
            let is_of_building =
                own.part.is_some_and(|part| part < scene.building.parts.len()) && own.casts_shadow;
            let flags = [
                own.instance.culls_backs,
                own.casts_shadow,
                own.part.is_none(),
                is_of_building,
                own.instance.is_closed,
            ];
            let flags = (0..).zip(flags).map(|(bit, is_set)| usize::from(is_set) << bit).sum();
            [
                piece,
                material,
                first_chart(own) as usize,
                door.map_or(0, |own| own + 1),
                own.instance.layer.into(),
                flags,
            ]
            .map(|own| own as i32)
        });
        let transforms = Vec::from_iter(placements.iter().map(|own| {
            own.transform * Affine3A::from_scale(own.model.prepared().meshes[own.instance.mesh].scale.recip())
        }));
        let has_edges = self.appearance.look == Look::Real && scene.building.is_plain_building();
        Ok(json!({
            "placements": block.whole(&Vec::from_iter(rows)),
            "matrices": block.real(MATRIX_STEPS, &Vec::from_iter(transforms.iter().map(|own| own.matrix3.to_cols_array()))),
            "translations": block.real(POSITION_STEPS, &Vec::from_iter(transforms.iter().map(|own| own.translation.to_array()))),
            "floor": block.whole(&floor.places()),
            "charts": light::charts(&mut block, lights[0]),
            "doors": Vec::from_iter(doors),
            "isPlain": has_edges,
            "lights": Vec::from_iter(lights.iter().map(|own| light::write(own, &self.appearance, blocks))),
            "block": blocks.add(block),
        }))
    }

    /// Gives what the page is told of all the alternatives.
    pub fn finish(self, blocks: &mut Blocks) -> Result<Value> {
        let Appearance { look, white_balance, .. } = self.appearance;
        Ok(json!({
            "pieces": self.pieces.write(blocks),
            "materials": self.materials.write(blocks)?,
            "look": look,
            "grade": self.appearance.grade(),
            "adaptsToColour": look == Look::Real && white_balance.is_none(),
        }))
    }
}
