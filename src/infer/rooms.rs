//! Finds rooms where a file states none: the floor that walls and doorways enclose. Every length here is in metres.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3Swizzles};
use rayon::prelude::*;

use super::classes::Class;
use super::element_ids::{self, UniqueIds};
use super::hierarchy::NodeTraits;
use super::plan_shapes::{self, PlanShape};
use super::shelter::Fabric;
use super::wall_lines::{self, CUT_HEIGHT};
use crate::math::{Aabb, is_in_triangle, on_ground, quantile};
use crate::model::{Part, Room};

/// A space of less than this many square metres is a duct or a cupboard.
const MIN_AREA: f32 = 0.9;
const MIN_WIDTH: f32 = 0.7;
/// Twice the area over the perimeter, which is half the width of a square. It rules out the insides of walls quickly.
const MIN_MEAN_WIDTH: f32 = 0.35;
/// A room's floor may lie this far below its storey's, and this far above.
const MAX_SUNKEN: f32 = 0.4;
const MAX_RAISED: f32 = 1.0;
const MIN_LEVEL_COSINE: f32 = 0.98;
const MIN_SLAB_THICKNESS: f32 = 0.15;
/// Where there is no ceiling to measure.
const USUAL_HEIGHT: f32 = 2.5;

/// One storey, in which rooms are looked for.
struct StoreySearch<'a> {
    fabric: Fabric<'a>,
    traits: &'a [NodeTraits],
    elevation: f32,
    /// The heights of the floors that belong to it.
    floors: Range<f32>,
    /// The storey's doors stand on nothing, so its rooms need no floor.
    is_floorless: bool,
}

/// An enclosed area that a person could stand in.
struct Enclosure {
    shape: PlanShape,
    middle: Vec3,
    /// The height to the ceiling, or `None` under the open sky.
    height: Option<f32>,
    /// The enclosure is the inside of one closed block.
    is_buried: bool,
    /// The enclosure's floor is the ground that the building stands on.
    is_on_terrain: bool,
}

/// The rooms of every storey that has none yet, lowest first. `floorless_levels` are the heights of storeys that have no floor.
pub fn find(fabric: Fabric, traits: &[NodeTraits], floorless_levels: &[f32]) -> Vec<Room> {
    let model = fabric.model;
    let is_wall = |part: &Part| {
        use Class::{Fitting, Furniture, Lamp, Railing, Site, Stair};
        !part.is_backdrop
            && part.owner.is_none_or(|object| model.objects[object].is_door())
            && !matches!(traits[part.node].class, Some(Fitting | Furniture | Lamp | Railing | Site | Stair))
    };
    let of_storeys = model.storeys.par_iter().enumerate().map(|(storey, own)| {
        if model.rooms.iter().any(|room| room.storey == Some(storey)) {
            return Vec::new();
        }
        let elevation = own.elevation;
        let next = model.storeys.get(storey + 1).map_or(f32::MAX, |next| next.elevation);
        let search = StoreySearch {
            fabric,
            traits,
            elevation,
            floors: elevation - MAX_SUNKEN..(elevation + MAX_RAISED).min(next - MAX_SUNKEN),
            is_floorless: floorless_levels.iter().any(|level| (level - elevation).abs() < MAX_SUNKEN),
        };
        // A split level lies beside this storey, and not over it.
        let clear_height =
            if next - elevation < 2.0 { f32::MAX } else { next - elevation - MIN_SLAB_THICKNESS };
        let lines = wall_lines::find(model, is_wall, elevation, clear_height);
        search.enclosures(plan_shapes::enclosed_by(&lines, MIN_MEAN_WIDTH))
    });
    let mut found: Vec<_> = of_storeys.collect();
    // A stated room may rise through two storeys.
    let is_new = |enclosure: &Enclosure| model.room_at(enclosure.middle + Vec3::Y * CUT_HEIGHT).is_none();
    found.iter_mut().for_each(|of_storey| of_storey.retain(is_new));
    // A block is a room only in a model that has no other.
    if !model.rooms.is_empty() || found.iter().flatten().any(|enclosure| !enclosure.is_buried) {
        found.iter_mut().for_each(|of_storey| of_storey.retain(|enclosure| !enclosure.is_buried));
    }

    let mut ids = UniqueIds::default();
    let with_storey =
        found.into_iter().enumerate().flat_map(|(storey, all)| all.into_iter().map(move |one| (storey, one)));
    let rooms = with_storey.zip(1..).map(|((storey, Enclosure { shape, middle, height, .. }), number)| {
        let at_floor = |point: Vec2| on_ground(point).with_y(middle.y);
        let (min, max) = shape.corners();
        Room {
            id: ids.claim(element_ids::by_place(
                Some("Room"),
                at_floor(min.midpoint(max)) - model.building_bounds.mins,
            )),
            name: format!("Room {number}"),
            storey: Some(storey),
            floor: shape.triangles().into_iter().map(|corners| corners.map(at_floor)).collect(),
            height: height.unwrap_or(USUAL_HEIGHT),
            is_guessed: true,
            ..Room::default()
        }
    });
    rooms.collect()
}

