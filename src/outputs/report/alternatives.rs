//! What each alternative changes, in words.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use crate::arrange::ArrangedModel;
use crate::layout::{Addition, Finish, FinishSurface, FinishTarget, Placement};
use crate::length::UnitSystem;
use crate::math::{heading, horizontal, srgb_bytes, wrap_angle};
use crate::model::Surface;
use crate::outputs::quantities::{Bill, Quantities};

pub const HEADINGS: [&str; 5] = ["The building", "Moved", "Added", "Taken out", "Refinished"];

/// All that the report says of one alternative.
pub struct Summary {
    pub name: String,
    pub lines: Vec<Line>,
    pub bill: Bill,
    /// The colour of each finish, by its title.
    pub swatches: BTreeMap<String, [u8; 3]>,
}

/// One change. Two alternatives share it if all of this is equal.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Line {
    pub heading: &'static str,
    pub text: String,
    pub swatch: Option<[u8; 3]>,
    /// The places of what it tells of, in centimetres of the layout's coordinates.
    pub places: Vec<[i64; 3]>,
}

impl Line {
    fn new(heading: &'static str, text: String, places: impl IntoIterator<Item = DVec3>) -> Self {
        let places = places.into_iter().map(|own| (own * 100.0).round().as_i64vec3().to_array()).collect();
        Self { heading, text, swatch: None, places }
    }

    pub fn points(&self) -> impl Iterator<Item = DVec3> {
        self.places.iter().map(|own| DVec3::from(own.map(|part| part as f64 / 100.0)))
    }
}

impl Summary {
    /// Sums up the alternative that a model shows.
    pub fn of(model: &ArrangedModel, quantities: &Quantities, units: UnitSystem) -> Self {
        let (shown, [building, moved, added, taken_out, _]) = (model.layout.shown(), HEADINGS);
        let mut lines =
            Vec::from_iter(quantities.changes.iter().map(|own| Line::new(building, own.text(), [own.point])));
        for own in &shown.moves {
            let (element, Placement { position, rotation, hidden, .. }) = (&own.element, own.to);
            let turn = rotation.normalize() * element.rotation.normalize().inverse();
            let centre = position + turn * (element.centre - element.position);
            let distance = units.length(horizontal((centre - element.centre).as_vec3()).length());
            let degrees = wrap_angle(heading(turn.as_quat())).to_degrees().abs();
            let turned = if degrees < 0.5 { String::new() } else { format!(" and turned by {degrees:.0}°") };
            lines.push(match hidden {
                true => {
                    let text = format!("{}: from {}", element.name, room_of(model, element.centre));
                    Line::new(taken_out, text, [element.centre])
                }
                false => {
                    let text = format!(
                        "{}: moved by {distance}{turned}, now in {}",
                        element.name,
                        room_of(model, centre)
                    );
                    Line::new(moved, text, [centre])
                }
            });
        }
        // A staged building has hundreds of pieces, which the quantities list.
        let mut staged = BTreeMap::<String, Vec<DVec3>>::new();
        for own in &shown.additions {
            let room = room_of(model, own.to.position);
            match own.staged {
                true => staged.entry(room).or_default().push(own.to.position),
                false => {
                    let size =
                        size_of(model, own).map_or(String::new(), |size| format!(" ({})", units.size(size)));
                    lines.push(Line::new(added, format!("{}{size}: in {room}", own.name), [own.to.position]));
                }
            }
        }
        lines.extend(staged.into_iter().map(|(room, places)| {
            Line::new(added, format!("{room}: furnished with {} pieces", places.len()), places)
        }));
        let mut recovered = BTreeMap::<String, Vec<Line>>::new();
        for finish in &shown.finishes {
            match finish.staged && matches!(finish.on, FinishTarget::Element { .. }) {
                true => recovered.entry(title_of(finish)).or_default().push(finish_line(model, finish)),
                false => lines.push(finish_line(model, finish)),
            }
        }
        lines.extend(recovered.into_iter().map(|(title, own)| Line {
            text: format!("The model's own furniture, in {} places: {title}", own.len()),
            places: own.iter().flat_map(|line| line.places.clone()).collect(),
            ..own[0].clone()
        }));
        let swatches = shown.finishes.iter().filter_map(|own| Some((own.title(), swatch_of(own)?))).collect();
        Self { name: shown.name.clone(), lines, bill: Bill::of(quantities, units), swatches }
    }
}

/// The width, depth and height of a piece that has been resized. Its file may have any of its axes upwards.
fn size_of(model: &ArrangedModel, addition: &Addition) -> Option<[f32; 3]> {
    let (size, scene) = (addition.size?, &model.world.scene);
    let shown = scene.added().filter(|&(own, _)| model.world.visible_pose(own).is_some());
    let object = shown.map(|(own, _)| scene.object(own)).find(|own| own.id == addition.id)?;
    Some(object.size_axes().map(|axis| size[axis]))
}

fn finish_line(model: &ArrangedModel, finish: &Finish) -> Line {
    let (what, place) = match &finish.on {
        FinishTarget::Material(material) => (format!("All {material}"), None),
        FinishTarget::Element { element, material } => {
            (format!("{} ({material})", element.name), Some(element.centre))
        }
        FinishTarget::Room { point, surface } => {
            (format!("{surface:?} in {}", room_of(model, *point)), Some(*point))
        }
        FinishTarget::Face { point, normal, .. } => {
            let face = match normal.y {
                0.7.. => "Floor",
                ..-0.7 => "Ceiling",
                _ => "Wall",
            };
            let in_room = point + normal * 0.3;
            (format!("{face} in {}", room_of(model, in_room)), Some(in_room))
        }
    };
    Line {
        swatch: swatch_of(finish),
        ..Line::new(HEADINGS[4], format!("{what}: {}", title_of(finish)), place)
    }
}

fn title_of(finish: &Finish) -> String {
    format!("{}{}", if finish.surface.is_none() { "paint " } else { "" }, finish.title())
}

/// The user's own picture has no one colour.
fn swatch_of(finish: &Finish) -> Option<[u8; 3]> {
    let own = match &finish.surface {
        None => Vec3::ONE,
        Some(FinishSurface::BuiltIn(name)) => Surface::named(name)?.colour(),
        Some(FinishSurface::Picture { .. }) => return None,
    };
    Some(srgb_bytes(own * finish.colour.unwrap_or(Vec3::ONE)))
}

/// The storey and the room that a point of the layout is in.
pub fn room_of(model: &ArrangedModel, point: DVec3) -> String {
    let Ok(point) = model.frame().to_world(point + DVec3::Y * 0.1) else { return "outside the model".into() };
    let building = &model.world.scene.building;
    let storey = &building.storeys[building.storey_at(point.y - 0.9)].name;
    let room = building
        .room_at(point)
        .map(|room| (room.title(), room.storey.map_or(storey, |own| &building.storeys[own].name)));
    room.map_or(storey.clone(), |(room, storey)| format!("{room}, {storey}"))
}
