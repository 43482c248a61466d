//! A sheet while it is drawn. It knows where there is ink, so that labels keep clear. Lengths are millimetres on paper.

use anyhow::{Context, Result};
use glam::{Vec2, vec2};
use tiny_skia::{BlendMode, FillRule, Paint, PathBuilder, Pixmap, Transform};

use super::layers::{Clutter, Layer, Shape};
use super::polylines::Polylines;
use super::sheet::{Mark, Text};
use crate::outputs::paper::{outline, width_of};
use crate::region::{self, Patch};

const CELLS_PER_MM: f32 = 3.0;
/// A line of text is this many times as high as its size.
const LEADING: f32 = 1.2;
const PADDING: f32 = 0.3;

pub struct Canvas {
    pub marks: Vec<Mark>,
    /// Each cell's red is its [`Clutter`].
    cells: Pixmap,
}

/// Some lines of centred text, each with its size.
pub struct Label {
    pub lines: Vec<(String, f32)>,
    pub layer: Layer,
    /// The label's turn, in radians, clockwise.
    pub turn: f32,
    /// The first line has a box round it, as a tag has.
    pub is_boxed: bool,
}

impl Label {
    pub fn new(lines: impl IntoIterator<Item = (String, f32)>, layer: Layer) -> Self {
        let lines = lines.into_iter().map(|(words, size)| (words.trim().to_owned(), size));
        Self { lines: lines.collect(), layer, turn: 0.0, is_boxed: false }
    }

    pub fn line(words: impl Into<String>, size: f32, layer: Layer) -> Self {
        Self::new([(words.into(), size)], layer)
    }

    /// The label's width and height, before it is turned.
    pub fn size(&self) -> Vec2 {
        let width = self.lines.iter().map(|(words, size)| width_of(words, *size)).fold(0.0, f32::max);
        let text = vec2(width, self.lines.iter().map(|(_, size)| LEADING * size).sum());
        text + if self.is_boxed { 2.0 * PADDING } else { 0.0 }
    }

    /// The outline of the space that the label takes up.
    pub fn outline_at(&self, middle: Vec2) -> Vec<Vec2> {
        let half = self.size() / 2.0 + Vec2::X * PADDING;
        outline([-half, half]).into_iter().map(|corner| self.placed(corner, middle)).collect()
    }

    fn placed(&self, own: Vec2, middle: Vec2) -> Vec2 {
        middle + Vec2::from_angle(self.turn).rotate(own)
    }
}

/// The turn of lettering that runs along a line, and is read from the bottom of the sheet or from its right.
pub fn turn_along(way: Vec2) -> f32 {
    let is_backwards = way.x < -1e-3 || (way.x < 1e-3 && way.y > 0.0);
    (if is_backwards { -way } else { way }).to_angle()
}

/// Places all over an area, from its middle outwards.
pub fn places_in(area: &[Patch]) -> Vec<Vec2> {
    const EACH_WAY: u8 = 25;
    let [low, high] = region::corners(area);
    let mut places = grid(low, high, EACH_WAY);
    places.retain(|&place| region::contains(area, place));
    places
}

/// Places within some distance of a point, the nearest first.
pub fn places_round(middle: Vec2, distance: f32) -> Vec<Vec2> {
    grid(middle - distance, middle + distance, 17)
}

fn grid(low: Vec2, high: Vec2, each_way: u8) -> Vec<Vec2> {
    let cells = (0..each_way).flat_map(|x| (0..each_way).map(move |y| vec2(x.into(), y.into())));
    let mut places =
        Vec::from_iter(cells.map(|cell| low + (high - low) * (cell + 0.5) / f32::from(each_way)));
    places.sort_by(|a, b| a.distance(low.midpoint(high)).total_cmp(&b.distance(low.midpoint(high))));
    places
}

impl Canvas {
    pub fn new(size: Vec2) -> Result<Self> {
        let cells = (size * CELLS_PER_MM).as_uvec2();
        Ok(Self { marks: Vec::new(), cells: Pixmap::new(cells.x, cells.y).context("a sheet has no size")? })
    }

