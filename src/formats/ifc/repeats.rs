//! Tells when two products have one shape, however their records are numbered, so that it is built once.

use std::sync::{Arc, Mutex, PoisonError};

use glam::DAffine3;
use ifc_lite_core::IfcType;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

use super::shape::Shape;
use super::step::{Entities, EntityId};
use super::styles::Styles;

/// A shape of more records or bytes is not worth reading twice, and one that goes deeper may be circular.
const MAX_RECORDS: usize = 2000;
const MAX_RECORD_BYTES: usize = 1 << 16;
const MAX_DEPTH: usize = 32;
/// Two openings are in one place if their transforms agree to this share of the file's unit.
const SAME_PLACE: f64 = 1e-6;

/// The shapes that have been built, by their signatures. A shape is kept only once it has come twice.
#[derive(Default)]
pub struct Repeats(Mutex<FxHashMap<u128, Option<Arc<Shape>>>>);

impl Repeats {
    pub fn get(&self, signature: u128) -> Option<Arc<Shape>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).get(&signature)?.clone()
    }

    pub fn note(&self, signature: u128, shape: &Shape) {
        let mut all = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry(signature).and_modify(|own| *own = Some(shape.clone().into())).or_default();
    }
}

/// Hashes some representations, each with its place in the product's frame. Gives `None` if they are too large.
pub fn signature(entities: &Entities, styles: &Styles, bodies: &[(EntityId, DAffine3)]) -> Option<u128> {
    let (mut hash, mut reader) = (Xxh3::new(), Reader { entities, styles, known: FxHashMap::default() });
    for (body, place) in bodies {
        hash.update(&reader.hash_of(*body, 0)?.to_le_bytes());
        hash.update(bytemuck::bytes_of(&place.to_cols_array().map(|own| (own / SAME_PLACE).round() as i64)));
    }
    Some(hash.digest128())
}

struct Reader<'a> {
    entities: &'a Entities<'a>,
    styles: &'a Styles,
    known: FxHashMap<EntityId, u128>,
}

impl Reader<'_> {
    /// Hashes a record's text and its style, with each reference replaced by the hash of what it refers to.
    fn hash_of(&mut self, id: EntityId, depth: usize) -> Option<u128> {
        if let Some(&known) = self.known.get(&id) {
            return Some(known);
        }
        let record = self.entities.file.record(id)?;
        // What is shared already goes by its number.
        let is_shared = [
            IfcType::IfcRepresentationMap,
            IfcType::IfcGeometricRepresentationContext,
            IfcType::IfcGeometricRepresentationSubContext,
        ]
        .iter()
        .any(|class| record.starts_with(class.as_str()));
        if is_shared {
            return Some(id.into());
        }
        let is_small = depth < MAX_DEPTH && self.known.len() < MAX_RECORDS && record.len() < MAX_RECORD_BYTES;
        (is_small && !self.styles.face_maps.contains_key(&id)).then_some(())?;
        let mut text = Vec::from(self.styles.of_item.get(&id).map_or(0, |style| style + 1).to_le_bytes());
        for (run, is_outside) in record.split_inclusive('\'').zip([true, false].into_iter().cycle()) {
            let mut pieces = run.split(|own| own == '#' && is_outside);
            text.extend(pieces.next()?.bytes());
            for piece in pieces {
                let (digits, rest) =
                    piece.split_at(piece.find(|own: char| !own.is_ascii_digit()).unwrap_or(piece.len()));
                text.extend(self.hash_of(digits.parse().ok()?, depth + 1)?.to_le_bytes());
                text.extend(rest.bytes());
            }
        }
        Some(*self.known.entry(id).or_insert(xxh3_128(&text)))
    }
}
