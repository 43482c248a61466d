//! The quantities on screen, with the prices that the user types and each alternative's total.

use anyhow::Result;
use lucide_icons::Icon;

use crate::arrange::{ArrangeOptions, arrange};
use crate::job::{Derived, Job};
use crate::layout::{Alternative, List, Price, PriceId};
use crate::length::{Measure, UnitSystem, money};
use crate::outputs::quantities::{Bill, Item, Quantities, Trade, csv};
use crate::ui::destination::{self, Destination};
use crate::ui::rows::{Rows, choice};
use crate::ui::widgets::is_found;
use crate::ui::{Action, ActionRow, Effect, Group, JobKind, Page, Tool, UiContext, Work, Workspace};

const TABS: [&str; 5] = ["Rooms", "Finishes", "Furniture", "Openings", "Building"];

static ACTIONS: &[ActionRow] = &[ActionRow::new("quantities", "Quantities", &[], Effect::Toggle(&PAGE))
    .in_review()
    .in_toolbar(Group::Check, Icon::Calculator, "Quantities", "Areas, counts and what each layout costs")
    .in_menu("Quantities")];

pub static PAGE: Page = Page::new(show);
static ITEM: Page = Page::new(show_item);

/// An alternative's name, quantities and bill.
type Billed = (String, Quantities, Bill);

#[derive(Default)]
pub struct QuantitiesTool {
    all: Derived<(List<Alternative>, UnitSystem), Vec<Billed>>,
    /// The item whose page was opened last.
    item: PriceId,
}

impl Tool for QuantitiesTool {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let is_open = [&PAGE, &ITEM].iter().any(|page| workspace.interface.is_open(page));
        if !is_open || workspace.has_new_building() {
            self.all = Derived::default();
        }
        let (document, units) = (workspace.visit().document(), workspace.settings.units);
        let start = || {
            let (imports, layout) = (document.imports().clone(), document.layout().clone());
            Job::start("Measuring the quantities", move |progress| {
                let model = arrange(&imports, &layout, ArrangeOptions::default(), &progress.silent())?;
                let all = layout.alternatives.iter().zip(Quantities::of_all(&model, units, progress)?);
                let billed =
                    all.map(|(alternative, own)| (Bill::of(&own, units), alternative.name.clone(), own));
                Ok(billed.map(|(bill, name, own)| (name, own, bill)).collect())
            })
        };
        if is_open { self.all.update((document.layout().alternatives.clone(), units), start) } else { Ok(()) }
    }

    fn work(&self) -> Option<Work> {
        self.all.status().map(Work::of)
    }
}

pub fn save_csv() -> Action {
    destination::save("Quantities", "csv", true, |destination: Destination| {
        Action::sure(move |workspace| {
            let (document, units, destination) =
                (workspace.visit().document(), workspace.settings.units, destination.clone());
            let (imports, layout) = (document.imports().clone(), document.layout().clone());
            workspace.jobs.start("Measuring the quantities", JobKind::Short, move |progress| {
                destination.check()?;
                let model = arrange(&imports, &layout, ArrangeOptions::default(), &progress.silent())?;
                let quantities = Quantities::of(&model, units, progress)?;
                destination.write(&csv::write(&quantities, &layout.prices, units, csv::has_decimal_comma())?)
            });
        })
    })
}

/// `unit` is the size of what the typed price is for, in metres or square metres.
fn set_price(id: PriceId, typed: String, unit: f64) -> Action {
    Action::edit("setting a price", move |layout| {
        match money::read(&typed)? {
            Some(price) => layout.prices.put(Price { id: id.clone(), price: price / unit }),
            None => layout.prices.remove(&id),
        }
        Ok(())
    })
}

fn shown<'a>(state: &'a UiContext) -> Option<&'a Billed> {
    state.tool::<QuantitiesTool>().all.value()?.iter().find(|own| own.0 == state.snapshot.layout.shown().name)
}