    pub fn draw(&mut self, layer: Layer, lines: Polylines) {
        let [of_lines, of_areas] = layer.clutter();
        if layer.style().fill != 0 && of_areas != Clutter::Nothing {
            self.claim(&lines, of_areas);
        }
        for pair in lines.iter().flat_map(|line| line.windows(2)).filter(|_| of_lines != Clutter::Nothing) {
            let steps = (pair[0].distance(pair[1]) * CELLS_PER_MM * 1.5).clamp(1.0, 10_000.0) as u16;
            for step in 0..=steps {
                if let Some(cell) = self.cell(pair[0].lerp(pair[1], f32::from(step) / f32::from(steps))) {
                    let own = &mut self.cells.data_mut()[cell];
                    *own = (*own).max(of_lines as u8);
                }
            }
        }
        self.draw_faintly(layer, lines);
    }

    /// Draws lines that a label may touch.
    pub fn draw_faintly(&mut self, layer: Layer, lines: Polylines) {
        self.marks.extend((!lines.is_empty()).then_some(Mark::Shape(Shape { lines, layer })));
    }

    /// Sets the clutter inside some closed lines, and draws nothing.
    pub fn claim(&mut self, lines: &[Vec<Vec2>], clutter: Clutter) {
        let mut path = PathBuilder::new();
        for line in lines {
            line.iter().take(1).for_each(|point| path.move_to(point.x, point.y));
            line.iter().skip(1).for_each(|point| path.line_to(point.x, point.y));
        }
        let mut paint = Paint { anti_alias: false, blend_mode: BlendMode::Source, ..Paint::default() };
        paint.set_color_rgba8(clutter as u8, 0, 0, u8::MAX);
        if let Some(path) = path.finish() {
            let to_cells = Transform::from_scale(CELLS_PER_MM, CELLS_PER_MM);
            self.cells.fill_path(&path, &paint, FillRule::Winding, to_cells, None);
        }
    }

    /// Writes a label at the first of some places that has no more clutter than `most`, and returns that place.
    pub fn write(
        &mut self,
        label: &Label,
        places: impl IntoIterator<Item = Vec2>,
        most: Clutter,
    ) -> Option<Vec2> {
        let middle = places.into_iter().find(|&middle| self.is_clear(label, middle, most))?;
        let (size, taken) = (label.size(), vec![label.outline_at(middle)]);
        self.claim(&taken, Clutter::Solid);
        if most >= Clutter::Lined {
            self.draw_faintly(Layer::Blank, taken);
        }
        let mut top = -size.y / 2.0;
        for (i, (words, size)) in label.lines.iter().enumerate() {
            let at = label.placed(Vec2::Y * (top + 0.95 * size), middle);
            let text = Text::new(words, label.layer, at, *size).centred();
            self.marks.push(Mark::Text(Text { turn: label.turn, ..text }));
            if label.is_boxed && i == 0 {
                let half = width_of(words, *size) / 2.0 + PADDING;
                let corners = outline([vec2(-half, top), vec2(half, top + LEADING * size)]);
                let corners = corners.into_iter().map(|corner| label.placed(corner, middle));
                self.draw_faintly(label.layer, vec![corners.collect()]);
                top += PADDING;
            }
            top += LEADING * size;
        }
        Some(middle)
    }

    pub fn has_at(&self, point: Vec2, clutter: Clutter) -> bool {
        self.cell(point).is_some_and(|cell| self.cells.data()[cell] == clutter as u8)
    }

    fn is_clear(&self, label: &Label, middle: Vec2, most: Clutter) -> bool {
        let (size, along) = (label.size() + Vec2::X * 2.0 * PADDING, Vec2::from_angle(label.turn));
        let steps = (size * CELLS_PER_MM).ceil().max(Vec2::ONE);
        let points = (0..=steps.y as u16).flat_map(|y| (0..=steps.x as u16).map(move |x| (x, y)));
        points
            .map(|(x, y)| middle + along.rotate((vec2(x.into(), y.into()) / steps - 0.5) * size))
            .all(|point| self.cell(point).is_some_and(|cell| self.cells.data()[cell] <= most as u8))
    }

    /// The index of the byte that holds the clutter at a point.
    fn cell(&self, point: Vec2) -> Option<usize> {
        let (cell, width) = ((point * CELLS_PER_MM).as_uvec2(), self.cells.width());
        (point.min_element() >= 0.0 && cell.x < width && cell.y < self.cells.height())
            .then(|| 4 * (cell.y * width + cell.x) as usize)
    }
}
