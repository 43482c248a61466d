//! A layout's lists: entries in order, each found by its id. Copies of a list share what neither has changed.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Index;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use indexmap::map::Values;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::operation::{Merger, Operation, Tracked};

/// Something in one of a layout's lists.
pub trait Entry: Tracked {
    type Id: AsRef<str>;
    /// What messages call several of them.
    const PLURAL: &str;
    /// The most that one list holds.
    const MOST: usize = 20_000;

    fn id(&self) -> &Self::Id;
}

#[derive(Clone, Debug)]
pub struct List<T>(Arc<IndexMap<Arc<str>, Arc<T>>>);

type Iter<'a, T> = std::iter::Map<Values<'a, Arc<str>, Arc<T>>, fn(&'a Arc<T>) -> &'a T>;

impl<T: Entry> List<T> {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> Iter<'_, T> {
        self.0.values().map(Arc::as_ref)
    }

    pub fn get(&self, id: &T::Id) -> Option<&T> {
        self.0.get(id.as_ref()).map(Arc::as_ref)
    }

    pub fn position(&self, id: &T::Id) -> Option<usize> {
        self.0.get_index_of(id.as_ref())
    }

    /// The entry's id must be left as it is.
    pub fn get_mut(&mut self, id: &T::Id) -> Option<&mut T> {
        Arc::make_mut(&mut self.0).get_mut(id.as_ref()).map(Arc::make_mut)
    }

    /// The entries' ids must be left as they are.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        Arc::make_mut(&mut self.0).values_mut().map(Arc::make_mut)
    }

    /// Replaces the entry that has the same id, or else adds this one at the end.
    pub fn put(&mut self, entry: T) {
        Arc::make_mut(&mut self.0).insert(entry.id().as_ref().into(), entry.into());
    }

    pub fn remove(&mut self, id: &T::Id) {
        Arc::make_mut(&mut self.0).shift_remove(id.as_ref());
    }

    pub fn retain(&mut self, mut is_kept: impl FnMut(&T) -> bool) {
        Arc::make_mut(&mut self.0).retain(|_, entry| is_kept(entry));
    }

    pub fn clear(&mut self) {
        *self = Self::default();
    }

    /// Whether one is an unchanged copy of the other. Equal lists that were made apart are not.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    fn check_room_for_one(&self) -> Result<()> {
        ensure!(self.len() < T::MOST, "a layout has at most {} {}", T::MOST, T::PLURAL);
        Ok(())
    }
}

impl<T: Entry> Tracked for List<T> {
    fn check(&self) -> Result<()> {
        self.iter().try_for_each(T::check)
    }

    /// Removals come first and from the end, so that the inverses put each entry back in its place.
    fn diff(&self, after: &Self, path: &mut Vec<String>, operations: &mut Vec<Operation>) {
        if self.is_shared_with(after) {
            return;
        }
        let path_to = |id: &str| [&path[..], &[id.into()]].concat();
        for (index, (id, entry)) in self.0.iter().enumerate().rev() {
            if !after.0.contains_key(id) {
                let removal = Operation::new(&path_to(id), Some(entry), None);
                operations.push(removal.at(Some(index)));
            }
        }
        let last_kept = after.0.keys().rposition(|id| self.0.contains_key(id));
        for (index, (id, entry)) in after.0.iter().enumerate() {
            match self.0.get(id) {
                Some(old) if Arc::ptr_eq(old, entry) => {}
                Some(old) => old.diff(entry, &mut path_to(id), operations),
                None => {
                    let addition = Operation::new(&path_to(id), None, Some(entry));
                    operations.push(addition.at(last_kept.filter(|&last| index < last).and(Some(index))));
                }
            }
        }
    }

    fn apply(&mut self, path: &[String], operation: &Operation, merger: &mut Merger) -> Result<()> {
        let (id, rest) = path.split_first().context("a list is changed one entry at a time")?;
        if !rest.is_empty() {
            let entry = Arc::make_mut(&mut self.0).get_mut(id.as_str()).context("that has been removed")?;
            return Arc::make_mut(entry).apply(rest, operation, merger);
        }
        let found = self.0.get(id.as_str()).map(Arc::as_ref);
        match (found.is_some(), merger.outcome(operation, found)?) {
            (_, Some(entry)) if entry.id().as_ref() != id => anyhow::bail!("an entry cannot change its id"),
            (true, Some(entry)) => self.put(entry),
            (false, Some(entry)) => {
                self.check_room_for_one()?;
                let index = operation.index.unwrap_or(usize::MAX).min(self.len());
                Arc::make_mut(&mut self.0).shift_insert(index, id.as_str().into(), entry.into());
            }
            (_, None) => _ = Arc::make_mut(&mut self.0).shift_remove(id.as_str()),
        }
        Ok(())
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Entry> PartialEq for List<T> {
    fn eq(&self, other: &Self) -> bool {
        let is_equal = |(one, other): (&Arc<T>, &Arc<T>)| Arc::ptr_eq(one, other) || one == other;
        self.is_shared_with(other)
            || (self.len() == other.len() && self.0.values().zip(other.0.values()).all(is_equal))
    }
}

impl<T> Index<usize> for List<T> {
    type Output = T;

    fn index(&self, index: usize) -> &T {
        &self.0[index]
    }
}

impl<'a, T: Entry> IntoIterator for &'a List<T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<T: Entry> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(entries: I) -> Self {
        let mut list = Self::default();
        entries.into_iter().for_each(|entry| list.put(entry));
        list
    }
}

impl<T: Entry> Serialize for List<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self)
    }
}

impl<'de, T: Entry> Deserialize<'de> for List<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ListReader(PhantomData))
    }
}

/// Refuses a list that is too long, or that repeats an id, before the rest of it takes any memory.
struct ListReader<T>(PhantomData<T>);

impl<'de, T: Entry> Visitor<'de> for ListReader<T> {
    type Value = List<T>;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "a list of {}", T::PLURAL)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<List<T>, A::Error> {
        let mut list = List::<T>::default();
        while let Some(entry) = entries.next_element::<T>()? {
            list.check_room_for_one().map_err(A::Error::custom)?;
            if list.get(entry.id()).is_some() {
                return Err(A::Error::custom(format!("the id {:?} is used twice", entry.id().as_ref())));
            }
            list.put(entry);
        }
        Ok(list)
    }
}
