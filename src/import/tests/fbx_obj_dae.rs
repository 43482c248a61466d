//! FBX, OBJ and COLLADA, and finding their textures.

use std::fs;
use std::io::Cursor;

use glam::{Vec2, Vec3};
use image::{ImageFormat, Rgba, RgbaImage};

use super::formats::zipped;
use super::*;
use crate::model::{AlphaMode, Material};

const RED: [u8; 4] = [200, 0, 0, 255];

/// A square metre that lies flat, textured with `TEXTURE`, in each format.
const OBJ: &str = "mtllib my rug.mtl\no Rug\nv 0 0 0\nv 1 0 0\nv 1 0 -1\nv 0 0 -1\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n\
    usemtl Wool\nf 1/1 2/2 3/3 4/4\n";
const MTL: &str = "newmtl Wool\nKd 0.5 0.5 0.5\nmap_Kd TEXTURE\n";
/// In millimetres with Z up, as 3ds Max writes it.
const FBX: &str = include_str!("../../../tests/data/other-formats/rug.fbx");
/// In quarters of a metre with Z up, and as a component, as SketchUp writes it.
const DAE: &str = include_str!("../../../tests/data/other-formats/rug.dae");
const RUGS: [(&str, &str); 3] = [("rug.obj", OBJ), ("rug.fbx", FBX), ("rug.dae", DAE)];

fn picture(pixel: [u8; 4], name: &str) -> Vec<u8> {
    let mut file = Cursor::new(Vec::new());
    RgbaImage::from_pixel(2, 2, Rgba(pixel))
        .write_to(&mut file, ImageFormat::from_path(name).unwrap())
        .unwrap();
    file.into_inner()
}

/// The first file is the model. It is opened from a folder and from a zip file.
fn opened_both_ways(files: &[(&str, &[u8])]) -> [Model; 2] {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    let options = ImportOptions::fully_marked();
    [from_file(&folder.path().join(files[0].0), &options), from_bytes(&zipped(files), None, &options)]
        .map(|imported| imported.unwrap().model)
}

fn open(text: &str) -> Result<Model> {
    from_bytes(text.as_bytes(), None, &ImportOptions::fully_marked()).map(|imported| imported.model)
}

fn material(model: &Model) -> &Material {
    &model.materials[model.parts[0].material]
}

fn base_pixel(model: &Model) -> Option<[u8; 4]> {
    Some(
        model.images[material(model).texture(TextureSlot::BaseColour)?.image]
            .as_ref()?
            .pixels()
            .get_pixel(0, 0)
            .0,
    )
}

fn area(model: &Model) -> f32 {
    let (part, mesh) = (&model.parts[0], &model.meshes[model.parts[0].mesh]);
    let facing_up = |[a, b, c]: [Vec3; 3]| (b - a).cross(c - a).y / 2.0;
    (0..mesh.triangles.len()).map(|triangle| facing_up(mesh.corners_at(triangle, &part.transform))).sum()
}

#[test]
fn each_format_gives_the_same_rug_in_metres_with_its_texture_the_right_way_up() {
    for (name, text) in RUGS {
        let (text, mtl) = (
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            format!("\u{feff}{MTL}").replace("TEXTURE", "wool.png"),
        );
        let text = text.replace("TEXTURE", "wool.png");
        for model in opened_both_ways(&[
            (name, text.as_bytes()),
            ("my rug.mtl", mtl.as_bytes()),
            ("wool.png", &picture(RED, "a.png")),
        ]) {
            let (bounds, part) = (model.bounds, &model.parts[0]);
            assert!(
                bounds.mins.abs_diff_eq(Vec3::NEG_Z, 1e-5) && bounds.maxs.abs_diff_eq(Vec3::X, 1e-5),
                "{name}: {bounds:?}"
            );
            assert!((area(&model) - 1.0).abs() < 1e-5, "{name}");
            let mesh = &model.meshes[part.mesh];
            for (point, vertex) in mesh.points(&part.transform).zip(&mesh.attributes) {
                assert!(vertex.uv[0].abs_diff_eq(Vec2::new(point.x, 1.0 + point.z), 1e-5), "{name}: {point}");
            }
            assert_eq!(
                (base_pixel(&model), &*material(&model).name, material(&model).base_colour.x),
                (Some(RED), "Wool", 1.0),
                "{name}"
            );
            assert!(
                model.warnings.is_empty() && model.node_names.contains(&"Rug".into()),
                "{name}: {:?}",
                model.warnings
            );
        }
    }
    assert_eq!(names(&open(FBX).unwrap(), true), ["Rug"]);
}

