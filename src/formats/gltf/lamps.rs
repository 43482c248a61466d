//! `KHR_lights_punctual`. A directional light is the file's sun, and ours takes its place.

use std::f32::consts::FRAC_PI_4;

use anyhow::{Context, Result};
use glam::Vec3;
use serde::Deserialize;

use super::document::item;
use super::extensions::{self, LIGHTS};
use super::nodes::FlatScene;
use super::root::Root;
use crate::model::SpotCone;
use crate::model::authored::AuthoredLamp;

/// Brighter than a lighthouse.
const MAX_CANDELA: f32 = 1e7;

/// The extension's JSON on the file's root.
#[derive(Default, Deserialize)]
struct LightsExtension {
    #[serde(default)]
    lights: Vec<PunctualLight>,
}

#[derive(Deserialize)]
struct PunctualLight {
    r#type: String,
    color: Option<Vec3>,
    intensity: Option<f32>,
    range: Option<f32>,
    spot: Option<ConeAngles>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "camelCase")]
struct ConeAngles {
    inner_cone_angle: Option<f32>,
    outer_cone_angle: Option<f32>,
}

/// The scene's point and spot lights.
pub fn read(root: &Root, scene: &FlatScene) -> Result<Vec<AuthoredLamp>> {
    let unparsed = root.extensions.as_ref().map(|e| &e.others);
    let LightsExtension { lights } = extensions::parse(unparsed, LIGHTS)?.unwrap_or_default();
    let mut lamps = Vec::new();
    for &(node, light) in &scene.lights {
        let light =
            item(&lights, light, "light").with_context(|| format!("node {:?}", scene.nodes[node].name))?;
        let angles = light.spot.unwrap_or_default();
        let cone = match light.r#type.as_str() {
            "point" => None,
            "spot" => Some(SpotCone {
                cos_outer: angles.outer_cone_angle.unwrap_or(FRAC_PI_4).cos(),
                cos_inner: angles.inner_cone_angle.unwrap_or(0.0).cos(),
            }),
            _ => continue,
        };
        let candela = light.color.unwrap_or(Vec3::ONE) * light.intensity.unwrap_or(1.0);
        let candela = candela.clamp(Vec3::ZERO, Vec3::splat(MAX_CANDELA));
        lamps.extend(candela.is_finite().then_some(AuthoredLamp { node, candela, range: light.range, cone }));
    }
    Ok(lamps)
}
