//! A tour for any browser: one HTML file that needs no network, in which the building is walked, or seen in panoramas.
//!
//! `page/` is the page's own code, and `page/facts.js` says what it is told.

mod columns;
mod detail;
mod extent;
mod light;
mod materials;
mod page;
mod pieces;
mod stops;
mod walk;

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};
use image::DynamicImage;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

pub use self::columns::Blocks;
pub use self::extent::Extent;
pub use self::stops::Stop;
pub use self::walk::Walk;
use super::drawings::plan::{Plan, picture};
use super::{jpeg, jpeg_address, logo_address, png_address};
use crate::arrange::ArrangedModel;
use crate::job::Progress;
use crate::layout::Note;
use crate::length::UnitSystem;
use crate::math::on_ground;
use crate::model::Bitmap;
use crate::region;
use crate::sim::reach::Floor;
use crate::sim::{Vantage, World};

/// The panoramas' pictures together take this many bytes, if they can. Mail servers refuse much more.
const BUDGET_BYTES: usize = 10_000_000;
/// JPEG qualities, of which the first that keeps a panorama within its share is used.
const QUALITIES: [u8; 5] = [86, 78, 68, 55, 40];
/// In pixels: the side of a cube's face in a tour of up to so many panoramas. A tour of more is refused.
const FACE_SIDES: [(usize, u32); 4] = [(16, 1280), (36, 1024), (100, 768), (400, 512)];
/// A phone's browser cannot be trusted to open a page of more bytes.
const MAX_BYTES: usize = 100_000_000;
const PICTURE_QUALITY: u8 = 72;

/// A page, as it is being filled.
pub struct Tour {
    pub extent: Extent,
    pub stops: Vec<Stop>,
    pub blocks: Blocks,
    pictures: Vec<(String, String)>,
    alternatives: Vec<Value>,
}

impl Tour {
    pub fn through(model: &ArrangedModel, extent: Extent) -> Self {
        let (blocks, pictures, alternatives) = Default::default();
        Self { stops: Stop::all(model, &extent), extent, blocks, pictures, alternatives }
    }

    /// The side of a cube's face, in pixels, that suits so many panoramas.
    pub fn face_side(count: usize) -> Result<u32> {
        let side = FACE_SIDES.into_iter().find(|&(most, _)| count <= most).map(|(_, side)| side);
        let most = FACE_SIDES[FACE_SIDES.len() - 1].0;
        side.with_context(|| {
            format!("a page holds {most} panoramas, and this needs {count}. Choose some storeys (--storey)")
        })
    }

    /// All the floor that a visitor can get to, from the start or from any stop.
    pub fn floor(&self, world: &World, progress: &Progress) -> Result<Floor> {
        let starts = self.stops.iter().map(|own| own.vantage.feet).chain([world.scene.building.start.feet]);
        Floor::around(
            world,
            starts,
            &self.extent.walked(),
            |height| self.extent.has_height(height + 0.05),
            progress,
        )
    }

    /// Adds one of so many equirectangular panoramas, whose middle looks along -Z. Gives its block.
    pub fn add_panorama(&mut self, panorama: &DynamicImage, count: usize) -> Result<usize> {
        let mut file = Vec::new();
        for quality in QUALITIES {
            file = jpeg(panorama, quality)?;
            if file.len() <= BUDGET_BYTES / count {
                break;
            }
        }
        Ok(self.blocks.add_file(&file))
    }

    /// Adds a picture for a reader that has no WebGL or no scripts.
    pub fn add_picture(&mut self, caption: &str, picture: &DynamicImage) -> Result<()> {
        self.pictures.push((caption.into(), jpeg_address(picture, PICTURE_QUALITY)?));
        Ok(())
    }

    /// The ways from each stop to its neighbours.
    pub fn links(&self, world: &World, floor: &Floor) -> Value {
        stops::links(world, floor, &self.stops).into()
    }

    /// `facts` is what shows the alternative: its building, or its panoramas.
    pub fn add_alternative(&mut self, model: &ArrangedModel, mut facts: Value) -> Result<()> {
        let plans = self.extent.storeys.clone().filter(|&own| own < model.world.scene.building.storeys.len());
        facts["plans"] = plans.map(|storey| plan_facts(&model.world, storey)).collect::<Result<_>>()?;
        facts["name"] = model.layout.shown().name.as_str().into();
        self.alternatives.push(facts);
        Ok(())
    }

