//! Writes sheets as the pages of an SVG or a PDF, with a class for each layer.

use anyhow::Result;
use indexmap::IndexSet;
use svg::Node;
use svg::node::element::{Group, Image};

use super::layers::{Layer, LayerStyle};
use super::sheet::{Mark, Sheet, Text};
use crate::outputs::paper::{Page, PageFormat, path, text};

pub fn write(format: PageFormat, title: &str, sheets: &[Sheet]) -> Result<Vec<u8>> {
    let layers = IndexSet::<Layer>::from_iter(sheets.iter().flat_map(|sheet| &sheet.marks).map(Mark::layer));
    let style = String::from_iter(layers.into_iter().map(rules_of));
    format.write(title, &style, sheets.iter().map(page_of).collect())
}

fn page_of(sheet: &Sheet) -> Page {
    let mut contents = Group::new().set("id", sheet.id.as_str());
    for run in sheet.marks.chunk_by(|a, b| a.layer() == b.layer()) {
        let mut group = Group::new().set("class", run[0].layer().style().class);
        for mark in run {
            match mark {
                Mark::Shape(shape) => group.append(path(&shape.lines, "shape")),
                Mark::Swatch(shape, colour) => {
                    group.append(path(&shape.lines, "shape").set("fill", format!("#{colour:06x}")));
                }
                Mark::Text(own) => group.append(lettering(own)),
                Mark::Picture(address, [low, high]) => group.append(
                    Image::new()
                        .set("href", &**address)
                        .set("x", low.x)
                        .set("y", low.y)
                        .set("width", high.x - low.x)
                        .set("height", high.y - low.y),
                ),
            }
        }
        contents.append(group);
    }
    Page { size: sheet.size, contents }
}

fn lettering(&Text { ref words, at, size, turn, is_centred, is_bold, .. }: &Text) -> impl Node {
    let mut element = text(words, at, size);
    if is_centred {
        element.assign("text-anchor", "middle");
    }
    if is_bold {
        element.assign("font-weight", "bold");
    }
    if turn != 0.0 {
        element.assign("transform", format!("rotate({:.1} {:.2} {:.2})", turn.to_degrees(), at.x, at.y));
    }
    element
}

fn rules_of(layer: Layer) -> String {
    let LayerStyle { class, fill, stroke, stroke_width, .. } = layer.style();
    let colour = |rgba: u32| if rgba == 0 { "none".into() } else { format!("#{:06x}", rgba >> 8) };
    let (opacity, [dash, gap]) = (f32::from(fill as u8) / 255.0, Layer::DASHES);
    let ends = if layer.is_dashed() {
        format!("stroke-dasharray:{dash} {gap}")
    } else {
        "stroke-linecap:round".into()
    };
    let (fill, stroke) = (colour(fill), colour(stroke));
    format!(
        ".{class}{{fill:{fill};fill-opacity:{opacity:.2};stroke:{stroke};stroke-width:{stroke_width};{ends}}}\
        .{class} text{{fill:{stroke};fill-opacity:1;stroke:none}}\n"
    )
}
