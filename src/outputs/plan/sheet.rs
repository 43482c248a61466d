//! Every storey on one SVG sheet, at 1:50. Its units are millimetres on paper.

use std::fmt::Write;

use glam::{Vec2, Vec3, Vec3Swizzles, vec2};
use svg::Node;
use svg::node::element::{ClipPath, Group, Path, Rectangle, Style, Text, Title};

use super::outline::Polylines;
use super::{LayerStyle, Plan, PlanLayer};
use crate::length::UnitSystem;
use crate::math::bounds_of;
use crate::sim::World;
use crate::sim::reach::Reach;

/// Millimetres for each metre.
const MM_PER_METRE: f32 = 20.0;
const MARGIN: f32 = 22.0;
const HEADING_HEIGHT: f32 = 36.0;
const MIN_WIDTH: f32 = 250.0;
/// The height of a label's text, in millimetres.
const LABEL_SIZE: f32 = 2.6;
/// A letter's width, as a share of that height.
const LETTER_WIDTH: f32 = 0.55;

/// All that goes on the printed sheet of floor plans.
pub struct Sheet<'a> {
    pub title: &'a str,
    pub world: &'a World,
    pub reach: &'a Reach,
    pub measurements: &'a [[Vec3; 2]],
    pub start: Vec3,
    pub system: UnitSystem,
}

