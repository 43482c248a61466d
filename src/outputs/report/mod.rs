//! Reports, as PDF. A meeting's has the alternatives side by side, each note with its picture, what was changed and
//! what that comes to.

mod alternatives;
mod flow;
mod revisions;

use anyhow::Result;
use glam::DVec3;
use image::DynamicImage;
use rustc_hash::FxHashSet;

pub use self::alternatives::Summary;
use self::alternatives::{HEADINGS, Line, room_of};
use self::flow::{BODY, Flow, HEADING, PICTURE, SMALL, STRONG};
pub use self::revisions::comparison;
use super::quantities::{Item, Trade};
use crate::arrange::ArrangedModel;
use crate::layout::{List, Note, Price};
use crate::length::{UnitSystem, money};

/// One view, with a picture of it in each alternative.
pub struct SideBySide {
    pub name: String,
    pub pictures: Vec<DynamicImage>,
}

/// `picture_of` gives a note's picture, if one can be had.
pub fn write(
    model: &ArrangedModel,
    (summaries, views): (&[Summary], &[SideBySide]),
    units: UnitSystem,
    mut picture_of: impl FnMut(&Note) -> Option<DynamicImage>,
) -> Result<Vec<u8>> {
    let (notes, prices) = (&model.layout.notes, &model.layout.prices);
    let open = notes.iter().filter(|note| !note.is_closed()).count();
    let about = format!(
        "Design review, {}. Notes: {}, of which {open} open.",
        Note::day_of(&Note::now()),
        notes.len()
    );
    let title = super::project_name(&model.layout, &model.world.scene.building, model.imports().source());
    let mut flow = Flow::new(&title, &about);
    if !views.is_empty() {
        flow.chapter("The alternatives");
    }
    for SideBySide { name, pictures } in views {
        flow.heading(name);
        flow.pictures(&Vec::from_iter(summaries.iter().map(|own| &*own.name).zip(pictures)))?;
    }
    if !prices.is_empty() {
        flow.heading("Totals, at the prices given");
        summaries
            .iter()
            .for_each(|own| flow.row(None, &own.name, &[money::text(own.bill.total(prices))], BODY));
    }
    for (number, note) in (1..).zip(notes) {
        write_note(&mut flow, number, note, &place_of(model, note), picture_of(note))?;
    }
    let shared = shared_lines(summaries);
    if !shared.is_empty() {
        flow.chapter("Changes in every alternative");
        write_lines(&mut flow, summaries[0].lines.iter().filter(|line| shared.contains(line)));
    }
    for summary in summaries {
        flow.chapter(&format!("Changes in {}", summary.name));
        let own = summary.lines.iter().filter(|line| !shared.contains(line));
        if own.clone().next().is_none() {
            let more = if shared.is_empty() { "" } else { " more" };
            flow.write(&format!("Nothing{more} was built, moved, added or refinished."), BODY);
        }
        write_lines(&mut flow, own);
    }
    write_bills(&mut flow, summaries, prices, units);
    flow.into_pdf()
}

/// The places at which the alternatives differ, in the layout's coordinates.
pub fn places_that_differ(summaries: &[Summary]) -> Vec<DVec3> {
    let shared = shared_lines(summaries);
    summaries
        .iter()
        .flat_map(|own| &own.lines)
        .filter(|line| !shared.contains(line))
        .flat_map(Line::points)
        .collect()
}

fn shared_lines(summaries: &[Summary]) -> FxHashSet<&Line> {
    let each = summaries.iter().filter(|_| summaries.len() > 1).map(|own| FxHashSet::from_iter(&own.lines));
    each.reduce(|all, own| &all & &own).unwrap_or_default()
}

fn write_lines<'a>(flow: &mut Flow, lines: impl Iterator<Item = &'a Line> + Clone) {
    for heading in HEADINGS {
        for (index, line) in lines.clone().filter(|line| line.heading == heading).enumerate() {
            if index == 0 {
                flow.heading(heading);
            }
            flow.row(line.swatch, &line.text, &[], BODY);
        }
    }
}

