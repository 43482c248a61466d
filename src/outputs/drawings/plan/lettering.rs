//! All that is written on a plan's sheet: dimensions, tags, rooms, levels and marks. Lengths are millimetres on paper.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::turning::{TURNING_DIAMETER, TurningSpace};
use super::{Plan, chains, voids};
use crate::length::UnitSystem;
use crate::light::study::DaylightStudy;
use crate::math::Plane;
use crate::model::{Room, is_given_name};
use crate::outputs::daylight::DaylightMeasure;
use crate::outputs::drawings::canvas::{Canvas, Label, places_in, places_round, turn_along};
use crate::outputs::drawings::dimensions::{draw_chain, draw_single, level_figure, size_figure};
use crate::outputs::drawings::layers::{Clutter, Layer};
use crate::outputs::drawings::levels::floor_level;
use crate::outputs::drawings::polylines::{area_within, circle, inside_of, mapped, outlines_of};
use crate::outputs::drawings::section::planes::SECTION_NAMES;
use crate::outputs::drawings::subject::Subject;
use crate::outputs::paper::{shortened, width_of, wrapped};
use crate::outputs::schedule::ScheduledOpening;
use crate::region::{self, Region};

/// The chains and the tags need this much room on each side of a building.
pub const MARGIN: f32 = 27.0;
/// The distance of the first chain from the building, and that from each chain to the next.
const FIRST_CHAIN: f32 = 11.0;
const CHAIN_PITCH: f32 = 6.0;
/// A floor within this many metres of its storey's level has no level of its own written.
const SAME_LEVEL: f32 = 0.025;
const CLEAR_FIRST: [Clutter; 2] = [Clutter::Nothing, Clutter::Lined];

/// One storey on its paper.
pub struct Lettering<'a> {
    pub subject: &'a Subject<'a>,
    pub plan: &'a Plan,
    pub system: UnitSystem,
    /// Where the plan's origin is.
    pub origin: Vec2,
    pub mm_per_metre: f32,
    /// The corners of the paper's space for drawing.
    pub area: [Vec2; 2],
}

/// The corners that a plan's chains are set off from, in metres.
pub fn frame_of(plan: &Plan) -> [Vec2; 2] {
    plan.walls.corners.unwrap_or(plan.corners)
}

