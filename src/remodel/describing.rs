//! Building work in words, for the report, the quantities and BCF.

use glam::{DVec3, Vec3};

use super::{BuildingWork, Filling, Outcome, Remodeller, Survey, Wall};
use crate::layout::{BuildingChange, Built, Construction, Hole, StairTurn};
use crate::length::UnitSystem;
use crate::model::ElementId;

/// One piece of work.
pub struct Described {
    /// The id of its entry in the layout.
    pub id: ElementId,
    /// What is done, such as "Remove Partition".
    pub title: String,
    pub details: String,
    /// The kind of work, as a builder prices it, such as "Wall taken out".
    pub kind: String,
    /// The square metres of a wall, less its openings. Other work is counted by the piece.
    pub area: Option<f32>,
    /// What kind of wall it changes, if that calls for care.
    pub flag: Option<&'static str>,
    /// The model's own elements that it changes.
    pub elements: Vec<ElementId>,
    /// Where it is, in the layout's coordinates, and a level direction from which it can be seen.
    pub point: DVec3,
    pub facing: Vec3,
}

/// Only the work that can be done is described.
pub fn describe(remodeller: &Remodeller, work: &BuildingWork, units: UnitSystem) -> Vec<Described> {
    if work.is_empty() {
        return Vec::new();
    }
    let (placing, survey) = (&remodeller.placing, remodeller.survey());
    let Outcome { survey: finished, failures } = remodeller.outcome_of(work);
    let length = |metres: f64| units.length(metres as f32);
    let size = |hole: &Hole| format!("{} wide and {} high", length(hole.width), length(hole.height));
    let changes = work.changes.iter().map(|BuildingChange { element, removed, pushed, opening }| {
        let id = placing.find(survey, element).unwrap_or(element.id.clone());
        let was = survey.opening(&id);
        let wall = survey.wall(was.map_or(&id, |was| &was.wall));
        let mut details = Vec::from_iter(
            (*pushed != DVec3::ZERO && !removed).then(|| format!("by {}", length(pushed.length()))),
        );
        if let Some((hole, was)) = opening.as_ref().zip(was) {
            let moved = placing.point(hole.at).map_or(Vec3::ZERO, |at| was.zone.local(at - was.zone.foot()));
            let [width, height] = [0, 1].map(|side| units.length(was.zone.size()[side]));
            let is_resized = (hole.width as f32 - was.zone.size().x)
                .abs()
                .max((hole.height as f32 - was.zone.size().y).abs())
                > 0.002;
            details.extend(is_resized.then(|| format!("now {}, from {width} by {height}", size(hole))));
            details
                .extend((moved.x.abs() > 0.002).then(|| format!("slid by {}", units.length(moved.x.abs()))));
            let way = if moved.y > 0.0 { "raised" } else { "lowered" };
            details.extend(
                (moved.y.abs() > 0.002).then(|| format!("its sill {way} by {}", units.length(moved.y.abs()))),
            );
            details.extend(hole.flipped.hinge.then(|| "hinged on the other side".into()));
            details.extend(hole.flipped.swing.then(|| "opening the other way".into()));
        }
        let (verb, done) = if *removed {
            ("Remove", "taken out")
        } else if opening.is_some() {
            ("Change", "changed")
        } else {
            ("Move", "moved")
        };
        let thing = match was.map(|was| was.filling) {
            Some(Filling::Door) => "Door",
            Some(Filling::Window) => "Window",
            Some(Filling::Nothing) => "Opening",
            None if wall.is_some() => "Wall",
            None => "Other part",
        };
        Described {
            id: element.id.clone(),
            title: format!("{verb} {}", element.name),
            details: details.join(", "),
            kind: format!("{thing} {done}"),
            area: survey.wall(&id).filter(|_| was.is_none()).map(|wall| solid_area(survey, wall)),
            flag: wall.and_then(|wall| wall.flag()),
            facing: wall.map_or(Vec3::Z, |wall| wall.zone.normal()),
            elements: vec![id],
            point: element.centre,
        }
    });
    let built = work.built.iter().map(|Built { id, name, is }| {
        let (mut host, mut facing) = (None, Vec3::Z);
        let (point, details) = match *is {
            Construction::Wall { from, to, thickness, height } => {
                facing = placing.vector(to - from).cross(Vec3::Y).normalize_or(facing);
                let [long, thick, high] = [from.distance(to), thickness, height].map(length);
                (
                    from.midpoint(to) + DVec3::Y * height / 2.0,
                    format!("{long} long, {thick} thick and {high} high"),
                )
            }
            Construction::Opening { kind, ref wall, ref hole } => {
                host = placing.find(survey, wall).and_then(|id| survey.wall(&id));
                let details = format!("{}, {}, in {}", kind.title().to_lowercase(), size(hole), wall.name);
                (hole.at + DVec3::Y * hole.height / 2.0, details)
            }
            Construction::Storey { at } => {
                (at + DVec3::Y, format!("a storey at {}", units.signed_length(at.y)))
            }
            Construction::Stair { at, width, rise, turn, .. } => {
                let kind = if turn == StairTurn::Straight { "straight" } else { "turning" };
                (at + DVec3::Y, format!("{kind}, {} wide, rising {}", length(width), length(rise)))
            }
            Construction::Roof { at, pitch } => {
                (at + DVec3::Y, if pitch == 0.0 { "flat".into() } else { format!("pitched at {pitch}°") })
            }
        };
        let kind = match is {
            Construction::Wall { .. } => "wall".into(),
            Construction::Opening { kind, .. } => kind.title().to_lowercase(),
            Construction::Storey { .. } => "storey".into(),
            Construction::Stair { .. } => "stair".into(),
            Construction::Roof { .. } => "roof".into(),
        };
        let as_drawn = match *is {
            Construction::Wall { from, to, height, .. } => Some((from.distance(to) * height) as f32),
            _ => None,
        };
        Described {
            kind: format!("New {kind}"),
            area: as_drawn.map(|area| finished.wall(id).map_or(area, |wall| solid_area(&finished, wall))),
            id: id.clone(),
            title: format!("Build {name}"),
            flag: host.and_then(|wall| wall.flag()),
            elements: Vec::from_iter(host.map(|wall| wall.id.clone())),
            facing: host.map_or(facing, |wall| wall.zone.normal()),
            details,
            point,
        }
    });
    changes.chain(built).filter(|own| failures.iter().all(|failure| failure.id != own.id)).collect()
}

fn solid_area(survey: &Survey, wall: &Wall) -> f32 {
    let holes = survey.openings_in(&wall.id).map(|hole| hole.zone.size().x * hole.zone.size().y);
    (wall.zone.size().x * wall.zone.size().y - holes.sum::<f32>()).max(0.0)
}

impl Described {
    /// The details and the warning, as sentences.
    pub fn text(&self) -> String {
        let what = if self.details.is_empty() {
            self.title.clone()
        } else {
            format!("{}: {}", self.title, self.details)
        };
        match self.flag {
            Some(flag) => format!("{what}. This changes {flag}. roomwalk gives no structural advice."),
            None => format!("{what}."),
        }
    }
}
