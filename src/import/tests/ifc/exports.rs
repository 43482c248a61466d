//! What exporters really write. `tests/exports.rs` has the cases that the commands show.

use super::*;
use crate::model::{AlphaMode, Material};

fn materials_of<'a>(model: &'a Model, name: &str) -> Vec<&'a Material> {
    let parts = model.parts.iter().filter(|part| &*model.elements[part.element].name == name);
    parts.map(|part| &model.materials[part.material]).collect()
}

fn extruded(file: &mut IfcFile, name: &str, profile: &str) {
    let (axes, up) = (file.axes([2.0, 1.0, 0.0], 0.0), file.add("IFCDIRECTION((0.,0.,1.))"));
    let solid = file.add(format!("IFCEXTRUDEDAREASOLID({profile},{axes},{up},2.)"));
    file.made_of("IFCCOLUMN", name, &[solid]);
}

#[test]
fn a_physical_style_is_read_and_each_copy_of_a_shape_has_its_own() {
    let model = try_open(include_str!("../../../../tests/data/exports/styles.ifc")).unwrap().model;
    let [metal] = materials_of(&model, "A")[..] else { panic!() };
    assert!(metal.metallic == 1.0 && (metal.roughness - 0.1).abs() < 1e-6);
    let strongest = |material: &&Material| material.base_colour.truncate().max_position();
    let mut boxes = Vec::from_iter(materials_of(&model, "B").iter().map(strongest));
    boxes.sort();
    assert_eq!((strongest(&metal), boxes), (0, vec![1, 2]));
}

#[test]
fn a_see_through_wall_or_roof_passes_light_only_if_it_is_glazing() {
    for (class, name, style, thickness, is_glass) in [
        ("IFCROOF", "Roof", "Ghost", 0.3, false),
        ("IFCWALL", "Wall", "Ghost", 0.2, false),
        ("IFCWALL", "Wall", "Verglasung", 0.2, true),
        ("IFCWALL", "Glazed partition", "Blue", 0.1, true),
        ("IFCWALL", "Wall", "Blue", 0.012, true),
        ("IFCPLATE", "Panel", "Blue", 0.1, true),
    ] {
        let mut file = IfcFile::new();
        let block = file.block([0.0; 3], [3.0, thickness, 2.5]);
        file.colour(&block, style, [0.5, 0.6, 0.9, 0.3]);
        file.made_of(class, name, &[block]);
        let model = open(&file);
        assert_eq!(materials_of(&model, name)[0].alpha == AlphaMode::Blend, is_glass, "{name} in {style}");
    }
}

#[test]
fn demolition_is_known_in_the_words_of_the_standard_and_of_exporters() {
    for (property, value, is_demolished) in [
        ("Status", "IFCLABEL('DEMOLISH')", true),
        ("Renovation Status", "IFCLABEL('To Be Demolished')", true),
        ("Umbau-Status", "IFCLABEL('Abbruch')", true),
        ("Phase Demolished", "IFCLABEL('New Construction')", true),
        ("Phase Demolished", "IFCLABEL('None')", false),
        ("Phase Created", "IFCLABEL('Demolition')", false),
        ("Status", "IFCLABEL('EXISTING')", false),
        ("Comments", "IFCLABEL('Do not demolish')", false),
    ] {
        let mut file = cottage();
        let wall = file.element("IFCWALL", "Old", [1.0, 0.0, 0.0], [1.1, 1.5, 2.4]);
        file.properties(&wall, "Any", &[(property, value)]);
        let model = open(&file);
        let found = (element(&model, "Old").is_demolished, materials_of(&model, "Old").is_empty());
        assert_eq!(found, (is_demolished, is_demolished), "{property}: {value}");
        assert_spans(element(&model, "Old").bounds.unwrap(), [1.0, 0.0, 0.0], [1.1, 1.5, 2.4]);
    }
}