/// What the building has already is listed only if it has a price.
fn write_bills(flow: &mut Flow, summaries: &[Summary], prices: &List<Price>, units: UnitSystem) {
    let key = |item: &Item| (item.price_id(), units.quantity(item.measure, item.quantity()));
    let each = summaries.iter().map(|own| FxHashSet::from_iter(own.bill.0.iter().map(key)));
    let shared = each.reduce(|all, own| &all & &own).filter(|_| summaries.len() > 1).unwrap_or_default();
    let mut write = |summary: &Summary, are_shared: bool| {
        let is_listed = |item: &&Item| {
            (item.is_new || item.price(prices).is_some()) && shared.contains(&key(item)) == are_shared
        };
        let items = Vec::from_iter(summary.bill.0.iter().filter(is_listed));
        if !items.is_empty() {
            flow.chapter(&format!(
                "Quantities in {}",
                if are_shared { "every alternative" } else { &summary.name }
            ));
            write_items(flow, &items, summary, prices, units);
        }
        if !(items.is_empty() || prices.is_empty() || are_shared) {
            let label = if shared.is_empty() { "Total" } else { "Total, with what every alternative has" };
            flow.skip(2.0);
            flow.row(None, label, &[money::text(summary.bill.total(prices))], STRONG);
        }
    };
    write(&summaries[0], true);
    summaries.iter().for_each(|summary| write(summary, false));
}

fn write_items(flow: &mut Flow, items: &[&Item], summary: &Summary, prices: &List<Price>, units: UnitSystem) {
    let columns = if prices.is_empty() { 1 } else { 3 };
    flow.row(None, " ", &["Quantity", "Price", "Cost"].map(String::from)[..columns], SMALL);
    for trade in Trade::ALL {
        for (index, item) in items.iter().filter(|item| item.trade == trade).enumerate() {
            if index == 0 {
                flow.heading(trade.title());
            }
            let price = item.price(prices).map(|own| own * units.unit_of(item.measure).1);
            let [price, cost] =
                [price, item.cost(prices)].map(|own| own.map(money::text).unwrap_or_default());
            let figures = [units.quantity(item.measure, item.quantity()), price, cost];
            let swatch = item.finish.as_ref().and_then(|title| summary.swatches.get(title));
            flow.row(swatch.copied(), &item.title(), &figures[..columns], BODY);
        }
    }
}

fn write_note(
    flow: &mut Flow,
    number: usize,
    note: &Note,
    place: &str,
    picture: Option<DynamicImage>,
) -> Result<()> {
    flow.rule(if picture.is_some() { PICTURE.y } else { 20.0 });
    picture.iter().try_for_each(|picture| flow.picture(picture))?;
    flow.write(&format!("{number}. {}", note.title), HEADING);
    let facts = [&*note.status, &note.author, Note::day_of(&note.date)];
    flow.write(&Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join("  ·  "), SMALL);
    flow.write(place, SMALL);
    flow.skip(1.5);
    flow.write(&note.text, BODY);
    for comment in &note.comments {
        flow.skip(1.5);
        flow.write(&format!("{}, {}", comment.author, Note::day_of(&comment.date)), SMALL);
        flow.write(&comment.text, BODY);
    }
    Ok(())
}

fn place_of(model: &ArrangedModel, note: &Note) -> String {
    let eye = note.view.as_ref().map(|view| view.eye);
    // A point on a wall belongs to the room that it was seen from.
    let point = note.point.map(|point| point.move_towards(eye.unwrap_or(point), 0.3)).or(eye);
    let elements = note.elements.iter().take(4).map(|named| {
        model
            .find_element(named)
            .map_or(named.name.clone(), |element| model.world.scene.element(element).title().into())
    });
    let room = point.map(|point| room_of(model, point));
    Vec::from_iter(room.into_iter().chain(elements).filter(|part| !part.is_empty())).join("  ·  ")
}