impl StoreySearch<'_> {
    /// Largest first.
    fn enclosures(&self, shapes: Vec<PlanShape>) -> Vec<Enclosure> {
        let floored = shapes.into_par_iter().flat_map_iter(|shape| self.floored_parts(shape));
        let mut found: Vec<_> = floored.filter_map(|shape| self.enclosure(shape)).collect();
        let mut keep_if_most = |is_usual: fn(&Enclosure) -> bool| {
            let area = |wanted: bool| -> f32 {
                found.iter().filter(|own| is_usual(own) == wanted).map(|own| own.shape.area()).sum()
            };
            if area(true) > area(false) && !self.is_floorless {
                found.retain(is_usual);
            }
        };
        // Where most of the floor has a ceiling, what has none is a yard.
        keep_if_most(|enclosure| enclosure.height.is_some());
        // Where most of it is built, what is not is a void, such as the one under a stair.
        keep_if_most(|enclosure| !enclosure.is_on_terrain);
        found.sort_by(|a, b| b.shape.area().total_cmp(&a.shape.area()));
        found
    }

    /// A shape, less its stairwells and the voids that a gallery looks into.
    fn floored_parts(&self, shape: PlanShape) -> Vec<PlanShape> {
        // A floor of more triangles is taken to be whole, and so is one that covers this share.
        const MAX_TRIANGLES: usize = 3000;
        const WHOLE: f32 = 0.98;
        if self.floors.is_empty() {
            return Vec::new();
        } else if self.is_floorless {
            return vec![shape];
        }
        let (min, max) = shape.corners();
        let region =
            Aabb::new(on_ground(min).with_y(self.floors.start), on_ground(max).with_y(self.floors.end));
        let mut cover = Vec::new();
        self.fabric.triangles_in(&region, |corners @ [a, b, c]| {
            let is_level = (b - a).cross(c - a).normalize_or_zero().y.abs() > MIN_LEVEL_COSINE;
            if is_level && self.floors.contains(&((a.y + b.y + c.y) / 3.0)) && cover.len() <= MAX_TRIANGLES {
                cover.push(corners.map(Vec3::xz));
            }
        });
        let corners = [min, min.with_x(max.x), max, max.with_x(min.x)];
        let covers_all =
            |triangle: &[Vec2; 3]| corners.iter().all(|&corner| is_in_triangle(corner, *triangle));
        if cover.len() > MAX_TRIANGLES || cover.iter().any(covers_all) {
            return vec![shape];
        }
        let parts = shape.covered_by(&cover);
        if parts.iter().map(PlanShape::area).sum::<f32>() > WHOLE * shape.area() {
            vec![shape]
        } else {
            parts
        }
    }

    /// Gives `None` if the shape is too small or too low, or has no upright walls, as a tree's crown has none.
    fn enclosure(&self, shape: PlanShape) -> Option<Enclosure> {
        const SAMPLES: usize = 4;
        const MIN_HEIGHT: f32 = 1.7;
        const MIN_WORKTOP_HEIGHT: f32 = 0.8;
        let middles = shape.middles(SAMPLES);
        let is_wide = quantile(middles.iter().map(|&(_, across)| across), 0.25)
            .is_some_and(|across| across >= MIN_WIDTH);
        (is_wide && shape.area() >= MIN_AREA).then_some(())?;
        let at_cut =
            || middles.iter().map(|&(point, _)| on_ground(point).with_y(self.elevation + CUT_HEIGHT));
        let drop = self.elevation + CUT_HEIGHT - self.floors.start;
        let below = at_cut().filter_map(|point| self.fabric.ray(point, Vec3::NEG_Y, drop));
        // The lowest, since some of what the rays meet is built in.
        let lowest = below
            .filter(|hit| hit.normal.y > MIN_LEVEL_COSINE)
            .min_by(|a, b| a.point.y.total_cmp(&b.point.y));
        let is_on_terrain = lowest.is_some_and(|hit| {
            self.traits[self.fabric.model.parts[hit.part].node].class == Some(Class::Site)
        });
        let floor = match lowest.map(|hit| hit.point.y) {
            _ if self.is_floorless => self.elevation,
            Some(worktop) if worktop > self.elevation + MIN_WORKTOP_HEIGHT => self.elevation,
            lowest => lowest?,
        };
        let ceilings: Vec<_> =
            at_cut().filter_map(|point| self.fabric.ray(point, Vec3::Y, f32::MAX)).collect();
        let highest = ceilings.iter().map(|ceiling| ceiling.point).max_by(|a, b| a.y.total_cmp(&b.y));
        let highest = highest.filter(|_| 2 * ceilings.len() > middles.len());
        let (middle, height) = (highest.or(at_cut().next())?.with_y(floor), highest.map(|top| top.y - floor));
        let is_room = height.is_none_or(|height| height >= MIN_HEIGHT)
            && self.fabric.walls_round(middle, height).is_some();
        let is_buried = self.fabric.is_buried(middle);
        (is_room && self.floors.contains(&floor)).then_some(Enclosure {
            shape,
            middle,
            height,
            is_buried,
            is_on_terrain,
        })
    }
}
