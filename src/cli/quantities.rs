//! `roomwalk quantities`.

use anyhow::Result;
use serde_json::{Value, json};

use super::arguments::QuantitiesArguments;
use crate::math::rounded;
use crate::outputs::quantities::{Bill, Quantities, csv};
use crate::store;

pub fn run(arguments: &QuantitiesArguments) -> Result<()> {
    let (source, units) = (arguments.scene.source(), arguments.units);
    arguments.output.iter().try_for_each(|output| super::check_early(output, &source))?;
    let (model, inputs) = super::load_to_vary(&source)?;
    arguments.output.iter().try_for_each(|output| inputs.check_output(output))?;
    let all = super::with_progress("the quantities", |progress| Quantities::of_all(&model, units, progress))?;
    let (shown, prices) = (&all[model.layout.shown_index()], &model.layout.prices);
    if let Some(output) = &arguments.output {
        store::replace(output, &csv::write(shown, prices, units, csv::has_decimal_comma())?)?;
    }

    let figure = |value: f32| rounded(value, 3);
    let total = |quantities| rounded(Bill::of(quantities, units).total(prices), 2);
    let rooms = shown.rooms.iter().map(|room| {
        json!({
            "id": room.id,
            "name": room.name,
            "floor_m2": figure(room.floor_area),
            "wall_m2": figure(room.wall_area),
            "perimeter_m": figure(room.perimeter),
            "skirting_m": figure(room.skirting),
        })
    });
    let finishes = shown.finishes.iter().map(|finish| {
        let room = finish.room.map(|room| &shown.rooms[room]);
        json!({
            "name": finish.name,
            "room": room.map(|room| &room.name),
            "room_id": room.map(|room| &room.id),
            "surface": finish.surface.name(),
            "area_m2": figure(finish.area),
            "length_m": finish.length().map(figure),
            "new": finish.is_new,
        })
    });
    let furniture =
        shown.furniture.iter().map(|own| json!({"name": own.name, "count": own.count, "added": own.added}));
    let openings = shown.openings.iter().map(|own| {
        json!({
            "tag": own.tag,
            "id": own.id,
            "name": own.name,
            "kind": if own.is_door { "door" } else { "window" },
            "storey": own.storey,
            "width": figure(own.width),
            "height": figure(own.height),
            "sill": figure(own.sill),
        })
    });
    let changes = shown.changes.iter().map(|own| {
        json!({"id": own.id, "name": own.title, "what": own.kind, "details": own.details, "area_m2": own.area.map(figure)})
    });
    let alternatives = model.layout.alternatives.iter().zip(&all);
    super::print(json!({
        "rooms": Value::from_iter(rooms),
        "finishes": Value::from_iter(finishes),
        "furniture": Value::from_iter(furniture),
        "openings": Value::from_iter(openings),
        "changes": Value::from_iter(changes),
        "total": total(shown),
        "alternatives": Value::from_iter(alternatives.map(|(own, its)| json!({"name": own.name, "total": total(its)}))),
    }))
}
