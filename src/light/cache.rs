//! Finished light on disk, named by a hash of all that it depends on.
//!
//! Nothing here ever fails: a file that is missing, damaged or of another version is solved again.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use bytemuck::{bytes_of, cast_slice};
use glam::Vec2;
use xxhash_rust::xxh3::{Xxh3, xxh3_64};

use super::layout::WIDTH;
use super::probes::{MOST_PROBES, Probe, Rooms};
use super::reflections::Reflections;
use super::stage::Stage;
use super::{Daylight, LightSolution};
use crate::model::AlphaMode;

/// Raise it with any change to the file, or to the light that the solver finds.
const VERSION: u32 = 3;
const ENDING: &str = "light";
const MOST_BYTES: u64 = 256 << 20;
const PROBE_WORDS: usize = size_of::<Probe>() / 4;
/// The house at the usual moment, so that it is lit from its first second. `scripts/light` makes it.
const BUILT_IN: &[u8] = include_bytes!("../../assets/house.light");

pub struct Cache {
    folder: Option<PathBuf>,
    most_bytes: u64,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Key(u128);

impl Key {
    pub fn of_stage(stage: &Stage) -> Self {
        let (model, mut hash) = (&stage.scene.building, Xxh3::with_seed(VERSION.into()));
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
        hash.update(cast_slice(&stage.layout.sheets[..stage.layout.authored_sheets]));
        Self(hash.digest128())
    }

    /// The sun is rounded, since its last digits differ from one system to the next.
    pub fn under(self, daylight: &Daylight) -> Self {
        let sun = (daylight.to_sun * 2000.0).round().as_ivec3();
        Self(xxhash_rust::xxh3::xxh3_128(format!("{}{sun}{}", self.0, daylight.has_lamps).as_bytes()))
    }
}

impl Cache {
    /// In `ROOMWALK_CACHE`, or else the system's folder for caches.
    pub fn usual() -> Self {
        let named = std::env::var_os("ROOMWALK_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        Self { folder: named.or_else(|| Some(dirs::cache_dir()?.join("roomwalk"))), most_bytes: MOST_BYTES }
    }

    #[cfg(test)]
    pub fn at(folder: Option<&Path>, most_bytes: u64) -> Self {
        Self { folder: folder.map(Path::to_owned), most_bytes }
    }

    fn path(&self, key: Key) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(format!("{:032x}.{ENDING}", key.0)))
    }

    pub fn load(&self, key: Key, stage: &Arc<Stage>, daylight: Daylight) -> Option<LightSolution> {
        decode(BUILT_IN, key, stage, daylight).or_else(|| {
            let path = self.path(key).filter(|path| {
                path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES)
            })?;
            let solution = decode(&fs::read(&path).ok()?, key, stage, daylight)?;
            // The ones that go first are those unused for longest.
            File::options()
                .write(true)
                .open(&path)
                .and_then(|file| file.set_modified(SystemTime::now()))
                .ok();
            Some(solution)
        })
    }

    pub fn save(&self, key: Key, solution: &LightSolution) {
        let Some((path, folder)) = self.path(key).zip(self.folder.as_deref()) else { return };
        let draft = path.with_extension(format!("{}.{ENDING}", std::process::id()));
        let write = || {
            fs::create_dir_all(folder)?;
            File::create(&draft)?.write_all(&encode(key, solution))?;
            fs::rename(&draft, &path)
        };
        if write().is_err() {
            fs::remove_file(&draft).ok();
        }
        self.trim(folder);
    }

    fn trim(&self, folder: &Path) {
        let is_ours = |path: &PathBuf| {
            let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
            name.ends_with(ENDING)
                && name
                    .split('.')
                    .next()
                    .is_some_and(|key| key.len() == 32 && u128::from_str_radix(key, 16).is_ok())
        };
        let paths =
            fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_ours);
        let mut files: Vec<_> = paths.filter_map(|path| Some((path.metadata().ok()?, path))).collect();
        files.sort_by_key(|(file, _)| std::cmp::Reverse(file.modified().ok()));
        let mut total = 0;
        for (file, path) in files {
            total += file.len();
            if total > self.most_bytes {
                fs::remove_file(path).ok();
            }
        }
    }
}

/// The key, a checksum, and then deflated words: the probes' count, their turn and boxes, their pictures,
/// the light and its words. Each word is stored as its difference from the last, a byte at a time.
fn encode(key: Key, LightSolution { light, words, reflections, stage, .. }: &LightSolution) -> Vec<u8> {
    let slots = stage.layout.authored_rows * WIDTH;
    let Rooms { turn, probes } = &reflections.rooms;
    let (count, turn) = ([probes.len() as u32], turn.to_array());
    let parts = [
        &count,
        cast_slice(&turn),
        cast_slice(probes),
        &reflections.pixels[..],
        &light[..slots],
        &words[..slots],
    ];
    let steps = || {
        parts
            .into_iter()
            .flatten()
            .scan(0, |last, &word| Some(word.wrapping_sub(std::mem::replace(last, word))))
    };
    let mut planes = Vec::with_capacity(parts.map(size_of_val).iter().sum());
    (0..4).for_each(|byte| planes.extend(steps().map(|step| step.to_le_bytes()[byte])));
    let packed = miniz_oxide::deflate::compress_to_vec(&planes, 3);
    [&key.0.to_le_bytes()[..], &xxh3_64(&packed).to_le_bytes(), &packed].concat()
}

fn decode(bytes: &[u8], key: Key, stage: &Arc<Stage>, daylight: Daylight) -> Option<LightSolution> {
    let (checksum, packed) = bytes.strip_prefix(&key.0.to_le_bytes())?.split_first_chunk()?;
    let slots = stage.layout.authored_rows * WIDTH;
    let words_for = |probes| {
        3 + probes * PROBE_WORDS + Reflections::size_for(probes).iter().product::<usize>() + 2 * slots
    };
    let packed = Some(packed).filter(|packed| xxh3_64(packed) == u64::from_le_bytes(*checksum))?;
    let planes =
        miniz_oxide::inflate::decompress_to_vec_with_limit(packed, 4 * words_for(MOST_PROBES)).ok()?;
    let (count, mut word) = (planes.len() / 4, 0u32);
    let mut all = (0..count).map(|i| {
        word = word.wrapping_add(u32::from_le_bytes([0, 1, 2, 3].map(|byte| planes[byte * count + i])));
        word
    });
    let probes = all
        .next()
        .map(|probes| probes as usize)
        .filter(|&probes| (1..=MOST_PROBES).contains(&probes) && words_for(probes) == count)?;
    let mut take = |words: usize| all.by_ref().take(words).collect::<Vec<_>>();
    let rooms = Rooms {
        turn: Vec2::from_slice(cast_slice(&take(2))),
        probes: cast_slice(&take(probes * PROBE_WORDS)).to_vec(),
    };
    let reflections =
        Reflections { rooms, pixels: take(Reflections::size_for(probes).iter().product()).into() }.into();
    let [light, words] = [(); 2].map(|()| {
        let mut atlas = take(slots);
        atlas.resize(stage.layout.rows * WIDTH, 0);
        atlas.into()
    });
    Some(LightSolution {
        stage: stage.clone(),
        daylight,
        reflections,
        light,
        words,
        lit_parts: stage.scene.building.parts.len(),
    })
}
