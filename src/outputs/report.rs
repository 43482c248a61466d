//! The report of a meeting, as a PDF: each note with its picture and place, and what was changed.

use anyhow::Result;
use glam::{Vec2, Vec3, vec2};
use image::DynamicImage;
use svg::Node;
use svg::node::element::{Group, Image};

use super::jpeg_address;
use super::paper::{Page, PageFormat, path, shortened, text, wrapped};
use crate::arrange::ArrangedModel;
use crate::layout::{Alternative, FinishTarget, Note, Placement};
use crate::length::UnitSystem;
use crate::math::{heading, horizontal, wrap_angle};
use crate::remodel::BuildingWork;
use crate::remodel::describing::{Described, describe};

// Lengths are millimetres on A4.

const PAGE: Vec2 = vec2(210.0, 297.0);
const MARGIN: f32 = 18.0;
const PICTURE: Vec2 = vec2(80.0, 50.0);
const BODY_SIZE: f32 = 3.3;
const LEADING: f32 = 1.4;
/// Our estimate of a line's width is for the widest font, and the margin has room for that.
const WIDTH_ALLOWANCE: f32 = 1.07;
const STYLE: &str =
    ".rule{fill:none;stroke:#b8bcc2;stroke-width:.25}.muted{fill:#62676f}.heading{font-weight:bold}";

/// Text that runs down one page after another.
struct Flow {
    pages: Vec<Group>,
    top: f32,
    /// Text keeps to the right of a picture, as far down as this.
    picture_bottom: f32,
}

/// `picture_of` gives a note's picture, if one can be had.
pub fn write(
    model: &ArrangedModel,
    title: &str,
    system: UnitSystem,
    mut picture_of: impl FnMut(&Note) -> Option<DynamicImage>,
) -> Result<Vec<u8>> {
    let mut flow = Flow { pages: vec![Group::new()], top: MARGIN, picture_bottom: 0.0 };
    let notes = &model.layout.notes;
    flow.write(title, 7.0, "heading");
    let open = notes.iter().filter(|note| !note.is_closed()).count();
    flow.write(
        &format!(
            "Design review, {}. Notes: {}, of which {open} open.",
            Note::day_of(&Note::now()),
            notes.len()
        ),
        BODY_SIZE,
        "muted",
    );
    for (number, note) in (1..).zip(notes) {
        let picture = picture_of(note);
        flow.rule(if picture.is_some() { PICTURE.y } else { 20.0 });
        picture.iter().try_for_each(|picture| flow.picture(picture))?;
        flow.write(&format!("{number}. {}", note.title), 4.4, "heading");
        let facts = [&*note.status, &note.author, Note::day_of(&note.date)];
        flow.write(
            &Vec::from_iter(facts.into_iter().filter(|fact| !fact.is_empty())).join("  ·  "),
            2.9,
            "muted",
        );
        flow.write(&place_of(model, note), 2.9, "muted");
        flow.top += 1.5;
        flow.write(&note.text, BODY_SIZE, "");
        for comment in &note.comments {
            flow.top += 1.5;
            flow.write(&format!("{}, {}", comment.author, Note::day_of(&comment.date)), 2.9, "muted");
            flow.write(&comment.text, BODY_SIZE, "");
        }
    }
    for alternative in &model.layout.alternatives {
        flow.rule(24.0);
        flow.write(&format!("Changes in {}", alternative.name), 5.0, "heading");
        let lists = changes(model, alternative, system);
        if lists.iter().all(|(_, lines)| lines.is_empty()) {
            flow.write("Nothing was built, moved, added or refinished.", BODY_SIZE, "");
        }
        for (heading, lines) in lists.iter().filter(|(_, lines)| !lines.is_empty()) {
            flow.top += 2.0;
            flow.write(heading, 3.6, "heading");
            lines.iter().for_each(|line| flow.write(line, BODY_SIZE, ""));
        }
    }
    let count = flow.pages.len();
    let pages = (1..).zip(flow.pages).map(|(number, page)| {
        let foot = format!("{}  ·  page {number} of {count}", shortened(title, 2.6, 130.0));
        Page {
            size: PAGE,
            contents: page.add(text(&foot, vec2(MARGIN, PAGE.y - MARGIN / 2.0), 2.6).set("class", "muted")),
        }
    });
    PageFormat::Pdf.write(title, STYLE, pages.collect())
}

/// The storey and the room that a point of the world is in.
fn room_of(model: &ArrangedModel, point: Vec3) -> String {
    let building = &model.world.scene.building;
    let storey = &building.storeys[building.storey_at(point.y - 0.9)].name;
    let room = building
        .room_at(point)
        .map(|room| (room.title(), room.storey.map_or(storey, |own| &building.storeys[own].name)));
    room.map_or(storey.clone(), |(room, storey)| format!("{room}, {storey}"))
}

