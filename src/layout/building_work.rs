//! Changes to the building itself. Each states its result and not its steps, so that it fits a later export.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::element_ref::{ElementRef, check_points};
use super::id::id_type;
use super::is_default;
use super::list::Entry;
use super::operation::{Merger, Tracked};
use crate::model::ElementId;

id_type!(RoomNameId);
id_type!(UnderlayId);

/// What has been done to one of the model's own elements, walls or openings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildingChange {
    pub element: ElementRef,
    #[serde(default, skip_serializing_if = "is_default")]
    pub removed: bool,
    /// How far a wall is from where the model has it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pushed: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub opening: Option<Hole>,
}

/// The hole that a door or a window fills, and which way round it does so.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hole {
    /// The middle of its bottom edge. If its wall is pushed, the hole goes along and this stays.
    pub at: DVec3,
    pub width: f64,
    pub height: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flipped: Flips,
}

/// How a door or a window is mirrored from the way that it was first hung.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Flips {
    pub hinge: bool,
    pub swing: bool,
}

/// A part of the building that the model does not have. Its id is its GlobalId in an IFC export.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Built {
    pub id: ElementId,
    pub name: String,
    pub is: Construction,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum Construction {
    /// The ends are on the wall's centre line, at its foot.
    Wall {
        from: DVec3,
        to: DVec3,
        thickness: f64,
        height: f64,
    },
    Opening {
        kind: OpeningKind,
        wall: ElementRef,
        hole: Hole,
    },
    /// A level, which is that of this point.
    Storey {
        at: DVec3,
    },
    /// The stair starts in the middle of its first riser.
    Stair {
        at: DVec3,
        towards: DVec3,
        width: f64,
        rise: f64,
        turn: StairTurn,
    },
    /// A roof over the walls that stand on the level of this point. A pitch of 0 degrees makes it flat.
    Roof {
        at: DVec3,
        pitch: f64,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OpeningKind {
    Single,
    Double,
    Sliding,
    Fixed,
    Casement,
    FullHeight,
    Plain,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StairTurn {
    #[default]
    Straight,
    Left,
    Right,
}

/// What the user calls the room that a point is in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RoomName {
    pub id: RoomNameId,
    pub point: DVec3,
    pub name: String,
}

/// A picture of a floor plan, which lies on a floor to be traced. Its top points along the layout's -Z.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Underlay {
    pub id: UnderlayId,
    /// The path of a picture or a PDF, as for [`super::AdditionSource::File`].
    pub file: String,
    /// The PDF's page, from 1.
    pub page: u32,
    pub centre: DVec3,
    pub width: f64,
}

impl Hole {
    pub const SIDES: RangeInclusive<f64> = 0.2..=20.0;

    fn check(&self, name: &str) -> Result<()> {
        check_lengths(name, "width and height", &[self.width, self.height], Self::SIDES)?;
        check_points(name, &[self.at])
    }
}

impl Construction {
    pub const WALL_LENGTHS: RangeInclusive<f64> = 0.05..=200.0;
    pub const THICKNESSES: RangeInclusive<f64> = 0.01..=2.0;
    pub const HEIGHTS: RangeInclusive<f64> = 0.1..=30.0;
    pub const STAIR_WIDTHS: RangeInclusive<f64> = 0.5..=5.0;
}

impl OpeningKind {
    pub const DOORS: [Self; 3] = [Self::Single, Self::Double, Self::Sliding];
    pub const WINDOWS: [Self; 3] = [Self::Fixed, Self::Casement, Self::FullHeight];

    pub fn title(self) -> &'static str {
        match self {
            Self::Single => "Single door",
            Self::Double => "Double door",
            Self::Sliding => "Sliding door",
            Self::Fixed => "Fixed window",
            Self::Casement => "Casement window",
            Self::FullHeight => "Full-height window",
            Self::Plain => "Opening",
        }
    }

    /// The usual width, height and sill, in metres.
    pub fn usual_size(self) -> [f32; 3] {
        match self {
            Self::Single | Self::Sliding | Self::Plain => [0.9, 2.1, 0.0],
            Self::Double => [1.6, 2.1, 0.0],
            Self::Fixed | Self::Casement => [1.2, 1.2, 0.9],
            Self::FullHeight => [1.2, 2.1, 0.0],
        }
    }
}