impl Sheet<'_> {
    pub fn to_svg(&self) -> String {
        let plans: Vec<_> = (0..self.world.scene.building.storeys.len())
            .map(|storey| Plan::draw(self.world, storey, Some(self.reach)))
            .collect();
        let frame = (plans[0].corners[1] - plans[0].corners[0]) * MM_PER_METRE + 2.0 * MARGIN;
        let columns =
            ((plans.len() as f32 * frame.y / frame.x * 1.4).sqrt().round() as usize).clamp(1, plans.len());
        let size = (frame * vec2(columns as f32, plans.len().div_ceil(columns) as f32)
            + Vec2::Y * HEADING_HEIGHT)
            .max(Vec2::X * MIN_WIDTH)
            .ceil();
        let mut sheet = svg::Document::new()
            .set("width", format!("{}mm", size.x))
            .set("height", format!("{}mm", size.y))
            .set("viewBox", (0, 0, size.x, size.y))
            .add(Title::new(xml_safe(self.title)))
            .add(Style::new(style()))
            .add(Rectangle::new().set("width", size.x).set("height", size.y).set("fill", "#fff"))
            .add(self.heading());
        for plan in &plans {
            let corner = frame * vec2((plan.storey % columns) as f32, (plan.storey / columns) as f32)
                + vec2(MARGIN, MARGIN + HEADING_HEIGHT);
            sheet.append(
                self.storey(plan).set("transform", format!("translate({:.2} {:.2})", corner.x, corner.y)),
            );
        }
        format!("{sheet}\n")
    }

    fn heading(&self) -> Group {
        let (body, length) = (self.reach.body, |metres| self.system.length(metres));
        let lines = [
            format!(
                "Shaded: the {} that can be reached from the dot ({}: {} wide, steps up to {}).",
                self.system.area(self.reach.area()), body.name, length(2.0 * body.radius), length(body.step_height)
            ),
            "Red: the gaps and steps that are in the way. This is an aid, not a check against any building code.".into(),
            "Scale 1:50 when printed at full size.".into(),
        ];
        let mut group = Group::new().add(text(self.title, vec2(MARGIN, 15.0), "title"));
        lines
            .iter()
            .zip(0u8..)
            .for_each(|(line, i)| group.append(text(line, vec2(MARGIN, 23.0 + 5.0 * f32::from(i)), "note")));
        let bar = if self.system == UnitSystem::Metric { 2.0 } else { 6.0 * 0.3048 };
        let from = vec2(MARGIN + 70.0, 33.0);
        group.add(dimension([from, from + Vec2::X * bar * MM_PER_METRE], &length(bar), "dimension"))
    }

    fn storey(&self, plan: &Plan) -> Group {
        let on_paper = |point: Vec2| (point - plan.corners[0]) * MM_PER_METRE;
        let (size, id) = (on_paper(plan.corners[1]), format!("level-{}", plan.storey + 1));
        let mut drawn = Group::new().set("clip-path", format!("url(#{id}-edge)"));
        for shape in &plan.shapes {
            let lines = shape.lines.iter().map(|line| line.iter().copied().map(on_paper).collect()).collect();
            drawn.append(path(&lines, shape.layer.style().class));
        }
        let level = self.world.scene.building.to_scene(Vec3::Y * plan.height).y as f32;
        let sign = if level < -0.0005 { "−" } else { "+" };
        let name = format!(
            "{}, at {sign}{}",
            self.world.scene.building.storeys[plan.storey].name,
            self.system.length(level.abs())
        );
        let edge = ClipPath::new()
            .set("id", format!("{id}-edge"))
            .add(Rectangle::new().set("width", size.x).set("height", size.y));
        let mut group =
            Group::new().set("id", id).add(edge).add(drawn).add(text(&name, vec2(0.0, -11.0), "level"));

        // The building's overall size, from the outsides of its walls.
        let walls = plan
            .shapes
            .iter()
            .filter(|shape| matches!(shape.layer, PlanLayer::Wall | PlanLayer::Line | PlanLayer::Glass));
        let extent = self.world.scene.building.rooms_bounds;
        let is_no_post = |line: &&Vec<Vec2>| line.iter().any(|point| point.distance(line[0]) > 0.5);
        let corners = walls.flat_map(|shape| shape.lines.iter().filter(is_no_post).flatten());
        let corners = corners.map(|point| Vec3::new(point.x, extent.center().y, point.y));
        let bounds = bounds_of(corners.filter(|&corner| extent.contains_local_point(corner)));
        // A few stray walls are not the building's outside.
        if bounds.extents().xz().cmpge(extent.extents().xz() / 2.0).all() {
            let [low, high] = [bounds.mins, bounds.maxs].map(|corner| on_paper(corner.xz()));
            group.append(dimension(
                [low.with_y(-3.0), high.with_y(-3.0)],
                &self.system.length(bounds.extents().x),
                "dimension",
            ));
            group.append(dimension(
                [high.with_x(-3.0), low.with_x(-3.0)],
                &self.system.length(bounds.extents().z),
                "dimension",
            ));
        }

        // Larger furniture is labelled first, and no label is written over another.
        let mut furniture: Vec<_> = plan.furniture.iter().collect();
        furniture.sort_by(|a, b| b.1.volume().total_cmp(&a.1.volume()));
        let mut written: Vec<(Vec2, f32)> = Vec::new();
        for (name, bounds) in furniture {
            let (middle, paper_size) = (on_paper(bounds.center().xz()), bounds.extents().xz() * MM_PER_METRE);
            let letters = (paper_size.x.max(14.0) / (LABEL_SIZE * LETTER_WIDTH)) as usize;
            // A CAD tool puts a type and a number after the name.
            let short = name.split(':').find(|part| !part.is_empty()).unwrap_or(name);
            let shown = if short.chars().count() > letters {
                short.chars().take(letters - 1).chain(['…']).collect()
            } else {
                short.to_owned()
            };
            let half = shown.chars().count() as f32 * LABEL_SIZE * LETTER_WIDTH / 2.0;
            let is_free = written.iter().all(|(other, other_half)| {
                (middle - *other).abs().cmpgt(vec2(half + other_half, LABEL_SIZE)).any()
            });
            if is_free && paper_size.min_element() > 7.0 && bounds.extents().y > 0.05 {
                written.push((middle, half));
                group.append(Group::new().add(Title::new(xml_safe(name))).add(text(
                    &shown,
                    middle + Vec2::Y * LABEL_SIZE / 3.0,
                    "name",
                )));
            }
        }
        let is_here = |height: f32| self.world.scene.building.storey_at(height) == plan.storey;
        for &[from, to] in self.measurements.iter().filter(|[from, to]| is_here(from.y.min(to.y))) {
            let (length, across) = (from.distance(to), from.xz().distance(to.xz()));
            let note = if across < 0.05 * length {
                " high"
            } else if across < length - 0.001 {
                ", sloping"
            } else {
                ""
            };
            group.append(dimension(
                [from, to].map(|end| on_paper(end.xz())),
                &(self.system.length(length) + note),
                "measurement",
            ));
        }
        for barrier in &plan.barriers {
            let middle = on_paper(barrier.ends[0].midpoint(barrier.ends[1]).xz());
            let (caption, at) = (barrier.caption(self.system), middle + Vec2::Y);
            let size = vec2(caption.chars().count() as f32 * 1.8, 4.2);
            let at = if (barrier.ends[0] - barrier.ends[1]).abs().max_position() == 0 {
                at + Vec2::Y * 3.4
            } else {
                at
            };
            let corner = at - size * vec2(0.5, 0.75);
            let background = Rectangle::new()
                .set("x", corner.x.round())
                .set("y", corner.y)
                .set("width", size.x)
                .set("height", size.y);
            group.append(background.set("rx", 1.5).set("fill", "#fff").set("fill-opacity", 0.9));
            group.append(text(&caption, at, "stop"));
        }
        if is_here(self.start.y) {
            let start = on_paper(self.start.xz());
            group.append(path(&vec![vec![start, start + 0.01]], "start"));
        }
        group
    }
}

