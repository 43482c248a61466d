//! Writes sheets as a DXF: side by side in model space, at true size, in millimetres or inches.

use anyhow::{Result, anyhow};
use dxf::entities::{self, Entity, EntityType, LwPolyline, Solid};
use dxf::enums::{AcadVersion, DrawingUnits, HorizontalTextJustification, Units};
use dxf::{Color, Drawing, LwPolylineVertex, Point, tables};
use glam::{DVec2, Vec2, dvec2};
use rustc_hash::FxHashSet;

use super::layers::{Layer, Shape};
use super::polylines::{Polylines, area_within, outside_of};
use super::sheet::{Mark, Sheet, Text};
use crate::bvh::Bvh4;
use crate::length::UnitSystem;
use crate::math::{Aabb, bounds_of};
use crate::outputs::xml_safe;
use crate::region;

const DASHED: &str = "DASHED";
/// The library's default of 0 is no valid transparency.
const OPAQUE: i32 = 0x0200_00ff;
const TEXT_STYLE: &str = "ROOMWALK";
/// DXF sizes text by its capitals, which are this share of a font's size.
const CAP_HEIGHT: f32 = 0.7;
/// The distance from one sheet to the next, as a share of a sheet's width.
const SHEET_PITCH: f64 = 1.05;

struct CadFile {
    drawing: Drawing,
    layers: FxHashSet<String>,
    /// The file's units for each millimetre of paper, and the place of the current sheet's top left corner.
    scale: f64,
    corner: DVec2,
}

/// The first sheet has its datum's own coordinates, and the others are to its right.
pub fn write(sheets: &[Sheet], system: UnitSystem) -> Result<Vec<u8>> {
    let (units_per_metre, units, measurement) = match system {
        UnitSystem::Metric => (1000.0, Units::Millimeters, DrawingUnits::Metric),
        UnitSystem::Imperial => (1.0 / 0.0254, Units::Inches, DrawingUnits::English),
    };
    let mut file = CadFile::new();
    (file.drawing.header.default_drawing_units, file.drawing.header.drawing_units) = (units, measurement);
    let mut left = None;
    for sheet in sheets {
        file.scale = units_per_metre / f64::from(sheet.mm_per_metre);
        file.corner =
            sheet.datum.1 * units_per_metre - sheet.datum.0.as_dvec2() * dvec2(1.0, -1.0) * file.scale;
        file.corner.x = left.unwrap_or(file.corner.x);
        if left.is_none() {
            file.open_on(sheet);
        }
        left = Some(file.corner.x + SHEET_PITCH * f64::from(sheet.size.x) * file.scale);
        file.add_marks(&sheet.marks);
        file.drawing.header.maximum_drawing_extents = file.point(sheet.size.with_y(0.0));
    }
    let mut bytes = Vec::new();
    file.drawing.save(&mut bytes).map_err(|error| anyhow!("the DXF could not be made: {error}"))?;
    Ok(bytes)
}

impl CadFile {
    fn new() -> Self {
        let (mut drawing, [dash, gap]) = (Drawing::new(), Layer::DASHES.map(f64::from));
        // This is the first version whose text is UTF-8.
        drawing.header.version = AcadVersion::R2007;
        drawing.add_line_type(tables::LineType {
            name: DASHED.into(),
            description: "__ __ __".into(),
            element_count: 2,
            total_pattern_length: dash + gap,
            dash_dot_space_lengths: vec![dash, -gap],
            complex_line_type_element_types: vec![0, 0],
            ..Default::default()
        });
        drawing.add_style(tables::Style {
            name: TEXT_STYLE.into(),
            primary_font_file_name: "arial.ttf".into(),
            ..Default::default()
        });
        Self { drawing, layers: FxHashSet::default(), scale: 1.0, corner: DVec2::ZERO }
    }

    /// Has a CAD program show this sheet first, with dashes of the right length.
    fn open_on(&mut self, sheet: &Sheet) {
        self.drawing.header.line_type_scale = self.scale;
        self.drawing.header.minimum_drawing_extents = self.point(sheet.size.with_x(0.0));
        let middle = self.point(sheet.size / 2.0);
        for port in self.drawing.view_ports_mut() {
            (port.view_center, port.view_height) = (middle.clone(), f64::from(sheet.size.y) * self.scale);
        }
    }

    fn point(&self, on_paper: Vec2) -> Point {
        let at = self.corner + on_paper.as_dvec2() * dvec2(1.0, -1.0) * self.scale;
        let at = (at * 100.0).round() / 100.0;
        Point::new(at.x, at.y, 0.0)
    }