fn show(rows: &mut Rows, state: &UiContext) {
    let (units, prices) = (state.settings.units, &state.snapshot.layout.prices);
    rows.caption("Quantities");
    let tab = rows.tabs("quantities", &TABS).and_then(|name| TABS.iter().position(|own| *own == name));
    let words = rows.search("Search the quantities");
    let Some(((_, quantities, bill), all)) = shown(state).zip(state.tool::<QuantitiesTool>().all.value())
    else {
        rows.note("Measuring…");
        return rows.back_to_main();
    };
    let rows_after = 3.2 + 0.8 * all.len() as f32;
    if tab == Some(0) {
        let rooms = Vec::from_iter(quantities.rooms.iter().filter(|room| is_found(&words, &[&room.title])));
        rows.scrolled(("rooms", &words), rooms.len(), rows.entry_height(), rows_after, |rows, i| {
            let (room, area) = (rooms[i], |area: f32| units.quantity(Measure::Area, area.into()));
            let skirting = units.quantity(Measure::Length, room.skirting.into());
            let detail = format!("Walls {}, skirting {skirting}", area(room.wall_area));
            rows.entry(
                [&room.title, &area(room.floor_area), &detail],
                None,
                false,
                super::select::go_to_room(room.id.clone()),
            );
        });
    } else {
        let is_listed = |item: &&Item| {
            tab.is_none_or(|tab| item.trade == Trade::ALL[tab - 1]) && is_found(&words, &[&item.title()])
        };
        let items = Vec::from_iter(bill.0.iter().filter(is_listed));
        rows.scrolled(("items", tab, &words), items.len(), rows.entry_height(), rows_after, |rows, i| {
            let (item, id) = (items[i], items[i].price_id());
            let open = Action::set(move |tool: &mut QuantitiesTool| tool.item = id.clone())
                .then(Action::open(&ITEM));
            let cost = item.cost(prices).map_or("No price yet".into(), money::text);
            let detail = if item.is_new { format!("New  ·  {cost}") } else { cost };
            rows.entry(
                [&item.title(), &units.quantity(item.measure, item.quantity()), &detail],
                paint_of(item),
                false,
                open,
            );
        });
        if items.is_empty() {
            rows.note("There is nothing of this kind.");
        }
    }
    rows.caption("Total");
    match prices.is_empty() {
        true => rows.note("Choose an item to give it a price."),
        false => all.iter().for_each(|(name, _, bill)| rows.fact(name, &money::text(bill.total(prices)))),
    }
    rows.row([choice("Save for a spreadsheet", save_csv())]);
    rows.back_to_main();
}

fn show_item(rows: &mut Rows, state: &UiContext) {
    let (units, prices, id) =
        (state.settings.units, &state.snapshot.layout.prices, &state.tool::<QuantitiesTool>().item);
    if let Some(item) = shown(state).and_then(|(.., bill)| bill.0.iter().find(|item| item.price_id() == *id))
    {
        let (unit, size) = units.unit_of(item.measure);
        rows.caption(item.trade.title());
        rows.title(&item.title());
        rows.fact("In all", &units.quantity(item.measure, item.quantity()));
        let price = item.price(prices).map(|own| money::text(own * size)).unwrap_or_default();
        rows.text_field(&id.0, "Price", &price, |typed| set_price(id.clone(), typed.text, size));
        rows.note(&match item.measure {
            Measure::Count => "The price is for one, in every layout.".into(),
            _ => format!("The price is for one {unit}, in every layout."),
        });
        item.cost(prices).into_iter().for_each(|cost| rows.fact("Cost", &money::text(cost)));
        rows.caption(if item.trade == Trade::Furniture { "Sizes" } else { "Where" });
        for (place, quantity) in &item.shares {
            rows.fact(place, &units.quantity(item.measure, Measure::rounded(*quantity)));
        }
    }
    rows.back(&PAGE);
}

/// A paint is named by its colour's code.
fn paint_of(item: &Item) -> Option<[u8; 3]> {
    let colour = egui::Color32::from_hex(item.finish.as_ref()?).ok()?;
    Some([colour.r(), colour.g(), colour.b()])
}
