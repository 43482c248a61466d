//! What a sound file says.

use super::super::formats::zipped;
use super::*;
use crate::model::{AlphaMode, Material};

fn materials_of<'a>(model: &'a Model, name: &str) -> Vec<&'a Material> {
    let parts = model.parts.iter().filter(|part| &*model.elements[part.element].name == name);
    parts.map(|part| &model.materials[part.material]).collect()
}

#[test]
fn each_schema_in_each_unit_gives_the_same_building() {
    for (schema, (unit, metres)) in IfcFile::SCHEMAS
        .into_iter()
        .flat_map(|schema| [("m", 1.0), ("mm", 0.001), ("ft", 0.3048)].map(|unit| (schema, unit)))
    {
        let mut file = IfcFile::with(schema, metres, [0.0; 3]);
        file.furnish();
        file.add_storey("Loft", 2.7);
        let beam = file.element("IFCBEAM", "Beam", [0.0; 3], [4.0, 0.1, 0.2]);
        let model = open(&file);
        assert_eq!((model.units.name(), model.units.z_up, &model.warnings[..]), (Some(unit), true, &[][..]));
        let storeys =
            model.stated_storeys.iter().map(|storey| (&*storey.name, (storey.elevation * 1000.0).round()));
        assert_eq!(Vec::from_iter(storeys), [("Ground", 0.0), ("Loft", 2700.0)]);

        let found = element(&model, "Beam");
        assert_eq!(
            (&*found.id.0, &*found.class, found.stated_storey),
            (&*IfcFile::global_id(&beam), "IfcBeam", Some(1))
        );
        assert_eq!(found.guessed, Default::default());
        assert_spans(found.bounds.unwrap(), [0.0, 0.0, 2.7], [4.0, 0.1, 2.9]);
        let roles = ["Door", "Sofa", "WC", "Partition"].map(|name| element(&model, name).role);
        assert_eq!(roles, [Role::Door, Role::Movable, Role::Fixed, Role::Fixed], "{schema} in {unit}");
        assert_eq!(element(&model, "Door").type_name.as_deref(), Some("Flush"));
        assert_eq!((model.elements.len(), model.rooms.len()), (11, 2));
    }
}

#[test]
fn a_file_is_known_by_its_content_however_it_was_saved() {
    let text = cottage().text();
    let utf16 = Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let ifczip = zipped(&[("Model.IFC", text.as_bytes())]);
    let forms = [
        format!("\u{feff}{text}").into_bytes(),
        format!("\n{text}\0\0").replace('\n', "\r\n").into_bytes(),
        text.replace('\n', "").into_bytes(),
        format!("/* Exported */\n{text}")
            .replace(";\n#", ";\n/* a ; note */\n#")
            .replace('=', " = ")
            .into_bytes(),
        utf16,
        zipped(&[("notes.txt", b"Plans"), ("plans/model.ifczip", &ifczip)]),
        ifczip,
    ];
    let summary = |model: Model| (model.triangles, model.elements.len(), model.bounds, model.warnings);
    for (i, form) in forms.iter().enumerate() {
        assert_eq!(summary(try_open(form).unwrap().model), summary(open(&cottage())), "form {i}");
    }
}

