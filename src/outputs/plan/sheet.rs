//! The drawings: a storey to a sheet, square to the building and at a standard scale. Lengths are millimetres on paper.

use std::f32::consts::FRAC_PI_2;

use anyhow::Result;
use glam::{Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec2};
use svg::Node;
use svg::node::element::{ClipPath, Group};

use super::labels::{Label, Labels, overlap};
use super::title_block::{self, TitleBlock};
use super::{LayerStyle, Plan, PlanLayer, corners_round};
use crate::length::UnitSystem;
use crate::light::study::DaylightStudy;
use crate::math::is_in_triangle;
use crate::model::{Room, is_given_name};
use crate::outputs::daylight::DaylightMeasure;
use crate::outputs::paper::{Page, PageFormat, outline, path, shortened, width_of, wrapped};
use crate::sim::World;
use crate::sim::reach::Reach;

/// Round the drawing, for the building's overall dimensions.
const DRAWING_MARGIN: f32 = 11.0;
const METRIC_SCALES: [f32; 9] = [20.0, 50.0, 100.0, 200.0, 500.0, 1000.0, 2000.0, 5000.0, 20_000.0];
/// The imperial scales, from half an inch to the foot, down.
const IMPERIAL_SCALES: [f32; 9] = [24.0, 48.0, 96.0, 192.0, 384.0, 600.0, 1200.0, 4800.0, 24_000.0];
/// How many places across a room its label is tried at, each way.
const LABEL_PLACES: u8 = 13;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Paper {
    A4,
    A3,
    A1,
}

/// All that goes on the printed plans.
pub struct Drawings<'a> {
    pub title: &'a str,
    pub world: &'a World,
    pub measurements: &'a [[Vec3; 2]],
    pub system: UnitSystem,
    /// The direction of north, as `--north` gives it.
    pub north: f64,
    /// The paper to use. `None` picks the smallest that shows the building well.
    pub paper: Option<Paper>,
    /// The reach to shade, with the place that it was found from.
    pub reach: Option<(&'a Reach, Vec3)>,
    /// With a daylight study, each storey has a sheet for each measure.
    pub daylight: Option<&'a DaylightStudy>,
}

/// One storey on its paper.
struct Sheet<'a> {
    drawings: &'a Drawings<'a>,
    plan: &'a Plan,
    daylight: Option<(&'a DaylightStudy, DaylightMeasure)>,
    mm_per_metre: f32,
    /// Where the plan's origin is.
    origin: Vec2,
}

impl Paper {
    fn size(self) -> Vec2 {
        match self {
            Self::A4 => vec2(297.0, 210.0),
            Self::A3 => vec2(420.0, 297.0),
            Self::A1 => vec2(841.0, 594.0),
        }
    }

    /// The corners of the space above the title block.
    fn drawing_area(self) -> [Vec2; 2] {
        let inset = Vec2::splat(title_block::BORDER + DRAWING_MARGIN);
        [inset, self.size() - inset - Vec2::Y * title_block::HEIGHT]
    }
}