fn style() -> String {
    let colour = |rgba: u32| if rgba == 0 { "none".into() } else { format!("#{:06x}", rgba >> 8) };
    let layers =
        PlanLayer::ALL.map(PlanLayer::style).map(|LayerStyle { class, fill, stroke, stroke_width }| {
            let opacity = (fill & 0xff) as f32 / 255.0;
            format!(
                ".{class}{{fill:{};fill-opacity:{opacity:.2};stroke:{};stroke-width:{:.2}}}",
                colour(fill),
                colour(stroke),
                stroke_width * MM_PER_METRE
            )
        });
    let rest = [
        "path{stroke-linejoin:round}".into(),
        format!("text{{font-family:Helvetica,Arial,sans-serif;font-size:{LABEL_SIZE}px;fill:#33373e}}"),
        ".title{font-size:7px;font-weight:bold}.level{font-size:5px}.note{font-size:3.2px}".into(),
        ".name{text-anchor:middle;fill:#5c4422}.stop{text-anchor:middle;font-weight:bold;font-size:3px;fill:#c4271e}".into(),
        ".dimension path{fill:none;stroke:#33373e;stroke-width:.18}.measurement path{fill:none;stroke:#1c62c4;stroke-width:.3}".into(),
        ".figure{text-anchor:middle;font-size:3px}.measurement text{fill:#1c62c4;font-weight:bold}".into(),
        ".start{stroke:#0d7a62;stroke-width:4;stroke-linecap:round}".into(),
    ];
    [&layers[..], &rest].concat().join("\n")
}

/// Replaces the characters that XML cannot hold, even escaped.
fn xml_safe(name: &str) -> String {
    name.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

fn text(words: &str, at: Vec2, class: &str) -> Text {
    Text::new(xml_safe(words))
        .set("x", format!("{:.2}", at.x))
        .set("y", format!("{:.2}", at.y))
        .set("class", class)
}

fn path(lines: &Polylines, class: &str) -> Path {
    let mut data = String::new();
    for line in lines {
        for (i, point) in line.iter().enumerate() {
            write!(data, "{}{:.2} {:.2}", if i == 0 { "M" } else { " " }, point.x, point.y).ok();
        }
    }
    Path::new().set("class", class).set("d", data)
}

/// A line with a tick at each end, and its figure written along it.
fn dimension([from, to]: [Vec2; 2], figure: &str, class: &str) -> Group {
    let along = (to - from).normalize_or(Vec2::X);
    let along = if along.x < -1e-3 || (along.x < 1e-3 && along.y > 0.0) { -along } else { along };
    let (tick, at) = (along + along.perp(), from.midpoint(to) - along.perp() * 1.4);
    let line =
        path(&vec![vec![from, to], vec![from - tick, from + tick], vec![to - tick, to + tick]], "rule");
    let turn = format!("rotate({:.1} {:.2} {:.2})", along.to_angle().to_degrees(), at.x, at.y);
    Group::new().set("class", class).add(line).add(text(figure, at, "figure").set("transform", turn))
}
