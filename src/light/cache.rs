//! Finished light on disk. An entry that is missing, damaged or of another version is solved again.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use bytemuck::{bytes_of, cast_slice};
use glam::Vec2;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::probes::{Probe, ProbeSet};
use super::reflections::Reflections;
use super::sky::Daylight;
use super::solution::LightSolution;
use super::traced_scene::TracedScene;
use crate::disk_cache::{self, DiskCache};
use crate::model::AlphaMode;
use crate::shader_constants::{ATLAS_WIDTH, MAX_PROBES};

/// Raise it with any change to the file, or to the light that the solver finds.
const VERSION: u32 = 5;
const EXTENSION: &str = "light";
const MAX_BYTES: u64 = 256 << 20;
/// The sun's direction is rounded to this many steps a unit, since its last digits differ from system to system.
const SUN_STEPS: f32 = 2000.0;
/// The level may be from 0 to 10. Higher levels take much longer, and save little.
const COMPRESSION_LEVEL: u8 = 3;
/// Sizes in 32-bit words: of the probes' count and turn, and of one probe.
const HEADER_WORDS: usize = 3;
const PROBE_WORDS: usize = size_of::<Probe>() / size_of::<u32>();
/// The house at the default time and place, so that it is lit from its first second. `scripts/light` makes it.
const BUILT_IN: &[u8] = include_bytes!("../../assets/house.light");

/// A folder of solutions, each for a building as authored, under one daylight.
pub struct LightCache(DiskCache);

/// A hash of all that a solution depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct CacheKey(pub u128);

/// Where a folder of caches has an entry, or would have.
pub fn cache_file(folder: &Path, key: u128) -> PathBuf {
    folder.join(disk_cache::entry_name(key, EXTENSION))
}

impl CacheKey {
    /// Hashes the building and its place in the atlas. Additions are left out, as they are from the cache.
    pub fn of_building(traced: &TracedScene) -> Self {
        let (model, mut hash) = (&traced.scene.building, Xxh3::with_seed(VERSION.into()));
        for mesh in &model.meshes {
            for bytes in
                [cast_slice(&mesh.positions), cast_slice(&mesh.attributes), cast_slice(&mesh.triangles)]
            {
                hash.update(bytes);
            }
        }
        model.images.iter().flatten().for_each(|image| hash.update(&image.hash.to_le_bytes()));
        let number = |index: Option<usize>| index.map_or(0, |index| index as u64 + 1);
        for part in &model.parts {
            hash.update(bytes_of(&part.transform.to_cols_array()));
            let is_door = part.owner.is_some_and(|owner| model.objects[owner].is_door());
            let (mesh, material) = (part.mesh as u64, part.material as u64);
            hash.update(bytes_of(&[
                mesh,
                material,
                number(part.owner),
                is_door.into(),
                part.is_backdrop.into(),
            ]));
        }
        for material in &model.materials {
            let cutoff = match material.alpha {
                AlphaMode::Opaque => f32::MIN,
                AlphaMode::Mask { cutoff } => cutoff,
                AlphaMode::Blend => f32::MAX,
            };
            hash.update(bytes_of(&material.base_colour));
            hash.update(bytes_of(&material.emissive));
            material.stand_in.iter().for_each(|colour| hash.update(bytes_of(colour)));
            hash.update(bytes_of(&[material.metallic, material.roughness, material.transmission, cutoff]));
            hash.update(&[material.double_sided.into(), material.unlit.into(), material.is_cad_glass.into()]);
            for texture in &material.textures {
                hash.update(bytes_of(&number(texture.map(|texture| texture.image))));
                if let Some(texture) = texture {
                    hash.update(bytes_of(&texture.transform.to_cols_array()));
                    hash.update(&[texture.second_uv_set.into()]);
                }
            }
        }
        for lamp in &model.lamps {
            let (outer, inner) = lamp.cone.map_or((-1.0, -1.0), |cone| (cone.cos_outer, cone.cos_inner));
            hash.update(bytes_of(&[lamp.position, lamp.direction, lamp.candela]));
            hash.update(bytes_of(&[lamp.range, outer, inner]));
            hash.update(bytes_of(&number(lamp.owner)));
        }
        hash.update(&[model.lamps.iter().any(|lamp| lamp.waits_for_dusk).into()]);
        hash.update(cast_slice(&traced.atlas.sheets[..traced.atlas.building_charts]));
        Self(hash.digest128())
    }

    /// The key for this building under one daylight.
    pub fn under(self, daylight: &Daylight) -> Self {
        let sun = (daylight.to_sun * SUN_STEPS).round().as_ivec3();
        let sky = if daylight.is_overcast { "overcast" } else { "" };
        Self(xxh3_128(format!("{}{sun}{}{sky}", self.0, daylight.has_lamps).as_bytes()))
    }
}

