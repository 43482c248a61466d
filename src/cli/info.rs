//! `roomwalk info`.

use anyhow::Result;
use glam::DVec3;
use serde_json::json;

use super::arguments::InfoArguments;
use crate::arrange::ArrangedModel;
use crate::log::printable;
use crate::math::Aabb;
use crate::model::Object;

pub fn run(arguments: &InfoArguments) -> Result<()> {
    let ArrangedModel { world, messages, .. } =
        super::open(&arguments.scene.source().without_ground(), &super::open_options())?.model;
    let scene = &world.scene;
    let warnings = [scene.building.warnings.clone(), messages].concat();
    let names = |is_wanted: fn(&Object) -> bool| -> Vec<&str> {
        let shown = scene
            .objects()
            .enumerate()
            .filter(|&(i, _)| world.visible_pose(i).is_some() && !world.is_fixed(i));
        shown.filter(|(_, object)| is_wanted(object)).map(|(_, object)| object.name.as_str()).collect()
    };
    let (movable, doors) = (names(Object::is_movable), names(Object::is_door));
    let [min, max, start] =
        [scene.building.bounds.mins, scene.building.bounds.maxs, scene.building.start.feet]
            .map(|point| scene.building.to_scene(point));
    let Aabb { mins, maxs } = scene.building.building_bounds;
    let [building_min, building_max] = [mins, maxs].map(|point| scene.building.to_scene(point));
    let (units, up) = (scene.building.units, if scene.building.units.z_up { "z" } else { "y" });
    let facing = scene.building.start.yaw.to_degrees().round().rem_euclid(360.0);
    let site = scene.building.site;
    if arguments.json {
        return super::print(json!({
            "unit": units.name(),
            "scale": units.metres_per_unit,
            "up": up,
            "bounds": {"min": min, "max": max},
            "building_bounds": {"min": building_min, "max": building_max},
            "triangles": scene.building.triangles,
            "start": start,
            "facing": facing,
            "site": {"latitude": site.latitude, "longitude": site.longitude, "north": site.north},
            "movable": movable,
            "doors": doors,
            "assumptions": scene.building.assumptions,
            "warnings": warnings,
        }));
    }

    let extent = |min: DVec3, max: DVec3| {
        let size = max - min;
        format!("{:.2} × {:.2} × {:.2} m, from {min:.2} to {max:.2}", size.x, size.y, size.z)
    };
    let listed = |names: &[&str]| {
        if names.is_empty() { "none".into() } else { format!("{}: {}", names.len(), names.join(", ")) }
    };
    let mut lines = vec![
        ("Unit", format!("{} ({} m), {up} up", units.name().unwrap_or("custom"), units.metres_per_unit)),
        ("Size", extent(building_min, building_max)),
        ("Triangles", scene.building.triangles.to_string()),
        ("Start", format!("{start:.2}, facing {facing}°")),
        ("Movable", listed(&movable)),
        ("Doors", listed(&doors)),
    ];
    let angles = [("Latitude", site.latitude), ("Longitude", site.longitude), ("North", site.north)];
    lines
        .extend(angles.into_iter().filter_map(|(label, degrees)| Some((label, format!("{:.4}°", degrees?)))));
    lines.extend(((min, max) != (building_min, building_max)).then(|| ("Scene", extent(min, max))));
    lines.extend(scene.building.assumptions.iter().map(|note| ("Assumed", note.clone())));
    lines.extend(warnings.iter().map(|warning| ("Warning", warning.clone())));
    lines.iter().try_for_each(|(label, value)| {
        super::print(format_args!("{label:<10} {}", printable(value).replace('\n', " ")))
    })
}
