//! Builds a flat or a gabled roof over a closed ring of walls. Every length here is in metres.

use anyhow::{Context, Result, ensure};
use glam::{Vec2, Vec3};

use super::enclosures::{SLAB_THICKNESS, Standing, walls_at};
use super::shape::{Solid, Zone};
use super::stock::Stock;
use super::workshop::Workshop;
use crate::math::on_ground;
use crate::model::ElementId;
use crate::region::{self, Region};

const THICKNESS: f32 = 0.16;
const FLAT_EAVES: f32 = 0.12;
const PITCHED_EAVES: f32 = 0.4;

/// The walls stand at `foot`, and `pitch` is in degrees.
pub fn build(
    shop: &mut Workshop,
    (id, name): (&ElementId, &str),
    foot: f32,
    pitch: f32,
    new: &[Standing],
) -> Result<()> {
    let on_level = Vec::from_iter(
        shop.survey.walls.iter().map(|wall| wall.zone).filter(|zone| (zone.bounds.mins.y - foot).abs() < 0.3),
    );
    let longest =
        on_level.iter().max_by_key(|zone| zone.size().x.to_bits()).context("no walls stand on its level")?;
    let rings = walls_at(shop, longest, new).into_iter().filter(|patch| patch.len() > 1);
    let outline = Region::from_iter(rings.map(|patch| vec![patch[0].clone()]));
    ensure!(!outline.is_empty(), "the walls under it make no closed ring");
    let eaves = on_level.iter().map(|zone| zone.bounds.maxs.y).fold(foot, f32::max) + SLAB_THICKNESS;
    let element = shop.add_element(id.clone(), name, "Roof");
    if pitch == 0.0 {
        let slabs = region::offset(&outline, FLAT_EAVES).into_iter();
        shop.build(
            element,
            Stock::Felt,
            slabs.map(|patch| Solid::slab(&vec![patch], [eaves, eaves + THICKNESS])),
        );
        return Ok(());
    }
    let (mut slopes, mut gables) = (Vec::new(), Vec::new());
    for patch in outline {
        let walls = vec![patch];
        let around = |along| Zone::around(along, region::sides(&walls).map(|(point, _)| on_ground(point)));
        // The ridge runs the longer way.
        let plan = [longest.along, longest.normal()]
            .map(around)
            .into_iter()
            .max_by_key(|own| own.size().x.to_bits())
            .unwrap_or(*longest);
        let ridge = plan.bounds.center().z;
        for (edge, way) in plan.limits(2).into_iter().zip([1.0, -1.0]) {
            let half = plan.grown(Vec3::X).spanning(2, [edge - way, ridge]).footprint();
            let underside =
                |at: Vec2| eaves + (plan.local(on_ground(at)).z - edge) * way * pitch.to_radians().tan();
            let covering = region::common(&region::offset(&walls, PITCHED_EAVES), &half);
            slopes.push(Solid::between(&covering, underside, |at| underside(at) + THICKNESS));
            gables.push(Solid::between(
                &region::common(&walls, &half),
                |_| eaves,
                |at| underside(at) + THICKNESS / 2.0,
            ));
        }
    }
    shop.build(element, Stock::RoofTiles, slopes);
    shop.build(element, Stock::Plaster, gables);
    Ok(())
}