fn place_of(model: &ArrangedModel, note: &Note) -> String {
    let in_world = |point| model.frame().to_world(point).ok();
    let (point, eye) =
        (note.point.and_then(in_world), note.view.as_ref().and_then(|view| in_world(view.eye)));
    // A point on a wall belongs to the room that it was seen from.
    let room = point
        .map(|point| point.move_towards(eye.unwrap_or(point), 0.3))
        .or(eye)
        .map(|point| room_of(model, point));
    let elements = note.elements.iter().take(4).map(|named| {
        model
            .find_element(named)
            .map_or(named.name.clone(), |element| model.world.scene.element(element).title().into())
    });
    Vec::from_iter(room.into_iter().chain(elements).filter(|part| !part.is_empty())).join("  ·  ")
}

fn changes(
    model: &ArrangedModel,
    alternative: &Alternative,
    system: UnitSystem,
) -> [(&'static str, Vec<String>); 5] {
    let room = |point| {
        model
            .frame()
            .to_world(point)
            .map_or("outside the model".into(), |at| room_of(model, at + Vec3::Y * 0.1))
    };
    let (removed, moved): (Vec<_>, Vec<_>) = alternative.moves.iter().partition(|moved| moved.to.hidden);
    let moved = moved.into_iter().map(|moved| {
        let (element, Placement { position, rotation, .. }) = (&moved.element, moved.to);
        let turn = rotation.normalize() * element.rotation.normalize().inverse();
        let centre = position + turn * (element.centre - element.position);
        let (distance, degrees) = (
            horizontal((centre - element.centre).as_vec3()).length(),
            wrap_angle(heading(turn.as_quat())).to_degrees().abs(),
        );
        let turned = if degrees < 0.5 { String::new() } else { format!(" and turned by {degrees:.0}°") };
        format!("{}: moved by {}{turned}, now in {}", element.name, system.length(distance), room(centre))
    });
    let added = alternative.additions.iter().map(|added| {
        let size = added.size.map(|size| size.to_array().map(|side| system.length(side)));
        let size = size
            .map_or(String::new(), |[width, height, depth]| format!(" ({width} × {depth}, {height} high)"));
        format!("{}{size}: in {}", added.name, room(added.to.position))
    });
    let refinished = alternative.finishes.iter().map(|finish| {
        let what = match &finish.on {
            FinishTarget::Material(material) => format!("All {material}"),
            FinishTarget::Element { element, material } => format!("{} ({material})", element.name),
            FinishTarget::Room { point, surface } => format!("{surface:?} in {}", room(*point)),
            FinishTarget::Face { point, normal, .. } => {
                let face = if normal.y > 0.7 {
                    "Floor"
                } else if normal.y < -0.7 {
                    "Ceiling"
                } else {
                    "Wall"
                };
                format!("{face} in {}", room(point + normal * 0.3))
            }
        };
        format!("{what}: {}", finish.title())
    });
    let removed = removed
        .into_iter()
        .map(|moved| format!("{}: from {}", moved.element.name, room(moved.element.centre)));
    let work = describe(model.arrangement.remodeller(), &BuildingWork::of(alternative), system);
    [
        ("The building", work.iter().map(Described::text).collect()),
        ("Moved", moved.collect()),
        ("Added", added.collect()),
        ("Taken out", removed.collect()),
        ("Refinished", refinished.collect()),
    ]
}

impl Flow {
    /// Starts a new page unless this one has so much room.
    fn keep(&mut self, height: f32) -> &mut Group {
        if self.top + height > PAGE.y - MARGIN {
            self.pages.push(Group::new());
            (self.top, self.picture_bottom) = (MARGIN, 0.0);
        }
        self.pages.last_mut().expect("there is a page from the start")
    }

    /// A line across, with at least so much room under it.
    fn rule(&mut self, room: f32) {
        self.top = self.top.max(self.picture_bottom) + 5.0;
        self.keep(room + 4.0);
        let ends = vec![vec2(MARGIN, self.top), vec2(PAGE.x - MARGIN, self.top)];
        self.keep(0.0).append(path(&[ends], "rule"));
        self.top += 4.0;
    }

    fn picture(&mut self, picture: &DynamicImage) -> Result<()> {
        let picture = picture.thumbnail(960, 600);
        let pixels = vec2(picture.width() as f32, picture.height() as f32);
        let (size, top) = (pixels * (PICTURE / pixels).min_element(), self.top);
        let image = Image::new().set("x", MARGIN).set("y", top).set("width", size.x).set("height", size.y);
        self.keep(0.0).append(image.set("href", jpeg_address(&picture, 85)?));
        self.picture_bottom = top + size.y;
        Ok(())
    }

    fn write(&mut self, words: &str, size: f32, class: &str) {
        let left = MARGIN + if self.top < self.picture_bottom + 1.0 { PICTURE.x + 5.0 } else { 0.0 };
        let allowance = if class == "heading" { 0.95 } else { WIDTH_ALLOWANCE };
        for line in wrapped(words, size, (PAGE.x - MARGIN - left) * allowance) {
            self.keep(LEADING * size);
            let line = text(&line, vec2(left, self.top + size), size).set("class", class);
            self.keep(0.0).append(line);
            self.top += LEADING * size;
        }
    }
}
