//! The border of a sheet, and the strip along its foot: notes, north arrow, scale bar and title.

use std::sync::Arc;

use anyhow::Result;
use glam::{Vec2, vec2};

use super::canvas::Canvas;
use super::layers::{Layer, Shape};
use super::polylines::{Polylines, circle, corners_round, mapped};
use super::scale::{BORDER, Fit, TITLE_BLOCK_HEIGHT};
use super::sheet::{Mark, Text};
use crate::arrange::ArrangedModel;
use crate::length::UnitSystem;
use crate::outputs::daylight::DaylightMeasure;
use crate::outputs::paper::{outline, shortened, width_of, wrapped};
use crate::outputs::{logo_address, project_name};

// Lengths are millimetres on paper.

const TITLE_WIDTH: f32 = 100.0;
const SCALE_WIDTH: f32 = 78.0;
const ROW_HEIGHT: f32 = 7.5;
const LOGO_WIDTH: f32 = 24.0;
const MAX_BAR_LENGTH: f32 = 44.0;
/// The notes have the largest of these sizes at which they fit.
const NOTE_SIZES: [f32; 4] = [2.0, 1.8, 1.6, 1.4];
const METRES_PER_FOOT: f32 = 0.3048;

/// What a title block says of the project. Each is what the user has typed, or else what the file states, or else empty.
struct TitleFields {
    project: String,
    client: String,
    practice: String,
    revision: String,
}

/// What the title blocks of one set of sheets share.
pub struct TitleBlock {
    fields: TitleFields,
    /// The alternative's name, if there is a choice of them.
    alternative: Option<String>,
    logo: Option<Arc<str>>,
    fit: Fit,
    system: UnitSystem,
    sheet_count: usize,
}

/// What one sheet's title block says of it.
pub struct Caption {
    pub drawing: String,
    /// The first sheet is number 1.
    pub number: usize,
    pub key: Key,
    pub legend: Option<DaylightMeasure>,
    pub notes: Vec<String>,
}

/// The small figure that tells how a drawing lies.
pub enum Key {
    /// The direction of north on the sheet.
    North(Vec2),
    /// The building's outline from above, and the ends of a line that is looked across to its left. Both are in metres.
    Plan(Polylines, [Vec2; 2]),
}

impl TitleFields {
    fn of(model: &ArrangedModel) -> Self {
        let (typed, stated) = (&model.layout.project, &model.world.scene.building.credits);
        let either = |typed: &str, stated: &Option<String>| match typed.trim() {
            "" => stated.clone().unwrap_or_default(),
            typed => typed.to_owned(),
        };
        Self {
            project: project_name(&model.layout, &model.world.scene.building, model.imports().source()),
            client: either(&typed.client, &stated.client),
            practice: either(&typed.practice, &stated.practice),
            revision: either(&typed.revision, &stated.revision),
        }
    }
}

impl TitleBlock {
    pub fn new(model: &ArrangedModel, fit: Fit, system: UnitSystem, sheet_count: usize) -> Result<Self> {
        Ok(Self {
            fields: TitleFields::of(model),
            alternative: (model.layout.alternatives.len() > 1).then(|| model.layout.shown().name.clone()),
            logo: logo_address(model)?.map(Arc::from),
            fit,
            system,
            sheet_count,
        })
    }

    /// This comes before any label, so that labels keep within the border.
    pub fn draw(&self, canvas: &mut Canvas, caption: &Caption) {
        let high = self.fit.paper.size() - BORDER;
        let low = vec2(BORDER, high.y - TITLE_BLOCK_HEIGHT);
        let (title_left, scale_left) = (high.x - TITLE_WIDTH, high.x - TITLE_WIDTH - SCALE_WIDTH);
        canvas.draw(Layer::Border, vec![outline([Vec2::splat(BORDER), high]), vec![low, high.with_y(low.y)]]);
        canvas
            .draw(Layer::Title, [title_left, scale_left].map(|x| vec![low.with_x(x), high.with_x(x)]).into());
        self.draw_title(canvas, [low.with_x(title_left), high], caption);
        let middle = vec2(scale_left + 14.0, low.y.midpoint(high.y));
        match &caption.key {
            Key::North(north) => draw_north_arrow(canvas, middle, *north),
            Key::Plan(building, line) => draw_key_plan(canvas, middle, building, *line),
        }
        self.draw_scale_bar(canvas, middle + vec2(15.0, 1.0));
        draw_notes(canvas, [low, high.with_x(scale_left)], caption);
    }

