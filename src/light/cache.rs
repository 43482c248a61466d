//! Finished light on disk, in files named by a hash of all that it depends on.
//!
//! Nothing here ever fails: a file that is missing, damaged or of another version is solved again.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use bytemuck::{bytes_of, cast_slice};
use glam::Vec2;
use xxhash_rust::xxh3::{Xxh3, xxh3_64, xxh3_128};

use super::probes::{Probe, ProbeSet};
use super::reflections::Reflections;
use super::sky::Daylight;
use super::solution::LightSolution;
use super::traced_scene::TracedScene;
use crate::model::AlphaMode;
use crate::shader_constants::{ATLAS_WIDTH, MAX_PROBES};

/// Raise it with any change to the file, or to the light that the solver finds.
const VERSION: u32 = 3;
/// An entry is named `KEY.light`. While it is being written it is a draft, `KEY.RANDOM.light`.
const EXTENSION: &str = "light";
const KEY_DIGITS: usize = 32;
/// A draft older than this was left by a program that was killed. A younger one may be a running program's.
const ABANDONED_AFTER: Duration = Duration::from_secs(60);
const MAX_BYTES: u64 = 256 << 20;
/// The sun's direction is rounded to this many steps a unit, since its last digits differ from system to system.
const SUN_STEPS: f32 = 2000.0;
/// From 0 to 10. Higher levels take much longer, and save little.
const COMPRESSION_LEVEL: u8 = 3;
/// Sizes in 32-bit words: of the probes' count and turn, and of one probe.
const HEADER_WORDS: usize = 3;
const PROBE_WORDS: usize = size_of::<Probe>() / size_of::<u32>();
/// The house at the default time and place, so that it is lit from its first second. `scripts/light` makes it.
const BUILT_IN: &[u8] = include_bytes!("../../assets/house.light");

/// A folder of solutions, each for a building as authored, under one daylight.
pub struct LightCache {
    /// With `None`, only the built-in light is found.
    folder: Option<PathBuf>,
    max_bytes: u64,
}

/// A hash of all that a solution depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct CacheKey(u128);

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
        model.images.iter().flatten().for_each(|image| hash.update(image));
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
            hash.update(bytes_of(&[material.metallic, material.roughness, cutoff]));
            hash.update(&[material.double_sided.into(), material.unlit.into()]);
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
        hash.update(&[model.lamps_wait_for_dusk.into()]);
        hash.update(cast_slice(&traced.atlas.sheets[..traced.atlas.building_charts]));
        Self(hash.digest128())
    }

    /// The key for this building under one daylight.
    pub fn under(self, daylight: &Daylight) -> Self {
        let sun = (daylight.to_sun * SUN_STEPS).round().as_ivec3();
        Self(xxh3_128(format!("{}{sun}{}", self.0, daylight.has_lamps).as_bytes()))
    }

    fn file_stem(self) -> String {
        format!("{:0KEY_DIGITS$x}", self.0)
    }
}