#[test]
fn textures_are_found_as_people_leave_them() {
    for (named, left_as) in [
        (r"C:\Users\Ana\Desktop\wool.png", "wool.png"),
        (r"maps\Wool.PNG", "Maps/wool.png"),
        (r"..\..\library\fabrics\wool.tga", "rug/fabrics/WOOL.tga"),
        ("/Users/ana/work/wool.bmp", "textures/wool.bmp"),
        (r"\\server\share\wool.tif", "wool.tif"),
        ("file:///D:/My%20maps/soft%20wool.png", "textures/soft wool.png"),
        ("wool.dds", "textures/wool.png"),
    ] {
        let mtl = MTL.replace("TEXTURE", named);
        for (name, text) in RUGS {
            let text = text.replace("TEXTURE", named);
            let files =
                [(name, text.as_bytes()), ("My Rug.MTL", mtl.as_bytes()), (left_as, &picture(RED, left_as))];
            for model in opened_both_ways(&files) {
                assert_eq!(base_pixel(&model), Some(RED), "{name}, {named}: {:?}", model.warnings);
            }
        }
    }
}

#[test]
fn of_several_textures_of_one_name_the_one_in_the_like_folder_is_taken() {
    let (text, [red, blue]) = (
        DAE.replace("TEXTURE", r"E:\rugs\red\colour.png"),
        [RED, [0, 0, 200, 255]].map(|pixel| picture(pixel, "a.png")),
    );
    for model in opened_both_ways(&[
        ("rug.dae", text.as_bytes()),
        ("blue/colour.png", &blue),
        ("red/colour.png", &red),
    ]) {
        assert_eq!(base_pixel(&model), Some(RED));
    }
    let from_a_model_site = zipped(&[("source/rug.dae", text.as_bytes()), ("textures/colour.png", &red)]);
    assert_eq!(
        base_pixel(&from_bytes(&from_a_model_site, None, &ImportOptions::default()).unwrap().model),
        Some(RED)
    );
}

#[test]
fn a_lost_texture_or_library_is_a_warning_that_names_it_and_the_colour_stays() {
    let fbx = open(&FBX.replace("TEXTURE", "lost.png")).unwrap();
    assert!(
        fbx.warnings.concat().contains("lost.png") && (material(&fbx).base_colour.x - 0.214).abs() < 0.001
    );
    let obj = open(OBJ).unwrap();
    assert!(
        obj.warnings.concat().contains("my rug.mtl")
            && material(&obj).base_colour == Material::default().base_colour
    );
}