impl Drawings<'_> {
    pub fn write(&self, format: PageFormat) -> Result<Vec<u8>> {
        let building = &self.world.scene.building;
        let draw = |yaw: f32| {
            let plans = (0..building.storeys.len())
                .map(|storey| Plan::draw(self.world, storey, yaw, self.reach.map(|(reach, _)| reach)));
            let mut plans = Vec::from_iter(plans);
            // The storeys lie over each other from sheet to sheet. One with no walls, such as a roof, has no say.
            let has_walls = plans.iter().any(|plan| plan.wall_corners.is_some());
            let framed = plans.iter().filter(|plan| plan.wall_corners.is_some() || !has_walls);
            let [corners, edge] =
                [|plan: &Plan| plan.corners, |plan: &Plan| plan.edge].map(|of: fn(&Plan) -> [Vec2; 2]| {
                    corners_round(framed.clone().flat_map(of)).unwrap_or([Vec2::ZERO, Vec2::ONE])
                });
            plans.iter_mut().for_each(|plan| plan.edge = edge);
            (corners, plans)
        };
        let yaw = self.world.wall_yaw(&building.rooms_bounds);
        let (mut corners, mut plans) = draw(yaw);
        let size = corners[1] - corners[0];
        let (upright, turned) = (self.paper_and_scale(size), self.paper_and_scale(size.yx()));
        let is_turned = (turned.0 as u8, turned.1) < (upright.0 as u8, upright.1);
        if is_turned {
            (corners, plans) = draw(yaw + FRAC_PI_2);
        }
        let (paper, scale) = if is_turned { turned } else { upright };
        let ([low, high], mm_per_metre) = (paper.drawing_area(), 1000.0 / scale);
        let origin = low.midpoint(high) - corners[0].midpoint(corners[1]) * mm_per_metre;

        let measures = self
            .daylight
            .map_or(vec![None], |study| DaylightMeasure::ALL.map(|measure| Some((study, measure))).to_vec());
        let has_rooms = |plan: &&Plan| {
            self.daylight.is_none_or(|study| {
                study.rooms.keys().any(|&room| building.rooms[room].storey == Some(plan.storey))
            })
        };
        let shown = plans.iter().filter(|plan| building.rooms.is_empty() || has_rooms(plan));
        let sheets = shown.flat_map(|plan| {
            measures.iter().map(move |&daylight| Sheet {
                drawings: self,
                plan,
                daylight,
                mm_per_metre,
                origin,
            })
        });
        let sheets = Vec::from_iter(sheets);
        let pages = sheets.iter().enumerate().map(|(i, sheet)| {
            let id = format!(
                "level-{}{}",
                sheet.plan.storey + 1,
                if i % measures.len() == 1 { "-sun" } else { "" }
            );
            let block = sheet.title_block(
                format!("Sheet {} of {}", i + 1, sheets.len()),
                scale,
                &format!("{paper:?}"),
                paper.size(),
            );
            Page { size: paper.size(), contents: sheet.draw(&id, corners).add(block) }
        });
        format.write(self.title, &style(), pages.collect())
    }

    /// A4 if it fits there at 1:50, or A3 at 1:100, or else A1. The scale is the largest that fits.
    fn paper_and_scale(&self, metres: Vec2) -> (Paper, f32) {
        let scales = if self.system == UnitSystem::Metric { METRIC_SCALES } else { IMPERIAL_SCALES };
        let on = |paper: Paper| {
            let [low, high] = paper.drawing_area();
            let least = (1000.0 * metres / (high - low)).max_element();
            (paper, scales.into_iter().find(|&scale| scale >= least).unwrap_or(least.ceil()))
        };
        let small = [on(Paper::A4), on(Paper::A3)]
            .into_iter()
            .zip([scales[1], scales[2]])
            .find(|((_, scale), most)| scale <= most);
        self.paper.map(on).or(small.map(|(fit, _)| fit)).unwrap_or(on(Paper::A1))
    }
}

