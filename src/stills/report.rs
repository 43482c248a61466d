//! Draws what a report needs: each alternative from the same places, and the notes that have no picture of their own.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::Result;
use image::DynamicImage;

use super::{NOTE_PICTURE_SIZE, StillOptions, Stills};
use crate::arrange::ArrangedModel;
use crate::import;
use crate::job::Progress;
use crate::layout::Note;
use crate::length::UnitSystem;
use crate::math::Pose;
use crate::outputs::quantities::Quantities;
use crate::outputs::report::{self, SideBySide, Summary};
use crate::render_scene::View;
use crate::sim::Vantage;

/// With no viewpoints, the alternatives are shown in this many of the rooms where they differ most.
const ROOMS_SHOWN: usize = 2;

/// A report needs no GPU, and goes without the pictures that cannot be drawn.
struct Illustrator<'a> {
    options: &'a StillOptions,
    stills: Option<Stills>,
    warning: Option<String>,
}

/// The report's bytes, and a warning if some picture could not be drawn.
pub fn write(
    model: &ArrangedModel,
    units: UnitSystem,
    options: &StillOptions,
    progress: &Progress,
) -> Result<(Vec<u8>, Option<String>)> {
    let (alternatives, mut summaries) = (&model.layout.alternatives, Vec::new());
    for alternative in alternatives {
        let other = model.other_alternative(alternative, false, progress)?;
        let own = other.as_ref().unwrap_or(model);
        summaries.push(Summary::of(own, &Quantities::of(own, units, progress)?, units));
    }
    let mut illustrator = Illustrator { options, stills: None, warning: None };
    let cameras = if alternatives.len() > 1 { cameras(model, &summaries) } else { Vec::new() };
    let mut views =
        Vec::from_iter(cameras.iter().map(|own| SideBySide { name: own.0.clone(), pictures: Vec::new() }));
    // The cameras depend on all the summaries. Each alternative is made again, so that memory holds one at a time.
    for (done, alternative) in alternatives.iter().enumerate().filter(|_| !cameras.is_empty()) {
        progress.advance_to(done as f32 / alternatives.len() as f32)?;
        let other = model.other_alternative(alternative, true, progress)?;
        for (view, (_, pose)) in views.iter_mut().zip(&cameras) {
            view.pictures.extend(illustrator.draw(other.as_ref().unwrap_or(model), *pose, View::FOV_Y));
        }
        illustrator.stills.iter_mut().for_each(|own| own.lighting = None);
    }
    views.retain(|view| view.pictures.len() == alternatives.len());
    let bytes =
        report::write(model, (&summaries, &views), units, |note| illustrator.picture_of(model, note))?;
    Ok((bytes, illustrator.warning))
}

/// The layout's viewpoints, or else a view of each room where the alternatives differ most.
fn cameras(model: &ArrangedModel, summaries: &[Summary]) -> Vec<(String, Pose)> {
    let (building, mut views) = (&model.world.scene.building, model.viewpoints());
    if views.is_empty() {
        let mut counts = BTreeMap::new();
        for point in
            report::places_that_differ(summaries).into_iter().flat_map(|own| model.frame().to_world(own))
        {
            if let Some(room) = building.room_near(point) {
                counts.entry(&room.id).or_insert((0, room)).0 += 1;
            }
        }
        let mut rooms = Vec::from_iter(counts.into_values());
        rooms.sort_by_key(|(count, room)| Reverse((*count, room.area().to_bits())));
        let seen = rooms
            .into_iter()
            .filter_map(|(_, room)| Some((room.title(), Vantage::seeing_room(&model.world, room)?)));
        views.extend(seen.take(ROOMS_SHOWN));
    }
    let start = Vantage { feet: building.start.feet, yaw: building.start.yaw, pitch: 0.0, is_flying: false };
    views.extend(views.is_empty().then(|| ("From the entrance".into(), start)));
    views.into_iter().map(|(name, vantage)| (name, vantage.eye())).collect()
}

impl Illustrator<'_> {
    fn picture_of(&mut self, model: &ArrangedModel, note: &Note) -> Option<DynamicImage> {
        let kept = note.picture.as_ref().and_then(|name| model.imports().files().find_attachment(name));
        kept.and_then(|path| import::read_picture(&path).ok()).map(|own| own.pixels().into()).or_else(|| {
            let (pose, fov_y) = model.frame().camera(note.view.as_ref()?).ok()?.as_perspective();
            self.draw(model, pose, fov_y)
        })
    }

    fn draw(&mut self, model: &ArrangedModel, camera: Pose, fov_y: f32) -> Option<DynamicImage> {
        if self.warning.is_some() {
            return None;
        }
        let mut draw = || {
            let stills = match &mut self.stills {
                Some(stills) => stills,
                none => none.insert(Stills::new(&self.options.graphics, NOTE_PICTURE_SIZE)?),
            };
            stills.draw(model, self.options, &[camera], fov_y)
        };
        let drawn = draw().map_err(|error| {
            format!("warning: the report goes without the pictures that it would draw: {error:#}")
        });
        drawn.map_err(|warning| self.warning = Some(warning)).ok()?.pop()
    }
}
