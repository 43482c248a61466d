//! Sections and elevations on their sheets, with levels, heights and names. Lengths are millimetres on paper.

use anyhow::{Result, ensure};
use glam::{Vec2, Vec3, Vec3Swizzles, dvec2, vec2};

use super::planes::{self, SECTION_NAMES};
use super::{GROUND_MARGIN, Projection, View, frame_of};
use crate::arrange::ArrangedModel;
use crate::job::Progress;
use crate::length::UnitSystem;
use crate::math::{Plane, edges, horizontal};
use crate::model::{Room, is_given_name};
use crate::outputs::drawings::canvas::{Canvas, Label, places_in, places_round};
use crate::outputs::drawings::dimensions::{draw_chain, draw_single, level_figure};
use crate::outputs::drawings::layers::{Clutter, Layer};
use crate::outputs::drawings::levels::floor_level;
use crate::outputs::drawings::polylines::{Polylines, mapped, outlines_of};
use crate::outputs::drawings::scale::Fit;
use crate::outputs::drawings::sheet::{Sheet, SheetOptions};
use crate::outputs::drawings::subject::{Subject, Substance};
use crate::outputs::drawings::title_block::{Caption, Key, TitleBlock};
use crate::outputs::drawings::work;
use crate::outputs::paper::shortened;
use crate::outputs::schedule::{self, ScheduledOpening};
use crate::region;
use crate::remodel::Survey;

/// The levels need this much room at the left of the building, and the heights the same at its right.
const MARGINS: Vec2 = vec2(30.0, 12.0);

/// One view on its paper.
struct Lettering<'a> {
    subject: &'a Subject<'a>,
    plane: Plane,
    system: UnitSystem,
    /// The corners round the building, in metres.
    corners: [Vec2; 2],
    origin: Vec2,
    mm_per_metre: f32,
}

pub fn draw_all(
    model: &ArrangedModel,
    options: &SheetOptions,
    plane: Option<Plane>,
    progress: &Progress,
) -> Result<(Vec<Sheet>, Vec<View>)> {
    let (world, building) = (&model.world, &model.world.scene.building);
    let (subject, survey) =
        (Subject::of(world, world.wall_yaw(&building.rooms_bounds)), Survey::of(building));
    let existing = work::existing_world(model, progress)?;
    let existing = existing.as_ref().map(|world| work::existing_subject(world, subject.yaw));
    let wanted = match plane {
        Some(Plane { normal, offset }) => {
            ensure!(normal.y.abs() < 1e-3 && normal.is_normalized(), "a section's plane must be upright");
            vec![("Section".to_owned(), Plane { normal: horizontal(normal), offset })]
        }
        None => {
            let names = SECTION_NAMES.into_iter().map(|name| format!("Section {name}–{name}"));
            let sections = names.zip(planes::usual_sections(&subject, &survey));
            sections.chain(planes::elevations(&subject, options.north)).collect()
        }
    };
    let mut drawn = Vec::new();
    for (i, (title, plane)) in wanted.iter().enumerate() {
        progress.advance_to(i as f32 / wanted.len() as f32)?;
        let projection = Projection::of(&subject, existing.as_ref(), plane);
        if let Some(corners) = projection.corners {
            let ends = corners.map(|corner| frame_of(plane).inverse().transform_point3(Vec3::X * corner.x));
            drawn.push((View { title: title.clone(), plane: *plane, ends }, projection, corners));
        }
    }
    ensure!(
        !drawn.is_empty() || plane.is_none(),
        "none of the building lies on the side of the cut that it looks to"
    );
    ensure!(!drawn.is_empty(), "there is no building to draw");

    // All the sheets have one scale, and each level is at one height on them.
    let width = drawn.iter().map(|(.., [low, high])| high.x - low.x).fold(0.0, f32::max);
    let [top, bottom] = drawn
        .iter()
        .fold([f32::MAX, f32::MIN], |[top, bottom], (.., own)| [top.min(own[0].y), bottom.max(own[1].y)]);
    let fit = Fit::of(vec2(width + GROUND_MARGIN, bottom - top), MARGINS, options.system, options.paper);
    let title_block = TitleBlock::new(model, fit, options.system, drawn.len())?;
    let (openings, outline) = (schedule::surveyed_openings(world, &survey), outline_of(&subject));
    let mut sheets = Vec::new();
    for &(ref view, ref projection, corners @ [low, high]) in &drawn {
        let (origin, mm_per_metre) =
            (fit.origin_for([low.with_y(top), high.with_y(bottom)]), fit.mm_per_metre());
        let lettering = Lettering {
            subject: &subject,
            plane: view.plane,
            system: options.system,
            corners,
            origin,
            mm_per_metre,
        };
        let mut canvas = Canvas::new(fit.paper.size())?;
        let key = Key::Plan(outline.clone(), view.ends.map(|end| subject.place_of(end)));
        let notes = notes(projection, options.system);
        title_block.draw(
            &mut canvas,
            &Caption { drawing: view.title.clone(), number: sheets.len() + 1, key, legend: None, notes },
        );
        for shape in &projection.shapes {
            canvas.draw(shape.layer, mapped(&shape.lines, |at| lettering.on_paper(at)));
        }
        lettering.draw_levels(&mut canvas);
        match projection.is_cut {
            true => building.rooms.iter().for_each(|room| lettering.write_room(&mut canvas, room)),
            false => openings.iter().for_each(|opening| lettering.write_tag(&mut canvas, opening)),
        }
        sheets.push(Sheet {
            id: view.title.to_lowercase().replace([' ', '–'], "-"),
            size: fit.paper.size(),
            marks: canvas.marks,
            mm_per_metre,
            datum: (
                origin,
                dvec2(building.origin.dot(view.plane.normal.cross(Vec3::Y).into()), building.origin.y),
            ),
        });
    }
    Ok((sheets, drawn.into_iter().map(|(view, ..)| view).collect()))
}