#[test]
fn an_ellipse_and_a_trapezium_are_built() {
    let mut file = cottage();
    for (name, profile) in [
        ("Ellipse", "IFCELLIPSEPROFILEDEF(.AREA.,$,$,0.3,0.1)"),
        ("Trapezium", "IFCTRAPEZIUMPROFILEDEF(.AREA.,$,$,0.6,0.2,0.2,0.1)"),
    ] {
        let profile = file.add(profile);
        extruded(&mut file, name, &profile);
    }
    let model = open(&file);
    assert!(model.warnings.is_empty(), "{:?}", model.warnings);
    for name in ["Ellipse", "Trapezium"] {
        assert_spans(element(&model, name).bounds.unwrap(), [1.7, 0.9, 0.0], [2.3, 1.1, 2.0]);
    }
}

#[test]
fn arcs_are_in_degrees_where_the_file_states_no_unit_and_radians_cannot_be_meant() {
    let mut file = cottage();
    let [middle, left, right] = [0.0, -0.5, 0.5].map(|x| file.point(&[x, 0.0]));
    let axes = file.add(format!("IFCAXIS2PLACEMENT2D({middle},$)"));
    let circle = file.add(format!("IFCCIRCLE({axes},0.5)"));
    let curves = [
        format!(
            "IFCTRIMMEDCURVE({circle},(IFCPARAMETERVALUE(0.)),(IFCPARAMETERVALUE(180.)),.T.,.PARAMETER.)"
        ),
        format!("IFCPOLYLINE(({left},{right}))"),
    ];
    let segments = curves.map(|curve| {
        let curve = file.add(curve);
        file.add(format!("IFCCOMPOSITECURVESEGMENT(.CONTINUOUS.,.T.,{curve})"))
    });
    let outline = file.add(format!("IFCCOMPOSITECURVE(({}),.F.)", segments.join(",")));
    let profile = file.add(format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{outline})"));
    extruded(&mut file, "Half round", &profile);
    let size = element(&open(&file), "Half round").bounds.unwrap().extents();
    assert!(size.abs_diff_eq(vec3(1.0, 2.0, 0.5), 0.01), "{size}");
}

#[test]
fn a_wall_whose_cut_cannot_be_made_is_drawn_uncut_with_a_warning() {
    let mut file = cottage();
    let (block, unknown) =
        (file.block([1.0, 0.0, 0.0], [1.1, 1.5, 2.4]), file.add("IFCHALFSPACESOLID($,.T.)"));
    let cut = file.add(format!("IFCBOOLEANCLIPPINGRESULT(.DIFFERENCE.,{block},{unknown})"));
    file.made_of("IFCWALL", "Gable", &[cut]);
    let model = open(&file);
    assert_spans(element(&model, "Gable").bounds.unwrap(), [1.0, 0.0, 0.0], [1.1, 1.5, 2.4]);
    assert!(
        matches!(&model.warnings[..], [own] if own.contains("Gable") && own.contains("cut")),
        "{:?}",
        model.warnings
    );
}

#[test]
fn a_storey_with_no_spaces_gets_guessed_rooms_and_a_drafting_level_is_no_storey() {
    let mut file = cottage();
    file.add_storey("Ceiling level", 2.45);
    file.add_storey("First", 2.9);
    file.element("IFCSLAB", "Upper floor", [-0.2, -0.2, -0.4], [7.0, 3.2, 0.0]);
    for [min, max] in [
        [[-0.2, -0.2], [7.0, 0.0]],
        [[-0.2, 3.0], [7.0, 3.2]],
        [[-0.2, 0.0], [0.0, 3.0]],
        [[6.8, 0.0], [7.0, 3.0]],
    ] {
        file.element("IFCWALL", "Upper wall", [min[0], min[1], 0.0], [max[0], max[1], 2.5]);
    }
    file.element("IFCROOF", "Roof", [-0.2, -0.2, 2.5], [7.0, 3.2, 2.7]);
    file.add_storey("Ridge", 5.6);
    let model = open(&file);
    assert_eq!(Vec::from_iter(model.storeys.iter().map(|storey| &*storey.name)), ["Ground", "First"]);
    let rooms =
        Vec::from_iter(model.rooms.iter().map(|room| (room.storey, room.is_guessed, room.area().round())));
    assert_eq!(rooms, [(Some(0), false, 12.0), (Some(0), false, 8.0), (Some(1), true, 20.0)]);
}
