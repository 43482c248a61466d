//! Writes shapes, their styles and their axes.

use std::sync::Arc;

use glam::{Affine3A, DAffine3, DVec3, Vec3, Vec4};
use ifc_lite_core::SchemaVersion;
use rustc_hash::FxHashMap;

use super::records::{Records, label, list, real, reference, tuple};
use crate::formats::ifc::step::EntityId;
use crate::math::srgb_from_linear;
use crate::model::Mesh;
use crate::region::Patch;

const DIRECTION_DECIMALS: usize = 9;

/// One piece of a product's body, in the model's coordinates.
pub struct Item {
    pub form: Form,
    pub paint: Paint,
}

pub enum Form {
    /// The outline lies in the frame's X and Y, and is swept along its Z.
    Extrusion {
        frame: Affine3A,
        outline: Patch,
        depth: f32,
    },
    Mesh {
        mesh: Arc<Mesh>,
        transform: Affine3A,
        is_repeated: bool,
    },
}

/// The colour is linear, and its last part is the opacity.
#[derive(Clone)]
pub struct Paint {
    pub name: String,
    pub colour: Vec4,
}

/// What a body's items are styled with.
#[derive(Clone)]
pub enum Styling {
    OwnPaint,
    /// The text of a list of the file's own styles.
    Kept(String),
    None,
}

pub struct GeometryWriter {
    /// The transform from the model's coordinates to the file's.
    pub to_file: DAffine3,
    /// This many keep a hundredth of a millimetre in the file's unit.
    decimals: usize,
    pub context: EntityId,
    styles: FxHashMap<(String, [u32; 4]), String>,
    /// The map of each repeated mesh, by its address and its styles. The mesh is kept so that the address stays its own.
    maps: FxHashMap<(usize, Option<String>), (Arc<Mesh>, EntityId)>,
}

impl GeometryWriter {
    pub fn new(to_file: DAffine3, context: EntityId) -> Self {
        let decimals = (5.0 - to_file.x_axis.length().log10()).round().max(1.0) as usize;
        Self { to_file, decimals, context, styles: FxHashMap::default(), maps: FxHashMap::default() }
    }

    fn scale(&self) -> f64 {
        self.to_file.x_axis.length()
    }

    pub fn length(&self, metres: f32) -> String {
        real(f64::from(metres) * self.scale(), self.decimals)
    }

    /// The file's form of a rigid frame in the model's coordinates.
    pub fn frame_in_file(&self, frame: &Affine3A) -> DAffine3 {
        let DAffine3 { matrix3, translation } = self.to_file * frame.as_daffine3();
        let z = matrix3.z_axis.normalize();
        let x = matrix3.x_axis.reject_from_normalized(z).normalize();
        DAffine3::from_cols(x, z.cross(x), z, translation)
    }

    fn coordinates(&self, values: &[f64]) -> String {
        tuple(values.iter().map(|&value| real(value, self.decimals)))
    }

    fn point(&self, records: &mut Records, values: &[f64]) -> EntityId {
        records.add("IfcCartesianPoint", &[("Coordinates", self.coordinates(values))])
    }

    fn direction(records: &mut Records, way: DVec3) -> String {
        let ratios = tuple(way.normalize().to_array().map(|part| real(part, DIRECTION_DECIMALS)));
        reference(records.add("IfcDirection", &[("DirectionRatios", ratios)]))
    }

    /// `frame` is in the file's unit.
    pub fn axes(&self, records: &mut Records, frame: &DAffine3) -> String {
        let mut values = vec![("Location", reference(self.point(records, &frame.translation.to_array())))];
        if !frame.matrix3.abs_diff_eq(glam::DMat3::IDENTITY, 1e-8) {
            values.push(("Axis", Self::direction(records, frame.z_axis)));
            values.push(("RefDirection", Self::direction(records, frame.x_axis)));
        }
        reference(records.add("IfcAxis2Placement3D", &values))
    }

    /// The list of styles that an `IfcStyledItem` needs for a paint.
    pub fn styles_of(&mut self, records: &mut Records, Paint { name, colour }: &Paint) -> String {
        let write = || {
            let [red, green, blue] = colour
                .truncate()
                .to_array()
                .map(|part| real(srgb_from_linear(part.clamp(0.0, 1.0)).into(), 4));
            let rgb = records.add("IfcColourRgb", &[("Red", red), ("Green", green), ("Blue", blue)]);
            let values =
                [("SurfaceColour", reference(rgb)), ("Transparency", real((1.0 - colour.w).into(), 4))];
            let rendering = records.add("IfcSurfaceStyleRendering", &values);
            let style = records.add(
                "IfcSurfaceStyle",
                &[("Name", label(name)), ("Side", ".BOTH.".into()), ("Styles", list(&[rendering]))],
            );
            let is_wrapped = records.schema == SchemaVersion::Ifc2x3;
            list(&[if is_wrapped {
                records.add("IfcPresentationStyleAssignment", &[("Styles", list(&[style]))])
            } else {
                style
            }])
        };
        self.styles.entry((name.clone(), colour.to_array().map(f32::to_bits))).or_insert_with(write).clone()
    }

