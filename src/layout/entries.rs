//! The things that a layout lists. Lengths are in metres, angles in degrees, and points in the layout's coordinates.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use glam::{DQuat, DVec3, Vec3};
use jiff::civil::DateTime;
use serde::{Deserialize, Serialize};

use crate::appearance::Appearance;
use crate::math::hex_colour;
use crate::model::ElementId;

/// No survey grid goes further from its origin than this, in metres.
const FURTHEST: f64 = 1e9;

/// Something in one of a layout's lists.
pub trait Entry: Clone + PartialEq {
    /// Tells it from the others in its list, in every copy of the layout.
    fn id(&self) -> &str;

    /// Refuses values that cannot be used.
    fn check(&self) -> Result<()>;
}

pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

pub(super) fn check_points(what: &str, points: &[DVec3]) -> Result<()> {
    let is_near = |point: &DVec3| point.abs().cmple(DVec3::splat(FURTHEST)).all();
    ensure!(points.iter().all(is_near), "{what:?} has a position that is out of range");
    Ok(())
}

fn check_pose(what: &str, position: DVec3, rotation: DQuat) -> Result<()> {
    ensure!(
        (0.25..4.0).contains(&rotation.length_squared()),
        "{what:?} has a rotation that is no unit quaternion"
    );
    check_points(what, &[position])
}

/// What the importer is told. A change to it means reading the model again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImportSettings {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metres_per_unit: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub z_up: Option<bool>,
    /// Points on pieces of the building that were made movable.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub movable_points: Vec<DVec3>,
}

impl ImportSettings {
    pub(super) fn check(&self) -> Result<()> {
        let scale = self.metres_per_unit.unwrap_or(1.0);
        ensure!(scale > 0.0 && scale <= FURTHEST, "{scale} metres a unit is no scale");
        Ok(())
    }
}

/// Names one of the building's elements, with enough of how it was authored to know it again in another export.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ElementRef {
    pub id: ElementId,
    pub name: String,
    /// Its name alone does not tell it from others.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shares_name: bool,
    /// The middle and the size of the box round it.
    pub centre: DVec3,
    pub size: DVec3,
    /// The pose of its origin.
    pub position: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: DQuat,
}

impl ElementRef {
    /// One that is known by its id alone.
    pub fn of(id: ElementId) -> Self {
        let (centre, size, position) = Default::default();
        Self {
            id,
            name: String::new(),
            shares_name: false,
            centre,
            size,
            position,
            rotation: DQuat::IDENTITY,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_pose(&self.name, self.position, self.rotation)
    }
}

/// Where an element's origin has been put, and what else was said of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Placement {
    pub position: DVec3,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rotation: DQuat,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    /// It cannot be picked up.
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
    fn id(&self) -> &str {
        &self.element.id.0
    }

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
    /// What it is stretched to, along its own axes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<Vec3>,
}

impl Addition {
    /// No id that a model gives begins with this.
    pub const ID_PREFIX: &str = "added-";
    /// Of each side.
    pub const SIZE_RANGE: RangeInclusive<f32> = 0.001..=30.0;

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
    fn id(&self) -> &str {
        &self.id.0
    }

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

/// A colour or a surface that is put on in place of the model's own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Finish {
    pub id: String,
    pub on: FinishTarget,
    /// Linear. With a `surface`, it is a tint.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub colour: Option<Vec3>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub surface: Option<FinishSurface>,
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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum FinishSurface {
    BuiltIn(String),
    /// A picture's path, as for [`AdditionSource::File`], and how wide one repeat of it is.
    Picture {
        file: String,
        width: f64,
    },
}

impl Finish {
    pub fn file(&self) -> Option<&str> {
        if let FinishSurface::Picture { file, .. } = self.surface.as_ref()? { Some(file) } else { None }
    }

    /// What it puts on, in words. Finishes that differ have different titles.
    pub fn title(&self) -> String {
        let surface = self.surface.as_ref().map(|surface| match surface {
            FinishSurface::BuiltIn(name) => name.clone(),
            FinishSurface::Picture { file, width } => format!("{file}, {width} m wide"),
        });
        Vec::from_iter(surface.into_iter().chain(self.colour.map(hex_colour))).join(" in ")
    }
}

impl Entry for Finish {
    fn id(&self) -> &str {
        &self.id
    }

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
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Measurement {
    pub id: String,
    pub from: DVec3,
    pub to: DVec3,
}

impl Entry for Measurement {
    fn id(&self) -> &str {
        &self.id
    }