impl Underlay {
    pub const WIDTHS: RangeInclusive<f64> = 0.1..=2000.0;
}

fn check_lengths(name: &str, what: &str, lengths: &[f64], range: RangeInclusive<f64>) -> Result<()> {
    let is_allowed = lengths.iter().all(|length| range.contains(length));
    ensure!(is_allowed, "the {what} of {name:?} must be from {} to {} m", range.start(), range.end());
    Ok(())
}

impl Entry for BuildingChange {
    type Id = ElementId;
    const PLURAL: &str = "changes to the building";
    const MOST: usize = 5000;

    fn id(&self) -> &ElementId {
        &self.element.id
    }
}

impl Tracked for BuildingChange {
    fn check(&self) -> Result<()> {
        let name = &self.element.name;
        self.element.check()?;
        check_lengths(name, "push", &[self.pushed.length()], 0.0..=*Construction::WALL_LENGTHS.end())?;
        self.opening.iter().try_for_each(|hole| hole.check(name))
    }
}

impl Entry for Built {
    type Id = ElementId;
    const PLURAL: &str = "new parts of the building";
    const MOST: usize = 2000;

    fn id(&self) -> &ElementId {
        &self.id
    }
}

impl Tracked for Built {
    fn check(&self) -> Result<()> {
        let name = &self.name;
        match self.is {
            Construction::Wall { from, to, thickness, height } => {
                check_points(name, &[from, to])?;
                ensure!((from.y - to.y).abs() < 0.005, "both ends of {name:?} must be on one level");
                check_lengths(name, "length", &[from.distance(to)], Construction::WALL_LENGTHS)?;
                check_lengths(name, "thickness", &[thickness], Construction::THICKNESSES)?;
                check_lengths(name, "height", &[height], Construction::HEIGHTS)
            }
            Construction::Opening { ref wall, hole, .. } => wall.check().and(hole.check(name)),
            Construction::Storey { at } => check_points(name, &[at]),
            Construction::Stair { at, towards, width, rise, .. } => {
                check_points(name, &[at, towards])?;
                ensure!(towards.with_y(0.0).length() > 1e-3, "{name:?} leads in no direction");
                check_lengths(name, "width", &[width], Construction::STAIR_WIDTHS)?;
                check_lengths(name, "rise", &[rise], Construction::HEIGHTS)
            }
            Construction::Roof { at, pitch } => {
                ensure!((0.0..=60.0).contains(&pitch), "the pitch of {name:?} must be from 0 to 60°");
                check_points(name, &[at])
            }
        }
    }

    fn merge(base: Option<&Self>, winner: &Self, loser: &Self, merger: &mut Merger) -> Self {
        let base = base.unwrap_or(loser);
        Self {
            id: winner.id.clone(),
            name: merger.pick_name(&base.name, &winner.name, &loser.name),
            is: merger.pick(&base.is, &winner.is, &loser.is),
        }
    }
}

impl Entry for RoomName {
    type Id = RoomNameId;
    const PLURAL: &str = "names of rooms";

    fn id(&self) -> &RoomNameId {
        &self.id
    }
}

impl Tracked for RoomName {
    fn check(&self) -> Result<()> {
        check_points(&self.name, &[self.point])
    }

    fn merge(base: Option<&Self>, winner: &Self, loser: &Self, merger: &mut Merger) -> Self {
        let name = merger.pick_name(base.map_or("", |base| &base.name), &winner.name, &loser.name);
        Self { name, ..winner.clone() }
    }
}

impl Entry for Underlay {
    type Id = UnderlayId;
    const PLURAL: &str = "plans to trace";
    const MOST: usize = 32;

    fn id(&self) -> &UnderlayId {
        &self.id
    }
}

impl Tracked for Underlay {
    fn check(&self) -> Result<()> {
        ensure!(self.page > 0, "the pages of {:?} count from 1", self.file);
        check_lengths(&self.file, "width", &[self.width], Self::WIDTHS)?;
        check_points(&self.file, &[self.centre])
    }
}
