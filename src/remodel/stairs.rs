//! Builds a straight or a quarter-turn stair, and cuts its well in the floor above. Every length here is in metres.

use glam::{Vec2, Vec3, vec2};

use super::attachments::is_spoken_for;
use super::rooms;
use super::shape::{Solid, Zone, carving};
use super::stock::Stock;
use super::workshop::Workshop;
use crate::layout::StairTurn;
use crate::model::ElementId;
use crate::region;

const MAX_RISER: f32 = 0.19;
const GOING: f32 = 0.26;
/// The upright thickness of a flight under its steps, and of a landing.
const WAIST: f32 = 0.16;
const HEADROOM: f32 = 2.05;
const RAIL_HEIGHT: f32 = 0.9;
const POST: f32 = 0.04;

/// A stair as the layout has it, in the model's coordinates.
pub struct Stair {
    pub at: Vec3,
    pub towards: Vec3,
    pub width: f32,
    pub rise: f32,
    pub turn: StairTurn,
}

/// A flight, which climbs along its zone, or a landing.
struct Section {
    zone: Zone,
    /// A landing has none.
    treads: usize,
}

fn sections_of(stair: &Stair) -> Vec<Section> {
    let risers = (stair.rise / MAX_RISER).ceil().max(3.0) as usize;
    let (riser, ahead) = (stair.rise / risers as f32, stair.towards.with_y(0.0).normalize_or(Vec3::X));
    let flight = |from: Vec3, way: Vec3, treads: usize| Section {
        zone: Zone::on_line(from, from + way * GOING * treads as f32, stair.width, riser * treads as f32),
        treads,
    };
    let aside = match stair.turn {
        StairTurn::Straight => return vec![flight(stair.at, ahead, risers - 1)],
        StairTurn::Left => Vec3::Y.cross(ahead),
        StairTurn::Right => ahead.cross(Vec3::Y),
    };
    let (lower, half) = ((risers - 2) / 2, stair.width / 2.0);
    let middle = stair.at + ahead * (GOING * lower as f32 + half) + Vec3::Y * riser * (lower + 1) as f32;
    let under = middle - Vec3::Y * (riser + WAIST);
    let landing = Zone::on_line(under - ahead * half, under + ahead * half, stair.width, riser + WAIST);
    vec![
        flight(stair.at, ahead, lower),
        Section { zone: landing, treads: 0 },
        flight(middle + aside * half, aside, risers - 2 - lower),
    ]
}

/// The boxes round a stair's flights and its landing.
pub fn outline_of_stair(at: Vec3, towards: Vec3, width: f32, rise: f32, turn: StairTurn) -> Vec<Zone> {
    sections_of(&Stair { at, towards, width, rise, turn }).into_iter().map(|section| section.zone).collect()
}

/// Gives the name of a wall that is in the stair's way, and then builds nothing.
pub fn build(shop: &mut Workshop, id: &ElementId, name: &str, stair: &Stair) -> Result<(), String> {
    let sections = sections_of(stair);
    for section in &sections {
        let inner = section.zone.grown(Vec3::splat(-0.05));
        if let Some(wall) =
            shop.survey.walls.iter().find(|wall| wall.fault.is_none() && inner.intersects(&wall.zone))
        {
            return Err(wall.name.clone());
        }
    }
    let (top, mut wells) = (stair.at.y + stair.rise, Vec::new());
    for (index, Section { zone, treads }) in sections.iter().enumerate() {
        // The well begins where a head would meet the floor above.
        let low = top - 0.4 - HEADROOM - zone.bounds.mins.y;
        let start = if *treads > 0 { (low / zone.size().y).clamp(0.0, 1.0) * zone.size().x } else { 0.0 };
        // A flight's well runs on into the landing's, or a sheet of the floor's edge would be left between them.
        let [before, beyond] = [index == 2, index == 0 && sections.len() > 1]
            .map(|is_by_landing| 0.02 * f32::from(is_by_landing));
        let well = zone
            .spanning(0, [zone.bounds.mins.x + start - before, zone.bounds.maxs.x + beyond])
            .spanning(1, [top - 0.7, top + 0.1]);
        wells.extend((well.size().x > 0.03).then_some(well));
    }
    for well in &wells {
        for piece in shop.near(well) {
            if shop.world_bounds(piece).extents().y < 0.7 && !is_spoken_for(shop, piece) {
                shop.reshape(piece, |solid| {
                    let has_changed = carving::cut(solid, well, |_| true);
                    solid.merge_coplanar();
                    has_changed
                });
            }
        }
        rooms::cut(shop, &well.spanning(1, [top, top + 2.0]), &well.footprint(), id);
    }
    let element = shop.add_element(id.clone(), name, "Stair");
    shop.build(element, Stock::Timber, sections.iter().map(|section| body(section, stair.at.y)));
    let flights = sections.iter().filter(|section| section.treads > 0);
    let rails = Vec::from_iter(flights.flat_map(|flight| balustrades(shop, flight)));
    shop.build(element, Stock::Joinery, rails);
    Ok(())
}

fn body(&Section { zone, treads }: &Section, floor: f32) -> Solid {
    if treads == 0 {
        return Solid::block(&zone);
    }
    let (start, step) = (zone.bounds.mins.truncate(), zone.size().truncate() / treads as f32);
    let steps =
        (0..treads).flat_map(|i| [Vec2::Y, Vec2::ONE].map(|corner| start + step * (corner + i as f32)));
    let (end, sunk) = (start + step * treads as f32, (start.y - WAIST).max(floor));
    let soffit = [
        end - Vec2::Y * (step.y + WAIST),
        vec2(start.x + step.x * (1.0 + (sunk + WAIST - start.y) / step.y), sunk),
        start.with_y(sunk),
    ];
    Solid::profile(&region::covered_by([Vec::from_iter(steps.chain(soffit))]), &zone)
}

/// A handrail on posts, on each side of a flight that has no wall.
fn balustrades(shop: &Workshop, &Section { zone, treads }: &Section) -> Vec<Solid> {
    let (start, step, mut solids) =
        (zone.bounds.mins.truncate(), zone.size().truncate() / treads as f32, Vec::new());
    for (edge, inwards) in zone.limits(2).into_iter().zip([1.0, -1.0]) {
        let side = zone.spanning(2, [edge, edge + inwards * POST]);
        let beside = side.centre() - zone.normal() * inwards * 0.1;
        if shop.survey.wall_at(beside, 0.0).is_some() {
            continue;
        }
        let [low, high] =
            [0.0, treads as f32].map(|along| start + step * along + Vec2::Y * (RAIL_HEIGHT + step.y / 2.0));
        solids.push(Solid::profile(
            &region::covered_by([[low, high, high + Vec2::Y * POST, low + Vec2::Y * POST]]),
            &side,
        ));
        solids.extend((0..treads).map(|i| {
            let foot = start + step * vec2(i as f32 + 0.5, i as f32 + 1.0);
            let post =
                side.spanning(0, [foot.x - POST / 3.0, foot.x + POST / 3.0]).grown(Vec3::Z * -POST / 6.0);
            Solid::block(&post.spanning(1, [foot.y, foot.y + RAIL_HEIGHT + POST / 2.0]))
        }));
    }
    solids
}