    /// One that is nowhere near the building is kept, and not drawn.
    fn check(&self) -> Result<()> {
        ensure!(self.from.is_finite() && self.to.is_finite(), "a measurement has an end that is no point");
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Viewpoint {
    pub id: String,
    pub name: String,
    pub feet: DVec3,
    /// As for `--facing`.
    #[serde(default)]
    pub facing: f64,
    /// Above the horizon.
    #[serde(default)]
    pub pitch: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub flying: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub sun: Option<Sun>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub appearance: Option<Appearance>,
}

impl Entry for Viewpoint {
    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<()> {
        let is_sound = self.feet.is_finite() && self.facing.is_finite() && self.pitch.is_finite();
        ensure!(is_sound, "{:?} has a place or an angle that is no number", self.name);
        let is_in_range = self.appearance.is_none_or(|appearance| appearance.is_in_range());
        ensure!(is_in_range, "{:?} has an exposure or a white balance that is out of range", self.name);
        self.sun.iter().try_for_each(Sun::check)
    }
}

/// A further model of the same building, such as another trade's, at its own coordinates.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LinkedModel {
    pub id: String,
    /// As for [`AdditionSource::File`].
    pub file: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub hidden: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub import: ImportSettings,
}

impl LinkedModel {
    /// Its file's, without the folder.
    pub fn name(&self) -> &str {
        self.file.rsplit('/').next().unwrap_or_default()
    }
}

impl Entry for LinkedModel {
    fn id(&self) -> &str {
        &self.id
    }

    fn check(&self) -> Result<()> {
        self.import.check()
    }
}

/// The time and the site that place the sun. What is left out comes from the model, or is the default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Sun {
    /// By the local clock, such as `2026-06-21T17:00`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latitude: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub longitude: Option<f64>,
    /// In hours.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub utc_offset: Option<f64>,
    /// As for `--north`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub north: Option<f64>,
}

impl Sun {
    /// A time, and nothing of the site.
    pub fn at(clock: DateTime) -> Self {
        Self { time: Some(clock.to_string()), ..Self::default() }
    }

    pub fn clock(&self) -> Option<DateTime> {
        self.time.as_ref()?.parse().ok()
    }

    /// With what it leaves out taken from `other`.
    pub fn or(self, other: Self) -> Self {
        Self {
            time: self.time.or(other.time),
            latitude: self.latitude.or(other.latitude),
            longitude: self.longitude.or(other.longitude),
            utc_offset: self.utc_offset.or(other.utc_offset),
            north: self.north.or(other.north),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        if let Some(time) = &self.time {
            ensure!(self.clock().is_some(), "{time:?} is no date and time");
        }
        for (name, value, most) in [
            ("latitude", self.latitude, 90.0),
            ("longitude", self.longitude, 180.0),
            ("utc_offset", self.utc_offset, 14.0),
            ("north", self.north, 360.0),
        ] {
            ensure!(
                value.is_none_or(|value| value.abs() <= most),
                "the sun's {name} must be -{most} to {most}"
            );
        }
        Ok(())
    }
}

/// The model that a layout was last used with: enough to find the layout from the model, and to see that a new
/// export has moved the building.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BuildingRecord {
    /// The model's full path.
    pub file: String,
    /// Hashes of the file's last few exports, the newest first.
    pub content_hashes: Vec<String>,
    /// How the file was read when the landmarks were taken.
    pub metres_per_unit: f64,
    pub z_up: bool,
    #[serde(default, skip_serializing_if = "is_default")]
    pub shift: Shift,
    pub landmarks: Vec<Landmark>,
}

impl BuildingRecord {
    pub const MOST_LANDMARKS: usize = 24;

    pub(super) fn check(&self) -> Result<()> {
        ensure!(
            self.landmarks.len() <= Self::MOST_LANDMARKS,
            "it has more than {} landmarks",
            Self::MOST_LANDMARKS
        );
        ensure!(self.shift.turn.abs() <= 360.0, "the building's turn must be -360 to 360");
        check_points("the building", &[self.shift.offset])
    }
}

/// A large connected piece of the building. Neither figure depends on its name, its triangles or how it is turned.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Landmark {
    /// In square metres.
    pub area: f64,
    pub centroid: DVec3,
}

/// Takes a layout's coordinates to a later export's: a turn about the vertical through the origin, then an offset.
///
/// A layout keeps the coordinates that it began with. So when the building moves, this alone changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Shift {
    pub turn: f64,
    pub offset: DVec3,
}

impl Shift {
    pub fn rotation(&self) -> DQuat {
        DQuat::from_rotation_y(self.turn.to_radians())
    }

    pub fn apply(&self, point: DVec3) -> DVec3 {
        self.rotation() * point + self.offset
    }

    pub fn undo(&self, point: DVec3) -> DVec3 {
        self.rotation().inverse() * (point - self.offset)
    }
}
