//! The looks, the camera's settings, panoramas, and how a plain model is dressed.

mod support;

use glam::Vec3;
use image::Rgb32FImage;
use serde_json::json;
use support::building::{Building, unlit};
use support::ifc_file::IfcFile;
use support::pictures::{assert_near, at, mean, share_differing, shot, shot_of_contents};
use support::{command, run};

const AT_THE_CUBE: &str = "--eye 1.2,1.4,1.6 --target 0,0.5,0 --fov 70";

/// A red cube on a grey floor.
fn still_life() -> Building {
    let mut building = Building::floor(4.0);
    let red = json!({"pbrMetallicRoughness": {"baseColorFactor": [0.7, 0.05, 0.05, 1], "metallicFactor": 0}});
    building.block_of(red, [-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]);
    building
}

fn saturation(colour: Vec3) -> f32 {
    1.0 - colour.min_element() / colour.max_element()
}

#[test]
fn a_white_model_has_no_colour_and_lines_follow_its_edges_and_not_its_diagonals() {
    let [real, white, lines] = ["real", "white", "lines"]
        .map(|look| shot(&still_life(), "png", &format!("{AT_THE_CUBE} --size 192x192 --look {look}")));
    assert!(saturation(at(&real, 0.45, 0.55)) > 0.5 && saturation(at(&white, 0.45, 0.55)) < 0.1);
    let inked = share_differing(&white, &lines, 0.15);
    assert!((0.01..0.06).contains(&inked), "{inked}");

    let face_on =
        |look| shot(&still_life(), "png", &format!("--eye 0,0.5,2 --target 0,0.5,0 --fov 30 --look {look}"));
    assert_eq!(share_differing(&face_on("white"), &face_on("lines"), 0.02), 0.0);
}

#[test]
fn exposure_is_in_stops_and_white_balance_in_kelvins_and_neither_changes_radiance() {
    let floor = |kind, flags| {
        mean(&shot(
            &Building::floor(4.0),
            kind,
            &format!("--eye 0,1,0.1 --target 0,0,0 --sky uniform {flags}"),
        ))
    };
    // Between its toe and its shoulder, the tone curve only takes 0.04 away.
    let exposed = |flags| ((floor("png", flags).y + 0.055) / 1.055).powf(2.4) + 0.04;
    let ratio = exposed("--exposure -0.5") / exposed("--exposure -1.5");
    assert!((ratio - 2.0).abs() < 0.08, "{ratio}");

    let [tungsten, neutral, shade] =
        ["--white-balance 3000", "--white-balance 6500", "--white-balance 10000"]
            .map(|flags| floor("png", flags));
    assert!(
        tungsten.z > 1.3 * tungsten.x && saturation(neutral) < 0.01 && shade.x > 1.1 * shade.z,
        "{tungsten} {neutral} {shade}"
    );
    assert_eq!(floor("hdr", "--exposure 2 --white-balance 3000"), floor("hdr", ""));

    for (flags, cause) in
        [("--exposure 7", "-6 to 6"), ("--white-balance 100", "2500 to 10000"), ("--look pink", "lines")]
    {
        run(&mut command(&format!("shot house -o x.png {flags}"))).failed(2, cause);
    }
}

#[test]
fn a_panorama_is_level_has_its_target_in_the_middle_and_shows_no_seam() {
    let mut building = Building::empty();
    // Each with the place in the picture that it should have.
    let sides = [
        (Vec3::X, [1.0, 0.0, 0.0], [0.5, 0.5]),
        (Vec3::Z, [0.0, 1.0, 0.0], [0.75, 0.5]),
        (Vec3::NEG_X, [0.0, 0.0, 1.0], [0.01, 0.5]),
        (Vec3::NEG_Z, [1.0, 1.0, 0.0], [0.25, 0.5]),
        (Vec3::Y, [0.0, 1.0, 1.0], [0.3, 0.05]),
        (Vec3::NEG_Y, [1.0, 0.0, 1.0], [0.6, 0.95]),
    ];
    for (side, [r, g, b], _) in sides {
        let half = 1.0 - 0.99 * side.abs();
        building.block_of(
            unlit([r, g, b, 1.0], None),
            (side * 2.0 - half).into(),
            (side * 2.0 + half).into(),
        );
    }
    let flags = "--panorama --size 256x128 --eye 0,0,0 --target 1,0.4,0 --sky uniform --unit m --up y";
    let picture = shot(&building, "hdr", flags);
    assert_eq!(picture.dimensions(), (256, 128));
    for (_, colour, [x, y]) in sides {
        assert_near(at(&picture, x, y), colour.into(), 0.01);
    }

    // One exposure serves all six faces, so the floor is even all the way round.
    let outdoors = shot(&Building::floor(4.0), "png", "--panorama --size 256x128 --eye 0,1,0 --target 1,1,0");
    for x in 0..256 {
        assert_near(outdoors.get_pixel(x, 94).0.into(), at(&outdoors, 0.5, 0.99), 0.02);
    }
}

/// How much neighbouring pixels differ, on average.
fn roughness(picture: &Rgb32FImage) -> f32 {
    picture
        .iter()
        .zip(picture.iter().skip(3 * picture.width() as usize))
        .map(|(a, b)| (a - b).abs())
        .sum::<f32>()
        / picture.len() as f32
}

