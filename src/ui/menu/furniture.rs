//! The furniture library's page.

use egui::{Id, LayerId, Order, Rect, Sense, Vec2};

use crate::ui::action::{Action, BrowsePurpose};
use crate::ui::context::{LibraryEntry, UiContext};
use crate::ui::page::Page;
use crate::ui::rows::{GAP, Rows, WIDTH, choice, link};
use crate::ui::widgets::{TILE_CAPTION_HEIGHT, is_found, texture};
use crate::walkthrough::{ReviewCommand, Spot};

const COLUMNS: usize = 3;
/// The side of the picture that is dragged along, in points.
const GHOST_SIDE: f32 = 64.0;

pub fn show(rows: &mut Rows, state: &UiContext) {
    rows.caption("Furniture: click a piece, or drag it in");
    let words = rows.search("Search the library");
    let mut categories = Vec::from_iter(state.library.iter().map(|entry| &*entry.category));
    categories.dedup();
    let category = rows.tabs("library category", &categories);
    let is_wanted = |entry: &&LibraryEntry| match words.is_empty() {
        true => category.is_none_or(|category| category == entry.category),
        false => is_found(&words, &[&entry.name, &entry.category]),
    };
    let found = Vec::from_iter(state.library.iter().filter(is_wanted));
    let (lines, height) =
        (Vec::from_iter(found.chunks(COLUMNS)), WIDTH / COLUMNS as f32 - GAP + TILE_CAPTION_HEIGHT);
    rows.scrolled(("library", category, &words), lines.len(), height, 2.2, |rows, line| {
        rows.tile_row(COLUMNS, lines[line].len(), |rows, i, place| tile(rows, state, lines[line][i], place));
    });
    if found.is_empty() {
        rows.note(if state.library.is_empty() { "Looking…" } else { "Nothing has that in its name." });
    }
    let buttons = [
        choice("A file…", Action::Browse(BrowsePurpose::Add)),
        choice("Your folder…", Action::Browse(BrowsePurpose::FurnitureFolder)),
    ];
    let sizing = rows.is_in_hand.then(|| link("Its size", Page::Selection));
    rows.row(buttons.into_iter().chain(sizing));
    rows.back(Page::Main);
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
        rows.act(ReviewCommand::Add(
            entry.piece.clone(),
            if is_clicked { Spot::Ahead } else { Spot::UnderPointer },
        ));
    }
    let [width, depth, height] = entry.size.to_array().map(|side| state.settings.units.length(side));
    response.on_hover_text(format!("{width} wide, {depth} deep, {height} high"));
}