/// The building from above, for the key plan.
fn outline_of(subject: &Subject) -> Polylines {
    const WALL: f32 = 0.3;
    let floors = subject.world.scene.building.rooms.iter().flat_map(|room| &room.floor);
    let rooms = region::covered_by(floors.map(|own| own.map(|corner| subject.place_of(corner))));
    let mut outline = region::tidied(region::offset(&rooms, WALL));
    outline.iter_mut().for_each(|patch| patch.truncate(1));
    outlines_of(&if outline.is_empty() {
        region::rectangle(subject.walled[0], subject.walled[1])
    } else {
        outline
    })
}

fn notes(projection: &Projection, system: UnitSystem) -> Vec<String> {
    let is_work = |layer| matches!(layer, Layer::NewWork | Layer::Demolished);
    let has_work = projection.shapes.iter().any(|own| is_work(own.layer) && !own.lines.is_empty());
    let notes = [
        (system == UnitSystem::Metric, "Levels are in metres, and dimensions in millimetres."),
        (
            projection.is_cut,
            "What is cut is filled in. A room's height is from its floor to its ceiling, on the cut.",
        ),
        (!projection.is_cut, "Doors and windows have the tags of the plans."),
        (has_work, work::NOTE),
        (true, "Loose furniture is left out. Drawn from the model: check on site."),
    ];
    notes.into_iter().filter(|(applies, _)| *applies).map(|(_, note)| note.into()).collect()
}

