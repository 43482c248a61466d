//! Gives each hole in a wall its opening element, and takes away those of holes that have been filled.

use glam::Vec3;
use rustc_hash::FxHashMap;

use super::{Export, SAME, bodies, frame_at};
use crate::formats::revision::{NewProduct, ProductId};
use crate::model::ElementId;
use crate::remodel::shape::Zone;
use crate::remodel::{Filling, Opening, Survey, Wall};

/// An opening element reaches this many metres past its wall's faces, so that it leaves no skin.
const OVERCUT: f32 = 0.05;

/// The file's opening elements that make each authored hole in a wall that has changed, each with the id of its host.
pub type Voids = FxHashMap<ElementId, Vec<(ElementId, ProductId)>>;

/// How far a wall is from where the file has it.
pub fn push_of(export: &Export, wall: &Wall) -> Vec3 {
    let offset = export
        .before
        .1
        .wall(&wall.id)
        .map(|was| (wall.zone.centre() - was.zone.centre()).project_onto(wall.zone.normal()));
    offset.filter(|offset| offset.length() > SAME).unwrap_or_default()
}

fn is_alike(one: &Zone, other: &Zone) -> bool {
    one.foot().abs_diff_eq(other.foot(), SAME) && one.size().abs_diff_eq(other.size(), SAME)
}

/// Whether an authored hole is still in its place in its wall.
fn is_kept(export: &Export, was: &Opening) -> bool {
    let now = export.survey.opening(&was.id).and_then(|is| Some((is, export.survey.wall(&is.wall)?)));
    now.is_some_and(|(is, wall)| is_alike(&was.zone.moved(push_of(export, wall)), &is.zone))
}

/// The holes in a wall, with those that are cut through it from another of its layers.
fn openings_through<'a>(survey: &'a Survey, wall: &'a Wall) -> impl Iterator<Item = &'a Opening> {
    let all = survey.layers_of(wall).flat_map(|layer| survey.openings_in(&layer.id));
    all.filter(|own| wall.zone.overlap(&own.zone).truncate().min_element() > SAME)
}

pub fn authored_voids(export: &Export) -> Voids {
    let (mut voids, survey) = (Voids::default(), export.before.1);
    let is_untouched = |wall: &&Wall| {
        export.survey.wall(&wall.id).is_some_and(|now| {
            is_alike(&now.zone, &wall.zone)
                && openings_through(survey, wall).all(|own| is_kept(export, own))
                && openings_through(export.survey, now).count() == openings_through(survey, wall).count()
        })
    };
    for wall in survey.walls.iter().filter(|wall| !is_untouched(wall)) {
        let hosts = wall.elements.iter().filter_map(|id| export.revision.product(id));
        for void in hosts.flat_map(|host| export.revision.voids_of(host)) {
            let own = wall.zone.with(wall.zone.measure(export.revision.points_of(void)));
            let shared = |hole: &Zone| hole.overlap(&own).truncate().max(glam::Vec2::ZERO).element_product();
            let is_in = |opening: &&Opening| {
                shared(&opening.zone) > 0.5 * own.size().x * own.size().y.min(wall.zone.size().y)
            };
            if let Some(opening) = openings_through(survey, wall).find(is_in) {
                voids.entry(opening.id.clone()).or_default().push((wall.id.clone(), void));
            }
        }
    }
    voids
}

fn has_void(export: &Export, wall: &Wall, opening: &Opening) -> bool {
    export.voids.get(&opening.id).is_some_and(|all| all.iter().any(|(host, _)| *host == wall.id))
}

/// Whether new opening elements are all that a wall of the file's own needs.
pub fn differs_only_in_openings(export: &Export, wall: &Wall) -> bool {
    let Some(was) = export.before.1.wall(&wall.id) else { return false };
    let mut filled = openings_through(export.before.1, was).filter(|own| !is_kept(export, own)).peekable();
    let can_fill = filled.peek().is_none()
        || export.revision.product(&wall.id).is_some_and(|own| export.revision.is_swept(own));
    is_alike(&was.zone.moved(push_of(export, wall)), &wall.zone)
        && can_fill
        && filled.all(|own| has_void(export, wall, own))
}

/// The holes that opening elements will cut in a wall's new body.
pub fn holes_in(export: &Export, wall: &Wall) -> Vec<Zone> {
    let is_new = |own: &Opening| export.before.1.opening(&own.id).is_none_or(|was| !is_kept(export, was));
    let cut = openings_through(export.survey, wall)
        .filter(|own| (is_new(own) && own.is_square) || (!is_new(own) && has_void(export, wall, own)));
    cut.filter(|own| !own.shares_hole)
        .map(|own| export.survey.through_layers(wall, &own.zone).grown(Vec3::Z * SAME * 4.0))
        .collect()
}

pub fn write(export: &mut Export) {
    let (before, survey) = (export.before.1, export.survey);
    let mut spare = Voids::from_iter(
        export
            .voids
            .clone()
            .into_iter()
            .filter(|(id, _)| before.opening(id).is_some_and(|was| !is_kept(export, was))),
    );
    for wall in survey.walls.iter().filter(|wall| wall.is_whole && wall.fault.is_none()) {
        let Some(host) = export.revision.product(&wall.id) else { continue };
        let is_new =
            |own: &&Opening| own.is_square && before.opening(&own.id).is_none_or(|was| !is_kept(export, was));
        for opening in Vec::from_iter(openings_through(survey, wall).filter(is_new)) {
            let mut zone = survey.through_layers(wall, &opening.zone).grown(Vec3::Z * OVERCUT);
            let frame = frame_at(opening.zone.ends()[0], zone.along);
            if zone.bounds.mins.y < wall.zone.bounds.mins.y + SAME {
                zone.bounds.mins.y -= OVERCUT;
            }
            // An opening element that has only moved or grown keeps its GlobalId.
            let known = spare
                .get_mut(&opening.id)
                .and_then(|all| Some(all.remove(all.iter().position(|(own, _)| *own == wall.id)?).1));
            let is_main = opening.wall == wall.id;
            let void = known.unwrap_or_else(|| {
                let own = ElementId::global_of(&format!("{} in {}", opening.id, wall.id));
                let id = if is_main && opening.filling == Filling::Nothing { &opening.id } else { &own };
                export.revision.add(NewProduct {
                    id,
                    class: "IfcOpeningElement",
                    predefined_type: Some("OPENING"),
                    name: &opening.name,
                    frame,
                    parent: host,
                })
            });
            export.revision.place(void, &frame);
            export.revision.set_body(void, &bodies::upright(&zone.footprint(), zone.limits(1)), None, false);
            if let Some(filling) = export
                .revision
                .product(&opening.id)
                .filter(|_| is_main && opening.filling != Filling::Nothing)
            {
                export.revision.fill(void, filling, opening.zone.size().truncate().into());
            }
        }
    }
    spare.into_values().flatten().for_each(|(_, void)| export.revision.remove(void));
}
