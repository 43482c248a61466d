//! Operations: what one value of a layout was, and what it became. Undo, saving and meetings are all made of them.
//!
//! Nobody writes an operation by hand. Code changes a copy of the layout, and the operations are the difference. An
//! operation that finds its value changed by someone else is merged with their change: see [`Merger`].

use std::sync::Arc;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operation {
    /// The keys and ids that lead to the value, such as `alternatives`, an id, `moves` and another id.
    pub path: Vec<String>,
    /// The value as JSON. `None` stands for an entry that is not in its list.
    before: Option<Json>,
    after: Option<Json>,
    /// The entry's place in its list, where the operation adds or removes one that is not the last.
    pub(super) index: Option<usize>,
}

/// The wrapper keeps a value of `null` apart from no value.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Json([Arc<RawValue>; 1]);

/// Who prevails where an operation and someone else have changed the same thing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Precedence {
    /// The operation prevails, and any text that it overrides is kept. New work is applied so.
    Operation,
    /// The other person prevails. Undo is applied so.
    Others,
}

/// Merges two changes of one value, field by field, and remembers whether they clashed.
pub struct Merger {
    pub precedence: Precedence,
    /// A change was overridden.
    pub has_conflict: bool,
    /// An entry was not removed, since someone had changed it.
    pub has_kept_entry: bool,
}

/// A value in a layout. By default it is changed whole, and of two changes one wins whole.
pub trait Tracked: Clone + PartialEq + Serialize + DeserializeOwned {
    /// Refuses a value that cannot be used.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// Whether the two are equal but for bookkeeping, such as the time of the last change.
    fn is_same_work(&self, other: &Self) -> bool {
        self == other
    }

    /// Joins two values that each differ from `base`.
    fn merge(_base: Option<&Self>, winner: &Self, _loser: &Self, merger: &mut Merger) -> Self {
        merger.has_conflict = true;
        winner.clone()
    }

    /// Adds the operations that turn this value, which is at `path`, into `after`.
    fn diff(&self, after: &Self, path: &mut Vec<String>, operations: &mut Vec<Operation>) {
        operations.extend((self != after).then(|| Operation::new(path, Some(self), Some(after))));
    }

    /// `path` is what is left of the operation's. After an error nothing has changed.
    fn apply(&mut self, path: &[String], operation: &Operation, merger: &mut Merger) -> Result<()> {
        ensure!(path.is_empty(), "a layout has nothing at {}", operation.path.join("/"));
        if let Some(merged) = merger.outcome(operation, Some(self))? {
            *self = merged;
        }
        Ok(())
    }
}

