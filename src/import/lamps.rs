//! `KHR_lights_punctual`. A directional light is the file's sun, and ours takes its place.

use anyhow::{Context, Result};
use glam::Vec3;
use serde::Deserialize;

use super::document::{Document, extension, item};
use super::nodes::Node;
use super::rebased;
use crate::model::{Lamp, Model, ObjectId};

pub const EXTENSION: &str = "KHR_lights_punctual";
/// In candela: brighter than a lighthouse.
const BRIGHTEST: f32 = 1e7;

#[derive(Deserialize)]
struct Lights {
    #[serde(default)]
    lights: Vec<Light>,
}

#[derive(Deserialize)]
struct Light {
    r#type: String,
    color: Option<Vec3>,
    intensity: Option<f32>,
    range: Option<f32>,
    spot: Option<Spot>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Spot {
    inner_cone_angle: Option<f32>,
    outer_cone_angle: Option<f32>,
}

/// `owners` has the object that carries each node.
pub fn read(
    document: &Document,
    scene: &Model,
    nodes: &[Node],
    owners: &[Option<ObjectId>],
) -> Result<Vec<Lamp>> {
    let others = document.root.extensions.as_ref().map(|e| &e.others);
    let lights = extension::<Lights>(others, EXTENSION)?.map(|all| all.lights).unwrap_or_default();
    let mut lamps = Vec::new();
    for (node, &owner) in nodes.iter().zip(owners) {
        let Some(light) = node.light else { continue };
        let light = item(&lights, light, "light").with_context(|| format!("node {:?}", node.name))?;
        let (place, spot) = (rebased(&node.transform, scene.origin), light.spot.unwrap_or_default());
        let cone = match light.r#type.as_str() {
            "point" => None,
            "spot" => Some(crate::model::SpotCone {
                cos_outer: spot.outer_cone_angle.unwrap_or(std::f32::consts::FRAC_PI_4).cos(),
                cos_inner: spot.inner_cone_angle.unwrap_or(0.0).cos(),
            }),
            _ => continue,
        };
        let candela = light.color.unwrap_or(Vec3::ONE) * light.intensity.unwrap_or(1.0);
        let lamp = Lamp {
            position: place.translation.into(),
            direction: place.transform_vector3(Vec3::NEG_Z).normalize_or(Vec3::NEG_Y),
            candela: candela.clamp(Vec3::ZERO, Vec3::splat(BRIGHTEST)),
            range: light.range.map_or(f32::MAX, |range| range * scene.units.metres_per_unit as f32),
            cone,
            owner,
        };
        lamps.extend((lamp.position.is_finite() && lamp.candela.is_finite()).then_some(lamp));
    }
    Ok(lamps)
}