#[test]
fn glass_is_blended_and_a_mask_cuts_holes_however_they_are_written() {
    let of_mtl = |mtl: &str| {
        let (colour, mask) = (picture(RED, "a.png"), picture([0, 0, 0, 255], "a.png"));
        let mtl = format!("newmtl Wool\n{mtl}\n");
        let [model, _] = opened_both_ways(&[
            ("rug.obj", OBJ.as_bytes()),
            ("my rug.mtl", mtl.as_bytes()),
            ("a.png", &colour),
            ("mask.png", &mask),
        ]);
        model
    };
    let of_dae = |effect: &str| {
        open(&DAE.replace(r#"<diffuse><texture texture="sampler"/></diffuse>"#, effect)).unwrap()
    };
    let of_fbx = |properties: &str| {
        open(&FBX.replace(r#"P: "DiffuseColor""#, &format!("{properties}\nP: \"DiffuseColor\""))).unwrap()
    };
    for (i, (model, opacity)) in [
        (of_mtl("d 0.25"), 0.25),
        (of_mtl("Tr 0.75"), 0.25),
        (of_mtl("Tr 1"), 1.0),
        (of_dae("<transparent><color>1 1 1 0.25</color></transparent>"), 0.25),
        (of_dae(r#"<transparent opaque="RGB_ZERO"><color>1 1 1 1</color></transparent><transparency><float>0.75</float></transparency>"#), 0.25),
        (of_dae("<transparent><color>1 1 1 1</color></transparent><transparency><float>0</float></transparency>"), 1.0),
        (of_fbx(r#"P: "Opacity", "double", "Number", "",0.25"#), 0.25),
        (of_fbx("P: \"TransparentColor\", \"Color\", \"\", \"A\",0.75,0.75,0.75\nP: \"TransparencyFactor\", \"Number\", \"\", \"A\",1"), 0.25),
    ].into_iter().enumerate() {
        assert_eq!((material(&model).base_colour.w, material(&model).is_opaque()), (opacity, opacity == 1.0), "case {i}");
    }
    let leaf = of_mtl("map_Kd -s 2 4 1 a.png\nmap_d mask.png");
    assert_eq!(
        (base_pixel(&leaf), material(&leaf).alpha),
        (Some([200, 0, 0, 0]), AlphaMode::Mask { cutoff: 0.5 })
    );
    assert_eq!(
        material(&leaf).texture(TextureSlot::BaseColour).unwrap().transform.transform_point2(Vec2::X),
        Vec2::new(2.0, -3.0)
    );
}

#[test]
fn polygons_keep_their_holes_and_notches_and_face_the_way_they_were_drawn() {
    let with = |kind: &str, faces: &str| {
        open(&DAE.replace("polylist", kind).replace("<vcount>4</vcount><p>0 0 1 1 2 2 3 3</p>", faces))
            .unwrap()
    };
    for (model, expected) in [
        (with("polygons", "<ph><p>0 0 1 1 2 2 3 3</p><h>4 0 5 0 6 0 7 0</h></ph>"), 0.75),
        (with("polylist", "<vcount>5</vcount><p>0 0 1 0 2 0 3 0 4 0</p>"), 0.625),
        (with("polygons", "<p>3 0 2 0 1 0 0 0</p>"), -1.0),
        (with("tristrips", "<p>0 0 1 0 3 0 2 0</p>"), 1.0),
        (with("trifans", "<p>0 0 1 0 2 0 3 0</p>"), 1.0),
    ] {
        assert!((area(&model) - expected).abs() < 1e-5, "{} is not {expected}", area(&model));
    }
}

#[test]
fn map_coordinates_in_the_vertices_stay_exact() {
    let model = open(
        "v 512345.001 210 -5403210\nv 512346.002 210 -5403210\nv 512345.001 210 -5403211.003\nf 1 2 3\n",
    )
    .unwrap();
    assert!(
        model.to_scene(model.bounds.mins).distance(DVec3::new(512_345.001, 210.0, -5_403_211.003)) < 1e-5
    );
}

#[test]
fn a_zip_with_a_gltf_beside_other_formats_opens_the_gltf() {
    let zip = zipped(&[("a.obj", OBJ.as_bytes()), ("gltf/b.gltf", &Building::floor(2.0).bytes())]);
    assert_eq!(from_bytes(&zip, None, &ImportOptions::default()).unwrap().model.triangles, 12);
}

#[test]
fn a_broken_file_is_refused_with_its_cause() {
    let binary =
        fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/other-formats/course.fbx")).unwrap();
    let doubling = (0..40).map(|i| {
        format!(r##"<node id="N{i}"><instance_node url="#N{0}"/><instance_node url="#N{0}"/></node>"##, i + 1)
    });
    let explosion = DAE.replace(r##"url="#C""##, r##"url="#N0""##).replace(
        "<library_nodes>",
        &format!("<library_nodes>{}<node id=\"N40\"/>", doubling.collect::<String>()),
    );
    for (bytes, cause) in [
        (binary[..20_000].to_vec(), "cut short"),
        (DAE[..900].into(), "cut short"),
        (OBJ.replace("4/4", "9/4").into(), "a vertex that does not exist"),
        (DAE.replace("3 3</p>", "9 3</p>").into(), "a vertex that does not exist"),
        (DAE.replace(r##"url="#G""##, r##"url="#gone""##).into(), "#gone"),
        (
            DAE.replace("<instance_geometry", r##"<instance_node url="#C"/><instance_geometry"##).into(),
            "cycle",
        ),
        (explosion.into(), "more than 2000000 nodes"),
    ] {
        let error = format!("{:#}", from_bytes(&bytes, None, &ImportOptions::default()).err().unwrap());
        assert!(error.contains(cause), "{error}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_file_with_wrong_numbers_is_refused_or_gives_a_finite_model(
        format in 0..RUGS.len(),
        changes in prop::collection::vec((any::<prop::sample::Index>(), 0..8usize), 1..4),
    ) {
        let mut text = RUGS[format].1.to_owned();
        for (which, value) in changes {
            let digits: Vec<_> = text.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| at).collect();
            let at = *which.get(&digits);
            text.replace_range(at..=at, ["", "0", "-1", "7", "4294967295", "1e300", "nan", "2147483647"][value]);
        }
        match from_bytes(text.as_bytes(), None, &ImportOptions::default()) {
            Ok(imported) => prop_assert!(imported.model.bounds.extents().is_finite() && imported.model.start.feet.is_finite()),
            Err(error) => prop_assert!(!error.to_string().is_empty()),
        }
    }
}
