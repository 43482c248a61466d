//! The pages of the furniture library and of arranging.

use egui::{Id, LayerId, Order, Rect, Sense, Vec2};

use super::adding::{self, Spot};
use super::edits::{self, Subject};
use super::library::LibraryEntry;
use super::{FOLDER, Furniture, SLIDE};
use crate::tools::{select, undo};
use crate::ui::rows::{GAP, Rows, WIDTH, choice, link, pointer_choice};
use crate::ui::widgets::{TILE_CAPTION_HEIGHT, is_found, texture};
use crate::ui::{PointerTool, UiContext};

const COLUMNS: usize = 3;
/// The side of the picture that is dragged along, in points.
const GHOST_SIDE: f32 = 64.0;

pub fn show_library(rows: &mut Rows, state: &UiContext) {
    let library = &state.tool::<Furniture>().library.entries;
    rows.caption("Furniture: click a piece, or drag it in");
    let words = rows.search("Search the library");
    let mut categories = Vec::from_iter(library.iter().map(|entry| &*entry.category));
    categories.dedup();
    let category = rows.tabs("library category", &categories);
    let is_wanted = |entry: &&LibraryEntry| match words.is_empty() {
        true => category.is_none_or(|category| category == entry.category),
        false => is_found(&words, &[&entry.name, &entry.category]),
    };
    let found = Vec::from_iter(library.iter().filter(is_wanted));
    let (lines, height) =
        (Vec::from_iter(found.chunks(COLUMNS)), WIDTH / COLUMNS as f32 - GAP + TILE_CAPTION_HEIGHT);
    rows.scrolled(("library", category, &words), lines.len(), height, 2.2, |rows, line| {
        rows.tile_row(COLUMNS, lines[line].len(), |rows, i, place| tile(rows, state, lines[line][i], place));
    });
    if found.is_empty() {
        rows.note(if library.is_empty() { "Looking…" } else { "Nothing has that in its name." });
    }
    let buttons = [choice("A file…", adding::ask_for_model()), choice("Your folder…", FOLDER.ask())];
    let sizing = rows.is_in_hand.then(|| link("Its size", &select::DETAILS));
    rows.row(buttons.into_iter().chain(sizing));
    rows.back_to_main();
}

fn tile(rows: &mut Rows, state: &UiContext, entry: &LibraryEntry, place: Rect) {
    let id = Id::unique(format!("{:?} {}", entry.piece, entry.size));
    let picture = texture(rows.ui, id, || entry.thumbnail.clone());
    let response = rows.tile(place, id, &entry.name, picture, false, Sense::click_and_drag());
    let context = rows.ui.ctx().clone();
    let pointer = context.pointer_hover_pos();
    if let Some(at) = pointer.filter(|_| response.dragged()) {
        let ghost = Rect::from_center_size(at - Vec2::Y * (GHOST_SIDE / 2.0 + GAP), Vec2::splat(GHOST_SIDE));
        let whole = Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0));
        context.layer_painter(LayerId::new(Order::Tooltip, id)).image(
            picture,
            ghost,
            whole,
            egui::Color32::from_white_alpha(215),
        );
    }
    let is_over_picture =
        pointer.and_then(|at| context.layer_id_at(at)).is_none_or(|layer| layer.order == Order::Background);
    // A hand's ray wanders, so a drag that ends on its own tile is a click.
    let is_clicked = response.clicked() || (response.drag_stopped() && response.contains_pointer());
    if is_clicked || (response.drag_stopped() && is_over_picture) {
        rows.act(adding::add(entry.piece.clone(), if is_clicked { Spot::Ahead } else { Spot::UnderPointer }));
    }
    let [width, depth, height] = entry.size.to_array().map(|side| state.settings.units.length(side));
    response.on_hover_text(format!("{width} wide, {depth} deep, {height} high"));
}

pub fn show_arrange(rows: &mut Rows, state: &UiContext) {
    let (world, shown) = (&state.snapshot.world, state.snapshot.layout.shown());
    rows.caption("Move furniture");
    rows.row([
        pointer_choice("Freely", &PointerTool::DRAG, state.pointer),
        pointer_choice("Along the floor", &SLIDE, state.pointer),
    ]);
    let selected = state.snapshot.visitor.selected_furniture(world).pop();
    rows.caption(selected.map_or("Pick a thing up to choose it", |object| &world.scene.object(object).name));
    if rows.is_in_hand {
        selected_buttons(rows, selected.map(|object| world.scene.is_added(object)));
        rows.row([link("Position and size", &select::DETAILS).only_if(selected.is_some())]);
    }
    rows.caption("Everything");
    rows.row([choice("Add a model…", adding::ask_for_model())]);
    rows.row([
        choice("Show hidden", edits::show_hidden()).only_if(shown.moves.iter().any(|known| known.to.hidden)),
        choice("Reset all", edits::reset_all()).only_if(shown.moves.len() + shown.additions.len() > 0),
    ]);
    undo::buttons(rows, state);
    rows.back_to_main();
}

/// `is_added` is `None` while no furniture is selected.
pub fn selected_buttons(rows: &mut Rows, is_added: Option<bool>) {
    rows.row([
        choice("Duplicate", adding::duplicate(Subject::Selected)).only_if(is_added.is_some()),
        choice(if is_added == Some(true) { "Remove" } else { "Hide" }, edits::hide(Subject::Selected))
            .only_if(is_added.is_some()),
        choice("Reset", edits::reset(Subject::Selected)).only_if(is_added == Some(false)),
    ]);
}