    fn draw_title(&self, canvas: &mut Canvas, [low, high]: [Vec2; 2], caption: &Caption) {
        let TitleFields { project, client, practice, revision } = &self.fields;
        let room = TITLE_WIDTH - 6.0 - if self.logo.is_some() { LOGO_WIDTH } else { 0.0 };
        let drawing = match &self.alternative {
            Some(alternative) => format!("{} · {alternative}", caption.drawing),
            None => caption.drawing.clone(),
        };
        canvas.marks.push(Mark::Text(fitted(project, low + vec2(3.0, 6.4), 4.4, room * 0.94).bold()));
        canvas.marks.push(Mark::Text(fitted(&drawing, low + vec2(3.0, 12.2), 3.2, room)));
        let corners = [vec2(high.x - LOGO_WIDTH - 1.5, low.y + 1.5), vec2(high.x - 1.5, low.y + 13.5)];
        canvas.marks.extend(self.logo.clone().map(|logo| Mark::Picture(logo, corners)));

        let date = jiff::Timestamp::now().strftime("%Y-%m-%d").to_string();
        let sheet = format!("Sheet {} of {}", caption.number, self.sheet_count);
        let rows: [&[(&str, &str)]; 2] = [
            &[("Client", client), ("Practice", practice)],
            &[("Revision", revision), ("Date", &date), ("Drawn by roomwalk", &sheet)],
        ];
        for (row, top) in rows.into_iter().zip([2.0, 1.0].map(|rows| high.y - rows * ROW_HEIGHT)) {
            let width = TITLE_WIDTH / row.len() as f32;
            for (i, (heading, value)) in row.iter().enumerate() {
                let corner = vec2(low.x + width * i as f32, top);
                canvas.draw(Layer::Title, vec![outline([corner, corner + vec2(width, ROW_HEIGHT)])]);
                let texts = [(heading, 2.4, 1.6), (value, 6.0, 2.7)].into_iter();
                canvas.marks.extend(texts.filter(|(words, ..)| !words.is_empty()).map(
                    |(words, down, size)| {
                        Mark::Text(fitted(words, corner + vec2(3.0, down), size, width - 4.0))
                    },
                ));
            }
        }
    }

    /// Five lengths of 1, 2 or 5 times a power of ten, in metres or feet.
    fn draw_scale_bar(&self, canvas: &mut Canvas, left: Vec2) {
        let (unit, metres) =
            if self.system == UnitSystem::Metric { ("m", 1.0) } else { ("ft", METRES_PER_FOOT) };
        let mm_per_unit = metres * self.fit.mm_per_metre();
        let steps = (-2..6).flat_map(|power| [1.0, 2.0, 5.0].map(|digit| digit * 10f32.powi(power)));
        let step = steps.take_while(|step| 5.0 * step * mm_per_unit <= MAX_BAR_LENGTH).last().unwrap_or(0.01);
        for i in 0..=5u8 {
            let at = left + Vec2::X * f32::from(i) * step * mm_per_unit;
            if i < 5 {
                let layer = if i % 2 == 0 { Layer::TitleFill } else { Layer::Title };
                canvas.draw(layer, vec![outline([at, at + vec2(step * mm_per_unit, 1.6)])]);
            }
            let figure = (f32::from(i) * step * 100.0).round() / 100.0;
            if i % 5 == 0 || step * mm_per_unit > 7.5 {
                let words = if i == 5 { format!("{figure} {unit}") } else { figure.to_string() };
                canvas.marks.push(Mark::Text(title_text(&words, at + Vec2::Y * 5.0, 2.2).centred()));
            }
        }
        let words = format!("Scale 1:{} on {:?}", self.fit.scale, self.fit.paper);
        canvas.marks.push(Mark::Text(title_text(&words, left - Vec2::Y * 3.5, 3.2)));
    }
}