fn wall_of(material: &str, metres_per_unit: f64, flags: &str) -> Rgb32FImage {
    let mut file = IfcFile::with("IFC4", metres_per_unit, [0.0; 3]);
    file.element("IFCSLAB", "Slab", [-3.0, -3.0, -0.2], [3.0, 3.0, 0.0]);
    let wall = file.element("IFCWALL", "Wall", [-3.0, 1.0, 0.0], [3.0, 1.2, 2.5]);
    let material = file.add(format!("IFCMATERIAL('{material}',$,$)"));
    file.rooted("IFCRELASSOCIATESMATERIAL", "", &format!("({wall}),{material}"));
    // It sees 0.75 m of the wall each way.
    let flags = format!("--eye 0,1.24,0 --target 0,1.24,-1 --fov 41.1 --size 160x160 --sky uniform {flags}");
    shot_of_contents("model.ifc", file.text().as_bytes(), "hdr", &flags)
}

#[test]
fn an_ifc_wall_of_brick_has_courses_at_true_scale_that_can_be_turned_off() {
    let [brick, plain, painted] =
        [("Ziegelmauerwerk", ""), ("Ziegelmauerwerk", "--no-surfaces"), ("Painted brick", "")]
            .map(|(material, flags)| wall_of(material, 1.0, flags));
    assert!(roughness(&brick) > 10.0 * roughness(&plain).max(roughness(&painted)));
    assert_near(mean(&brick) / mean(&plain), Vec3::ONE, 0.1);

    let rows: Vec<f32> = brick.rows().map(|row| row.map(|pixel| pixel[2]).sum()).collect();
    let middle =
        rows.iter().copied().fold(0.0, f32::max).midpoint(rows.iter().copied().fold(f32::MAX, f32::min));
    let courses = rows.windows(2).filter(|pair| pair[0] < middle && middle <= pair[1]).count();
    assert!((9..=11).contains(&courses), "{courses} courses in 0.75 m");
    assert_eq!(share_differing(&wall_of("Ziegelmauerwerk", 0.001, ""), &brick, 0.02), 0.0);
}

#[test]
fn a_layered_wall_is_brick_on_the_side_that_the_file_says_and_plaster_on_the_other() {
    for (sense, brick_side) in [("POSITIVE", 1), ("NEGATIVE", -1)] {
        let mut file = IfcFile::new();
        file.element("IFCSLAB", "Slab", [-3.0, -3.0, -0.2], [3.0, 3.0, 0.0]);
        let wall = file.element("IFCWALL", "Wall", [-3.0, -0.15, 0.0], [3.0, 0.15, 2.5]);
        let layers = ["Brick", "Foam", "Plaster"].map(|name| {
            let material = file.add(format!("IFCMATERIAL('{name}',$,$)"));
            file.add(format!("IFCMATERIALLAYER({material},0.1,$)"))
        });
        let set = file.add(format!("IFCMATERIALLAYERSET(({}),'Cavity')", layers.join(",")));
        let usage = file.add(format!("IFCMATERIALLAYERSETUSAGE({set},.AXIS2.,.{sense}.,0.)"));
        file.rooted("IFCRELASSOCIATESMATERIAL", "", &format!("({wall}),{usage}"));
        let [brick, plaster] = [brick_side, -brick_side].map(|z| {
            let flags = format!("--eye 0,1.3,{z} --target 0,1.3,0 --sky uniform");
            shot_of_contents("model.ifc", file.text().as_bytes(), "hdr", &flags)
        });
        assert!(saturation(mean(&brick)) > 0.4 && saturation(mean(&plaster)) < 0.2, "{sense}");
        assert!(roughness(&brick) > 5.0 * roughness(&plaster), "{sense}");
    }
}

#[test]
fn the_ground_that_is_added_tints_no_ceiling() {
    let mut file = IfcFile::new();
    file.element("IFCSLAB", "Slab", [-1.0, -1.0, -0.2], [1.0, 1.0, 0.0]);
    let roof = file.block([-3.0, -3.0, 2.5], [3.0, 3.0, 2.7]);
    file.colour(&roof, "White", [0.9, 0.9, 0.9, 1.0]);
    file.made_of("IFCSLAB", "Roof", &[roof]);
    let ceiling = mean(&shot_of_contents(
        "model.ifc",
        file.text().as_bytes(),
        "hdr",
        "--eye 0,1.5,0.1 --target 0,2.5,0",
    ));
    assert!(ceiling.y < 1.05 * ceiling.x.midpoint(ceiling.z), "{ceiling}");
}

#[test]
fn no_picture_of_a_walk_has_the_hover_glow() {
    let (mut building, folder) = (Building::floor(4.0), tempfile::tempdir().unwrap());
    building.cube("Crate", [0.0, 0.9, -1.5], 1.8);
    let file = |name: &str| folder.path().join(name);
    std::fs::write(file("yard.gltf"), building.bytes()).unwrap();
    std::fs::write(file("route.json"), json!({"points": [[0, 0, 1.5], [0, 0, 0.5]]}).to_string()).unwrap();
    let mut walk = command("walk --size 96x96 --look white --route");
    run(walk.arg(file("route.json")).arg("--shots").arg(folder.path()).arg(file("yard.gltf"))).done();
    let on_the_crate = at(&image::open(file("001.png")).unwrap().into_rgb32f(), 0.5, 0.5);
    assert!(saturation(on_the_crate) < 0.05, "{on_the_crate}");
}