    /// The body of a product that is placed at `placement`. Its items must all have the same kind of form.
    pub fn body(
        &mut self,
        records: &mut Records,
        placement: &DAffine3,
        items: &[Item],
        styling: &Styling,
    ) -> EntityId {
        let to_own = placement.inverse() * self.to_file;
        let meshes = || {
            items.iter().filter_map(|item| match &item.form {
                Form::Mesh { mesh, transform, is_repeated } => Some((mesh, transform, *is_repeated)),
                Form::Extrusion { .. } => None,
            })
        };
        let is_mapped = meshes().any(|(.., is_repeated)| is_repeated)
            && meshes().all(|(_, transform, _)| is_similarity(transform));
        let are_closed = meshes().all(|(mesh, ..)| is_closed(mesh));
        let (mut written, mut kind) = (Vec::new(), "");
        for Item { form, paint } in items {
            let styles = match styling {
                Styling::OwnPaint => Some(self.styles_of(records, paint)),
                Styling::Kept(styles) => Some(styles.clone()),
                Styling::None => None,
            };
            let own;
            (own, kind) = match form {
                Form::Extrusion { frame, outline, depth } => {
                    let position = placement.inverse() * self.frame_in_file(frame);
                    (
                        styled(records, styles, |records| {
                            vec![self.extrusion(records, &position, outline, *depth)]
                        }),
                        "SweptSolid",
                    )
                }
                Form::Mesh { mesh, transform, .. } if is_mapped => (
                    vec![self.mapped(records, mesh, &(to_own * transform.as_daffine3()), styles)],
                    "MappedRepresentation",
                ),
                Form::Mesh { mesh, transform, .. } => {
                    let placed = to_own * transform.as_daffine3();
                    (
                        styled(records, styles, |records| self.triangles(records, mesh, &placed, are_closed)),
                        kind_of(records, are_closed),
                    )
                }
            };
            written.extend(own);
        }
        representation(records, self.context, "Body", kind, &written)
    }

    /// A wall's reference line.
    pub fn axis(
        &self,
        records: &mut Records,
        context: EntityId,
        placement: &DAffine3,
        ends: [Vec3; 2],
    ) -> EntityId {
        let own = ends.map(|end| {
            (placement.inverse() * self.to_file).transform_point3(end.into()).truncate().to_array()
        });
        let points = own.map(|end| self.point(records, &end));
        let line = records.add("IfcPolyline", &[("Points", list(&points))]);
        representation(records, context, "Axis", "Curve2D", &[line])
    }

    fn extrusion(&self, records: &mut Records, position: &DAffine3, outline: &Patch, depth: f32) -> EntityId {
        let curves = Vec::from_iter(outline.iter().map(|contour| {
            let scaled = contour.iter().map(|corner| corner.map(|part| f64::from(part) * self.scale()));
            let mut points = Vec::from_iter(scaled.map(|corner| self.point(records, &corner)));
            points.push(points[0]);
            records.add("IfcPolyline", &[("Points", list(&points))])
        }));
        let class =
            if curves.len() > 1 { "IfcArbitraryProfileDefWithVoids" } else { "IfcArbitraryClosedProfileDef" };
        let values = [
            ("ProfileType", ".AREA.".into()),
            ("OuterCurve", reference(curves[0])),
            ("InnerCurves", list(&curves[1..])),
        ];
        let values = [
            ("SweptArea", reference(records.add(class, &values))),
            ("Position", self.axes(records, position)),
            ("ExtrudedDirection", Self::direction(records, DVec3::Z)),
            ("Depth", self.length(depth)),
        ];
        records.add("IfcExtrudedAreaSolid", &values)
    }

    /// `transform` leads from the mesh's metres to the file's unit.
    fn mapped(
        &mut self,
        records: &mut Records,
        mesh: &Arc<Mesh>,
        transform: &DAffine3,
        styles: Option<String>,
    ) -> EntityId {
        let (key, to_unit) =
            ((Arc::as_ptr(mesh).addr(), styles.clone()), DAffine3::from_scale(DVec3::splat(self.scale())));
        let map = self.maps.get(&key).map(|&(_, map)| map).unwrap_or_else(|| {
            let items =
                styled(records, styles, |records| self.triangles(records, mesh, &to_unit, is_closed(mesh)));
            let source =
                representation(records, self.context, "Body", kind_of(records, is_closed(mesh)), &items);
            let values = [
                ("MappingOrigin", self.axes(records, &DAffine3::IDENTITY)),
                ("MappedRepresentation", reference(source)),
            ];
            records.add("IfcRepresentationMap", &values)
        });
        self.maps.insert(key, (mesh.clone(), map));
        let values = [
            ("Axis1", Self::direction(records, transform.x_axis)),
            ("Axis2", Self::direction(records, transform.y_axis)),
            ("Axis3", Self::direction(records, transform.z_axis)),
            ("LocalOrigin", reference(self.point(records, &transform.translation.to_array()))),
            ("Scale", real(transform.x_axis.length() / self.scale(), DIRECTION_DECIMALS)),
        ];
        let target = records.add("IfcCartesianTransformationOperator3D", &values);
        records
            .add("IfcMappedItem", &[("MappingSource", reference(map)), ("MappingTarget", reference(target))])
    }