impl Lettering<'_> {
    pub fn on_paper(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.mm_per_metre
    }

    pub fn place_of(&self, point: Vec3) -> Vec2 {
        self.on_paper(self.plan.place_of(point))
    }

    pub fn rooms(&self) -> impl Iterator<Item = (usize, &Room)> {
        let all = self.subject.world.scene.building.rooms.iter().enumerate();
        all.filter(|(_, room)| room.storey == Some(self.plan.storey))
    }

    fn is_here(&self, height: f32) -> bool {
        self.subject.world.scene.building.storey_at(height) == self.plan.storey
    }

    /// A room's floor on the paper.
    fn floor_of(&self, room: &Room) -> Region {
        region::covered_by(room.floor.iter().map(|corners| corners.map(|corner| self.place_of(corner))))
    }

    /// The chains go round whatever stands out from the walls, as far as the sheet has room for that.
    fn outside(&self) -> [Vec2; 2] {
        let ([low, high], [first, last]) = (frame_of(self.plan), self.plan.corners);
        let beyond = |walls: Vec2, drawn: Vec2| {
            ((walls - drawn).abs() - super::MARGIN) * self.mm_per_metre - (FIRST_CHAIN - 3.0)
        };
        [
            (self.on_paper(low) - beyond(low, first)).max(self.area[0] + MARGIN).min(self.on_paper(low)),
            (self.on_paper(high) + beyond(high, last)).min(self.area[1] - MARGIN).max(self.on_paper(high)),
        ]
    }

    /// The overall size, and with the openings the chains on each side.
    pub fn draw_dimensions(&self, canvas: &mut Canvas, openings: Option<&[ScheduledOpening]>) {
        let Some(corners) = self.plan.walls.corners else { return };
        let floors = self.rooms().flat_map(|(_, room)| &room.floor);
        let rooms = region::covered_by(floors.map(|own| own.map(|corner| self.plan.place_of(corner))));
        let holes = openings.into_iter().flatten().filter(|own| own.storey == self.plan.storey);
        let holes = Vec::from_iter(holes.map(|own| own.zone.ends().map(|end| self.plan.place_of(end))));
        let outside = self.outside();
        for outwards in [Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X] {
            let (along, is_first) = (outwards.perp().abs(), outwards.element_sum() < 0.0);
            let edge = outside[usize::from(!is_first)] * outwards.abs();
            let side = openings
                .map(|_| chains::side_of(&self.plan.walls.outline, &rooms, &holes, corners, outwards));
            let mut distance = FIRST_CHAIN;
            let place =
                |stop: f32, distance| self.on_paper(along * stop) * along + edge + outwards * distance;
            for stops in
                side.into_iter().flat_map(|own| [own.openings, own.walls]).filter(|own| !own.is_empty())
            {
                draw_chain(canvas, &stops, |stop| place(stop, distance), self.system);
                distance += CHAIN_PITCH;
            }
            if is_first {
                let [from, to] = corners.map(|corner| corner.dot(along));
                let ends = [from, to].map(|stop| place(stop, distance));
                draw_single(canvas, Layer::Dimension, ends, &self.system.length(to - from));
            }
        }
    }

    /// Each section has a stroke on either side of the building, with an arrow for the way that it looks.
    pub fn draw_section_marks(&self, canvas: &mut Canvas, planes: &[Plane]) {
        let outside = self.outside();
        for (plane, name) in planes.iter().zip(SECTION_NAMES) {
            let (through, view) =
                (self.place_of(plane.normal * plane.offset), self.plan.place_of(plane.normal).round());
            for (corner, sign) in outside.into_iter().zip([-1.0, 1.0]) {
                let outwards = view.perp().abs() * sign;
                let at = |out: f32, ahead: f32| {
                    through * view.abs() + corner * outwards.abs() + outwards * out + view * ahead
                };
                let arrow = vec![at(5.4, 0.0), at(6.7, 1.8), at(8.0, 0.0), at(5.4, 0.0)];
                canvas.draw(Layer::SectionMark, vec![vec![at(1.5, 0.0), at(8.0, 0.0)], arrow]);
                let places = [at(6.2, 4.2), at(6.2, -2.4), at(3.0, 2.4), at(3.0, -2.4)];
                let label = Label::line(name, 3.0, Layer::SectionMark);
                _ = [Clutter::Furnished, Clutter::Solid]
                    .into_iter()
                    .find_map(|most| canvas.write(&label, places, most));
            }
        }
    }

    pub fn draw_measurements(&self, canvas: &mut Canvas, measurements: &[[Vec3; 2]]) {
        for &[from, to] in measurements.iter().filter(|[from, to]| self.is_here(from.y.min(to.y))) {
            let (length, across) = (from.distance(to), from.xz().distance(to.xz()));
            let note = match () {
                () if across < 0.05 * length => " high",
                () if across < length - 0.001 => ", sloping",
                () => "",
            };
            let figure = self.system.length(length) + note;
            draw_single(canvas, Layer::Measurement, [from, to].map(|end| self.place_of(end)), &figure);
        }
    }

    /// Outlines the voids, and crosses out those that no stair fills. Returns the latter, on the paper.
    pub fn draw_voids(&self, canvas: &mut Canvas) -> Region {
        let steps = self.plan.shapes.iter().filter(|own| own.layer == Layer::Steps);
        let steps = region::joined(steps.map(|own| area_within(&own.lines)));
        let mut crossed = Region::new();
        for patch in voids::find(self.subject, self.plan.storey, &self.plan.walls) {
            let void = vec![patch];
            canvas.draw(Layer::Void, mapped(&outlines_of(&void), |at| self.on_paper(at)));
            let has_flight = self.plan.flights.iter().any(|own| region::contains(&void, own.treads[1]));
            let open = region::without(&void, &steps);
            if region::area(&open) > region::area(&void) * if has_flight { 0.75 } else { 0.5 } {
                let [low, high] = region::corners(&void);
                let cross = vec![vec![low, high], vec![low.with_x(high.x), high.with_x(low.x)]];
                canvas.draw(Layer::Void, mapped(&inside_of(&cross, &open), |at| self.on_paper(at)));
                crossed.extend(region::mapped(&void, |at| self.on_paper(at)));
            }
        }
        crossed
    }

    pub fn write_voids(&self, canvas: &mut Canvas, voids: &Region) {
        for patch in voids.chunks(1) {
            let (label, places) = (Label::line("Void", 2.0, Layer::Void), places_in(patch));
            _ = CLEAR_FIRST.into_iter().find_map(|most| canvas.write(&label, places.iter().copied(), most));
        }
    }

    pub fn draw_turning_circles(&self, canvas: &mut Canvas, spaces: &[TurningSpace]) {
        let rooms = &self.subject.world.scene.building.rooms;
        for space in
            spaces.iter().filter(|own| own.fits() && rooms[own.room].storey == Some(self.plan.storey))
        {
            let radius = TURNING_DIAMETER / 2.0 * self.mm_per_metre;
            canvas.draw(Layer::Turning, vec![circle(self.place_of(space.middle), radius)]);
        }
    }

    /// The barriers' figures, and the place that a reach starts from.
    pub fn write_access(&self, canvas: &mut Canvas, start: Option<Vec3>) {
        let [low, high] = self.plan.corners;
        let is_drawn = |at: Vec2| at.clamp(low, high) == at;
        for start in start.into_iter().filter(|&own| self.is_here(own.y) && is_drawn(self.plan.place_of(own)))
        {
            canvas.draw(Layer::SectionMark, vec![circle(self.place_of(start), 1.2)]);
        }
        for barrier in &self.plan.barriers {
            let label = Label::line(barrier.caption(self.system), 2.4, Layer::Barrier);
            let places = places_round(self.place_of(barrier.ends[0].midpoint(barrier.ends[1])), 14.0);
            canvas.write(&label, places, Clutter::Lined);
        }
    }

    /// No label lies over a flight. Each has a word at its foot.
    pub fn write_stairs(&self, canvas: &mut Canvas) {
        for flight in &self.plan.flights {
            for pair in flight.treads.windows(2) {
                let (going, side) =
                    (pair[1] - pair[0], (pair[1] - pair[0]).perp().normalize() * flight.width / 2.0);
                let (a, b) = (pair[0] - going.clamp_length_max(0.3) / 2.0, pair[1]);
                let band = [a - side, a + side, b + side, b - side].map(|at| self.on_paper(at));
                canvas.claim(&[band.to_vec()], Clutter::Solid);
            }
        }
        for flight in &self.plan.flights {
            let label = Label::line(if flight.is_up { "UP" } else { "DN" }, 2.0, Layer::Stair);
            let foot =
                self.on_paper(flight.treads[0] - (flight.treads[1] - flight.treads[0]).clamp_length_max(0.3));
            _ = CLEAR_FIRST.into_iter().find_map(|most| canvas.write(&label, places_round(foot, 4.0), most));
        }
    }

    /// Small rooms go first, since they have the fewest places for a label.
    pub fn write_rooms(
        &self,
        canvas: &mut Canvas,
        daylight: Option<(&DaylightStudy, DaylightMeasure)>,
        turning_spaces: &[TurningSpace],
    ) {
        let mut rooms = Vec::from_iter(self.rooms());
        rooms.sort_by(|a, b| a.1.area().total_cmp(&b.1.area()));
        for (index, room) in rooms {
            let floor = self.floor_of(room);
            let [low, high] = region::corners(&floor);
            let sides = self.system.sides(((high - low) / self.mm_per_metre).into());
            let figures = match daylight {
                Some((study, measure)) => {
                    Vec::from_iter(study.rooms.get(&index).map(|own| measure.summary(own)))
                }
                None => vec![self.system.area(room.area()), sides.trim_end_matches(" m").into()],
            };
            if !floor.is_empty() {
                write_room(canvas, room, &floor, &figures, daylight.is_some());
            }
            for space in turning_spaces.iter().filter(|own| own.room == index && !own.fits()) {
                let clear =
                    format!("Ø {} at most", self.system.length((space.diameter * 100.0).round() / 100.0));
                let forms = [
                    vec![("No turning circle", 1.9), (&*clear, 1.6)],
                    vec![("No turning", 1.6), ("circle", 1.6)],
                ];
                let labels = forms.map(|own| {
                    Label::new(own.into_iter().map(|(words, size)| (words.into(), size)), Layer::Barrier)
                });
                let (inside, near) = (places_in(&floor), places_round(self.place_of(space.middle), 15.0));
                _ = labels.iter().any(|own| write_within(canvas, own, &floor, &inside, Clutter::Lined))
                    || canvas.write(&labels[1], near, Clutter::Lined).is_some();
            }
        }
    }

    /// An opening in an outside wall has its tag outside. `existing` tells which are new.
    pub fn write_tags(
        &self,
        canvas: &mut Canvas,
        openings: &[ScheduledOpening],
        existing: Option<&[ScheduledOpening]>,
    ) {
        let building = &self.subject.world.scene.building;
        for opening in openings.iter().filter(|own| own.storey == self.plan.storey) {
            let ScheduledOpening { tag, zone, width, height, sill, is_door, .. } = opening;
            let is_same = |old: &ScheduledOpening| {
                let change = (old.zone.foot() - zone.foot())
                    .abs()
                    .max((old.zone.size() - zone.size()).abs().with_z(0.0));
                old.is_door == *is_door && change.max_element() < 0.01
            };
            let layer =
                if existing.is_none_or(|all| all.iter().any(is_same)) { Layer::Tag } else { Layer::NewTag };
            let size = format!("{}×{}", size_figure(*width, self.system), size_figure(*height, self.system));
            let sill =
                (!is_door && *sill > 0.05).then(|| format!("sill {}", size_figure(*sill, self.system)));
            let lines = [(tag.clone(), 1.9), (size, 1.5)].into_iter().chain(sill.map(|own| (own, 1.5)));
            let (lines, along) = (Vec::from_iter(lines), self.plan.place_of(zone.along));
            let is_outdoors = |side: f32| {
                let at = zone.foot() + zone.normal() * side * (zone.size().z / 2.0 + 0.3);
                building.room_at(at.with_y(building.storeys[opening.storey].elevation + 1.0)).is_none()
            };
            let across = self.plan.place_of(zone.normal()) * if is_outdoors(1.0) { 1.0 } else { -1.0 };
            let (middle, slide) = (self.place_of(zone.centre()), width * self.mm_per_metre / 2.0 + 2.0);
            let tries = (2..=lines.len()).rev().flat_map(|count| CLEAR_FIRST.map(|most| (count, most)));
            _ = tries.chain(CLEAR_FIRST.map(|most| (1, most))).find_map(|(count, most)| {
                let label = Label {
                    turn: turn_along(along),
                    is_boxed: true,
                    ..Label::new(lines[..count].to_vec(), layer)
                };
                let least = zone.size().z * self.mm_per_metre / 2.0 + label.size().y / 2.0 + 0.5;
                let places = [1.0, -1.0].into_iter().flat_map(|side| {
                    [0.0, 0.7, 1.5, 2.5, 4.0].into_iter().flat_map(move |out| {
                        let shifts = [0.0, 0.2, -0.2, 0.45, -0.45, 0.7, -0.7, 1.0, -1.0];
                        shifts.map(|shift| {
                            (
                                out + 3.0 * f32::abs(shift) + (1.0 - side),
                                across * side * (least + out) + along * shift * slide,
                            )
                        })
                    })
                });
                let mut places = Vec::from_iter(places);
                places.sort_by(|a, b| a.0.total_cmp(&b.0));
                canvas.write(&label, places.into_iter().map(|(_, offset)| middle + offset), most)
            });
        }
    }

    /// The largest room has its floor's level, and so has each room whose floor is not the storey's.
    pub fn write_levels(&self, canvas: &mut Canvas) {
        let (world, building) = (self.subject.world, &self.subject.world.scene.building);
        let largest = self.rooms().max_by(|a, b| a.1.area().total_cmp(&b.1.area())).map(|(index, _)| index);
        for (index, room) in self.rooms().filter(|(_, room)| !room.floor.is_empty()) {
            let level = floor_level(world, room);
            if Some(index) == largest
                || (level - building.storeys[self.plan.storey].elevation).abs() > SAME_LEVEL
            {
                let figure =
                    format!("FFL {}", level_figure(building.to_scene(Vec3::Y * level).y, self.system));
                let label = Label { is_boxed: true, ..Label::line(figure, 1.8, Layer::Level) };
                let floor = self.floor_of(room);
                let places = places_in(&floor);
                _ = CLEAR_FIRST.into_iter().any(|most| write_within(canvas, &label, &floor, &places, most));
            }
        }
    }

    /// A piece is named only where its symbol has a clear patch for that.
    pub fn write_furniture(&self, canvas: &mut Canvas) {
        const SIZE: f32 = 1.7;
        let mut furniture =
            Vec::from_iter(self.plan.furniture.iter().filter(|(name, _)| is_given_name(name)));
        furniture.sort_by(|a, b| b.1.volume().total_cmp(&a.1.volume()));
        for (name, bounds) in furniture.into_iter().filter(|(_, bounds)| bounds.extents().y > 0.05) {
            let [low, high] = [bounds.mins, bounds.maxs].map(|corner| self.on_paper(corner.xz()));
            let (size, symbol) = (high - low, region::rectangle(low, high));
            // A CAD tool puts a type and a number after the name.
            let short = name.split(':').find(|part| !part.is_empty()).unwrap_or(name);
            let (turn, length) = if size.y > 1.5 * size.x { (-FRAC_PI_2, size.y) } else { (0.0, size.x) };
            if size.min_element() > 4.0
                && short.split(' ').all(|word| !word.is_ascii() || width_of(word, SIZE) <= length)
            {
                let lines = wrapped(short, SIZE, length - 1.0).into_iter().map(|line| (line, SIZE));
                let label = Label { turn, ..Label::new(lines, Layer::Name) };
                let on_symbol = Vec::from_iter(
                    places_in(&symbol).into_iter().filter(|&at| canvas.has_at(at, Clutter::Furnished)),
                );
                write_within(canvas, &label, &symbol, &on_symbol, Clutter::Furnished);
            }
        }
    }
}

