//! Finishes in pictures and in exports.

mod support;

use glam::{Vec3, vec3};
use serde_json::{Value, json};
use support::building::Building;
use support::pictures::{at, share_differing, shot_of_file};
use support::{command, run};

/// A floor with no texture coordinates, and a wall behind it.
fn corner() -> Building {
    let mut building = Building::floor(2.0);
    building.block("Wall", [-2.0, 0.0, -2.1], [2.0, 2.5, -2.0]);
    building
}

fn write_with(folder: &std::path::Path, finish: Value) -> String {
    let mut model: Value = serde_json::from_slice(&corner().bytes()).unwrap();
    model["meshes"][0]["primitives"][0]["attributes"].as_object_mut().unwrap().remove("TEXCOORD_0");
    std::fs::write(folder.join("model.gltf"), model.to_string()).unwrap();
    let layout =
        json!({"roomwalk_layout": 2, "alternatives": [{"id": "a", "name": "A", "finishes": [finish]}]});
    std::fs::write(folder.join("layout.json"), layout.to_string()).unwrap();
    format!("--unit m --layout {}", folder.join("layout.json").display())
}

fn face(point: [f32; 3], normal: [f32; 3]) -> Value {
    let element = json!({"id": "", "name": "", "centre": point, "size": point, "position": point});
    json!({"face": {"element": element, "point": point, "normal": normal}})
}

#[test]
fn a_red_floor_is_red_and_reddens_the_wall_and_its_export_looks_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let (model, export) = (folder.path().join("model.gltf"), folder.path().join("out.glb"));
    let flags = write_with(
        folder.path(),
        json!({"id": "f", "on": face([0.0; 3], [0.0, 1.0, 0.0]), "colour": [0.8, 0.02, 0.02]}),
    );
    let view = "--sky uniform --eye 0,1,1.5 --target 0,0.2,-2";
    let picture = shot_of_file(&model, "hdr", &format!("{view} {flags}"));
    let (floor, wall) = (at(&picture, 0.5, 0.8), at(&picture, 0.5, 0.45));
    assert!(floor.x > 8.0 * floor.y && wall.x > 1.4 * wall.y, "{floor} {wall}");
    run(command(&format!("export {flags} -o")).arg(&export).arg(&model)).done();
    assert!(share_differing(&picture, &shot_of_file(&export, "hdr", view), 0.06) < 0.02);
}

#[test]
fn the_users_picture_is_upright_at_its_stated_size_with_no_texture_coordinates_and_is_exported_so() {
    let folder = tempfile::tempdir().unwrap();
    let (model, export) = (folder.path().join("model.gltf"), folder.path().join("out.glb"));
    let quarters =
        image::RgbImage::from_fn(64, 64, |x, y| [255 * u8::from(x < 32), 255 * u8::from(y < 32), 128].into());
    quarters.save(folder.path().join("quarters.png")).unwrap();
    let surface = json!({"picture": {"file": "quarters.png", "width": 2.0}});
    let flags = write_with(
        folder.path(),
        json!({"id": "f", "on": face([0.0, 1.0, -2.0], [0.0, 0.0, 1.0]), "surface": surface}),
    );
    // The picture shows just one repeat: 2 m each way, from the wall's foot.
    let view = "--sky uniform --fov 90 --eye 1,1,-1 --target 1,1,-2";
    run(command(&format!("export {flags} -o")).arg(&export).arg(&model)).done();
    for picture in
        [shot_of_file(&model, "hdr", &format!("{view} {flags}")), shot_of_file(&export, "hdr", view)]
    {
        for (x, y) in [(0.05, 0.05), (0.45, 0.45), (0.55, 0.45), (0.45, 0.55), (0.95, 0.95)] {
            let is_bright = at(&picture, x, y).cmpgt(Vec3::splat(0.3));
            assert_eq!(is_bright, vec3(x, y, 1.0).cmplt(Vec3::splat(0.5)), "at {x}, {y}");
        }
    }
}