impl LightCache {
    pub fn usual() -> Self {
        Self(DiskCache::usual(EXTENSION, MAX_BYTES))
    }

    /// With no folder, only the built-in light is found.
    #[cfg(test)]
    pub fn at(folder: Option<&Path>, max_bytes: u64) -> Self {
        Self(DiskCache { folder: folder.map(Into::into), extension: EXTENSION, max_bytes })
    }

    /// The solution has no light for any addition.
    pub fn load(
        &self,
        key: CacheKey,
        traced: &Arc<TracedScene>,
        daylight: Daylight,
    ) -> Option<LightSolution> {
        match DiskCache::contents_of(BUILT_IN, key.0) {
            Some(built_in) => decode(built_in, traced, daylight),
            None => decode(&self.0.load(key.0)?, traced, daylight),
        }
    }

    pub fn save(&self, key: CacheKey, solution: &LightSolution) {
        self.0.save(key.0, &encode(solution));
    }

    pub fn tidy(&self) {
        self.0.tidy();
    }
}

/// An entry is deflated 32-bit words: the probes' count and turn, the probes, the
/// reflections, and the building's rows of the lightmap, of its metadata and of its specular layer.
///
/// Encodes a solution so that it deflates well: each word is stored as its difference from the last, and all the words'
/// first bytes come before all their second ones, and so on.
fn encode(solution: &LightSolution) -> Vec<u8> {
    let LightSolution { light, metadata, specular, reflections, traced, .. } = solution;
    let texels = traced.atlas.building_rows * ATLAS_WIDTH;
    let ProbeSet { turn, probes } = &reflections.rooms;
    let header: [u32; HEADER_WORDS] = [probes.len() as u32, turn.x.to_bits(), turn.y.to_bits()];
    let sections = [
        &header,
        cast_slice(probes),
        &reflections.pixels[..],
        &light[..texels],
        &metadata[..texels],
        &specular[..texels],
    ];
    let differences = || {
        let words = sections.into_iter().flatten();
        words.scan(0, |last, &word| Some(word.wrapping_sub(std::mem::replace(last, word))))
    };
    let mut planes = Vec::with_capacity(sections.map(size_of_val).iter().sum());
    for byte in 0..size_of::<u32>() {
        planes.extend(differences().map(|difference| difference.to_le_bytes()[byte]));
    }
    miniz_oxide::deflate::compress_to_vec(&planes, COMPRESSION_LEVEL)
}

fn decode(deflated: &[u8], traced: &Arc<TracedScene>, daylight: Daylight) -> Option<LightSolution> {
    let texels = traced.atlas.building_rows * ATLAS_WIDTH;
    let reflection_texels = |probes| Reflections::size_for(probes).iter().product::<usize>();
    let words_for = |probes| HEADER_WORDS + probes * PROBE_WORDS + reflection_texels(probes) + 3 * texels;
    let max_bytes = size_of::<u32>() * words_for(MAX_PROBES);
    let planes = miniz_oxide::inflate::decompress_to_vec_with_limit(deflated, max_bytes).ok()?;
    let word_count = planes.len() / size_of::<u32>();
    let mut words = (0..word_count).scan(0u32, |word, i| {
        *word =
            word.wrapping_add(u32::from_le_bytes(std::array::from_fn(|byte| planes[byte * word_count + i])));
        Some(*word)
    });
    let probe_count = words.next()? as usize;
    if !(1..=MAX_PROBES).contains(&probe_count) || words_for(probe_count) != word_count {
        return None;
    }
    let turn = Vec2::new(f32::from_bits(words.next()?), f32::from_bits(words.next()?));
    let mut take = |count: usize| words.by_ref().take(count).collect::<Vec<_>>();
    let probes = ProbeSet { turn, probes: cast_slice(&take(probe_count * PROBE_WORDS)).to_vec() };
    let reflections =
        Reflections { rooms: probes, pixels: take(reflection_texels(probe_count)).into() }.into();
    let mut take_layer = || {
        let mut layer = take(texels);
        layer.resize(traced.atlas.rows * ATLAS_WIDTH, 0);
        layer.into()
    };
    let ([light, metadata, specular], lit_parts) =
        ([(); 3].map(|()| take_layer()), traced.scene.building.parts.len());
    Some(LightSolution {
        traced: traced.clone(),
        daylight,
        reflections,
        light,
        metadata,
        specular,
        first_charts: traced.atlas.first_chart[..lit_parts].into(),
    })
}