fn write_within(canvas: &mut Canvas, label: &Label, area: &Region, places: &[Vec2], most: Clutter) -> bool {
    let is_within = |&place: &Vec2| label.outline_at(place).into_iter().all(|at| region::contains(area, at));
    canvas.write(label, places.iter().copied().filter(is_within), most).is_some()
}

/// Writes as much as fits of a room's name and figures, as near its middle as can be, and on clear floor if it can be.
fn write_room(canvas: &mut Canvas, room: &Room, floor: &Region, figures: &[String], is_on_colour: bool) {
    let number = room.number.clone();
    let name = if is_given_name(&room.name) { room.title() } else { number.clone().unwrap_or("Room".into()) };
    let ([low, high], places) = (region::corners(floor), places_in(floor));
    let label = |name: &str, size: f32, figure_count: usize, turn: f32| {
        let room = 0.9 * if turn == 0.0 { high.x - low.x } else { high.y - low.y };
        let name = shortened(name, size, 60.0);
        let longest = name
            .split(' ')
            .filter(|word| word.is_ascii())
            .map(|word| width_of(word, size))
            .fold(4.0 * size, f32::max);
        let names = wrapped(&name, size, room.max(longest + 0.01)).into_iter().map(|line| (line, size));
        let figures = figures.iter().take(figure_count).map(|figure| (figure.clone(), (0.8 * size).max(1.4)));
        Label { turn, ..Label::new(names.chain(figures), Layer::Room) }
    };
    let (clear, over, up) =
        (if is_on_colour { Clutter::Lined } else { Clutter::Nothing }, Clutter::Lined, -FRAC_PI_2);
    let forms = [
        (3.0, 2, 0.0, clear),
        (2.4, 2, 0.0, clear),
        (1.9, 2, 0.0, clear),
        (1.9, 2, up, clear),
        (1.9, 1, 0.0, clear),
        (1.9, 2, 0.0, over),
        (1.6, 1, 0.0, over),
        (1.6, 1, up, over),
        (1.5, 0, 0.0, over),
        (1.5, 0, up, over),
    ];
    let mut write = |name: &str, (size, count, turn, most)| {
        write_within(canvas, &label(name, size, count, turn), floor, &places, most)
    };
    if forms.into_iter().any(|form| write(&name, form))
        || number.is_some_and(|own| forms[8..].iter().any(|&form| write(&own, form)))
    {
        return;
    }
    // A cupboard's label stands beside it, with a line that points there.
    let (label, middle) = (label(&name, 1.5, 0, 0.0), region::middle(floor));
    if let Some(place) = canvas.write(&label, places_round(middle, 12.0), Clutter::Furnished) {
        let half = label.size() / 2.0;
        canvas.draw(
            Layer::Room,
            vec![vec![middle.clamp(place - half, place + half), middle], circle(middle, 0.2)],
        );
    }
}
