//! A topic's viewpoints, in both directions.

use glam::DVec3;

use super::coordinates::{Coordinates, camera_of, number};
use super::markup::kept_markup;
use super::xml::Xml;
use super::{OUR_NAME, version_2_0};
use crate::layout::{Cut, Hidden, Note, NoteView, Shift, guid_of};
use crate::math::rounded;
use crate::model::{ElementId, Model};

/// The field of view, in degrees, of a camera that states none.
const USUAL_FIELD_OF_VIEW: f64 = 60.0;
/// The schema of 2.1 allows only these degrees.
const MIN_FIELD_OF_VIEW: f64 = 45.0;
const MAX_FIELD_OF_VIEW: f64 = 60.0;

/// All that one viewpoint of a note shows, in the layout's coordinates.
#[derive(Clone, Default)]
pub struct NoteViewpoint {
    /// The camera alone. A viewpoint may have none.
    pub camera: Option<NoteView>,
    pub cuts: Vec<Cut>,
    pub hidden: Hidden,
    pub selected: Vec<ElementId>,
    /// Each sRGB colour, with the elements that are shown in it.
    pub colours: Vec<([u8; 3], Vec<ElementId>)>,
    /// A file's name among the layout's attachments.
    pub picture: Option<String>,
}

/// The viewpoints that came with a note, or else its own.
pub fn viewpoints_of(note: &Note, building: &Model) -> Vec<NoteViewpoint> {
    let markup = kept_markup(note);
    let listed = markup.all("Viewpoints").filter_map(|listed| {
        let name = listed.text_of("Viewpoint");
        let (xml, shift) = (note.foreign.viewpoints.get(name), note.foreign.shifts.get(name).copied());
        let viewpoint = xml
            .and_then(|xml| Xml::parse(xml).ok())
            .map(|xml| read(xml, building, shift.unwrap_or_default()));
        let picture = note.foreign.files.get(listed.text_of("Snapshot")).cloned();
        (viewpoint.is_some() || picture.is_some())
            .then(|| NoteViewpoint { picture, ..viewpoint.unwrap_or_default() })
    });
    let all = Vec::from_iter(listed);
    if !all.is_empty() {
        return all;
    }
    let NoteView { cuts, hidden, .. } = note.view.clone().unwrap_or_default();
    let selected = note.elements.iter().map(|element| element.id.clone()).collect();
    vec![NoteViewpoint {
        camera: note.view.clone(),
        cuts,
        hidden,
        selected,
        colours: Vec::new(),
        picture: note.picture.clone(),
    }]
}

fn read(mut viewpoint: Xml, building: &Model, shift: Shift) -> NoteViewpoint {
    version_2_0::viewpoint_as_2_1(&mut viewpoint);
    let coordinates = Coordinates::of(&viewpoint, building);
    let planes = viewpoint.all("ClippingPlanes").flat_map(|list| list.all("ClippingPlane"));
    let cuts = planes.filter_map(|plane| {
        Some(Cut {
            point: coordinates.point(plane, "Location")?,
            direction: coordinates.direction(plane, "Direction")?,
        })
    });
    let components = |path: &[&str]| viewpoint.find(&["Components"])?.find(path);
    let exceptions = ids_in(components(&["Visibility", "Exceptions"]));
    // The standard has nothing visible unless it is said. Yet files that say nothing, and list nothing, mean all.
    let shows_rest = components(&["Visibility"])
        .and_then(|own| own.flag("DefaultVisibility"))
        .unwrap_or(exceptions.is_empty());
    let colours =
        components(&["Coloring"]).into_iter().flat_map(|list| list.all("Color")).filter_map(|own| {
            // Eight digits begin with the alpha.
            let [_, red, green, blue] =
                u32::from_str_radix(own.attribute("Color").trim_start_matches('#'), 16).ok()?.to_be_bytes();
            Some(([red, green, blue], ids_in(Some(own))))
        });
    NoteViewpoint {
        camera: camera_of(&viewpoint)
            .and_then(|camera| read_camera(camera, coordinates))
            .map(|view| view.unshifted(shift)),
        cuts: cuts.map(|cut| cut.unshifted(shift)).collect(),
        hidden: if shows_rest { Hidden::Only(exceptions) } else { Hidden::AllBut(exceptions) },
        selected: ids_in(components(&["Selection"])),
        colours: colours.collect(),
        picture: None,
    }
}

/// 2.1 calls its field of view horizontal, gives no aspect ratio, and has programs that mean the vertical one. 3.0 says
/// to read such a camera as square, which in a wide window shows all that either meant.
fn read_camera(camera: &Xml, coordinates: Coordinates) -> Option<NoteView> {
    Some(NoteView {
        eye: coordinates.point(camera, "CameraViewPoint")?,
        direction: coordinates.direction(camera, "CameraDirection")?,
        up: coordinates.direction(camera, "CameraUpVector").unwrap_or(DVec3::Y),
        field_of_view: number(camera, "FieldOfView").unwrap_or(USUAL_FIELD_OF_VIEW).clamp(1.0, 170.0),
        orthogonal_height: number(camera, "ViewToWorldScale").filter(|height| (0.01..1e5).contains(height)),
        ..NoteView::default()
    })
}

