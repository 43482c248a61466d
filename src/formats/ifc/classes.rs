//! What is asked of a class for each of its entities. The schema's own answers take a walk and a search by name.

use std::cell::RefCell;
use std::mem::{Discriminant, discriminant};
use std::sync::Arc;

use ifc_lite_core::{IfcType, SchemaVersion};
use rustc_hash::FxHashMap;

pub struct Class {
    pub attribute_names: &'static [&'static str],
    /// The class itself, and then each that it is a subclass of.
    lineage: Vec<Discriminant<IfcType>>,
}

type Known = FxHashMap<(IfcType, Discriminant<SchemaVersion>), Arc<Class>>;

impl Class {
    pub fn of(class: &IfcType, schema: SchemaVersion) -> Arc<Self> {
        thread_local!(static KNOWN: RefCell<Known> = RefCell::default());
        let look_up = || {
            // Exporters mix in classes from other schemas than the one that they name.
            let schemas = [schema, SchemaVersion::Ifc4x3, SchemaVersion::Ifc4, SchemaVersion::Ifc2x3];
            let names = schemas.iter().find_map(|schema| schema.attribute_names(class.as_str()));
            let lineage =
                std::iter::successors(Some(class.clone()), IfcType::parent).map(|own| discriminant(&own));
            Arc::new(Self { attribute_names: names.unwrap_or_default(), lineage: lineage.collect() })
        };
        KNOWN.with_borrow_mut(|known| {
            known.entry((class.clone(), discriminant(&schema))).or_insert_with(look_up).clone()
        })
    }

    pub fn is(&self, class: &IfcType) -> bool {
        self.lineage.contains(&discriminant(class))
    }
}
