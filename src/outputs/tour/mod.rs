//! A tour for any browser: one HTML file of linked panoramas, which needs no network.
//!
//! A panorama is the six faces of a cube, which `viewer.js` places with CSS, so it needs no WebGL either.

mod stops;

use anyhow::Result;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use glam::{Vec2, Vec3};
use image::{DynamicImage, ImageFormat};
use quick_xml::escape::escape;
use rayon::prelude::*;
use serde_json::{Value, json};

pub use self::stops::Stop;
use super::plan::{Plan, picture};
use super::{encode_picture, jpeg_address, panorama, xml_safe};
use crate::arrange::ArrangedModel;
use crate::model::Bitmap;

/// Of all the panoramas' text in the page. Mail servers refuse much more.
const BUDGET_BYTES: usize = 13_000_000;
/// JPEG qualities, of which the first that keeps a panorama within its share is used.
const QUALITIES: [u8; 5] = [86, 78, 68, 55, 40];
/// In pixels: the side of a face in a tour of up to so many panoramas.
const FACE_SIDES: [(usize, u32); 3] = [(16, 1280), (36, 1024), (usize::MAX, 768)];
/// In metres: how far from a stop a note's pin shows.
const MAX_PIN_DISTANCE: f32 = 12.0;

pub struct Tour {
    pub stops: Vec<Stop>,
    panorama_count: usize,
    /// For each alternative, its name, and the faces at each stop.
    alternatives: Vec<(String, Vec<Vec<String>>)>,
    /// All that the viewer is told, apart from those.
    facts: Value,
}

impl Tour {
    /// It has no pictures yet.
    pub fn through(model: &ArrangedModel, title: &str) -> Result<Self> {
        let (world, building, stops) = (&model.world, &model.world.scene.building, Stop::all(model));
        let yaw = world.wall_yaw(&building.rooms_bounds);
        let mut storeys = Vec::from_iter(stops.iter().map(|stop| building.storey_at(stop.vantage.feet.y)));
        storeys.sort_unstable();
        storeys.dedup();
        let plans = Vec::from_iter(storeys.iter().map(|&storey| Plan::draw(world, storey, yaw, None)));
        let pins = model.layout.notes.iter().map(|note| model.frame().to_world(note.point?).ok());
        let pins = Vec::from_iter(pins);
        let sees = |stop: &Stop, pin: Vec3| {
            pin.distance(stop.eye()) < MAX_PIN_DISTANCE
                && world
                    .spatial
                    .is_clear(stop.eye(), pin.move_towards(stop.eye(), 0.3), |part| world.is_building(part))
        };

        let stop_facts = stops.iter().zip(stops::links(world, &stops)).map(|(stop, links)| {
            let plan = storeys.partition_point(|&storey| storey < building.storey_at(stop.vantage.feet.y));
            let [low, high] = plans[plan].corners;
            let seen = pins.iter().enumerate().filter_map(|(note, pin)| Some((note, pin.filter(|&pin| sees(stop, pin))? - stop.eye())));
            json!({
                "name": stop.name,
                "yaw": stop.vantage.yaw,
                "plan": plan,
                "place": ((plans[plan].place_of(stop.vantage.feet) - low) / (high - low)).clamp(Vec2::ZERO, Vec2::ONE),
                "links": Vec::from_iter(links.into_iter().map(|(to, spot)| json!({"to": to, "at": spot - stop.eye()}))),
                "pins": Vec::from_iter(seen.map(|(note, at)| json!({"note": note, "at": at}))),
            })
        });
        let notes = model.layout.notes.iter().zip(&pins).map(|(note, pin)| {
            let cost = |stop: &Stop| pin.map(|pin| (!sees(stop, pin), (pin.distance(stop.eye()) * 100.0) as u32));
            let stop = (0..stops.len()).min_by_key(|&stop| cost(&stops[stop])).filter(|_| pin.is_some());
            let comments = Vec::from_iter(note.comments.iter().map(|comment| json!({"author": comment.author, "text": comment.text})));
            let at = stop.zip(*pin).map(|(stop, pin)| pin - stops[stop].eye());
            json!({"title": note.title, "text": note.text, "author": note.author, "status": note.status, "comments": comments, "stop": stop, "at": at})
        });
        let plan_facts = plans.iter().map(|plan| {
            let png = encode_picture(&picture::draw(plan).unwrap_or(Bitmap::new(1, 1)).into(), ImageFormat::Png)?;
            Ok(json!({"name": building.storeys[plan.storey].name, "picture": format!("data:image/png;base64,{}", STANDARD.encode(png))}))
        });
        let facts = json!({
            "title": title,
            "tangent": panorama::FACE_TANGENT,
            "planYaw": yaw,
            "shown": model.layout.shown_index(),
            "stops": Vec::from_iter(stop_facts),
            "notes": Vec::from_iter(notes),
            "plans": plan_facts.collect::<Result<Vec<_>>>()?,
        });
        Ok(Self {
            panorama_count: stops.len() * model.layout.alternatives.len(),
            stops,
            alternatives: Vec::new(),
            facts,
        })
    }

    /// In pixels.
    pub fn face_side(&self) -> u32 {
        FACE_SIDES.into_iter().find(|&(most, _)| self.panorama_count <= most).map_or(0, |(_, side)| side)
    }

    /// The next stop's faces, in the order of [`panorama::face_rotations`] and square to the world.
    pub fn add_panorama(&mut self, alternative: &str, faces: &[DynamicImage]) -> Result<()> {
        let mut encoded = Vec::new();
        for quality in QUALITIES {
            encoded = faces.par_iter().map(|face| jpeg_address(face, quality)).collect::<Result<_>>()?;
            if encoded.iter().map(String::len).sum::<usize>() <= BUDGET_BYTES / self.panorama_count {
                break;
            }
        }
        match self.alternatives.last_mut().filter(|(name, _)| name == alternative) {
            Some((_, panoramas)) => panoramas.push(encoded),
            None => self.alternatives.push((alternative.into(), vec![encoded])),
        }
        Ok(())
    }

    pub fn into_html(mut self) -> String {
        let title = escape(xml_safe(self.facts["title"].as_str().unwrap_or_default())).into_owned();
        // A mail program's preview may run no script, and then shows this.
        let first = self.alternatives.first().map_or("", |(_, panoramas)| &panoramas[0][0]).to_owned();
        self.facts["alternatives"] = self
            .alternatives
            .iter()
            .map(|(name, panoramas)| json!({"name": name, "panoramas": panoramas}))
            .collect();
        // Without a "<", no text can end the script that holds it.
        let facts = self.facts.to_string().replace('<', "\\u003c");
        format!(
            include_str!("page.html"),
            title = title,
            first = first,
            facts = facts,
            style = include_str!("viewer.css"),
            script = include_str!("viewer.js")
        )
    }
}