fn title_text(words: &str, at: Vec2, size: f32) -> Text {
    Text::new(words, Layer::Title, at, size)
}

/// Long words are written smaller, and only then cut short.
fn fitted(words: &str, at: Vec2, size: f32, width: f32) -> Text {
    let size = (0.99 * width / width_of(words, 1.0)).clamp(0.65 * size, size);
    title_text(&shortened(words, size, width), at, size)
}

fn draw_notes(canvas: &mut Canvas, [low, high]: [Vec2; 2], caption: &Caption) {
    let mut at = low + vec2(3.0, 4.2);
    if let Some(measure) = caption.legend {
        canvas.marks.push(Mark::Text(title_text(measure.title(), at, 2.4).bold()));
        for (i, (least, colour)) in measure.legend().into_iter().enumerate() {
            let corner = at + vec2(32.0 + 8.5 * i as f32, -2.6);
            let lines = vec![outline([corner, corner + vec2(8.5, 2.8)])];
            canvas.marks.push(Mark::Swatch(Shape { lines, layer: Layer::Daylight }, colour));
            canvas
                .marks
                .push(Mark::Text(title_text(&least.to_string(), corner + Vec2::Y * 5.2, 2.0).centred()));
        }
        at.y += 6.2;
    }
    let lines_at = |size: f32| wrapped(&caption.notes.join(" "), size, high.x - at.x - 3.0);
    let fits = |&size: &f32| at.y + 1.25 * size * (lines_at(size).len() as f32 - 0.5) < high.y;
    let size = NOTE_SIZES.into_iter().find(fits).unwrap_or(NOTE_SIZES[3]);
    for (i, line) in lines_at(size).iter().enumerate() {
        canvas.marks.push(Mark::Text(title_text(line, at + Vec2::Y * 1.25 * size * i as f32, size)));
    }
}

fn draw_north_arrow(canvas: &mut Canvas, middle: Vec2, north: Vec2) {
    const RADIUS: f32 = 6.5;
    let at = |ahead: f32, aside: f32| middle + (north * ahead + north.perp() * aside) * RADIUS;
    canvas.draw(Layer::Title, vec![circle(middle, RADIUS)]);
    let needle = vec![at(1.0, 0.0), at(-0.75, 0.45), at(-0.4, 0.0), at(-0.75, -0.45), at(1.0, 0.0)];
    canvas.draw(Layer::TitleFill, vec![needle]);
    canvas.marks.push(Mark::Text(title_text("N", at(1.45, 0.0) + Vec2::Y * 1.2, 3.4).centred().bold()));
}

fn draw_key_plan(canvas: &mut Canvas, middle: Vec2, building: &Polylines, line: [Vec2; 2]) {
    const SIZE: f32 = 22.0;
    let Some([low, high]) = corners_round(building.iter().flatten().copied().chain(line)) else { return };
    let on_paper = |at: Vec2| middle + (at - low.midpoint(high)) * SIZE / (high - low).max_element();
    canvas.draw(Layer::Title, mapped(building, on_paper));
    let [from, to] = line.map(on_paper);
    let along = (to - from).normalize_or(Vec2::X);
    let arrow = |at: Vec2| vec![at - along, at - along.perp() * 1.6, at + along, at - along];
    canvas.draw(Layer::TitleFill, vec![vec![from, to], arrow(from + along), arrow(to - along)]);
}
