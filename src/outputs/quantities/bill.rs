//! The bill of quantities: the things that have a price, each with how much there is of it and where.

use std::collections::BTreeMap;

use super::{Quantities, Surface};
use crate::layout::{List, Price, PriceId};
use crate::length::{Measure, UnitSystem};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trade {
    Finishes,
    Furniture,
    Openings,
    Building,
}

pub struct Bill(pub Vec<Item>);

/// All that there is of one thing.
pub struct Item {
    pub trade: Trade,
    pub name: String,
    pub measure: Measure,
    /// The title of the finish that it is in, if it is one.
    pub finish: Option<String>,
    /// The layout has brought in at least some of it.
    pub is_new: bool,
    /// Each place or detail, with the quantity that it has.
    pub shares: Vec<(String, f32)>,
}

impl Trade {
    pub const ALL: [Self; 4] = [Self::Finishes, Self::Furniture, Self::Openings, Self::Building];

    pub fn title(self) -> &'static str {
        match self {
            Self::Finishes => "Finishes",
            Self::Furniture => "Furniture",
            Self::Openings => "Doors and windows",
            Self::Building => "Building work",
        }
    }
}

impl Item {
    /// Each share is rounded as it is written, so that the written ones add up.
    pub fn quantity(&self) -> f64 {
        self.shares.iter().map(|(_, share)| Measure::rounded(*share)).sum()
    }

    /// A layout keeps its price under this, for every alternative.
    pub fn price_id(&self) -> PriceId {
        let trade = match self.trade {
            Trade::Finishes => "finish",
            Trade::Furniture => "furniture",
            Trade::Openings => "opening",
            Trade::Building => "work",
        };
        PriceId(format!("{trade}: {}", self.name))
    }

    pub fn price(&self, prices: &List<Price>) -> Option<f64> {
        prices.get(&self.price_id()).map(|own| own.price)
    }

    pub fn cost(&self, prices: &List<Price>) -> Option<f64> {
        self.price(prices).map(|price| price * self.quantity())
    }

    /// A paint is named by its colour's code, which needs a word before it.
    pub fn title(&self) -> String {
        if self.name.starts_with('#') { format!("Paint {}", self.name) } else { self.name.clone() }
    }
}

impl Bill {
    pub fn of(quantities: &Quantities, units: UnitSystem) -> Self {
        let mut items = BTreeMap::<(Trade, String), Item>::new();
        let mut add = |(trade, finish), name: String, measure, is_new, share: (String, f32)| {
            let new = Item { trade, name: name.clone(), measure, finish, is_new, shares: Vec::new() };
            let item = items.entry((trade, name)).or_insert(new);
            item.is_new |= is_new;
            item.shares.push(share);
        };
        for finish in &quantities.finishes {
            let place = match (finish.room.map(|room| &quantities.rooms[room].title), finish.surface) {
                (None, _) => "Outside the rooms".into(),
                (Some(room), Surface::Skirting) => room.clone(),
                (Some(room), Surface::Other) => format!("{room}, fittings"),
                (Some(room), surface) => format!("{room}, {}", surface.name()),
            };
            let (name, measure, quantity) = match finish.length() {
                Some(length) => (format!("Skirting in {}", finish.name), Measure::Length, length),
                None => (finish.name.clone(), Measure::Area, finish.area),
            };
            add(
                (Trade::Finishes, Some(finish.name.clone())),
                name,
                measure,
                finish.is_new,
                (place, quantity),
            );
        }
        for pieces in &quantities.furniture {
            let sizes = pieces.sizes.iter().map(|size| units.size(size.map(|side| side as f32 / 1000.0)));
            let share = (Vec::from_iter(sizes).join("; "), pieces.count as f32);
            add((Trade::Furniture, None), pieces.name.clone(), Measure::Count, pieces.added > 0, share);
        }
        for opening in &quantities.openings {
            let kind = if opening.is_door { "Door" } else { "Window" };
            // The name has the size in millimetres, so that its price holds in either system of units.
            let [width, height] = [opening.width, opening.height].map(|side| (side * 1000.0).round());
            let sill = if opening.is_door {
                String::new()
            } else {
                format!(", sill at {}", units.length(opening.sill.max(0.0)))
            };
            let share = (format!("{}, {}{sill}: {}", opening.tag, opening.storey, opening.name), 1.0);
            add(
                (Trade::Openings, None),
                format!("{kind} {width} × {height} mm"),
                Measure::Count,
                false,
                share,
            );
        }
        for change in &quantities.changes {
            let (measure, quantity) = change.area.map_or((Measure::Count, 1.0), |area| (Measure::Area, area));
            add(
                (Trade::Building, None),
                change.kind.clone(),
                measure,
                true,
                (change.title.clone(), quantity),
            );
        }
        let mut items = Vec::from_iter(items.into_values());
        items.sort_by_key(|item| (item.trade, !item.is_new));
        Self(items)
    }

    /// What has no price counts for nothing.
    pub fn total(&self, prices: &List<Price>) -> f64 {
        self.0.iter().filter_map(|item| item.cost(prices)).sum::<f64>() + 0.0
    }
}
