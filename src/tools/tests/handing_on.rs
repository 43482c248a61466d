//! What the builder is given, and what has changed, by mouse.

use super::*;
use crate::ifc_file::IfcFile;
use crate::tools::share;
use crate::ui::{Group, WindowRequest};

const MODEL: &str = "project/Mill House.ifc";

fn cottage() -> IfcFile {
    let mut file = IfcFile::new();
    file.furnish();
    file
}

fn open(computer: &Computer) -> Desk {
    computer.write(MODEL, cottage().text());
    let options = WalkthroughOptions { at: Some(DVec3::new(2.0, 0.0, -1.0)), ..computer.options() };
    Desk::open(&computer.source(MODEL), options)
}

fn saved_names(desk: &Desk) -> Vec<String> {
    desk.saved_documents().iter().map(|path| path.file_name().unwrap().to_str().unwrap().into()).collect()
}

#[test]
fn the_toolbar_has_few_buttons_and_each_task_opens_its_own_tools() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    let tools = ["Dollhouse", "Build", "Quantities", "Share"].map(|name| format!("Toolbar: {name}"));
    for (task, own) in Group::TASKS.iter().zip(&tools) {
        desk.click_on(&format!("Toolbar: {}", task.name));
        let labels = desk.labels();
        assert_eq!(Vec::from_iter(tools.iter().filter(|tool| labels.contains(tool))), [own]);
        assert!(labels.len() < 20, "{labels:?}");
    }
    desk.click_on("Toolbar: Wheelchair");
    assert_eq!(desk.visitor().body(), crate::sim::Body::WHEELCHAIR);
    desk.click_on("Toolbar: Menu");
    assert!(!desk.labels().contains(&"Rink".into()));
    desk.click_on("Toolbar: Open");
    assert!(desk.labels().contains(&"Rink".into()));
}

#[test]
fn a_typed_price_gives_a_total_and_files_are_named_for_what_they_are() {
    let computer = Computer::with(&flat());
    let mut desk = open(&computer);
    desk.choose(&["Toolbar: Check", "Toolbar: Quantities", "Furniture", "Sofa", "Price"]);
    desk.type_text("£1,250.50\n");
    desk.choose(&["Toolbar: Change", "Toolbar: Layouts", "Copy"]);
    desk.choose(&["Toolbar: Hand on", "Toolbar: Share", "Quantities, as CSV", "More drawings…", "Revision"]);
    desk.type_text("P02\n");
    desk.choose(&["Plans, as DXF", "Toolbar: Look", "Toolbar: Dollhouse", "Vertical section"]);
    desk.choose(&["Save this section, as SVG"]);
    let stem = format!("Mill House - {}", desk.layout().shown().name);
    assert_eq!(
        saved_names(&desk),
        ["Plans.dxf", "Quantities.csv", "Section.svg"].map(|own| format!("{stem} - {own}"))
    );
    let texts = Vec::from_iter(desk.saved_documents().iter().map(|path| fs::read_to_string(path).unwrap()));
    assert!(texts[0].contains("P02") && texts[2].contains("P02"));
    assert!(texts[1].replace(',', ".").ends_with("1250.5\r\n"), "{}", texts[1]);
}

#[test]
fn save_as_writes_where_the_user_says_but_never_over_the_model() {
    let computer = Computer::with(&flat());
    let mut desk = open(&computer);
    desk.choose(&["Toolbar: Hand on", "Toolbar: Share", "Save As…"]);
    for name in ["project/for Ana.ifc", MODEL] {
        desk.run(share::save(share::Handout::Ifc));
        let Some(WindowRequest::FileDialog(request, _, suggestion)) = desk.window.requests.pop() else {
            panic!("the user was not asked")
        };
        assert_eq!(suggestion.as_deref(), Some("Mill House - Model.ifc"));
        desk.run((request.then)(computer.path(name)));
    }
    desk.assert_told("never written over");
    assert!(fs::read_to_string(computer.path("project/for Ana.ifc")).unwrap().contains("'Sofa'"));
    assert_eq!(fs::read_to_string(computer.path(MODEL)).unwrap(), cottage().text());
    assert_eq!(saved_names(&desk), [""; 0]);
}

#[test]
fn a_new_export_is_compared_with_the_last_and_flipped_in_place() {
    let computer = Computer::with(&flat());
    let mut desk = open(&computer);
    let mut export = cottage();
    export.element("IFCCOLUMN", "Post", [1.0, 1.0, 0.0], [1.2, 1.2, 2.45]);
    computer.write(MODEL, export.text());
    desk.until(|desk| desk.told().contains("Compare"));
    desk.choose(&["The export before", "Post"]);
    let to_post = Vec3::new(1.1, 0.0, -1.1) - desk.visitor().feet();
    assert!(crate::math::wrap_angle(crate::math::yaw_of(to_post) - desk.visitor().camera.yaw).abs() < 0.3);
    assert!(desk.walkthrough.presentation.redline.is_some());
    desk.choose(&["Before", "After", "Save as BCF"]);
    desk.until(|desk| saved_names(desk) == ["Mill House - What has changed.bcf"]);
    desk.choose(&["Stop comparing"]);
    assert!(desk.walkthrough.presentation.redline.is_none());
}

#[test]
fn two_alternatives_are_compared() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.choose(&["Toolbar: Change", "Toolbar: Layouts", "Copy", "Close"]);
    desk.drag("Chair", Vec3::NEG_Z, &SLIDE);
    desk.choose(&["Toolbar: Check", "Toolbar: Compare", "Layout 1", "Chair"]);
    assert!(!desk.labels().contains(&"Table".into()));
}

#[test]
fn a_wall_that_only_makes_room_for_a_new_window_is_listed_and_not_coloured() {
    let computer = Computer::with(&flat());
    let export = |is_later: bool| {
        let mut file = cottage();
        let screen = file.element("IFCWALL", "Screen", [0.5, 1.4, 0.0], [3.0, 1.5, 2.45]);
        file.element("IFCCOLUMN", "Post", [3.5, 2.5, 0.0], [if is_later { 3.8 } else { 3.7 }, 2.7, 2.45]);
        if is_later {
            file.opening(&screen, [1.0, 1.3, 1.0], [2.0, 1.6, 2.0]);
            file.element("IFCWINDOW", "Hatch", [1.0, 1.44, 1.0], [2.0, 1.46, 2.0]);
        }
        computer.write(MODEL, file.text());
    };
    export(false);
    let mut desk = Desk::open(&computer.source(MODEL), computer.options());
    export(true);
    desk.until(|desk| desk.told().contains("Compare"));
    desk.choose(&["The export before", "Screen"]);
    let (scene, redline) = (&desk.walkthrough.world().scene, desk.walkthrough.presentation.redline.as_ref());
    let mut coloured = Vec::from_iter(redline.unwrap().tints.keys().map(|&own| &*scene.element(own).name));
    coloured.sort_unstable();
    assert_eq!(coloured, ["Hatch", "Post"]);
}
