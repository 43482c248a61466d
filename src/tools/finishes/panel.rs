//! The page that loads the brush with a colour, a surface or a picture.

use std::sync::Arc;

use egui::ecolor::{Hsva, HsvaGamma};
use egui::{Color32, Id, Rect, Sense, StrokeKind, vec2};
use glam::Vec3;

use super::{BRUSH, Brush, BrushLoad, BrushScope, Finishes, PICTURE, remove_all, set_brush};
use crate::math::{hex_colour, linear_colour, srgb_bytes};
use crate::model::SURFACES;
use crate::ui::rows::{GAP, Rows, WIDTH, choice};
use crate::ui::theme::{self, ACCENT};
use crate::ui::widgets::{TILE_CAPTION_HEIGHT, texture};
use crate::ui::{Action, UiContext};

const COLUMNS: usize = 4;
/// A swatch is this many pixels a side, and shows at most this many metres.
const SWATCH_SIDE: u32 = 160;
const SWATCH_METRES: f32 = 0.7;
/// How wide one repeat of a picture may be, in metres.
const PICTURE_WIDTHS: std::ops::RangeInclusive<f64> = 0.01..=30.0;
const COLOURS: &str = "Colour";
const PAINTS: [[u32; 8]; 2] = [
    [0xefede8, 0xe6dcc8, 0xcdbfa8, 0xb9b8b3, 0x7d7f80, 0x3a3b3d, 0xdba995, 0xb56445],
    [0x8c3b36, 0xd6a650, 0xc5c79a, 0x9aaa8e, 0x526f5e, 0x93b2c2, 0x44576c, 0x6d5a78],
];

pub fn show(rows: &mut Rows, state: &UiContext) {
    let (brush, is_in_use) = (&state.tool::<Finishes>().brush, *state.pointer == BRUSH);
    let loaded = is_in_use.then_some(&brush.load);
    let with = |load| set_brush(Brush { load, scope: brush.scope });
    rows.caption("Finishes: choose one, then click a surface");
    let scopes = [
        ("That face", BrushScope::Face),
        ("That thing", BrushScope::Element),
        ("All like it", BrushScope::Material),
    ];
    rows.row(scopes.map(|(label, scope)| {
        choice(label, set_brush(Brush { scope, ..brush.clone() })).on(scope == brush.scope)
    }));
    let mut categories =
        Vec::from_iter([COLOURS].into_iter().chain(SURFACES.iter().map(|surface| surface.category)));
    categories.dedup();
    let category = rows.tabs("finish category", &categories);

    let colour = if let Some(BrushLoad::Colour(colour)) = loaded { Some(*colour) } else { None };
    let mut picked =
        category.is_none_or(|category| category == COLOURS).then(|| paints(rows, colour)).flatten();
    if category == Some(COLOURS) {
        picked = any_colour(rows, colour.unwrap_or(linear_colour(PAINTS[0][0]))).or(picked);
    }
    picked.into_iter().for_each(|colour| rows.act(with(BrushLoad::Colour(colour))));

    let surfaces = Vec::from_iter(
        SURFACES.iter().filter(|surface| category.is_none_or(|category| category == surface.category)),
    );
    let (lines, height) =
        (Vec::from_iter(surfaces.chunks(COLUMNS)), WIDTH / COLUMNS as f32 - GAP + TILE_CAPTION_HEIGHT);
    let rows_after = if matches!(loaded, Some(BrushLoad::Picture(..))) { 4.2 } else { 3.2 };
    rows.scrolled(("surfaces", category), lines.len(), height, rows_after, |rows, line| {
        rows.tile_row(COLUMNS, lines[line].len(), |rows, i, place| {
            let (surface, id) = (lines[line][i], Id::unique(("surface", lines[line][i].name)));
            let swatch = || Arc::new(surface.picture(SWATCH_SIDE, (SWATCH_METRES / surface.metres).min(1.0)));
            let (picture, load) = (texture(rows.ui, id, swatch), BrushLoad::Surface(surface.name));
            if rows.tile(place, id, surface.name, picture, loaded == Some(&load), Sense::click()).clicked() {
                rows.act(with(load));
            }
        });
    });

    let own = if let Some(BrushLoad::Picture(path, width)) = loaded { Some((path, *width)) } else { None };
    let name = own
        .and_then(|(path, _)| path.file_name())
        .map_or("Your picture…".into(), |name| name.to_string_lossy());
    rows.row([choice(name, PICTURE.ask()).on(own.is_some())]);
    if let Some((path, width)) = own
        && let Some(width) = rows.length_field("Its width", width, PICTURE_WIDTHS, state.settings.units)
    {
        rows.act(with(BrushLoad::Picture(path.clone(), width)));
    }
    rows.row([
        choice("Take one off", with(BrushLoad::Original)).on(loaded == Some(&BrushLoad::Original)),
        choice("Take all off", remove_all()).only_if(!state.snapshot.layout.shown().finishes.is_empty()),
    ]);
    if rows.is_in_hand && is_in_use {
        return rows.row([
            choice("Put the brush away", Action::toggle_pointer(&BRUSH)).share(2.0),
            choice("Close", Action::close_menu()),
        ]);
    }
    rows.back_to_main();
}