#[test]
fn text_is_decoded_as_the_standard_says() {
    let cases = [
        (r"\X2\5C4B6839\X0\", "屋根"),
        (r"T\X\FCr", "Tür"),
        (r"K\S\|che", "Küche"),
        (r"\PE\\S\A\S\b", "Ст"),
        (r"\X4\0001F3E0\X0\", "🏠"),
        (r"\X2\D83CDFE1\X0\", "🏡"),
        (r"Ann''s; (a\\b) #1", r"Ann's; (a\b) #1"),
        ("جدار", "جدار"),
    ];
    let mut file = IfcFile::new();
    for (written, _) in cases {
        let wall = file.element("IFCWALL", written, [0.0; 3], [1.0; 3]);
        file.properties(&wall, written, &[(written, &format!("IFCLABEL('{written}')"))]);
    }
    let model = open(&file);
    for (_, read) in cases {
        assert_eq!(json!(element(&model, read).properties), json!({read: {read: read}}));
    }
}

#[test]
fn an_elements_own_properties_lie_over_its_types() {
    let mut file = IfcFile::new();
    let [wall, other] = ["Wall", "Other"].map(|name| file.element("IFCWALL", name, [0.0; 3], [1.0; 3]));
    let common =
        file.property_set("Common", &[("External", "IFCBOOLEAN(.F.)"), ("Rating", "IFCLABEL('EI 30')")]);
    let wall_type = file.rooted("IFCWALLTYPE", "Cavity", &format!("$,({common}),$,$,$,.STANDARD."));
    file.rooted("IFCRELDEFINESBYTYPE", "", &format!("({wall},{other}),{wall_type}"));
    file.properties(
        &wall,
        "Common",
        &[("External", "IFCBOOLEAN(.T.)"), ("U", "IFCREAL(0.25)"), ("Unset", "$")],
    );
    let area = file.add("IFCQUANTITYAREA('NetSideArea',$,$,12.5,$)");
    let quantities = file.rooted("IFCELEMENTQUANTITY", "Qto", &format!("$,({area})"));
    file.define(&wall, &quantities);
    let status = file.add("IFCPROPERTYENUMERATEDVALUE('Status',$,(IFCLABEL('NEW')),$)");
    let range = file.add("IFCPROPERTYBOUNDEDVALUE('Heat',$,IFCREAL(24.),IFCREAL(18.),$,$)");
    let nested = file.add(format!("IFCCOMPLEXPROPERTY('Core',$,'use',({status},{range}))"));
    let set = file.rooted("IFCPROPERTYSET", "More", &format!("({nested})"));
    file.define(&wall, &set);

    let model = open(&file);
    let expected = json!({
        "Common": {"External": true, "Rating": "EI 30", "U": 0.25, "Unset": null},
        "Qto": {"NetSideArea": 12.5},
        "More": {"Core": {"Status": ["NEW"], "Heat": {"UpperBoundValue": 24.0, "LowerBoundValue": 18.0}}},
    });
    assert_eq!(json!(element(&model, "Wall").properties), expected);
    assert_eq!(
        json!(element(&model, "Other").properties),
        json!({"Common": {"External": false, "Rating": "EI 30"}})
    );
    assert_eq!(element(&model, "Other").type_name.as_deref(), Some("Cavity"));
}

#[test]
fn colour_comes_from_the_item_or_else_the_material_or_else_the_class() {
    for schema in IfcFile::SCHEMAS {
        let mut file = IfcFile::with(schema, 1.0, [0.0; 3]);
        let [painted, pane, black] = [0.0, 2.0, 4.0].map(|x| file.block([x, 0.0, 0.0], [x + 1.0, 0.1, 1.0]));
        file.colour(&painted, "Red paint", [0.5, 0.2, 0.2, 1.0]);
        file.colour(&pane, "Glazing", [0.0, 0.5, 0.75, 0.0]);
        file.colour(&black, "Concrete", [0.0, 0.0, 0.0, 1.0]);
        let painted = file.made_of("IFCWALL", "Painted", &[painted]);
        file.made_of("IFCPLATE", "Pane", &[pane]);
        file.made_of("IFCSLAB", "Black", &[black]);
        let bare = file.element("IFCWALL", "Bare", [6.0, 0.0, 0.0], [7.0, 1.0, 1.0]);
        let [brick, air] = ["Brick", "Air"].map(|name| file.add(format!("IFCMATERIAL('{name}')")));
        let styled = file.colour("$", "Brick style", [0.2, 0.5, 0.2, 1.0]);
        let look =
            file.add(format!("IFCSTYLEDREPRESENTATION({},'Style','Material',({styled}))", file.context));
        file.add(format!("IFCMATERIALDEFINITIONREPRESENTATION($,$,({look}),{brick})"));
        let layers = [air, brick].map(|material| file.add(format!("IFCMATERIALLAYER({material},0.1,$)")));
        let set = file.add(format!("IFCMATERIALLAYERSET(({}),'Cavity')", layers.join(",")));
        let usage = file.add(format!("IFCMATERIALLAYERSETUSAGE({set},.AXIS2.,.POSITIVE.,0.)"));
        file.rooted("IFCRELASSOCIATESMATERIAL", "", &format!("({painted},{bare}),{usage}"));

        let model = open(&file);
        let [painted, bare, pane, black] =
            ["Painted", "Bare", "Pane", "Black"].map(|name| materials_of(&model, name)[0]);
        assert_eq!((&*painted.name, &*bare.name), ("Red paint", "Brick"));
        // The file's colours are sRGB.
        assert!(painted.base_colour.abs_diff_eq(glam::vec4(0.214, 0.033, 0.033, 1.0), 1e-3), "{painted:?}");
        assert!((bare.base_colour.y - 0.214).abs() < 1e-3 && black.base_colour.min_element() > 0.3);
        assert!(pane.alpha == AlphaMode::Blend && (0.05..0.2).contains(&pane.base_colour.w));
        assert_eq!(element(&model, "Bare").materials, ["Air".into(), "Brick".into()]);
    }
}

#[test]
fn a_window_with_no_colours_has_glass_in_its_frame() {
    let mut file = IfcFile::new();
    let mut items = file.door_frame(1.0);
    items.push(file.block([0.05, 0.09, 0.05], [0.95, 0.11, 2.05]));
    items.push(file.block([-0.1, -0.2, -0.03], [1.1, 0.2, 0.0]));
    file.made_of("IFCWINDOW", "Window", &items);
    let model = open(&file);
    let glass = Vec::from_iter(model.parts.iter().filter(|part| !model.materials[part.material].is_opaque()));
    assert_eq!((glass.len(), model.parts.len()), (1, 2));
    assert_spans(glass[0].bounds, [0.05, 0.09, 0.05], [0.95, 0.11, 2.05]);
}

#[test]
fn copies_share_a_mesh_and_take_the_colour_of_what_places_them() {
    let mut file = IfcFile::new();
    let (block, origin) = (file.block([0.0; 3], [0.4, 0.5, 0.9]), file.axes([0.0; 3], 0.0));
    let (shape, zero) = (file.representation("Body", "SweptSolid", &[block]), file.point(&[0.0; 3]));
    let map = file.add(format!("IFCREPRESENTATIONMAP({origin},{shape})"));
    let target = file.add(format!("IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,{zero},1.,$)"));
    for i in 0..20 {
        file.placement = file.place("$", [1.37 * f64::from(i), 0.0, 0.0], 17.0 * f64::from(i));
        let item = file.add(format!("IFCMAPPEDITEM({map},{target})"));
        file.colour(&item, ["Oak", "Ash"][i as usize % 2], [0.5, 0.4, 0.3, 1.0]);
        let body = file.representation("Body", "MappedRepresentation", &[item]);
        file.shaped("IFCFURNITURE", &format!("Chair {i}"), &[body], "$,$");
    }
    let model = open(&file);
    assert_eq!((model.meshes.len(), model.objects.len(), model.triangles), (1, 20, 240));
    assert_eq!(["Chair 6", "Chair 7"].map(|name| &*materials_of(&model, name)[0].name), ["Oak", "Ash"]);
}

#[test]
fn an_assembled_piece_of_furniture_moves_as_one() {
    let mut file = cottage();
    let desk = file.rooted("IFCFURNITURE", "Desk", &format!("$,{},$,$,$", file.placement));
    for (name, z) in [("Top", 0.7), ("Drawer", 0.5)] {
        let part = file.element("IFCSYSTEMFURNITUREELEMENT", name, [1.0, 0.2, z], [2.0, 0.8, z + 0.05]);
        file.aggregate(&desk, &part);
    }
    let model = open(&file);
    assert_eq!(names(&model, true), ["Sofa", "Desk"]);
    assert_spans(element(&model, "Desk").bounds.unwrap(), [1.0, 0.2, 0.5], [2.0, 0.8, 0.75]);
    assert_spans(element(&model, "Top").bounds.unwrap(), [1.0, 0.2, 0.7], [2.0, 0.8, 0.75]);
}

#[test]
fn only_bodies_are_drawn() {
    let mut file = IfcFile::new();
    let [body, clearance, zone] = [1.0, 3.0, 5.0].map(|size| file.block([0.0; 3], [size; 3]));
    let shapes = [("Clearance", clearance), ("Body", body)]
        .map(|(kind, item)| file.representation(kind, "SweptSolid", &[item]));
    file.shaped("IFCBOILER", "Boiler", &shapes, "$,$");
    file.made_of("IFCSPATIALZONE", "Zone", std::slice::from_ref(&zone));
    file.made_of("IFCANNOTATION", "Camera", &[zone]);
    let model = open(&file);
    assert_spans(model.bounds, [0.0; 3], [1.0; 3]);
    assert_eq!(model.elements.len(), 2);
    assert_spans(element(&model, "Zone").bounds.unwrap(), [0.0; 3], [5.0; 3]);
}

#[test]
fn map_coordinates_stay_exact_in_placements_and_in_points() {
    let far = [2_683_123.456, 1_247_654.321, 412.345];
    let mut placed = IfcFile::with("IFC4", 0.001, far);
    placed.furnish();
    placed.element("IFCCOLUMN", "Post", [1.0, 1.0, 0.0], [1.003, 1.007, 2.0]);
    let mut surveyed = IfcFile::new();
    let at = |x: f64, y: f64, z: f64| format!("({:.4},{:.4},{:.4})", far[0] + x, far[1] + y, far[2] + z);
    let corners = [at(1.0, 1.0, 0.0), at(1.003, 1.0, 0.0), at(1.0, 1.007, 0.0), at(1.0, 1.0, 2.0)];
    let points = surveyed.add(format!("IFCCARTESIANPOINTLIST3D(({}))", corners.join(",")));
    let faces =
        surveyed.add(format!("IFCTRIANGULATEDFACESET({points},$,.T.,((1,3,2),(1,2,4),(2,3,4),(3,1,4)),$)"));
    surveyed.made_of("IFCCOLUMN", "Post", &[faces]);
    for file in [placed, surveyed] {
        let model = open(&file);
        let bounds = element(&model, "Post").bounds.unwrap();
        let expected = DVec3::new(far[0] + 1.0, far[2], -far[1] - 1.007);
        assert!(model.to_scene(bounds.mins).distance(expected) < 1e-4, "{}", model.to_scene(bounds.mins));
        assert!(bounds.extents().abs_diff_eq(vec3(0.003, 2.0, 0.007), 1e-5), "{bounds:?}");
    }
}

#[test]
fn the_site_and_north_come_from_the_file() {
    let site_of = |place: &str, true_north: &str, conversion: Option<&str>| {
        let mut file = cottage();
        let north = file.add(format!("IFCDIRECTION(({true_north}))"));
        if let Some(x_axis) = conversion {
            let map = file.add("IFCPROJECTEDCRS('EPSG:2056',$,$,$,$,$,$)");
            file.add(format!("IFCMAPCONVERSION({},{map},2600000.,1200000.,0.,{x_axis},1.)", file.context));
        }
        let text = file.text().replace(".ELEMENT.,$,$,$,$,$)", &format!(".ELEMENT.,{place},$,$,$)"));
        let context = text.lines().find(|line| line.contains("REPRESENTATIONCONTEXT")).unwrap();
        let model =
            try_open(text.replace(context, &context.replace(",$);", &format!(",{north});")))).unwrap().model;
        assert!(model.bounds.extents().x < 8.0 && model.origin == DVec3::ZERO);
        [model.site.latitude, model.site.longitude, model.site.north]
            .map(|degrees| degrees.map(|own| (own * 1e4).round() / 1e4))
    };
    assert_eq!(
        site_of("(-33,-51,-36),(151,12,0,360000)", "-1.,0.", None),
        [-33.86, 151.2001, 90.0].map(Some)
    );
    assert_eq!(site_of("(51,30,0),(0,-7,-30)", "1.,1.", Some("1.,0.")), [51.5, -0.125, 315.0].map(Some));
    assert_eq!(site_of("$,$", "2.,-1.7E-15,1.", None), [None, None, Some(0.0)]);
    // The file's X axis points north, so north lies along the scene's X.
    assert_eq!(site_of("(0,0,0),(0,0,0)", "0.,1.", Some("0.,1.")), [None, None, Some(270.0)]);
}

#[test]
fn a_placeholder_colour_gives_way_to_the_layer_that_is_seen() {
    let mut file = IfcFile::new();
    let layers = [("Brick", 0.3), ("Foam", 1.0), ("Plaster", 0.9)].map(|(name, level)| {
        let (material, styled) =
            (file.add(format!("IFCMATERIAL('{name}')")), file.colour("$", name, [level, level, level, 1.0]));
        let look =
            file.add(format!("IFCSTYLEDREPRESENTATION({},'Style','Material',({styled}))", file.context));
        file.add(format!("IFCMATERIALDEFINITIONREPRESENTATION($,$,({look}),{material})"));
        file.add(format!("IFCMATERIALLAYER({material},0.1,$)"))
    });
    let set = file.add(format!("IFCMATERIALLAYERSET(({}),'Layers')", layers.join(",")));
    let classes = ["IFCWALL", "IFCROOF", "IFCSLAB", "IFCFURNITURE"];
    for class in classes {
        let block = file.block([0.0; 3], [1.0; 3]);
        file.colour(&block, "Default", [127.0 / 255.0, 127.0 / 255.0, 127.0 / 255.0, 1.0]);
        let element = file.made_of(class, class, &[block]);
        file.rooted("IFCRELASSOCIATESMATERIAL", "", &format!("({element}),{set}"));
    }
    let model = open(&file);
    assert_eq!(
        classes.map(|class| &*materials_of(&model, class)[0].name),
        ["Plaster", "Brick", "Brick", "Default"]
    );
}

#[test]
fn an_old_files_flat_curves_and_styled_shells_are_read() {
    let mut file = IfcFile::with("IFC2X3", 1.0, [0.0; 3]);
    let [a, b, c] = [[0.0, 0.0], [2.0, 0.0], [0.0, 1.0]].map(|corner| file.point(&corner));
    let line = file.add(format!("IFCPOLYLINE(({a},{b},{c},{a}))"));
    let segment = file.add(format!("IFCCOMPOSITECURVESEGMENT(.CONTINUOUS.,.T.,{line})"));
    let curve = file.add(format!("IFC2DCOMPOSITECURVE(({segment}),.F.)"));
    let profile = file.add(format!("IFCARBITRARYCLOSEDPROFILEDEF(.AREA.,$,{curve})"));
    let (axes, up) = (file.axes([0.0; 3], 0.0), file.add("IFCDIRECTION((0.,0.,1.))"));
    let solid = file.add(format!("IFCEXTRUDEDAREASOLID({profile},{axes},{up},3.)"));
    file.made_of("IFCWALL", "IFC2DCOMPOSITECURVE", &[solid]);

    let corners = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 1.0]].map(|corner| file.point(&corner));
    let outline = file.add(format!("IFCPOLYLOOP(({}))", corners.join(",")));
    let bound = file.add(format!("IFCFACEOUTERBOUND({outline},.T.)"));
    let face = file.add(format!("IFCFACE(({bound}))"));
    let shell = file.add(format!("IFCCONNECTEDFACESET(({face}))"));
    file.colour(&shell, "Laminate", [0.9, 0.9, 0.8, 1.0]);
    let surface = file.add(format!("IFCFACEBASEDSURFACEMODEL(({shell}))"));
    file.made_of("IFCFURNISHINGELEMENT", "Cabinet", &[surface]);

    let model = open(&file);
    assert_spans(element(&model, "IFC2DCOMPOSITECURVE").bounds.unwrap(), [0.0; 3], [2.0, 1.0, 3.0]);
    assert_eq!(materials_of(&model, "Cabinet")[0].name, "Laminate");
}