impl Sheet<'_> {
    fn on_paper(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.mm_per_metre
    }

    fn place_of(&self, point: Vec3) -> Vec2 {
        self.on_paper(self.plan.place_of(point))
    }

    fn rooms(&self) -> impl Iterator<Item = (usize, &Room)> {
        self.drawings
            .world
            .scene
            .building
            .rooms
            .iter()
            .enumerate()
            .filter(|(_, room)| room.storey == Some(self.plan.storey))
    }

    fn draw(&self, id: &str, corners: [Vec2; 2]) -> Group {
        let edge = ClipPath::new()
            .set("id", format!("{id}-edge"))
            .add(path(&[outline(self.plan.edge.map(|at| self.on_paper(at)))], "edge"));
        let mut drawn = Group::new().set("clip-path", format!("url(#{id}-edge)"));
        let mut doors = Group::new();
        // The false colours go over what lies below the cut, and under the walls.
        let cut = self
            .plan
            .shapes
            .iter()
            .rposition(|shape| matches!(shape.layer, PlanLayer::Floor | PlanLayer::Furniture))
            .map_or(0, |last| last + 1);
        for (i, shape) in self.plan.shapes.iter().enumerate() {
            if i == cut {
                drawn.append(self.false_colours());
            }
            let lines = Vec::from_iter(
                shape.lines.iter().map(|line| line.iter().map(|&point| self.on_paper(point)).collect()),
            );
            let group = if shape.layer == PlanLayer::Door { &mut doors } else { &mut drawn };
            group.append(path(&lines, shape.layer.style().class));
        }
        let mut labels = Labels::new();
        self.write_dimensions(&mut labels, corners);
        let mut rooms = Vec::from_iter(self.rooms());
        rooms.sort_by(|a, b| a.1.area().total_cmp(&b.1.area()));
        rooms.into_iter().for_each(|(index, room)| self.write_room(&mut labels, index, room));
        self.write_the_rest(&mut labels);
        Group::new().set("id", id).add(edge).add(drawn).add(doors).add(labels.group)
    }

    fn false_colours(&self) -> Group {
        let mut group = Group::new().set("opacity", 0.82);
        for (study, measure) in self.daylight.into_iter() {
            for (_, colour) in measure.legend() {
                let rooms = self.rooms().filter_map(|(index, _)| study.rooms.get(&index));
                let cells = rooms.flat_map(|room| {
                    room.cells
                        .iter()
                        .filter(|cell| measure.colour_of(cell) == colour)
                        .map(|cell| room.corners_of(cell))
                });
                let lines =
                    Vec::from_iter(cells.map(|corners| corners.map(|corner| self.place_of(corner)).to_vec()));
                group.append(path(&lines, "cell").set("fill", format!("#{colour:06x}")));
            }
        }
        group
    }

    /// The building's overall size, the user's measurements, and what stops a body.
    fn write_dimensions(&self, labels: &mut Labels, frame: [Vec2; 2]) {
        let (system, building) = (self.drawings.system, &self.drawings.world.scene.building);
        if let Some(corners) = self.plan.wall_corners {
            let ([low, high], size) = (corners.map(|corner| self.on_paper(corner)), corners[1] - corners[0]);
            let outside = self.on_paper(frame[0]) - 3.5;
            labels.dimension(
                [low.with_y(outside.y), high.with_y(outside.y)],
                &system.length(size.x),
                "dimension",
            );
            labels.dimension(
                [high.with_x(outside.x), low.with_x(outside.x)],
                &system.length(size.y),
                "dimension",
            );
        }
        for &[from, to] in self
            .drawings
            .measurements
            .iter()
            .filter(|[from, to]| building.storey_at(from.y.min(to.y)) == self.plan.storey)
        {
            let (length, across) = (from.distance(to), from.xz().distance(to.xz()));
            let note = if across < 0.05 * length {
                " high"
            } else if across < length - 0.001 {
                ", sloping"
            } else {
                ""
            };
            labels.dimension(
                [from, to].map(|end| self.place_of(end)),
                &(system.length(length) + note),
                "measurement",
            );
        }
        for barrier in &self.plan.barriers {
            let middle = self.place_of(barrier.ends[0].midpoint(barrier.ends[1]));
            let places = [3.5, -3.5, 7.5, -7.5].map(|down| middle + Vec2::Y * down);
            labels.write(&Label::line(barrier.caption(system), 2.6, "stop"), places, true);
        }
    }

    /// Writes as much as fits of a room's name, area and size, as near its middle as can be, and clear of furniture if
    /// it can be.
    fn write_room(&self, labels: &mut Labels, index: usize, room: &Room) {
        let floor =
            Vec::from_iter(room.floor.iter().map(|corners| corners.map(|corner| self.place_of(corner))));
        let Some([low, high]) = corners_round(floor.iter().flatten().copied()) else { return };
        let (system, metres) = (self.drawings.system, (high - low) / self.mm_per_metre);
        let brief = |metres: f32| {
            if system == UnitSystem::Metric {
                format!("{metres:.2}")
            } else {
                system.length((metres / 0.0254).round() * 0.0254)
            }
        };
        let figures = match self.daylight {
            Some((study, measure)) => Vec::from_iter(study.rooms.get(&index).map(|own| measure.summary(own))),
            None => vec![system.area(room.area()), format!("{} × {}", brief(metres.x), brief(metres.y))],
        };
        let name = if is_given_name(&room.name) {
            room.title()
        } else {
            room.number.clone().unwrap_or("Room".into())
        };
        let mut places = Vec::from_iter((0..LABEL_PLACES.pow(2)).map(|i| {
            low + (high - low) * (vec2((i % LABEL_PLACES).into(), (i / LABEL_PLACES).into()) + 0.5)
                / f32::from(LABEL_PLACES)
        }));
        let is_inside = |point: Vec2| floor.iter().any(|&corners| is_in_triangle(point, corners));
        places.retain(|&place| is_inside(place));
        places.sort_by(|a, b| a.distance(low.midpoint(high)).total_cmp(&b.distance(low.midpoint(high))));
        let standing = self.plan.furniture.iter().filter(|(_, bounds)| bounds.extents().y > 0.1);
        let furniture =
            standing.map(|(_, bounds)| [bounds.mins, bounds.maxs].map(|corner| self.on_paper(corner.xz())));
        let furniture = Vec::from_iter(furniture.filter(|corners| overlap([low, high], corners)));

        let label = |size: f32, figure_count: usize, turn: f32| {
            let width = 0.92 * if turn == 0.0 { high.x - low.x } else { high.y - low.y };
            let names = wrapped(&shortened(&name, size, 60.0), size, width.max(7.0 * size))
                .into_iter()
                .map(|line| (line.trim().to_owned(), size));
            let lines =
                names.chain(figures.iter().take(figure_count).map(|figure| (figure.clone(), 0.8 * size)));
            Label { lines: lines.collect(), class: "room", turn }
        };
        let sizes = [(3.0, 2), (2.4, 2), (1.9, 2), (1.9, 1), (1.6, 1)];
        for label in sizes
            .into_iter()
            .flat_map(|(size, count)| [0.0, -FRAC_PI_2].map(|turn| (size, count, turn)))
            .filter(|&(size, _, turn)| turn == 0.0 || size < 2.0)
            .map(|(size, count, turn)| label(size, count, turn))
        {
            let fitting = Vec::from_iter(
                places
                    .iter()
                    .copied()
                    .filter(|&place| outline(label.corners_at(place)).into_iter().all(is_inside)),
            );
            let clear = fitting
                .iter()
                .copied()
                .filter(|&place| !furniture.iter().any(|piece| overlap(label.corners_at(place), piece)));
            if labels.write(&label, clear, self.daylight.is_some()) || labels.write(&label, fitting, true) {
                return;
            }
        }
        // A cupboard's label spills over its walls.
        _ = [1, 0]
            .into_iter()
            .any(|count| labels.write(&label(1.6, count, 0.0), places.iter().copied(), true));
    }

    /// Stairs, the start of a reach, and the furniture, larger pieces first.
    fn write_the_rest(&self, labels: &mut Labels) {
        for &(foot, is_up) in &self.plan.stair_feet {
            labels.write(
                &Label::line(if is_up { "UP" } else { "DN" }, 2.0, "stair-way"),
                [self.on_paper(foot)],
                false,
            );
        }
        let building = &self.drawings.world.scene.building;
        if let Some((_, start)) =
            self.drawings.reach.filter(|(_, start)| building.storey_at(start.y) == self.plan.storey)
        {
            labels.group.append(path(&[vec![self.place_of(start), self.place_of(start) + 0.01]], "start"));
        }
        let mut furniture = Vec::from_iter(
            self.plan.furniture.iter().filter(|(name, _)| is_given_name(name) && self.daylight.is_none()),
        );
        let [low, high] = self.plan.edge;
        furniture.retain(|(_, bounds)| bounds.center().xz().clamp(low, high) == bounds.center().xz());
        furniture.sort_by(|a, b| b.1.volume().total_cmp(&a.1.volume()));
        for (name, bounds) in furniture {
            let size = bounds.extents().xz() * self.mm_per_metre;
            // A CAD tool puts a type and a number after the name.
            let short = name.split(':').find(|part| !part.is_empty()).unwrap_or(name);
            let turn = if size.y > 1.5 * size.x && size.x < 20.0 { -FRAC_PI_2 } else { 0.0 };
            let (length, breadth) = if turn == 0.0 { (size.x, size.y) } else { (size.y, size.x) };
            let lines = Vec::from_iter(
                wrapped(short, 1.8, length.max(12.0)).into_iter().map(|line| (line.trim().to_owned(), 1.8)),
            );
            let breaks_no_word =
                short.split(' ').all(|word| !word.is_ascii() || width_of(word, 1.8) <= length.max(12.0));
            if breaks_no_word
                && size.min_element() > 4.5
                && length > 9.0
                && bounds.extents().y > 0.05
                && 2.3 * lines.len() as f32 <= breadth
            {
                labels.write(
                    &Label { lines, class: "name", turn },
                    [self.on_paper(bounds.center().xz())],
                    false,
                );
            }
        }
    }

    fn title_block(&self, sheet: String, scale: f32, paper: &str, page: Vec2) -> Group {
        let Drawings { title, world, system, north, reach, .. } = *self.drawings;
        let building = &world.scene.building;
        let storey = &world.scene.building.storeys[self.plan.storey];
        let level = building.to_scene(Vec3::Y * storey.elevation).y as f32;
        let drawing = match level.abs() < 0.0005 {
            true => format!("{}, at ±0", storey.name),
            false => format!(
                "{}, at {}{}",
                storey.name,
                if level < 0.0 { "−" } else { "+" },
                system.length(level.abs())
            ),
        };
        let mut notes = match self.daylight {
            Some((study, _)) => study.assumptions().to_vec(),
            None => vec![format!(
                "Cut {} above the floor. A room's size is its greatest length and width{}. Drawn from the model: check on site.",
                system.length(super::CUT_HEIGHT),
                if system == UnitSystem::Metric { ", in metres" } else { "" }
            )],
        };
        notes.extend(reach.map(|(reach, _)| {
            let (body, area) = (reach.body, system.area(reach.area()));
            format!(
                "Shaded: the {area} that can be reached from the dot ({}: {} wide, steps up to {}). Red: the gaps and steps that \
                are in the way. This is an aid, not a check against any building code.",
                body.name,
                system.length(2.0 * body.radius),
                system.length(body.step_height)
            )
        }));
        let north = self.plan.place_of(Vec3::NEG_Z.rotate_y((north as f32).to_radians()));
        let legend = self.daylight.map(|(_, measure)| measure);
        TitleBlock { project: title, drawing, sheet, scale, paper, system, north, legend, notes }.draw(page)
    }
}

fn style() -> String {
    let colour = |rgba: u32| if rgba == 0 { "none".into() } else { format!("#{:06x}", rgba >> 8) };
    let layers =
        PlanLayer::ALL.map(PlanLayer::style).map(|LayerStyle { class, fill, stroke, stroke_width }| {
            let opacity = (fill & 0xff) as f32 / 255.0;
            format!(
                ".{class}{{fill:{};fill-opacity:{opacity:.2};stroke:{};stroke-width:{stroke_width}}}",
                colour(fill),
                colour(stroke)
            )
        });
    let rest = [
        ".border{fill:none;stroke:#22252a;stroke-width:.5}.rule{fill:none;stroke:#22252a;stroke-width:.18}",
        ".ground{fill:#fff;fill-opacity:.82}.name text{fill:#6b5a3a}.stop text{fill:#c4271e}",
        ".measurement path{stroke:#1c62c4;stroke-width:.3}.measurement text{fill:#1c62c4}",
        ".start{stroke:#0d7a62;stroke-width:4;stroke-linecap:round}",
    ];
    layers.join("\n") + "\n" + &rest.join("\n")
}
