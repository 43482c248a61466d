//! What a format such as IFC states is taken as it is. The guesses are tested on whole files, in `import`.

use glam::{DAffine3, Vec3, vec3};

use super::{Overrides, complete};
use crate::model::authored::{AuthoredElement, AuthoredModel, AuthoredNode, Marks, MeshInstance};
use crate::model::{Guessed, Material, Mesh, Role, Storey, VertexAttributes};

/// Adds a node with a box for its mesh.
fn add_box(authored: &mut AuthoredModel, node: AuthoredNode, min: Vec3, max: Vec3) {
    let corners = (0..8).map(|i| Vec3::from([0, 1, 2].map(|axis| [min, max][i >> axis & 1][axis])));
    let faces = [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];
    let triangles = faces.into_iter().flat_map(|[a, b, c, d]| [[a, b, c], [a, c, d]]);
    let mesh = Mesh::new(corners.collect(), vec![VertexAttributes::PLAIN; 8], triangles.collect());
    authored.instances.push(MeshInstance {
        node: authored.nodes.len(),
        mesh: authored.meshes.len(),
        material: 0,
    });
    authored.meshes.push(mesh.with_computed_normals());
    authored.nodes.push(node);
}

fn stated(id: &str, class: &str, storey: Option<usize>) -> AuthoredNode {
    let element =
        AuthoredElement { id: id.into(), class: class.into(), storey, ..AuthoredElement::default() };
    AuthoredNode {
        name: "A name".into(),
        is_named: true,
        element: Some(element.into()),
        ..AuthoredNode::default()
    }
}

#[test]
fn stated_units_storeys_elements_and_doors_are_not_guessed_at() {
    let storey = |name: &str, elevation| Storey { name: name.into(), elevation };
    let mut authored = AuthoredModel {
        materials: vec![Material::default()],
        metres_per_unit: Some(0.001),
        z_up: Some(true),
        storeys: vec![storey("Cellar", -2500.0), storey("Ground", 0.0)],
        ..AuthoredModel::default()
    };
    add_box(
        &mut authored,
        stated("slab", "IfcSlab", Some(0)),
        vec3(0.0, 0.0, -200.0),
        vec3(6000.0, 6000.0, 0.0),
    );
    add_box(
        &mut authored,
        stated("door", "IfcDoor", Some(1)),
        vec3(900.0, 0.0, 0.0),
        vec3(1000.0, 100.0, 2100.0),
    );
    let leaf = AuthoredNode {
        parent: Some(1),
        transform: DAffine3::from_translation([1000.0, 0.0, 0.0].into()),
        marks: Marks { door: Some(true), ..Marks::default() },
        ..AuthoredNode::default()
    };
    add_box(&mut authored, leaf, Vec3::ZERO, vec3(800.0, 40.0, 2000.0));
    add_box(
        &mut authored,
        stated("desk", "IfcFurniture", None),
        vec3(3000.0, 3000.0, 0.0),
        vec3(4000.0, 4000.0, 700.0),
    );
    authored.nodes.push(stated("no shape", "IfcStair", None));

    let overrides = Overrides { is_without_ground: true, ..Overrides::default() };
    let (model, _) = complete(authored, overrides, &|_| Ok(())).unwrap();
    assert!(model.is_building && model.assumptions.is_empty(), "{:?}", model.assumptions);
    let storeys: Vec<_> = model.storeys.iter().map(|storey| (&*storey.name, storey.elevation)).collect();
    assert_eq!(storeys, [("Ground", 0.0)], "the cellar has no floor");
    let elements: Vec<_> = model
        .elements
        .iter()
        .map(|element| (&*element.id.0, &*element.class, element.storey, element.role))
        .collect();
    assert_eq!(
        elements,
        [
            ("slab", "IfcSlab", Some(0), Role::Fixed),
            ("door", "IfcDoor", Some(0), Role::Door),
            ("desk", "IfcFurniture", Some(0), Role::Movable),
            ("no shape", "IfcStair", None, Role::Fixed),
        ]
    );
    // The door is its frame and its leaf, and only the leaf moves.
    let [_, door, desk, no_shape] = &model.elements[..] else { unreachable!() };
    assert!(door.bounds.unwrap().extents().distance(vec3(0.9, 2.1, 0.1)) < 1e-5 && no_shape.bounds.is_none());
    assert_eq!((&model.objects[0].id, model.objects[0].parts.len()), (&door.id, 1));
    assert_eq!(door.guessed, Guessed::default());
    assert_eq!(desk.guessed, Guessed { storey: true, role: true, ..Guessed::default() });
}
