//! Pairs the elements of two revisions: by their stated ids, and then by shape and place.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::shapes::{Piece, Shape};
use crate::math::{Aabb, BoundingVolume};
use crate::model::{Element, is_given_name};

/// Centroids further apart than this many metres are not in one place.
const SAME_PLACE: f32 = 0.05;
/// An element that was drawn again in another shape shares at least this much of its box with the old one.
const LEAST_OVERLAP: f32 = 0.4;
/// A box is loosened by this many metres, so that a sheet has a volume.
const BOX_MARGIN: f32 = 0.05;
/// An element that has moved is looked for among this many of the nearest of its size.
const MOST_LOOKALIKES: usize = 8;

/// For each earlier piece, the later one that it has become.
pub struct Matching<'a> {
    old: &'a [Piece<'a>],
    new: &'a [Piece<'a>],
    pub partners: Vec<Option<usize>>,
    pub is_taken: Vec<bool>,
}

fn element<'a>(piece: &Piece<'a>) -> &'a Element {
    piece.world.scene.element(piece.element)
}

impl<'a> Matching<'a> {
    pub fn of(old: &'a [Piece<'a>], new: &'a [Piece<'a>]) -> Self {
        let mut matching =
            Self { old, new, partners: vec![None; old.len()], is_taken: vec![false; new.len()] };
        matching.by_id(|was, is| !was.guessed.id && !is.guessed.id);
        // Where most ids have held, a thing with a new id in a new place is a new thing.
        let have_ids_held = 2 * matching.partners.iter().flatten().count() > old.len().min(new.len());
        let x = |shape: &Shape| shape.centroid.x;
        matching.by_shape(
            x,
            |_| SAME_PLACE,
            |was, candidates| {
                let is_near =
                    |own: &&(usize, Shape)| own.1.centroid.distance(shape_of(was).centroid) < SAME_PLACE;
                let same = candidates.iter().filter(is_near).filter(|own| was.coincides_with(&new[own.0]));
                same.map(|&(own, _)| (own, f32::from(element(was).class != element(&new[own]).class)))
                    .collect()
            },
        );
        // An id that was made up from a node's number says nothing.
        matching.by_id(|was, is| is_given_name(&was.name) && was.name == is.name);
        matching.by_shape(
            |shape| shape.area.ln(),
            |_| 0.05,
            |was, candidates| {
                let distance =
                    |own: &(usize, Shape)| (own.0, own.1.centroid.distance(shape_of(was).centroid));
                let may_have_moved = element(was).guessed.id || !have_ids_held;
                let mut nearest = Vec::from_iter(candidates.iter().filter(|_| may_have_moved).map(distance));
                nearest.sort_by(|a, b| a.1.total_cmp(&b.1));
                nearest.truncate(MOST_LOOKALIKES);
                nearest
                    .retain(|&(own, _)| is_of_one_kind(was, &new[own]) && was.motion_to(&new[own]).is_some());
                nearest
            },
        );
        matching.by_shape(
            x,
            |shape| shape.bounds.extents().x + SAME_PLACE,
            |was, candidates| {
                let alike = candidates.iter().filter(|own| is_of_one_kind(was, &new[own.0]));
                let overlaps =
                    alike.map(|(own, shape)| (*own, -overlap(&shape_of(was).bounds, &shape.bounds)));
                overlaps.filter(|own| -own.1 >= LEAST_OVERLAP).collect()
            },
        );
        matching
    }

    fn by_id(&mut self, is_believed: impl Fn(&Element, &Element) -> bool) {
        let ids = FxHashMap::from_iter(self.new.iter().map(|piece| &element(piece).id).zip(0..));
        for (was, piece) in self.old.iter().enumerate() {
            let found = ids.get(&element(piece).id).copied();
            if let Some(is) = found.filter(|&is: &usize| is_believed(element(piece), element(&self.new[is])))
            {
                self.pair(was, is);
            }
        }
    }

    /// Pairs what is left, the cheapest pairs first. `costs` is given those whose `key` is within `reach` of its piece's.
    fn by_shape(
        &mut self,
        key: impl Fn(&Shape) -> f32 + Sync,
        reach: impl Fn(&Shape) -> f32 + Sync,
        costs: impl Fn(&Piece, &[(usize, Shape)]) -> Vec<(usize, f32)> + Sync,
    ) {
        let left = self.new.iter().enumerate().filter(|&(is, _)| !self.is_taken[is]);
        let mut left = Vec::from_iter(left.filter_map(|(is, piece)| Some((is, piece.shape?))));
        left.sort_by(|a, b| key(&a.1).total_cmp(&key(&b.1)));
        let pairs_of = |(was, piece): (usize, &Piece)| {
            let shape = piece.shape.filter(|_| self.partners[was].is_none())?;
            let [first, end] = [-1.0, 1.0]
                .map(|way| left.partition_point(|own| key(&own.1) < key(&shape) + way * reach(&shape)));
            Some(costs(piece, &left[first..end]).into_iter().map(move |(is, cost)| (cost, was, is)))
        };
        let mut pairs: Vec<_> = self.old.par_iter().enumerate().filter_map(pairs_of).flatten_iter().collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        pairs.into_iter().for_each(|(_, was, is)| self.pair(was, is));
    }

    fn pair(&mut self, was: usize, is: usize) {
        if self.partners[was].is_none() && !self.is_taken[is] {
            (self.partners[was], self.is_taken[is]) = (Some(is), true);
        }
    }
}

fn shape_of(piece: &Piece) -> Shape {
    piece.shape.expect("only pieces that have a shape are matched by it")
}

/// A class that was only guessed may come out otherwise in another place.
fn is_of_one_kind(was: &Piece, is: &Piece) -> bool {
    let (was, is) = (element(was), element(is));
    was.plain_class().trim_end_matches("StandardCase") == is.plain_class().trim_end_matches("StandardCase")
        || was.guessed.class
        || is.guessed.class
}

/// The volume that two boxes share, over all that they have.
fn overlap(one: &Aabb, other: &Aabb) -> f32 {
    let (one, other) = (one.loosened(BOX_MARGIN), other.loosened(BOX_MARGIN));
    let shared = one.intersection(&other).map_or(0.0, |own| own.volume());
    shared / (one.volume() + other.volume() - shared)
}
