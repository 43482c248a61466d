//! The `.zip` that a model site hands out. Nothing is unpacked to disk.

use std::io::{Cursor, Read};
use std::sync::{Mutex, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};
use zip::ZipArchive;

use super::resources::FileSource;
use super::{foreign, limits};

/// A zip file with a model in it, and perhaps that model's textures and buffers.
pub struct Archive<'a> {
    unpacker: Mutex<Unpacker<'a>>,
    /// Each entry's path, with forward slashes.
    names: Vec<String>,
    /// The entry that is opened.
    model: usize,
    has_other_models: bool,
    neighbours: OnceLock<Vec<String>>,
}

struct Unpacker<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    bytes_unpacked: u64,
}

impl<'a> Archive<'a> {
    pub fn recognises(bytes: &[u8]) -> bool {
        bytes.starts_with(b"PK\x03\x04")
    }

    /// An archive's model is the file with one of these `extensions` that is nearest to the top, and then the first by
    /// name.
    pub fn open(bytes: &'a [u8], extensions: &[&str]) -> Result<Self> {
        let mut zip = ZipArchive::new(Cursor::new(bytes)).context("the zip file is damaged or cut short")?;
        let mut names = Vec::new();
        for i in 0..zip.len() {
            let entry = zip.by_index_raw(i)?;
            // Many programs write UTF-8 names without saying so.
            let name = std::str::from_utf8(entry.name_raw())
                .map_or_else(|_| entry.name().map(|name| name.to_string()), |name| Ok(name.to_owned()));
            names.push(name?.replace('\\', "/"));
        }
        let is_model = |name: &str| {
            let is_from_finder = name.split('/').any(|part| part == "__MACOSX" || part.starts_with("._"));
            let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
            !is_from_finder && extensions.iter().any(|known| extension.eq_ignore_ascii_case(known))
        };
        let models = (0..names.len()).filter(|&i| is_model(&names[i]));
        let Some(model) = models.clone().min_by_key(|&i| (names[i].matches('/').count(), &names[i])) else {
            match names.iter().find_map(|name| Some((name, foreign::conversion_advice(name)?))) {
                Some((name, advice)) => {
                    bail!("the zip file holds no model that is read, but {name:?}: {advice}")
                }
                None => bail!("the zip file holds no .ifc, .glb, .gltf, .fbx, .obj or .dae file"),
            }
        };
        let has_other_models = models.count() > 1;
        Ok(Self {
            unpacker: Mutex::new(Unpacker { zip, bytes_unpacked: 0 }),
            names,
            model,
            has_other_models,
            neighbours: OnceLock::new(),
        })
    }

    /// Says which model is opened, if there was a choice.
    pub fn warning(&self) -> Option<String> {
        let name = &self.names[self.model];
        self.has_other_models
            .then(|| format!("the zip file holds several models, and {name:?} is the one opened"))
    }

    pub fn unpack_model(&self) -> Result<Vec<u8>> {
        self.unpack(self.model).with_context(|| format!("cannot unpack {:?}", self.names[self.model]))
    }

    fn unpack(&self, index: usize) -> Result<Vec<u8>> {
        let Unpacker { zip, bytes_unpacked } =
            &mut *self.unpacker.lock().map_err(|_| anyhow!("the zip file is damaged"))?;
        let entry = zip.by_index(index)?;
        let size = entry.size();
        *bytes_unpacked = bytes_unpacked.saturating_add(size);
        ensure!(
            *bytes_unpacked <= limits::FILE_BYTES,
            "the zip file unpacks to more than {} GiB",
            limits::FILE_BYTES >> 30
        );
        // The stated size is not trusted to be the real one.
        let mut bytes = Vec::new();
        entry.take(size + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 == size, "it is not the size that the zip file states");
        Ok(bytes)
    }
}

impl FileSource for Archive<'_> {
    fn read(&self, path: &str) -> Option<Result<Vec<u8>>> {
        let mut parts: Vec<_> = self.names[self.model].split('/').collect();
        parts.pop();
        for part in path.split('/').filter(|part| !["", "."].contains(part)) {
            match part {
                ".." => _ = parts.pop()?,
                _ => parts.push(part),
            }
        }
        let wanted = parts.join("/");
        let exact = self.names.iter().position(|name| *name == wanted);
        let found =
            exact.or_else(|| self.names.iter().position(|name| name.to_lowercase() == wanted.to_lowercase()));
        found.map(|index| self.unpack(index))
    }

    fn neighbours(&self) -> &[String] {
        self.neighbours.get_or_init(|| {
            let to_top = "../".repeat(self.names[self.model].matches('/').count());
            self.names.iter().map(|name| format!("{to_top}{name}")).collect()
        })
    }
}
