//! Pages of lines and text, and the SVG or PDF that is made of them. Lengths are millimetres on paper.

use std::fmt::Write;
use std::path::Path as FilePath;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result, anyhow};
use glam::Vec2;
use krilla::geom::Size;
use krilla::page::PageSettings;
use krilla_svg::{SurfaceExt, SvgSettings};
use svg::Node;
use svg::node::element::{Group, Path, Rectangle, Style, Text, Title};
use usvg::fontdb::Database;

use super::xml_safe;

/// The last is built in, for a system that has none of the others.
const FONTS: &str = "Helvetica,Arial,'Liberation Sans','Noto Sans','DejaVu Sans',Ubuntu,sans-serif";
const POINTS_PER_MM: f32 = 72.0 / 25.4;
/// Between the pages of an SVG, which lie one below another.
const PAGE_GAP: f32 = 10.0;

pub struct Page {
    pub size: Vec2,
    pub contents: Group,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PageFormat {
    Svg,
    Pdf,
}

impl PageFormat {
    pub fn of(path: &FilePath) -> Self {
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf")) {
            Self::Pdf
        } else {
            Self::Svg
        }
    }

    pub fn extension(self) -> &'static str {
        if self == Self::Pdf { "pdf" } else { "svg" }
    }

    /// `style` is the CSS for the pages' classes.
    pub(super) fn write(self, title: &str, style: &str, pages: Vec<Page>) -> Result<Vec<u8>> {
        match self {
            Self::Svg => Ok(to_svg(title, style, pages).into()),
            Self::Pdf => to_pdf(title, style, pages),
        }
    }
}

fn to_svg(title: &str, style: &str, pages: Vec<Page>) -> String {
    let width = pages.iter().map(|page| page.size.x).fold(0.0, f32::max);
    let height = pages.iter().map(|page| page.size.y + PAGE_GAP).sum::<f32>() - PAGE_GAP;
    let mut document = svg::Document::new()
        .set("width", format!("{width}mm"))
        .set("height", format!("{height}mm"))
        .set("viewBox", (0, 0, width, height))
        .add(Title::new(xml_safe(title)))
        .add(Style::new(format!(
            "text{{font-family:{FONTS};fill:#22252a}}\npath{{stroke-linejoin:round}}\n{style}"
        )));
    let mut top = 0.0;
    for Page { size, contents } in pages {
        document.append(
            Rectangle::new().set("y", top).set("width", size.x).set("height", size.y).set("fill", "#fff"),
        );
        document.append(contents.set("transform", format!("translate(0 {top})")));
        top += size.y + PAGE_GAP;
    }
    format!("{document}\n")
}

/// Text stays text, in whichever of the system's fonts has its letters.
fn to_pdf(title: &str, style: &str, pages: Vec<Page>) -> Result<Vec<u8>> {
    static DATABASE: LazyLock<Arc<Database>> = LazyLock::new(|| {
        let mut fonts = Database::new();
        fonts.load_system_fonts();
        fonts.load_font_data(epaint_default_fonts::UBUNTU_LIGHT.to_vec());
        fonts.into()
    });
    let (options, mut document) =
        (usvg::Options { fontdb: DATABASE.clone(), ..Default::default() }, krilla::Document::new());
    document.set_metadata(krilla::metadata::Metadata::new().title(title.into()).creator("roomwalk".into()));
    for page in pages {
        let size = Size::from_wh(page.size.x * POINTS_PER_MM, page.size.y * POINTS_PER_MM)
            .context("a page has no size")?;
        let tree = usvg::Tree::from_str(&to_svg(title, style, vec![page]), &options)?;
        let mut page = document.start_page_with(PageSettings::new(size));
        page.surface().draw_svg(&tree, size, SvgSettings::default());
    }
    document.finish().map_err(|error| anyhow!("the PDF could not be made: {error:?}"))
}

/// One line, with its baseline through `at`.
pub fn text(words: &str, at: Vec2, size: f32) -> Text {
    Text::new(xml_safe(words).replace(['\n', '\r', '\t'], " "))
        .set("x", format!("{:.2}", at.x))
        .set("y", format!("{:.2}", at.y))
        .set("font-size", size)
}

pub fn path(lines: &[Vec<Vec2>], class: &str) -> Path {
    let mut data = String::new();
    for line in lines {
        for (i, point) in line.iter().enumerate() {
            write!(data, "{}{:.2} {:.2}", if i == 0 { "M" } else { " " }, point.x, point.y).ok();
        }
    }
    Path::new().set("class", class).set("d", data)
}

/// The closed outline of a box.
pub fn outline([low, high]: [Vec2; 2]) -> Vec<Vec2> {
    vec![low, low.with_x(high.x), high, high.with_x(low.x), low]
}

/// No less than the width of some text in any of our fonts. An SVG's reader chooses the font, so it cannot be measured.
pub fn width_of(words: &str, size: f32) -> f32 {
    let width = |letter: char| match letter {
        ' ' | 'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' => 0.33,
        'f' | 'r' | 't' | '-' | '(' | ')' => 0.42,
        'm' | 'w' | 'M' | 'W' | '%' | '@' | '…' => 0.98,
        'A'..='Z' | '×' => 0.76,
        ..='\u{10ff}' => 0.64,
        _ => 1.05,
    };
    words.chars().map(width).sum::<f32>() * size
}

/// As much of some text as fits in a width, with an ellipsis if that is not all.
pub fn shortened(words: &str, size: f32, width: f32) -> String {
    if width_of(words, size) <= width {
        return words.into();
    }
    let mut room = width - width_of("…", size);
    let fitting = words.chars().take_while(|letter| {
        room -= width_of(&letter.to_string(), size);
        room >= 0.0
    });
    String::from_iter(fitting).trim_end().to_owned() + "…"
}

/// Breaks text into lines of at most a width: at spaces, or within a word that is too long or a script that has none.
pub fn wrapped(words: &str, size: f32, width: f32) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in words.lines() {
        let (mut line, mut used) = (String::new(), 0.0);
        for letter in paragraph.chars() {
            let advance = width_of(letter.encode_utf8(&mut [0; 4]), size);
            if used + advance > width && letter != ' ' {
                let rest = line.split_off(line.rfind(' ').map_or(line.len(), |space| space + 1));
                used = width_of(&rest, size);
                lines.push(std::mem::replace(&mut line, rest));
            }
            line.push(letter);
            used += advance;
        }
        lines.push(line);
    }
    lines
}