impl LightCache {
    /// In `ROOMWALK_CACHE`, or else the system's folder for caches.
    pub fn usual() -> Self {
        let named = std::env::var_os("ROOMWALK_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Self { folder: named.or_else(|| Some(dirs::cache_dir()?.join("roomwalk"))), max_bytes: MAX_BYTES }
    }

    #[cfg(test)]
    pub fn at(folder: Option<&Path>, max_bytes: u64) -> Self {
        Self { folder: folder.map(Path::to_owned), max_bytes }
    }

    /// The solution has no light for any addition.
    pub fn load(
        &self,
        key: CacheKey,
        traced: &Arc<TracedScene>,
        daylight: Daylight,
    ) -> Option<LightSolution> {
        decode(BUILT_IN, key, traced, daylight).or_else(|| {
            let path = entry_path(self.folder.as_ref()?, key);
            path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_BYTES)?;
            let solution = decode(&fs::read(&path).ok()?, key, traced, daylight)?;
            // So that `tidy` sees that it has been used.
            File::options()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_modified(SystemTime::now()))
                .ok();
            Some(solution)
        })
    }

    /// Writes a draft and renames it, so that no program ever reads half a file.
    pub fn save(&self, key: CacheKey, solution: &LightSolution) {
        let Some(folder) = &self.folder else { return };
        let (bytes, prefix, suffix) = (encode(key, solution), key.file_stem() + ".", format!(".{EXTENSION}"));
        let write = || -> io::Result<File> {
            fs::create_dir_all(folder)?;
            let mut draft = tempfile::Builder::new().prefix(&prefix).suffix(&suffix).tempfile_in(folder)?;
            draft.write_all(&bytes)?;
            Ok(draft.persist(entry_path(folder, key))?)
        };
        write().ok();
        self.tidy();
    }

    /// Deletes abandoned drafts, and the least recently used entries once the cache is too large.
    /// The folder may be the user's choice, so a file with any other name is left alone.
    pub fn tidy(&self) {
        let mut entries = Vec::new();
        for file in self.folder.iter().flat_map(fs::read_dir).flatten().flatten() {
            let (name, Ok(metadata)) = (file.file_name(), file.metadata()) else { continue };
            let is_key =
                |text: &str| text.len() == KEY_DIGITS && text.bytes().all(|byte| byte.is_ascii_hexdigit());
            let age = metadata.modified().ok().and_then(|time| time.elapsed().ok());
            match name.to_string_lossy().split('.').collect::<Vec<_>>()[..] {
                [key, EXTENSION] if is_key(key) => entries.push((metadata, file.path())),
                [key, _, EXTENSION] if is_key(key) && age > Some(ABANDONED_AFTER) => {
                    _ = fs::remove_file(file.path())
                }
                _ => {}
            }
        }
        entries.sort_by_key(|(metadata, _)| Reverse(metadata.modified().ok()));
        let mut total_bytes = 0;
        for (metadata, path) in entries {
            total_bytes += metadata.len();
            if total_bytes > self.max_bytes {
                fs::remove_file(path).ok();
            }
        }
    }
}

fn entry_path(folder: &Path, key: CacheKey) -> PathBuf {
    folder.join(key.file_stem()).with_extension(EXTENSION)
}

/// A file is the key, a checksum, and then deflated 32-bit words: the probes' count and turn, the probes, the
/// reflections, and the building's rows of the lightmap and of its metadata.
///
/// So that they deflate well, each word is stored as its difference from the last, and all the words' first bytes
/// come before all their second ones, and so on.
fn encode(key: CacheKey, solution: &LightSolution) -> Vec<u8> {
    let LightSolution { light, words: metadata, reflections, traced, .. } = solution;
    let texels = traced.atlas.building_rows * ATLAS_WIDTH;
    let ProbeSet { turn, probes } = &reflections.rooms;
    let header: [u32; HEADER_WORDS] = [probes.len() as u32, turn.x.to_bits(), turn.y.to_bits()];
    let sections =
        [&header, cast_slice(probes), &reflections.pixels[..], &light[..texels], &metadata[..texels]];
    let differences = || {
        let words = sections.into_iter().flatten();
        words.scan(0, |last, &word| Some(word.wrapping_sub(std::mem::replace(last, word))))
    };
    let mut planes = Vec::with_capacity(sections.map(size_of_val).iter().sum());
    for byte in 0..size_of::<u32>() {
        planes.extend(differences().map(|difference| difference.to_le_bytes()[byte]));
    }
    let deflated = miniz_oxide::deflate::compress_to_vec(&planes, COMPRESSION_LEVEL);
    [&key.0.to_le_bytes()[..], &xxh3_64(&deflated).to_le_bytes(), &deflated].concat()
}

fn decode(
    bytes: &[u8],
    key: CacheKey,
    traced: &Arc<TracedScene>,
    daylight: Daylight,
) -> Option<LightSolution> {
    let (checksum, deflated) = bytes.strip_prefix(&key.0.to_le_bytes())?.split_first_chunk()?;
    if xxh3_64(deflated) != u64::from_le_bytes(*checksum) {
        return None;
    }
    let texels = traced.atlas.building_rows * ATLAS_WIDTH;
    let reflection_texels = |probes| Reflections::size_for(probes).iter().product::<usize>();
    let words_for = |probes| HEADER_WORDS + probes * PROBE_WORDS + reflection_texels(probes) + 2 * texels;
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
    let (light, metadata, lit_parts) = (take_layer(), take_layer(), traced.scene.building.parts.len());
    Some(LightSolution { traced: traced.clone(), daylight, reflections, light, words: metadata, lit_parts })
}