    /// IFC 2x3 has no triangulated sets, and there each island is a shell of faces.
    fn triangles(
        &self,
        records: &mut Records,
        mesh: &Mesh,
        transform: &DAffine3,
        is_closed: bool,
    ) -> Vec<EntityId> {
        let (welded, mut numbers, mut points) = (mesh.welded(), FxHashMap::default(), Vec::new());
        let mut number_of = |vertex: u32| {
            *numbers.entry(welded[vertex as usize]).or_insert_with(|| {
                points.push(transform.transform_point3(mesh.positions[vertex as usize].into()).to_array());
                points.len()
            })
        };
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        let shells = mesh.islands.iter().map(|island| {
            let corners = mesh.triangles[island.triangles.clone()].iter().map(|own| own.map(&mut number_of));
            let whole = corners.filter(|[a, b, c]| a != b && b != c && c != a);
            Vec::from_iter(whole.map(|[a, b, c]| if is_mirrored { [a, c, b] } else { [a, b, c] }))
        });
        let shells = Vec::from_iter(shells.filter(|shell| !shell.is_empty()));
        if shells.is_empty() {
            return Vec::new();
        } else if records.schema != SchemaVersion::Ifc2x3 {
            let coordinates = tuple(points.iter().map(|point| self.coordinates(point)));
            let values = [
                (
                    "Coordinates",
                    reference(records.add("IfcCartesianPointList3D", &[("CoordList", coordinates)])),
                ),
                (
                    "CoordIndex",
                    tuple(shells.iter().flatten().map(|corners| tuple(corners.map(|own| own.to_string())))),
                ),
            ];
            return vec![records.add("IfcTriangulatedFaceSet", &values)];
        }
        let points = Vec::from_iter(points.iter().map(|point| self.point(records, point)));
        let shell = |triangles: &Vec<[usize; 3]>| {
            let faces = Vec::from_iter(triangles.iter().map(|corners| {
                let outline =
                    records.add("IfcPolyLoop", &[("Polygon", list(&corners.map(|own| points[own - 1])))]);
                let bound = records.add(
                    "IfcFaceOuterBound",
                    &[("Bound", reference(outline)), ("Orientation", ".T.".into())],
                );
                records.add("IfcFace", &[("Bounds", list(&[bound]))])
            }));
            let shell = records.add(
                if is_closed { "IfcClosedShell" } else { "IfcOpenShell" },
                &[("CfsFaces", list(&faces))],
            );
            let class = if is_closed { "IfcFacetedBrep" } else { "IfcShellBasedSurfaceModel" };
            records.add(class, &[("Outer", reference(shell)), ("SbsmBoundary", list(&[shell]))])
        };
        shells.iter().map(shell).collect()
    }
}

fn is_closed(mesh: &Mesh) -> bool {
    mesh.islands.iter().all(|island| island.thickness.is_some())
}

/// Whether a transform keeps angles and handedness.
fn is_similarity(transform: &Affine3A) -> bool {
    let axes = transform.matrix3 / transform.matrix3.x_axis.length();
    axes.determinant() > 0.0 && (axes.transpose() * axes).abs_diff_eq(glam::Mat3A::IDENTITY, 1e-4)
}

fn kind_of(records: &Records, is_closed: bool) -> &'static str {
    match records.schema {
        SchemaVersion::Ifc2x3 if is_closed => "Brep",
        SchemaVersion::Ifc2x3 => "SurfaceModel",
        _ => "Tessellation",
    }
}

fn styled(
    records: &mut Records,
    styles: Option<String>,
    write: impl FnOnce(&mut Records) -> Vec<EntityId>,
) -> Vec<EntityId> {
    let items = write(records);
    for (&item, styles) in items.iter().zip(styles.iter().cycle()) {
        records.add("IfcStyledItem", &[("Item", reference(item)), ("Styles", styles.clone())]);
    }
    items
}

fn representation(
    records: &mut Records,
    context: EntityId,
    identifier: &str,
    kind: &str,
    items: &[EntityId],
) -> EntityId {
    let values = [
        ("ContextOfItems", reference(context)),
        ("RepresentationIdentifier", label(identifier)),
        ("RepresentationType", label(kind)),
        ("Items", list(items)),
    ];
    records.add("IfcShapeRepresentation", &values)
}