/// Ready-mixed colours. Returns the one that is pressed.
fn paints(rows: &mut Rows, loaded: Option<Vec3>) -> Option<Vec3> {
    let mut picked = None;
    for row in PAINTS {
        let (line, _) =
            rows.ui.allocate_exact_size(vec2(rows.width(), 0.85 * rows.row_height()), Sense::hover());
        let pitch = (line.width() + GAP) / row.len() as f32;
        for (i, colour) in row.map(linear_colour).into_iter().enumerate() {
            let place =
                Rect::from_min_size(line.min + vec2(pitch * i as f32, 0.0), vec2(pitch - GAP, line.height()));
            let ([r, g, b], name) = (srgb_bytes(colour), hex_colour(colour));
            let response = rows.ui.interact(place, Id::unique(&name), Sense::click());
            let ring = (if loaded == Some(colour) { 2.5 } else { 0.0 }, ACCENT);
            rows.ui.painter().rect(place, 5, Color32::from_rgb(r, g, b), ring, StrokeKind::Inside);
            theme::follow_focus(rows.ui, &response);
            rows.output.note_place(rows.ui, name, place.center());
            picked = picked.or(response.clicked().then_some(colour));
        }
    }
    picked
}

/// A colour square and a typed code. Returns the colour when it is changed.
fn any_colour(rows: &mut Rows, colour: Vec3) -> Option<Vec3> {
    // Grey has no hue, so the one that was last set is kept.
    let kept =
        rows.recall::<Option<Hsva>>("hue").filter(|kept| Vec3::from(kept.to_rgb()).abs_diff_eq(colour, 1e-4));
    let was = HsvaGamma::from(kept.unwrap_or(Hsva::from_rgb(colour.into())));
    let shade = |at: egui::Vec2| HsvaGamma { s: at.x, v: 1.0 - at.y, ..was };
    let hue = |at: egui::Vec2| HsvaGamma { h: at.x, s: 1.0, v: 1.0, a: 1.0 };
    let shaded = spectrum(rows, "Shade", 130.0, vec2(was.s, 1.0 - was.v), shade).map(shade);
    let turned = spectrum(rows, "Hue", 24.0, vec2(was.h, 0.5), hue).map(|at| HsvaGamma { h: at.x, ..was });
    let (is_changed, mixed) = (shaded.or(turned).is_some(), Hsva::from(shaded.or(turned).unwrap_or(was)));
    rows.remember("hue", Some(mixed));
    let typed = rows.field("Code", &hex_colour(colour)).and_then(|code| {
        let digits = code.trim().trim_start_matches('#');
        let rgb = u32::from_str_radix(digits, 16).ok().filter(|_| digits.len() == 6);
        rgb.map(linear_colour).or_else(|| {
            rows.act(Action::say(format!("{code:?} is no colour. Type one such as #9aaa8e.")));
            None
        })
    });
    typed.or(is_changed.then(|| Vec3::from(mixed.to_rgb()).clamp(Vec3::ZERO, Vec3::ONE)))
}

/// A box of graded colours, with a ring at the one that is chosen. Returns where it is pressed. Places run from 0 to 1.
fn spectrum(
    rows: &mut Rows,
    name: &str,
    height: f32,
    chosen: egui::Vec2,
    colour_at: impl Fn(egui::Vec2) -> HsvaGamma,
) -> Option<egui::Vec2> {
    const CELLS: u32 = 12;
    let (place, response) = rows.ui.allocate_exact_size(vec2(rows.width(), height), Sense::click_and_drag());
    let mut mesh = egui::Mesh::default();
    for (row, column) in (0..=CELLS).flat_map(|row| (0..=CELLS).map(move |column| (row, column))) {
        let (at, corner) = (vec2(column as f32, row as f32) / CELLS as f32, row * (CELLS + 1) + column);
        mesh.colored_vertex(place.lerp_inside(at), colour_at(at).into());
        if row < CELLS && column < CELLS {
            mesh.add_triangle(corner, corner + 1, corner + CELLS + 1);
            mesh.add_triangle(corner + 1, corner + CELLS + 1, corner + CELLS + 2);
        }
    }
    rows.ui.painter().add(mesh);
    for (radius, colour) in [(7.5, Color32::BLACK), (6.0, Color32::WHITE)] {
        rows.ui.painter().circle_stroke(place.lerp_inside(chosen), radius, (1.5, colour));
    }
    rows.output.note_place(rows.ui, name, place.center());
    let pressed = response.interact_pointer_pos()?;
    Some(((pressed - place.min) / place.size()).clamp(egui::Vec2::ZERO, egui::Vec2::splat(1.0)))
}
