//! Moves products. One placement may be relative to another, and only what is asked to move does so.

use std::collections::BTreeMap;

use glam::DAffine3;
use ifc_lite_core::IfcType::{IfcLocalPlacement, IfcProduct};

use super::geometry::GeometryWriter;
use super::records::{Records, reference};
use crate::formats::ifc::placement::{axes_of, placement_of};
use crate::formats::ifc::step::{EntityId, StepFile};

/// Where each product is to be, in the file's coordinates.
#[derive(Default)]
pub struct Placements(BTreeMap<EntityId, DAffine3>);

impl Placements {
    pub fn as_authored(file: &StepFile, product: EntityId) -> DAffine3 {
        let mut entities = file.entities();
        entities.get(product).and_then(|own| placement_of(&mut entities, &own)).unwrap_or_default()
    }

    pub fn of(&self, file: &StepFile, product: EntityId) -> DAffine3 {
        self.0.get(&product).copied().unwrap_or_else(|| Self::as_authored(file, product))
    }

    pub fn put(&mut self, product: EntityId, placement: DAffine3) {
        self.0.insert(product, placement);
    }

    /// A new product's placement is made relative to that of its entry in `parents`.
    pub fn write(
        &self,
        file: &StepFile,
        records: &mut Records,
        geometry: &GeometryWriter,
        parents: &BTreeMap<EntityId, EntityId>,
    ) {
        let relative_of = |placement: EntityId| {
            let mut entities = file.entities();
            let axes = entities.get(placement).and_then(|own| own.reference("RelativePlacement"));
            axes.and_then(|axes| axes_of(&mut entities, axes)).unwrap_or_default()
        };
        // Each placement that is changed where it stands has its transform before and after.
        let (mut moved, mut fresh) = (BTreeMap::new(), Vec::new());
        for (&product, &after) in self.0.iter().filter(|(product, _)| records.get(**product).is_some()) {
            let own = records.follow(product, "ObjectPlacement").pop().filter(|&own| {
                records.get(own).is_some_and(|own| own.is(IfcLocalPlacement))
                    && records.referrers(own, IfcProduct).len() == 1
            });
            match own {
                Some(own) => _ = moved.insert(own, [Self::as_authored(file, product), after]),
                None => fresh.push(product),
            }
        }
        let mut touched = moved.clone();
        for (&placement, &[before, _]) in &moved {
            for (child, _) in records.referrers(placement, IfcLocalPlacement) {
                touched.entry(child).or_insert([before * relative_of(child); 2]);
            }
        }
        for (placement, [before, after]) in touched {
            let (old, parent) = (relative_of(placement), records.follow(placement, "PlacementRelTo").pop());
            let parent =
                parent.and_then(|own| moved.get(&own)).map_or(before * old.inverse(), |&[_, after]| after);
            let new = parent.inverse() * after;
            let is_the_same = new.matrix3.abs_diff_eq(old.matrix3, 1e-6)
                && new.translation.distance(old.translation) < 1e-4 * geometry.to_file.x_axis.length();
            if !is_the_same {
                let axes = geometry.axes(records, &new);
                records.set(placement, "RelativePlacement", axes);
            }
        }
        // A parent is made before what stands in it, and so has the lower number.
        for product in fresh {
            let parent = parents
                .get(&product)
                .and_then(|&own| Some((own, records.follow(own, "ObjectPlacement").pop()?)));
            let relative =
                parent.map_or(DAffine3::IDENTITY, |(own, _)| self.of(file, own)).inverse() * self.0[&product];
            let mut values = vec![("RelativePlacement", geometry.axes(records, &relative))];
            values.extend(parent.map(|(_, placement)| ("PlacementRelTo", reference(placement))));
            let placement = records.add("IfcLocalPlacement", &values);
            records.set(product, "ObjectPlacement", reference(placement));
        }
    }
}