/// Declares a struct whose fields are tracked one by one. A new field needs no other code to be undone, saved or
/// shared. The block after the struct may refuse values.
macro_rules! tracked_struct {
    (
        $(#[$outer:meta])*
        pub struct $name:ident { $($(#[$inner:meta])* pub $field:ident: $kind:ty,)+ }
        fn check($this:ident) $check:block
    ) => {
        $(#[$outer])*
        pub struct $name { $($(#[$inner])* pub $field: $kind,)+ }

        impl $name {
            fn check_own_fields(&$this) -> anyhow::Result<()> $check
        }

        impl $crate::layout::Tracked for $name {
            fn check(&self) -> anyhow::Result<()> {
                $($crate::layout::Tracked::check(&self.$field)?;)+
                self.check_own_fields()
            }

            fn diff(&self, after: &Self, path: &mut Vec<String>, operations: &mut Vec<$crate::layout::Operation>) {
                $(
                    path.push(stringify!($field).into());
                    $crate::layout::Tracked::diff(&self.$field, &after.$field, path, operations);
                    path.pop();
                )+
            }

            fn apply(
                &mut self,
                path: &[String],
                operation: &$crate::layout::Operation,
                merger: &mut $crate::layout::Merger,
            ) -> anyhow::Result<()> {
                match path.split_first().map(|(key, rest)| (key.as_str(), rest)) {
                    $(Some((stringify!($field), rest)) => {
                        $crate::layout::Tracked::apply(&mut self.$field, rest, operation, merger)
                    })+
                    _ => anyhow::bail!("a layout has nothing at {}", operation.path.join("/")),
                }
            }
        }
    };
}
pub(super) use tracked_struct;

impl Operation {
    pub fn new<T: Serialize>(path: &[String], before: Option<&T>, after: Option<&T>) -> Self {
        let json = |value| Json([serde_json::value::to_raw_value(value).expect("every key is text").into()]);
        Self { path: path.to_vec(), before: before.map(json), after: after.map(json), index: None }
    }

    pub(super) fn at(self, index: Option<usize>) -> Self {
        Self { index, ..self }
    }

    pub fn inverse(&self) -> Self {
        Self { before: self.after.clone(), after: self.before.clone(), ..self.clone() }
    }

    /// The value before and after.
    pub fn values<T: DeserializeOwned>(&self) -> Result<[Option<T>; 2]> {
        let parse = |json: &Option<Json>| json.as_ref().map(|Json([raw])| serde_json::from_str(raw.get()));
        Ok([parse(&self.before).transpose()?, parse(&self.after).transpose()?])
    }

    pub fn is_removal(&self) -> bool {
        self.after.is_none()
    }

    /// The bytes of JSON that the value has before and after.
    pub fn sizes(&self) -> [usize; 2] {
        [&self.before, &self.after].map(|json| json.as_ref().map_or(0, |Json([raw])| raw.get().len() + 1))
    }

    /// The id of the alternative that the operation adds, removes or changes.
    pub fn alternative(&self) -> Option<&str> {
        match &self.path[..] {
            [list, id, ..] if list == "alternatives" => Some(id),
            _ => None,
        }
    }

    /// The id of the element that the operation moves, adds or takes away.
    pub fn element_placed(&self) -> Option<&str> {
        match &self.path[..] {
            [_, _, list, id] if list == "moves" || list == "additions" => Some(id),
            _ => None,
        }
    }
}

impl PartialEq for Operation {
    fn eq(&self, other: &Self) -> bool {
        serde_json::to_string(self).ok() == serde_json::to_string(other).ok()
    }
}

impl Merger {
    pub fn new(precedence: Precedence) -> Self {
        Self { precedence, has_conflict: false, has_kept_entry: false }
    }

    /// What an operation makes of the value that it finds. New work outlives a removal that did not see it, whichever
    /// came first.
    pub(super) fn outcome<T: Tracked>(
        &mut self,
        operation: &Operation,
        found: Option<&T>,
    ) -> Result<Option<T>> {
        let [before, after] = operation.values::<T>()?;
        let outcome = match (found, after) {
            (found, after) if found == before.as_ref() || found == after.as_ref() => after,
            (None, _) if self.precedence == Precedence::Others => None,
            (None, after) => after,
            (Some(found), None) => {
                let is_kept = !before.is_some_and(|before| before.is_same_work(found));
                self.has_kept_entry |= is_kept;
                is_kept.then(|| found.clone())
            }
            (Some(found), Some(after)) => Some(match self.precedence {
                Precedence::Operation => T::merge(before.as_ref(), &after, found, self),
                Precedence::Others => T::merge(before.as_ref(), found, &after, self),
            }),
        };
        outcome.iter().try_for_each(T::check)?;
        Ok(outcome)
    }

    /// Merges one field: whoever changed it has their way, and if both did, the winner.
    pub(super) fn pick<T: Clone + PartialEq>(&mut self, base: &T, winner: &T, loser: &T) -> T {
        self.has_conflict |= is_conflict(base, winner, loser);
        if winner == base { loser } else { winner }.clone()
    }

    /// Merges a name. Two new names are joined, so that neither is lost.
    pub(super) fn pick_name(&mut self, base: &str, winner: &str, loser: &str) -> String {
        match self.precedence == Precedence::Operation && is_conflict(base, winner, loser) {
            true if winner.contains(loser) => winner.into(),
            true if loser.contains(winner) => loser.into(),
            true => format!("{winner} / {loser}"),
            false => self.pick(&base, &winner, &loser).into(),
        }
    }
}

/// Whether both changed a value, and to different things.
pub(super) fn is_conflict<T: PartialEq + ?Sized>(base: &T, winner: &T, loser: &T) -> bool {
    winner != base && loser != base && winner != loser
}

impl Tracked for bool {}
impl Tracked for f32 {}
impl Tracked for f64 {}

/// A text that is tracked by itself is a name.
impl Tracked for String {
    fn merge(base: Option<&Self>, winner: &Self, loser: &Self, merger: &mut Merger) -> Self {
        merger.pick_name(base.map_or("", |base| base), winner, loser)
    }
}

impl<T: Tracked> Tracked for Option<T> {
    fn check(&self) -> Result<()> {
        self.iter().try_for_each(T::check)
    }

    fn merge(base: Option<&Self>, winner: &Self, loser: &Self, merger: &mut Merger) -> Self {
        let Some((winner, loser)) = winner.as_ref().zip(loser.as_ref()) else {
            merger.has_conflict = true;
            return winner.clone();
        };
        Some(T::merge(base.and_then(Option::as_ref), winner, loser, merger))
    }
}
