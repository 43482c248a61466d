//! Keeps a large IFC file's finished model on disk, so that the file opens at once the next time.
//!
//! An entry is named by the file's content, by the options, and by this very program, since any other may read the file
//! differently. One that is missing or damaged is made again.

use std::sync::{Arc, LazyLock};

use rustc_hash::{FxHashMap, FxHashSet};
use xxhash_rust::xxh3::xxh3_128;

use crate::disk_cache::DiskCache;
use crate::model::authored::AuthoredModel;
use crate::model::{ElementId, Model, Properties};

/// A smaller file is read as fast as its entry would be.
pub const MIN_FILE_BYTES: usize = 1 << 20;
const MAX_BYTES: u64 = 4 << 30;

static PROGRAM: LazyLock<Option<String>> = LazyLock::new(|| {
    let file = std::env::current_exe().ok()?.metadata().ok()?;
    Some(format!("{} {:?}", file.len(), file.modified().ok()?))
});

/// The texts of all property sets, and for each element and then each room the numbers of its sets' texts.
type PropertyTable = (Vec<Arc<str>>, Vec<Vec<[u32; 3]>>);

fn cache() -> DiskCache {
    DiskCache::usual("import", MAX_BYTES)
}

fn key(what: &str) -> Option<u128> {
    Some(xxh3_128(format!("{} {what}", PROGRAM.as_ref()?).as_bytes()))
}

/// The ids that a file states, if it has been read before.
pub fn stated_ids(content_hash: &str) -> Option<FxHashSet<ElementId>> {
    postcard::from_bytes(&cache().load(key(content_hash)?)?).ok()
}

pub fn keep_stated_ids(content_hash: &str, authored: &AuthoredModel) {
    let ids = Vec::from_iter(authored.stated_ids());
    key(content_hash)
        .zip(postcard::to_stdvec(&ids).ok())
        .into_iter()
        .for_each(|(key, bytes)| cache().save(key, &bytes));
}

/// `recipe` tells one model from another.
pub fn model(recipe: &str) -> Option<Model> {
    let (mut model, (texts, sets)): (Model, PropertyTable) =
        postcard::from_bytes(&cache().load(key(recipe)?)?).ok()?;
    let owners = model
        .elements
        .iter_mut()
        .map(|own| &mut own.properties)
        .chain(model.rooms.iter_mut().map(|own| &mut own.properties));
    for (properties, sets) in owners.zip(sets) {
        *properties = Properties::of_packed(
            sets.iter().map(|set| set.map(|text| texts[text as usize].clone())).collect(),
        );
    }
    Some(model)
}

/// The model must have no images.
pub fn keep_model(recipe: &str, model: &Model) {
    let (mut texts, mut numbers) = (Vec::new(), FxHashMap::default());
    let mut number_of = |text: &Arc<str>| {
        *numbers.entry(text.as_ptr()).or_insert_with(|| {
            texts.push(text.clone());
            texts.len() as u32 - 1
        })
    };
    let owners =
        model.elements.iter().map(|own| &own.properties).chain(model.rooms.iter().map(|own| &own.properties));
    let sets = owners
        .map(|own| own.packed().iter().map(|set| set.each_ref().map(&mut number_of)).collect())
        .collect();
    let table: PropertyTable = (texts, sets);
    key(recipe).into_iter().for_each(|key| {
        cache().save_with(key, |file| {
            postcard::to_io(&(model, &table), file).map(drop).map_err(std::io::Error::other)
        })
    });
}
