//! Maps whose entries last only as long as something else does.

use std::hash::Hash;
use std::rc::{self, Rc};
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

/// A value for each `Arc`, which goes by its address. An entry lasts as long as that `Arc`'s data.
pub struct HandleMap<Source, Value> {
    /// The weak reference keeps the address from being used again.
    entries: FxHashMap<*const Source, (Weak<Source>, Value)>,
}

impl<Source, Value> Default for HandleMap<Source, Value> {
    fn default() -> Self {
        Self { entries: FxHashMap::default() }
    }
}

impl<Source, Value> HandleMap<Source, Value> {
    pub fn get(&self, source: &Arc<Source>) -> Option<&Value> {
        self.entries.get(&Arc::as_ptr(source)).map(|(_, value)| value)
    }

    pub fn insert(&mut self, source: &Arc<Source>, value: Value) {
        self.entries.insert(Arc::as_ptr(source), (Arc::downgrade(source), value));
    }

    pub fn remove(&mut self, source: &Arc<Source>) -> Option<Value> {
        self.entries.remove(&Arc::as_ptr(source)).map(|(_, value)| value)
    }

    /// Drops the values whose sources are gone. Returns whether there were any.
    pub fn prune(&mut self) -> bool {
        let before = self.entries.len();
        self.entries.retain(|_, (source, _)| source.strong_count() > 0);
        self.entries.len() < before
    }
}

/// Finds a shared value by its key, for as long as anything else holds that value.
pub struct WeakValueMap<Key, Value> {
    entries: FxHashMap<Key, rc::Weak<Value>>,
}

impl<Key, Value> Default for WeakValueMap<Key, Value> {
    fn default() -> Self {
        Self { entries: FxHashMap::default() }
    }
}

impl<Key: Eq + Hash, Value> WeakValueMap<Key, Value> {
    pub fn get(&self, key: &Key) -> Option<Rc<Value>> {
        self.entries.get(key)?.upgrade()
    }

    pub fn get_or_try_insert<E>(
        &mut self,
        key: Key,
        make: impl FnOnce() -> Result<Value, E>,
    ) -> Result<Rc<Value>, E> {
        if let Some(value) = self.get(&key) {
            return Ok(value);
        }
        let value = Rc::new(make()?);
        self.entries.insert(key, Rc::downgrade(&value));
        Ok(value)
    }

    /// Drops the keys whose values are gone.
    pub fn prune(&mut self) {
        self.entries.retain(|_, value| value.strong_count() > 0);
    }
}
