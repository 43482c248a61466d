//! What is demolished and what is new, found by cutting the building as it stands and as it is to be.

use anyhow::Result;

use super::layers::{Layer, Shape};
use super::polylines::outlines_of;
use super::subject::Subject;
use crate::arrange::{ArrangeOptions, ArrangedModel, arrange};
use crate::job::Progress;
use crate::model::Element;
use crate::region::{self, Region};
use crate::sim::World;

/// A difference that is thinner than twice this many metres comes of rounding.
const SLIVER: f32 = 0.004;

pub const NOTE: &str = "Dashed in ochre: to be demolished. Red: new work.";

/// The building before any work, if its layout or its file has some. A new building on an empty plot has none to show.
pub fn existing_world(model: &ArrangedModel, progress: &Progress) -> Result<Option<World>> {
    let (authored, shown) = (model.arrangement.remodeller().authored(), model.layout.shown());
    let has_demolition = authored.elements.iter().any(|element| element.is_demolished);
    let has_work = !shown.building_changes.is_empty() || !shown.built.is_empty();
    let mut authored = authored.clone();
    if has_demolition && !shown.import.shows_demolished {
        let mut layout = model.layout.clone();
        layout.shown_mut().import.shows_demolished = true;
        let whole = arrange(model.imports(), &layout, ArrangeOptions::default(), &progress.silent())?;
        authored = whole.arrangement.remodeller().authored().clone();
    }
    let has_walls = authored.parts.iter().any(|part| part.bounds.extents().y > 1.0);
    Ok((has_walls && (has_work || has_demolition)).then(|| {
        let spatial = model.world.spatial.for_remodelled(&authored);
        World::new(authored, spatial)
    }))
}

/// The subject of [`existing_world`]. A file that marks what is demolished may mark what is new too.
pub fn existing_subject(world: &World, yaw: f32) -> Subject<'_> {
    let has_demolition = world.scene.building.elements.iter().any(|element| element.is_demolished);
    Subject::without(world, yaw, |element| has_demolition && is_marked_new(element))
}

fn is_marked_new(element: &Element) -> bool {
    let mut statuses = element.properties.values().flat_map(|set| {
        ["Status", "Renovation Status"].map(|name| {
            // An enumerated property is a list.
            let value = set.get(name)?;
            Some(value.get(0).unwrap_or(value).as_str()?.eq_ignore_ascii_case("new"))
        })
    });
    statuses.any(|status| status == Some(true))
}

/// The fabric that is kept, that is new and that is demolished, from where it is to be and where it was.
pub fn fabric_shapes(after: &Region, before: Option<&Region>) -> [Shape; 3] {
    let only_in = |one: &Region, other: &Region| {
        region::tidied(region::offset(&region::offset(&region::without(one, other), -SLIVER), SLIVER))
    };
    let [new, demolished] =
        before.map(|before| [only_in(after, before), only_in(before, after)]).unwrap_or_default();
    let kept = if new.is_empty() { after.clone() } else { only_in(after, &new) };
    [(kept, Layer::Wall), (new, Layer::NewWork), (demolished, Layer::Demolished)]
        .map(|(own, layer)| Shape { lines: outlines_of(&own), layer })
}
