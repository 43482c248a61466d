//! Furniture that is moved, hidden or added.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use glam::{DQuat, DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::element_ref::{ElementRef, check_pose};
use super::is_default;
use super::list::Entry;
use super::operation::Tracked;
use super::staging::Style;
use crate::model::ElementId;

/// Where an element's origin has been put, and what else was said of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    pub position: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: DQuat,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// The element cannot be picked up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fixed: bool,
}

/// One of the building's own elements, which is not as authored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub element: ElementRef,
    pub to: Placement,
}

impl Entry for Move {
    type Id = ElementId;
    const PLURAL: &str = "moves";
    const MOST: usize = 100_000;

    fn id(&self) -> &ElementId {
        &self.element.id
    }
}

impl Tracked for Move {
    fn check(&self) -> Result<()> {
        self.element.check()?;
        check_pose(&self.element.name, self.to.position, self.to.rotation)
    }
}

/// An element that the building does not have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Addition {
    pub id: ElementId,
    pub name: String,
    pub from: AdditionSource,
    pub to: Placement,
    /// The size that the piece is stretched to, along its own axes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Vec3>,
    /// The timbers and colours of a piece from the library.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub style: Option<Style>,
    /// Staging put the piece here and nobody has moved it, so another try may replace it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub staged: bool,
}

impl Addition {
    /// No id that a model gives begins with this.
    pub const ID_PREFIX: &str = "added-";
    /// The least and the most that a side may measure.
    pub const SIZE_RANGE: RangeInclusive<f32> = 0.001..=30.0;

    /// An addition in its own size and colours.
    pub fn new(id: ElementId, name: String, from: AdditionSource, to: Placement) -> Self {
        Self { id, name, from, to, size: None, style: None, staged: false }
    }

    pub fn file(&self) -> Option<&str> {
        if let AdditionSource::File(file) = &self.from { Some(file) } else { None }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AdditionSource {
    CopyOf(ElementRef),
    /// A model's path: relative to the layout's folder, or absolute.
    File(String),
    /// The name of a piece in our own library.
    Library(String),
}

impl Entry for Addition {
    type Id = ElementId;
    const PLURAL: &str = "added things";

    fn id(&self) -> &ElementId {
        &self.id
    }
}

impl Tracked for Addition {
    fn check(&self) -> Result<()> {
        if let AdditionSource::CopyOf(original) = &self.from {
            original.check()?;
        }
        let is_sized =
            self.size.is_none_or(|size| size.to_array().iter().all(|side| Self::SIZE_RANGE.contains(side)));
        ensure!(is_sized, "each side of {:?} must be from 1 mm to {} m", self.name, Self::SIZE_RANGE.end());
        check_pose(&self.name, self.to.position, self.to.rotation)
    }
}
