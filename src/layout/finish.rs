//! Finishes: paint and surfaces that cover the model's own.

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::element_ref::{ElementRef, check_points};
use super::id::id_type;
use super::is_default;
use super::list::Entry;
use super::operation::Tracked;
use crate::math::hex_colour;
use crate::model::ElementId;

id_type!(FinishId);

/// A colour or a surface that is put on in place of the model's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finish {
    pub id: FinishId,
    pub on: FinishTarget,
    /// The colour is linear. With a `surface`, it is a tint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<Vec3>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surface: Option<FinishSurface>,
    /// Staging put the finish on, so another try may replace it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub staged: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum FinishTarget {
    /// Everything that has the material of this name.
    Material(String),
    /// The flat face of an element that passes through a point, as far as that point's room goes.
    Face { element: ElementRef, point: DVec3, normal: DVec3 },
    /// What has one material, on one element. An added element is named by its own id.
    Element { element: ElementRef, material: String },
    /// All of one kind of surface in the room that a point is in, but what the model gives a finish of its own.
    Room { point: DVec3, surface: RoomSurface },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RoomSurface {
    Floor,
    Walls,
    Skirting,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum FinishSurface {
    BuiltIn(String),
    /// A picture's path, as for [`super::AdditionSource::File`], and how wide one repeat of it is.
    Picture {
        file: String,
        width: f64,
    },
}

impl Finish {
    /// Whether the finish is on this element alone.
    pub fn is_on(&self, id: &ElementId) -> bool {
        matches!(&self.on, FinishTarget::Element { element, .. } if element.id == *id)
    }

    pub fn file(&self) -> Option<&str> {
        if let FinishSurface::Picture { file, .. } = self.surface.as_ref()? { Some(file) } else { None }
    }

    /// What the finish puts on, in words. Finishes that differ have different titles.
    pub fn title(&self) -> String {
        let surface = self.surface.as_ref().map(|surface| match surface {
            FinishSurface::BuiltIn(name) => name.clone(),
            FinishSurface::Picture { file, width } => format!("{file}, {width} m wide"),
        });
        Vec::from_iter(surface.into_iter().chain(self.colour.map(hex_colour))).join(" in ")
    }
}

impl Entry for Finish {
    type Id = FinishId;
    const PLURAL: &str = "finishes";
    const MOST: usize = 10_000;

    fn id(&self) -> &FinishId {
        &self.id
    }
}

impl Tracked for Finish {
    fn check(&self) -> Result<()> {
        if let Some(FinishSurface::Picture { file, width }) = &self.surface {
            ensure!((0.001..=1000.0).contains(width), "{file:?} cannot be {width} m wide");
        }
        let is_colour = |colour: Vec3| colour.cmpge(Vec3::ZERO).all() && colour.cmple(Vec3::ONE).all();
        ensure!(self.colour.is_none_or(is_colour), "a finish's colour must be three numbers from 0 to 1");
        match &self.on {
            FinishTarget::Material(_) => Ok(()),
            FinishTarget::Face { element, point, normal } => {
                element.check().and(check_points(&element.name, &[*point, *normal]))
            }
            FinishTarget::Element { element, .. } => element.check(),
            FinishTarget::Room { point, .. } => check_points("a room's finish", &[*point]),
        }
    }
}
