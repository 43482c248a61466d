//! The walls that are elements of their own, as in a BIM file.

use glam::{Vec3, Vec3Swizzles};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{PartsByElement, Wall, is_any, seems_outside, stated_flag};
use crate::infer::UprightBox;
use crate::model::{Element, Model, Role};
use crate::region::{self, Region};
use crate::remodel::shape::{PARALLEL, Zone};

const MAX_THICKNESS: f32 = 1.2;
const MIN_THICKNESS: f32 = 0.008;
const MAX_TRIANGLES: usize = 20_000;

/// Each wall, with what its faces cover as seen from its front.
pub fn find(model: &Model, parts: &PartsByElement) -> Vec<(Wall, Region)> {
    let mut members = FxHashMap::<_, Vec<_>>::default();
    for (i, element) in model.elements.iter().enumerate().filter(|(_, own)| own.role == Role::Fixed) {
        element.whole.iter().for_each(|whole| members.entry(whole).or_default().push(i));
    }
    let is_wall = |element: &Element| is_any(element, &["Wall"]) && element.role == Role::Fixed;
    let found =
        model.elements.par_iter().enumerate().filter(|(_, own)| is_wall(own)).filter_map(|(i, element)| {
            let layers = members.get(&element.id).into_iter().flatten().copied();
            let layers = layers.filter(|&own| !is_any(&model.elements[own], &["Wall", "Window"]));
            let all = Vec::from_iter([i].into_iter().chain(layers));
            let own = Vec::from_iter(all.iter().flat_map(|&own| parts.get(own)).copied());
            let (zone, covered, fault) = measure(model, element, &own)?;
            // A thing that only its name or its size makes a wall must be like one.
            (!element.guessed.class || (fault.is_none() && is_mostly_solid(&zone, &covered))).then_some(())?;
            let wall = Wall {
                id: element.id.clone(),
                name: element.title().into(),
                elements: all.iter().map(|&own| model.elements[own].id.clone()).collect(),
                is_whole: true,
                is_load_bearing: stated_flag(element, "LoadBearing") == Some(true),
                is_outside: stated_flag(element, "IsExternal").unwrap_or_else(|| seems_outside(model, &zone)),
                zone,
                fault,
            };
            Some((wall, covered))
        });
    found.collect()
}

fn measure(
    model: &Model,
    element: &Element,
    parts: &[usize],
) -> Option<(Zone, Region, Option<&'static str>)> {
    // Both are shares of the wall's elevation.
    const MAX_SKEW_SHARE: f32 = 0.25;
    const MIN_BACK_SHARE: f32 = 0.5;
    let triangles = Vec::from_iter(parts.iter().map(|&part| &model.parts[part]).flat_map(|part| {
        let mesh = &model.meshes[part.mesh];
        (0..mesh.triangles.len()).map(|i| mesh.corners_at(i, &part.transform))
    }));
    (!triangles.is_empty()).then_some(())?;
    let UprightBox { across, bounds, .. } = UprightBox::around(triangles.iter().copied());
    let zone = Zone { along: across, bounds };
    let refused = |why| Some((zone, Region::new(), Some(why)));
    if is_any(element, &["CurtainWall"]) {
        return refused("is a curtain wall");
    } else if triangles.len() > MAX_TRIANGLES {
        return refused("is too detailed");
    }
    let (mut halves, mut skew, mut facing) = ([0.0; 2], 0.0, Vec::new());
    for corners @ [a, b, c] in triangles {
        let (normal, twice_area) = zone.local((b - a).cross(c - a)).normalize_and_length();
        let own = zone.measure(corners);
        if normal.z.abs() > PARALLEL {
            halves[usize::from(own.center().z > bounds.center().z)] += twice_area / 2.0;
            facing.push(corners.map(|corner| zone.local(corner).xy()));
        } else if normal.z.abs() > 0.9 {
            skew += twice_area / 2.0;
        }
    }
    let (covered, size) = (region::sealed(region::covered_by(facing)), zone.size());
    let area = region::area(&covered);
    if skew > MAX_SKEW_SHARE * area || size.z > MAX_THICKNESS {
        refused("is curved, bent or leaning")
    } else if size.z < MIN_THICKNESS {
        refused("has no thickness")
    } else if halves[0].min(halves[1]) < MIN_BACK_SHARE * area {
        refused("is curved, bent or leaning")
    } else {
        Some((zone, covered, None))
    }
}

/// An archway's lining has a wall's outline, and hardly any face.
fn is_mostly_solid(zone: &Zone, covered: &Region) -> bool {
    const MIN_SHARE: f32 = 0.2;
    const MIN_SIZE: Vec3 = Vec3::new(0.1, 0.5, 0.0);
    region::area(covered) > MIN_SHARE * zone.size().x * zone.size().y && zone.size().cmpgt(MIN_SIZE).all()
}