    /// A DXF has no white fills, so the lines that one would cover are cut away.
    fn add_marks(&mut self, marks: &[Mark]) {
        let is_object = |layer| matches!(layer, Layer::Fitting | Layer::Furniture | Layer::Steps);
        let covers = Vec::from_iter(marks.iter().enumerate().filter_map(|(i, mark)| match mark {
            Mark::Shape(Shape { lines, layer }) if is_object(*layer) => Some((i, lines)),
            _ => None,
        }));
        let boxes = Vec::from_iter(covers.iter().map(|(_, lines)| box_round(lines)));
        let tree = Bvh4::new(&boxes, 1, |leaf| leaf[0] as usize);
        for (i, mark) in marks.iter().enumerate() {
            match mark {
                Mark::Shape(Shape { layer: Layer::Blank, .. }) | Mark::Picture(..) => {}
                Mark::Shape(Shape { lines, layer }) if is_object(*layer) || *layer == Layer::Floor => {
                    let over = tree.touching(box_round(lines)).map(|cover| covers[cover]);
                    let over = over.filter(|&(other, _)| other > i).flat_map(|(_, own)| area_within(own));
                    self.add_lines(*layer, &outside_of(lines, &over.collect()));
                }
                Mark::Shape(shape) => {
                    self.add_fill(shape, None);
                    self.add_lines(shape.layer, &shape.lines);
                }
                Mark::Swatch(shape, colour) => self.add_fill(shape, Some(*colour)),
                Mark::Text(text) => self.add_text(text),
            }
        }
    }

    fn add_lines(&mut self, layer: Layer, lines: &Polylines) {
        for line in lines.iter().filter(|line| line.len() > 1 && layer.style().stroke != 0) {
            let (mut polyline, is_closed) =
                (LwPolyline::default(), line.len() > 3 && line.first() == line.last());
            polyline.set_is_closed(is_closed);
            polyline.vertices.extend(line[usize::from(is_closed)..].iter().map(|&at| {
                let Point { x, y, .. } = self.point(at);
                LwPolylineVertex { x, y, ..Default::default() }
            }));
            self.add(layer, "", EntityType::LwPolyline(polyline), None);
        }
    }

    /// A wall's fill has a layer of its own, so that it can be turned off.
    fn add_fill(&mut self, &Shape { ref lines, layer }: &Shape, colour: Option<u32>) {
        if layer.style().fill == 0 {
            return;
        }
        let suffix = if matches!(layer, Layer::Wall | Layer::Roof | Layer::NewWork) { "-PATT" } else { "" };
        for corners in region::triangles(&area_within(lines)) {
            let [a, b, c] = corners.map(|corner| self.point(corner));
            self.add(layer, suffix, EntityType::Solid(Solid::new(a, b, c.clone(), c)), colour);
        }
    }

    fn add_text(&mut self, &Text { ref words, layer, at, size, turn, is_centred, .. }: &Text) {
        // A CAD program takes two per cent signs for a code, and three for one plain sign.
        let words = xml_safe(words).replace(['\n', '\r', '\t'], " ");
        let text = entities::Text {
            value: if words.contains("%%") { words.replace('%', "%%%") } else { words },
            location: self.point(at),
            second_alignment_point: self.point(at),
            text_height: f64::from(CAP_HEIGHT * size) * self.scale,
            rotation: f64::from(-turn.to_degrees()).rem_euclid(360.0),
            text_style_name: TEXT_STYLE.into(),
            horizontal_text_justification: match is_centred {
                true => HorizontalTextJustification::Center,
                false => HorizontalTextJustification::Left,
            },
            ..Default::default()
        };
        self.add(layer, "", EntityType::Text(text), None);
    }

    fn add(&mut self, layer: Layer, suffix: &str, specific: EntityType, colour: Option<u32>) {
        let (style, mut entity) = (layer.style(), Entity::new(specific));
        entity.common.transparency = OPAQUE;
        entity.common.layer = format!("{}{suffix}", style.cad_name);
        entity.common.lineweight_enum_value = line_weight(style.stroke_width);
        entity.common.color_24_bit = colour.unwrap_or(0) as i32;
        if self.layers.insert(entity.common.layer.clone()) {
            self.drawing.add_layer(tables::Layer {
                name: entity.common.layer.clone(),
                color: Color::from_index(if suffix.is_empty() || layer == Layer::NewWork {
                    colour_index(layer)
                } else {
                    GREY
                }),
                line_type_name: if layer.is_dashed() { DASHED } else { "CONTINUOUS" }.into(),
                ..Default::default()
            });
        }
        self.drawing.add_entity(entity);
    }
}

const GREY: u8 = 8;

/// The layer's colour in AutoCAD's index, where 7 is black on white and white on black.
fn colour_index(layer: Layer) -> u8 {
    match layer {
        Layer::NewWork | Layer::NewTag | Layer::Barrier => 1,
        Layer::Demolished => 40,
        Layer::Reach | Layer::Turning => 112,
        Layer::Glass | Layer::Measurement => 150,
        Layer::Furniture | Layer::Name => 33,
        Layer::Floor | Layer::Datum => 9,
        Layer::Fitting | Layer::Joinery | Layer::FittingsBeyond | Layer::Overhead | Layer::Void => GREY,
        _ => 7,
    }
}

/// The nearest of the weights that DXF allows, which are in hundredths of a millimetre.
fn line_weight(width: f32) -> i16 {
    let weights = [0, 9, 13, 15, 18, 20, 25, 30, 35, 50, 70, 120i16];
    weights.into_iter().min_by_key(|weight| weight.abs_diff((width * 100.0) as i16)).unwrap_or(0)
}

fn box_round(lines: &Polylines) -> Aabb {
    bounds_of(lines.iter().flatten().map(|point| point.extend(0.0)))
}