    /// `walk` is what the alternatives' buildings share, and is null in a tour of panoramas.
    pub fn into_html(self, model: &ArrangedModel, system: UnitSystem, walk: Value) -> Result<String> {
        let bytes = self.blocks.bytes();
        ensure!(
            bytes <= MAX_BYTES,
            "the page would take {} MB, and a phone opens {}. Leave out some alternatives or storeys",
            bytes / 1_000_000,
            MAX_BYTES / 1_000_000
        );
        let (layout, building) = (&model.layout, &model.world.scene.building);
        let title = super::project_title(model).unwrap_or("A walk through the building".into());
        let place = |name: &str, Vantage { feet, yaw, pitch, .. }: Vantage, is_viewpoint: bool| json!({"name": name, "feet": feet, "yaw": yaw, "pitch": pitch, "isViewpoint": is_viewpoint});
        let stops = Vec::from_iter(
            self.stops.iter().map(|own| place(&own.name, own.vantage, own.viewpoint.is_some())),
        );
        let entrance = Vantage {
            feet: building.start.feet,
            yaw: building.start.yaw,
            pitch: building.start_pitch,
            is_flying: false,
        };
        let starts_at_stop = walk.is_null()
            || self.stops[0].viewpoint.is_some()
            || !self.extent.has_height(entrance.feet.y + 1.0);
        let notes = layout.notes.iter().filter(|note| layout.project.tour.notes.contains(&note.id));
        let shown = self.alternatives.iter().position(|own| own["name"] == layout.shown().name.as_str());
        // The browser keeps comments under this, so a revised page of the same building still has them.
        let id = xxh3_64(format!("{title} {} {}", model.imports().source(), building.origin).as_bytes());
        let facts = json!({
            "id": format!("{id:016x}"),
            "title": title,
            "logo": logo_address(model)?,
            "origin": building.origin,
            "isMetric": system == UnitSystem::Metric,
            "rooms": [self.extent.rooms.mins, self.extent.rooms.maxs],
            "shown": shown.unwrap_or(0),
            "start": if starts_at_stop { stops[0].clone() } else { place("Start", entrance, false) },
            "stops": stops,
            "notes": Vec::from_iter(notes.map(|note| note_facts(model, note))),
            "alternatives": self.alternatives,
            "walk": walk,
        });
        Ok(page::html(&facts, &self.blocks, &self.pictures))
    }
}

fn note_facts(model: &ArrangedModel, note: &Note) -> Value {
    let camera = note.view.as_ref().and_then(|view| model.frame().camera(view).ok());
    json!({
        "title": note.title,
        "text": note.text,
        "author": note.author,
        "status": note.status,
        "comments": Vec::from_iter(note.comments.iter().map(|own| json!({"author": own.author, "text": own.text}))),
        "point": note.point.and_then(|point| model.frame().to_world(point).ok()),
        "eye": camera.filter(|own| !own.is_orthogonal()).map(|own| own.pose.translation),
    })
}

fn plan_facts(world: &World, storey: usize) -> Result<Value> {
    let building = &world.scene.building;
    let plan = Plan::draw(world, storey, world.wall_yaw(&building.rooms_bounds), None);
    let rooms = building.rooms.iter().filter(|room| room.storey == Some(storey)).map(|room| {
        let middle = on_ground(region::middle(&region::seen_from_above(room.floor.iter().copied())));
        let middle: Vec3 = middle.with_y(room.bounds().mins.y);
        let (feet, yaw) = Vantage::seeing_room(world, room).map_or((middle, 0.0), |own| (own.feet, own.yaw));
        json!({"name": room.title(), "area": room.area(), "middle": middle, "feet": feet, "yaw": yaw})
    });
    let corners: [Vec2; 2] = plan.corners;
    Ok(json!({
        "name": building.storeys[storey].name,
        "elevation": building.storeys[storey].elevation,
        "yaw": plan.yaw,
        "corners": corners,
        "picture": png_address(&picture::draw(&plan).unwrap_or(Bitmap::new(1, 1)).into())?,
        "rooms": Vec::from_iter(rooms),
    }))
}