impl Lettering<'_> {
    fn on_paper(&self, point: Vec2) -> Vec2 {
        self.origin + point * self.mm_per_metre
    }

    fn place_of(&self, point: Vec3) -> Vec2 {
        self.on_paper(frame_of(&self.plane).transform_point3(point).xz())
    }

    /// Each storey's level and the highest point have a mark at the left, and a chain of heights at the right.
    fn draw_levels(&self, canvas: &mut Canvas) {
        let (building, [low, _]) = (&self.subject.world.scene.building, self.corners);
        let storeys = building.storeys.iter().map(|storey| (storey.name.as_str(), storey.elevation));
        let mut levels = Vec::from_iter(storeys.filter(|&(_, level)| level < 0.01 - low.y));
        levels.extend(levels.last().is_none_or(|last| -low.y > last.1 + 0.01).then_some(("Top", -low.y)));
        let [left, right] = self.corners.map(|corner| self.on_paper(corner).x);
        let (start, chain) = (left - MARGINS.x + 2.0, right + 11.0);
        for &(name, level) in &levels {
            let y = self.on_paper(Vec2::NEG_Y * level).y;
            canvas.draw(
                Layer::Datum,
                vec![vec![vec2(start, y), vec2(left, y)], vec![vec2(right, y), vec2(chain, y)]],
            );
            let tip = vec2(start + 1.3, y);
            canvas.draw(Layer::Level, vec![vec![tip, tip + vec2(-1.3, -2.0), tip + vec2(1.3, -2.0), tip]]);
            let figure = level_figure(building.to_scene(Vec3::Y * level).y, self.system);
            let labels = [
                Label::new(
                    [(shortened(name, 2.2, MARGINS.x - 6.0), 2.2), (figure.clone(), 2.2)],
                    Layer::Level,
                ),
                Label::line(
                    format!("{} {figure}", shortened(name, 1.6, MARGINS.x - 14.0)),
                    1.6,
                    Layer::Level,
                ),
            ];
            _ = labels.iter().find_map(|label| {
                let half = label.size() / 2.0;
                let places = [-0.7, -2.0, -3.5].map(|up| up - half.y).into_iter().chain([0.7 + half.y]);
                canvas.write(label, places.map(|down| tip + vec2(2.0 + half.x, down)), Clutter::Furnished)
            });
        }
        let stops = Vec::from_iter(levels.iter().map(|&(_, level)| level));
        let place = |level: f32, x: f32| self.on_paper(Vec2::NEG_Y * level).with_x(x);
        draw_chain(canvas, &stops, |level| place(level, chain), self.system);
        if let [first, _, .., last] = stops[..] {
            let ends = [first, last].map(|level| place(level, chain + 7.0));
            draw_single(canvas, Layer::Dimension, ends, &self.system.length(last - first));
        }
    }

    /// A room that the plane crosses has its name and its height in the widest stretch that is crossed.
    fn write_room(&self, canvas: &mut Canvas, room: &Room) {
        let (world, to_frame) = (self.subject.world, frame_of(&self.plane));
        let crossed = room.floor.iter().filter_map(|corners| {
            let corners = corners.map(|corner| to_frame.transform_point3(corner));
            let mut through = edges(&corners)
                .filter(|(a, b)| (a.y < 0.0) != (b.y < 0.0))
                .map(|(a, b)| a.lerp(b, a.y / (a.y - b.y)).x);
            let (one, other) = (through.next()?, through.next()?);
            Some([one.min(other), one.max(other)])
        });
        let mut stretches = Vec::from_iter(crossed);
        stretches.sort_by(|a, b| a[0].total_cmp(&b[0]));
        stretches.dedup_by(|next, kept| {
            (next[0] < kept[1] + 0.001).then(|| kept[1] = kept[1].max(next[1])).is_some()
        });
        let Some([left, right]) =
            stretches.into_iter().max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))
        else {
            return;
        };
        let floor = floor_level(world, room);
        let heights = [0.2, 0.35, 0.5, 0.65, 0.8].map(|share| {
            let foot = to_frame.inverse().transform_point3(Vec3::new(
                left + (right - left) * share,
                0.0,
                -floor - 0.5,
            ));
            let is_ceiling = |part| {
                matches!(
                    self.subject.substance(part),
                    Substance::Fabric | Substance::Stair | Substance::Glass
                )
            };
            world.spatial.cast_ray(foot, Vec3::Y, f32::MAX, is_ceiling).map(|hit| hit.point.y - floor)
        });
        // A sloping ceiling has no one height.
        let is_usual =
            |own: &f32| heights.iter().flatten().filter(|other| (*other - own).abs() < 0.002).count() > 2;
        let height = heights.into_iter().flatten().find(is_usual);
        let [low, high] = [vec2(left, -floor - height.unwrap_or(room.height).min(2.6)), vec2(right, -floor)]
            .map(|at| self.on_paper(at));
        let name = if is_given_name(&room.name) {
            room.title()
        } else {
            room.number.clone().unwrap_or("Room".into())
        };
        let (area, figure) =
            (region::rectangle(low, high), height.map(|own| format!("{} high", self.system.length(own))));
        let places = places_in(&area);
        let forms = [
            (2.6, 2, Clutter::Nothing),
            (2.0, 2, Clutter::Nothing),
            (2.0, 2, Clutter::Lined),
            (1.5, 2, Clutter::Lined),
            (1.5, 1, Clutter::Lined),
        ];
        _ = forms.into_iter().find_map(|(size, count, most)| {
            let lines = [(shortened(&name, size, 60.0), size)]
                .into_iter()
                .chain(figure.clone().map(|own| (own, (0.8 * size).max(1.4))));
            let label = Label::new(lines.take(count), Layer::Room);
            let half = label.size().x / 2.0;
            canvas.write(
                &label,
                places.iter().copied().filter(|at| (low.x + half..high.x - half).contains(&at.x)),
                most,
            )
        });
    }

    /// Tags a door or a window that faces the eye, with nothing in front of it.
    fn write_tag(&self, canvas: &mut Canvas, ScheduledOpening { tag, zone, .. }: &ScheduledOpening) {
        let facing = zone.normal().dot(self.plane.normal).abs();
        let front = zone.centre() - self.plane.normal * (zone.size().z / 2.0 + 0.25) / facing.max(0.5);
        let is_solid = |part| {
            matches!(
                self.subject.substance(part),
                Substance::Fabric | Substance::Glass | Substance::DoorLeaf | Substance::Ground
            )
        };
        let is_hidden = |at: Vec3| {
            self.subject
                .world
                .spatial
                .cast_ray(at, -self.plane.normal, self.plane.height_of(at), is_solid)
                .is_some()
        };
        let is_indoors = self
            .subject
            .world
            .scene
            .building
            .room_at(front)
            .is_some_and(|_| is_hidden(front + Vec3::Y * zone.size().y));
        if facing > 0.5 && !is_hidden(front) && !is_indoors {
            let label = Label { is_boxed: true, ..Label::line(tag, 1.9, Layer::Tag) };
            let places = places_round(
                self.place_of(zone.centre()),
                zone.size().xy().min_element() / 3.0 * self.mm_per_metre,
            );
            _ = [Clutter::Nothing, Clutter::Lined]
                .into_iter()
                .find_map(|most| canvas.write(&label, places.iter().copied(), most));
        }
    }
}