fn ids_in(list: Option<&Xml>) -> Vec<ElementId> {
    let ids = list.into_iter().flat_map(|list| list.all("Component")).filter_map(|own| {
        [own.attribute("IfcGuid"), own.text_of("AuthoringToolId")].into_iter().find(|id| !id.is_empty())
    });
    ids.map(ElementId::from).collect()
}

/// Makes a viewpoint of a note's own view and elements. [`as_valid`] finishes it.
pub fn of_note(note: &Note, shift: Shift, coordinates: Coordinates) -> Xml {
    let point = |name, point| coordinates.point_as(name, shift.apply(point));
    let direction = |name, direction| coordinates.direction_as(name, shift.rotation() * direction);
    let NoteView { cuts, hidden, .. } = note.view.clone().unwrap_or_default();
    let (Hidden::Only(exceptions) | Hidden::AllBut(exceptions)) = &hidden;
    let components = Xml::new("Components").with([
        Xml::new("Selection").with(note.elements.iter().map(|element| component(&element.id))),
        Xml::new("Visibility")
            .with_attribute("DefaultVisibility", &matches!(hidden, Hidden::Only(_)).to_string())
            .with([Xml::new("Exceptions").with(exceptions.iter().map(component))]),
    ]);
    let camera = note.view.as_ref().map(|view| {
        let (name, lens) = match view.orthogonal_height {
            Some(height) => ("OrthogonalCamera", Xml::new("ViewToWorldScale").with_text(height)),
            None => ("PerspectiveCamera", Xml::new("FieldOfView").with_text(view.field_of_view)),
        };
        Xml::new(name).with([
            point("CameraViewPoint", view.eye),
            direction("CameraDirection", view.direction),
            direction("CameraUpVector", view.up),
            lens,
            Xml::new("AspectRatio").with_text(NoteView::ASPECT_RATIO),
        ])
    });
    let planes = cuts.iter().map(|cut| {
        Xml::new("ClippingPlane").with([point("Location", cut.point), direction("Direction", cut.direction)])
    });
    Xml::new("VisualizationInfo")
        .with([components])
        .with(camera)
        .with([Xml::new("ClippingPlanes").with(planes)])
}

fn component(ElementId(id): &ElementId) -> Xml {
    match is_global_id(id) && id.starts_with(['0', '1', '2', '3']) {
        true => Xml::new("Component").with_attribute("IfcGuid", id),
        false => Xml::new("Component").with([
            Xml::new("OriginatingSystem").with_text(OUR_NAME),
            Xml::new("AuthoringToolId").with_text(id),
        ]),
    }
}

fn is_global_id(id: &str) -> bool {
    id.len() == 22 && id.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c))
}

/// Makes a viewpoint fit the schema of 2.1. `listed_as` is the GUID that its topic lists it by.
pub fn as_valid(mut viewpoint: Xml, listed_as: &str) -> Xml {
    const LISTS: [&str; 6] = ["Lines", "ClippingPlanes", "Selection", "Exceptions", "Coloring", "Color"];
    version_2_0::viewpoint_as_2_1(&mut viewpoint);
    viewpoint.visit(&mut |element| match &*element.name {
        "Components" => {
            if element.find(&["Visibility"]).is_none() {
                element.child("Visibility").set_attribute("DefaultVisibility", "true");
            }
            element.sort(&["ViewSetupHints", "Selection", "Visibility", "Coloring"]);
        }
        "Component" => {
            let id = element.attribute("IfcGuid").to_owned();
            if !id.is_empty() && !is_global_id(&id) && element.text_of("AuthoringToolId").is_empty() {
                element.child("AuthoringToolId").text.clone_from(&id);
            }
            element.attributes.retain(|(name, id)| name == "IfcGuid" && is_global_id(id));
            element.sort(&["OriginatingSystem", "AuthoringToolId"]);
        }
        "Color" => {
            element.set_attribute("Color", &element.attribute("Color").trim_start_matches('#').to_uppercase())
        }
        "PerspectiveCamera" => {
            // A camera that has an aspect ratio gives its vertical angle, and 2.1 wants the horizontal one.
            let stated = number(element, "FieldOfView").unwrap_or(USUAL_FIELD_OF_VIEW).clamp(1.0, 170.0);
            let half_width =
                (stated.to_radians() / 2.0).tan() * number(element, "AspectRatio").unwrap_or(1.0);
            let degrees =
                rounded(2.0 * half_width.atan().to_degrees(), 1).clamp(MIN_FIELD_OF_VIEW, MAX_FIELD_OF_VIEW);
            element.child("FieldOfView").text = degrees.to_string();
            element.sort(&["CameraViewPoint", "CameraDirection", "CameraUpVector", "FieldOfView"]);
        }
        "OrthogonalCamera" => {
            element.sort(&["CameraViewPoint", "CameraDirection", "CameraUpVector", "ViewToWorldScale"])
        }
        _ => {}
    });
    // A list must have something in it. An empty colour may leave its own list empty.
    for _ in 0..2 {
        viewpoint.visit(&mut |element| {
            element.children.retain(|child| !(child.children.is_empty() && LISTS.contains(&&*child.name)))
        });
    }
    viewpoint.sort(&[
        "Components",
        "OrthogonalCamera",
        "PerspectiveCamera",
        "Lines",
        "ClippingPlanes",
        "Bitmap",
    ]);
    viewpoint.with_attribute("Guid", &guid_of(listed_as))
}
