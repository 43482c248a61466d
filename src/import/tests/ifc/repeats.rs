//! Shapes that are built once, and curves that are cut by their size.

use super::*;

#[test]
fn pipes_of_every_length_share_a_mesh_whose_sides_follow_its_radius() {
    let mut file = IfcFile::with("IFC4", 0.001, [0.0; 3]);
    file.furnish();
    for (name, x, radius, length) in
        [("Short", 1.0, 0.01, 0.4), ("Long", 2.0, 0.01, 2.3), ("Stout", 3.0, 0.3, 1.0)]
    {
        file.pipe(name, [x, 1.0, 0.1], radius, length);
    }
    let model = open(&file);
    assert_spans(element(&model, "Long").bounds.unwrap(), [1.99, 0.99, 0.1], [2.01, 1.01, 2.4]);
    assert_spans(element(&model, "Stout").bounds.unwrap(), [2.7, 0.7, 0.1], [3.3, 1.3, 1.1]);
    let mesh_of =
        |name| model.parts.iter().find(|part| &*model.elements[part.element].name == name).unwrap().mesh;
    assert_eq!(mesh_of("Short"), mesh_of("Long"));
    assert_eq!(["Long", "Stout"].map(|name| model.meshes[mesh_of(name)].triangles.len()), [28, 140]);
}

#[test]
fn a_wall_that_repeats_is_not_taken_for_one_with_another_opening_or_colour() {
    let (mut file, red) = (IfcFile::new(), [0.6, 0.1, 0.1, 1.0]);
    let storey = file.placement.clone();
    for (number, (hole, colour)) in
        [(1.0, None), (1.0, None), (1.0, None), (2.0, None), (1.0, Some(red))].into_iter().enumerate()
    {
        file.placement = file.place(&storey, [0.0, number as f64, 0.0], 0.0);
        let block = file.block([0.0; 3], [4.0, 0.2, 2.5]);
        colour.into_iter().for_each(|own| _ = file.colour(&block, "Red paint", own));
        let wall = file.made_of("IFCWALL", &number.to_string(), &[block]);
        file.opening(&wall, [hole, -0.1, 0.5], [hole + 0.8, 0.3, 2.0]);
    }
    let Imported { model, spatial } = try_open(file.text()).unwrap();
    let stopped_by = |x: f32| {
        let hit = spatial.cast_ray(upright([x, -1.0, 1.0]), Vec3::NEG_Z, 10.0, |_| true).unwrap();
        model.elements[model.parts[hit.part].element].name.to_string()
    };
    assert_eq!([1.4, 2.4].map(stopped_by), ["3", "0"]);
    let painted = model.parts.iter().filter(|part| model.materials[part.material].name == "Red paint");
    assert_eq!(Vec::from_iter(painted.map(|part| &*model.elements[part.element].name)), ["4"]);
}
