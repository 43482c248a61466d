//! What a user asks of the building. Points are in the model's coordinates.

mod editor;

use anyhow::{Result, bail};
use glam::Vec3;

pub use self::editor::apply;
use super::Remodeller;
use super::openings::hole_in;
use super::shape::Zone;
use super::survey::{Survey, Wall};
use crate::layout::{Flips, OpeningKind, StairTurn};
use crate::model::{ElementId, Model};

/// The thickness and the height of a new wall, unless the user gives others.
pub const USUAL_WALL: [f32; 2] = [0.1, 2.5];

#[derive(Clone, Debug, PartialEq)]
pub enum Edit {
    Remove(ElementId),
    /// Only the share of `by` that is square to the wall counts, unless the wall is new and stands free.
    PushWall {
        id: ElementId,
        by: Vec3,
    },
    AddWall {
        from: Vec3,
        to: Vec3,
        thickness: f32,
        height: f32,
    },
    /// Changes a wall that the layout has built.
    ResizeWall {
        id: ElementId,
        thickness: f32,
        height: f32,
    },
    AddOpening {
        kind: OpeningKind,
        at: Vec3,
        width: f32,
        height: f32,
    },
    /// Each flip that is set turns the door from the way that it is now.
    ChangeOpening {
        id: ElementId,
        at: Option<Vec3>,
        width: Option<f32>,
        height: Option<f32>,
        flips: Flips,
    },
    /// Adds a storey over the highest, with the same outside walls.
    AddStorey,
    /// The stair climbs to the next storey.
    AddStair {
        at: Vec3,
        towards: Vec3,
        width: f32,
        turn: StairTurn,
    },
    /// Roofs the highest storey, in place of any roof that the layout has built. The pitch is in degrees.
    AddRoof {
        pitch: f32,
    },
    NameRoom(ElementId),
}

/// The building that an edit is made to.
#[derive(Clone, Copy)]
pub struct EditedBuilding<'a> {
    pub remodeller: &'a Remodeller,
    /// The model and its walls, with all the work that has been done so far.
    pub model: &'a Model,
    pub survey: &'a Survey,
}

impl<'a> EditedBuilding<'a> {
    /// The wall that has an id, or that an element is one face of.
    pub fn wall(&self, id: &ElementId) -> Result<&'a Wall> {
        let found = Vec::from_iter(self.survey.walls.iter().filter(|wall| wall.elements.contains(id)));
        match (self.survey.wall(id), &found[..]) {
            (Some(wall), _) | (None, &[wall]) => Ok(wall),
            (None, []) if self.model.elements.iter().any(|element| element.id == *id) => {
                bail!("{:?} is no straight wall", id.0)
            }
            (None, []) => bail!("nothing has the id {:?}", id.0),
            (None, all) => bail!(
                "{:?} has faces of {} walls. Name one of them, such as {:?}",
                id.0,
                all.len(),
                all[0].id.0
            ),
        }
    }

    /// The wall that a hole at this point would be in.
    pub fn wall_for_hole(&self, at: Vec3, height: f32) -> Option<&'a Wall> {
        [(height / 2.0).min(1.0), 0.1].into_iter().find_map(|up| self.survey.wall_at(at + Vec3::Y * up, 0.0))
    }

    /// The wall that an edit changes, if the user is to be warned of that.
    pub fn flagged_by(&self, edit: &Edit) -> Option<&'a Wall> {
        let of_opening = |id| self.survey.wall(&self.survey.opening(id)?.wall);
        let wall = match edit {
            Edit::Remove(id) => of_opening(id).or_else(|| self.wall(id).ok()),
            Edit::PushWall { id, .. } => self.wall(id).ok(),
            Edit::AddOpening { at, height, .. } => self.wall_for_hole(*at, *height),
            Edit::ChangeOpening { id, at, width, height, .. } => {
                of_opening(id).filter(|_| at.is_some() || width.or(*height).is_some())
            }
            _ => None,
        };
        wall.filter(|wall| wall.flag().is_some() && self.remodeller.survey().wall(&wall.id).is_some())
    }

    /// The box of the wall or the hole that an edit makes or changes, if it is of one.
    pub fn place_of(&self, edit: &Edit) -> Option<Zone> {
        let of_id =
            |id| self.survey.opening(id).map(|own| own.zone).or_else(|| Some(self.wall(id).ok()?.zone));
        match *edit {
            Edit::Remove(ref id) | Edit::ResizeWall { ref id, .. } | Edit::ChangeOpening { ref id, .. } => {
                of_id(id)
            }
            Edit::PushWall { ref id, by } => {
                of_id(id).map(|own| own.grown(Vec3::Z * by.dot(own.normal()).abs()))
            }
            Edit::AddWall { from, to, thickness, height } => Some(Zone::on_line(from, to, thickness, height)),
            Edit::AddOpening { at, width, height, .. } => {
                Some(hole_in(&self.wall_for_hole(at, height)?.zone, at, width, height))
            }
            Edit::AddStorey | Edit::AddStair { .. } | Edit::AddRoof { .. } | Edit::NameRoom(_) => None,
        }
    }

    /// The height of the storey over the one at this level.
    pub fn storey_over(&self, level: f32) -> Option<f32> {
        self.model.storeys.iter().map(|storey| storey.elevation).find(|&own| own > level + 1.0)
    }
}
