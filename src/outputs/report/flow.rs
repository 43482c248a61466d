//! Text, tables and pictures that run down one page of A4 after another. Lengths are millimetres.

use anyhow::Result;
use glam::{Vec2, vec2};
use image::DynamicImage;
use svg::Node;
use svg::node::element::{Group, Image, Rectangle};

use crate::outputs::jpeg_address;
use crate::outputs::paper::{Page, PageFormat, path, shortened, text, wrapped};

const PAGE: Vec2 = vec2(210.0, 297.0);
const MARGIN: f32 = 18.0;
pub const WIDTH: f32 = PAGE.x - 2.0 * MARGIN;
/// The largest size of a picture that has text beside it.
pub const PICTURE: Vec2 = vec2(80.0, 50.0);
const GAP: f32 = 4.0;
const LEADING: f32 = 1.4;
const STYLE: &str = ".rule{fill:none;stroke:#b8bcc2;stroke-width:.25}.muted{fill:#62676f}.heading{font-weight:bold}\
    .room{fill:#f3f2ef;fill-rule:evenodd;stroke:#8b9098;stroke-width:.2}";

/// A size of text, and its class.
#[derive(Clone, Copy)]
pub struct Style(f32, &'static str);

pub const TITLE: Style = Style(7.0, "heading");
pub const CHAPTER: Style = Style(5.0, "heading");
pub const HEADING: Style = Style(3.8, "heading");
pub const BODY: Style = Style(3.3, "");
pub const STRONG: Style = Style(3.3, "heading");
pub const SMALL: Style = Style(2.9, "muted");

pub struct Flow {
    title: String,
    pages: Vec<Group>,
    top: f32,
    /// Text keeps to the right of a picture, as far down as this.
    picture_bottom: f32,
}

impl Flow {
    pub fn new(title: &str, subtitle: &str) -> Self {
        let mut flow =
            Self { title: title.into(), pages: vec![Group::new()], top: MARGIN, picture_bottom: 0.0 };
        flow.write(title, TITLE);
        flow.write(subtitle, SMALL);
        flow
    }

    pub fn into_pdf(self) -> Result<Vec<u8>> {
        let (count, title) = (self.pages.len(), shortened(&self.title, 2.6, 130.0));
        let pages = (1..).zip(self.pages).map(|(number, page)| {
            let foot = text(
                &format!("{title}  ·  page {number} of {count}"),
                vec2(MARGIN, PAGE.y - MARGIN / 2.0),
                2.6,
            );
            Page { size: PAGE, contents: page.add(foot.set("class", "muted")) }
        });
        PageFormat::Pdf.write(&self.title, STYLE, pages.collect())
    }

    /// Starts a new page unless this one has so much room.
    fn keep(&mut self, height: f32) -> &mut Group {
        if self.top + height > PAGE.y - MARGIN {
            self.pages.push(Group::new());
            (self.top, self.picture_bottom) = (MARGIN, 0.0);
        }
        self.pages.last_mut().expect("there is a page from the start")
    }

    pub fn skip(&mut self, height: f32) {
        self.top += height;
    }

    /// A line across, with at least so much room under it.
    pub fn rule(&mut self, room: f32) {
        self.top = self.top.max(self.picture_bottom) + 5.0;
        self.keep(room + GAP);
        let ends = vec![vec2(MARGIN, self.top), vec2(PAGE.x - MARGIN, self.top)];
        self.keep(0.0).append(path(&[ends], "rule"));
        self.top += GAP;
    }

    pub fn chapter(&mut self, words: &str) {
        self.rule(24.0);
        self.write(words, CHAPTER);
    }

    /// A heading is never left at the foot of a page.
    pub fn heading(&mut self, words: &str) {
        self.top += 2.0;
        self.keep(14.0);
        self.write(words, HEADING);
    }

    /// A picture that the next text goes beside.
    pub fn picture(&mut self, picture: &DynamicImage) -> Result<()> {
        self.picture_bottom = self.top + self.place(picture, MARGIN, PICTURE)?;
        Ok(())
    }

    /// Pictures of one shape side by side, each over its caption.
    pub fn pictures(&mut self, all: &[(&str, &DynamicImage)]) -> Result<()> {
        let columns = if all.len().is_multiple_of(3) || all.len() > 4 { 3 } else { 2 };
        let width = (WIDTH + GAP) / columns as f32 - GAP;
        for row in all.chunks(columns) {
            let height = width * row[0].1.height() as f32 / row[0].1.width() as f32;
            self.top += 1.0;
            self.keep(height + 6.0);
            for (column, (caption, picture)) in row.iter().enumerate() {
                let left = MARGIN + column as f32 * (width + GAP);
                self.place(picture, left, vec2(width, height))?;
                let caption =
                    text(&shortened(caption, BODY.0, width), vec2(left, self.top + height + GAP), BODY.0);
                self.keep(0.0).append(caption);
            }
            self.top += height + 6.0;
        }
        Ok(())
    }

    /// Returns the height that the picture takes.
    fn place(&mut self, picture: &DynamicImage, left: f32, room: Vec2) -> Result<f32> {
        let picture = picture.thumbnail(960, 600);
        let pixels = vec2(picture.width() as f32, picture.height() as f32);
        let size = pixels * (room / pixels).min_element();
        let image = Image::new().set("x", left).set("y", self.top).set("width", size.x).set("height", size.y);
        self.keep(0.0).append(image.set("href", jpeg_address(&picture, 85)?));
        Ok(size.y)
    }

    /// A drawing whose top left corner is at its origin.
    pub fn drawing(&mut self, drawing: Group, height: f32) {
        self.keep(height);
        let place = format!("translate({MARGIN} {})", self.top);
        self.keep(0.0).append(drawing.set("transform", place));
        self.top += height;
    }

    pub fn write(&mut self, words: &str, style: Style) {
        let indent = if self.top < self.picture_bottom + 1.0 { PICTURE.x + 5.0 } else { 0.0 };
        self.write_within(words, style, indent, WIDTH - indent);
    }

    /// One row of a table: words after a swatch of sRGB, and figures that end at the right margin.
    pub fn row(
        &mut self,
        swatch: Option<[u8; 3]>,
        words: &str,
        figures: &[String],
        style @ Style(size, class): Style,
    ) {
        const COLUMN: f32 = 27.0;
        self.keep(LEADING * size);
        let (top, indent) = (self.top, if swatch.is_some() { 8.0 } else { 0.0 });
        if let Some([red, green, blue]) = swatch {
            let square =
                Rectangle::new().set("x", MARGIN).set("y", top + 0.4).set("width", 6).set("height", 3.6);
            let paint = format!("fill:#{red:02x}{green:02x}{blue:02x};stroke:#8b9098;stroke-width:.15");
            self.keep(0.0).append(square.set("style", paint));
        }
        for (column, figure) in figures.iter().rev().enumerate() {
            let at = vec2(PAGE.x - MARGIN - column as f32 * COLUMN, top + size);
            self.keep(0.0).append(text(figure, at, size).set("class", class).set("text-anchor", "end"));
        }
        self.write_within(words, style, indent, WIDTH - indent - figures.len() as f32 * COLUMN);
    }

    pub fn write_within(&mut self, words: &str, Style(size, class): Style, indent: f32, width: f32) {
        // Our estimate of a line's width is for the widest font, and the margin has room for that.
        let allowance = if class == "heading" { 0.95 } else { 1.07 };
        for line in wrapped(words, size, width * allowance) {
            self.keep(LEADING * size);
            let line = text(&line, vec2(MARGIN + indent, self.top + size), size).set("class", class);
            self.keep(0.0).append(line);
            self.top += LEADING * size;
        }
    }
}
