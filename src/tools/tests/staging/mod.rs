//! The Stage tool, and the lamps that it hangs.

mod rules;

use glam::vec3;

use super::*;
use crate::ifc_file::IfcFile;
use crate::layout::{AdditionSource, FinishTarget, RoomSurface, RoomUse, Style};
use crate::model::ElementId;
use crate::tools::{lamps, staging};

const MODEL: &str = "project/home.ifc";

fn open(computer: &Computer, file: &IfcFile, at: DVec3) -> Desk {
    computer.write(MODEL, file.text());
    Desk::open(&computer.source(MODEL), WalkthroughOptions { at: Some(at), ..computer.options() })
}

/// A living room with a sofa of its own, and a bathroom with a WC.
fn cottage(computer: &Computer) -> Desk {
    let mut file = IfcFile::new();
    file.furnish();
    open(computer, &file, DVec3::new(1.5, 0.0, -1.0))
}

impl Desk {
    /// Each piece that the library gave, by the library's name for it.
    fn pieces(&self) -> Vec<(String, crate::model::ObjectId)> {
        let additions = self.layout().shown().additions.iter();
        let from_library = additions.filter_map(|own| match &own.from {
            AdditionSource::Library(name) => Some((name.clone(), self.object(&own.name)?)),
            _ => None,
        });
        from_library.collect()
    }

    fn count(&self, word: &str) -> usize {
        self.pieces().iter().filter(|(name, _)| name.to_lowercase().contains(word)).count()
    }

    fn room(&self, name: &str) -> ElementId {
        let rooms = &self.walkthrough.world().scene.building.rooms;
        rooms.iter().find(|room| room.name == name).unwrap().id.clone()
    }
}

#[test]
fn one_click_fills_in_round_the_file_s_furniture_is_saved_and_is_one_undo() {
    let computer = Computer::with(&flat());
    let mut desk = cottage(&computer);
    let (before, sofa) = (desk.furniture(), desk.at("Sofa"));
    desk.press("stage");
    desk.click_on("Stage the whole building");
    desk.until(|desk| !desk.pieces().is_empty());
    desk.assert_told("2 rooms have");
    assert_eq!((desk.at("Sofa"), desk.count("sofa"), desk.count("toilet")), (sofa, 0, 0));
    assert_eq!(desk.count("basin"), 1, "{:?}", desk.pieces());
    assert!(desk.count("television") == 1 && desk.count("picture") > 0, "{:?}", desk.pieces());
    let scene = &desk.walkthrough.world().scene;
    for room in &scene.building.rooms {
        assert!(scene.lamps().any(|lamp| room.contains(lamp.position)), "{} is dark", room.name);
    }
    assert!(desk.layout().shown().finishes.len() >= 4);

    let staged = desk.furniture();
    desk.run(undo::undo());
    assert_eq!((desk.furniture(), desk.layout().shown().finishes.len()), (before, 0));
    desk.run(undo::redo());
    drop(desk);
    assert_eq!(cottage(&computer).furniture(), staged);
}

#[test]
fn another_try_and_another_style_replace_all_but_what_the_user_has_moved() {
    let computer = Computer::with(&flat());
    let mut desk = cottage(&computer);
    desk.run(staging::stage(None));
    let first = desk.layout().shown().clone();
    desk.run(staging::stage(None));
    assert_eq!(desk.layout().shown().additions, first.additions, "the same seed gives the same");

    let basin = first.additions.iter().find(|own| own.name.to_lowercase().contains("basin")).unwrap();
    desk.select(&basin.name);
    let foot = Stance::of(desk.walkthrough.world(), desk.object(&basin.name).unwrap()).foot;
    desk.run(stance::move_to((foot + vec3(0.0, 0.01, 0.0)).into()));
    let moved = desk.at(&basin.name);
    desk.run(staging::another());
    assert_ne!(desk.layout().shown().additions, first.additions);

    let mut looks = Vec::new();
    for style in Style::ALL {
        desk.run(staging::choose_style(style));
        let shown = desk.layout().shown();
        assert!(shown.additions.iter().all(|own| own.style == Some(style) || own.id == basin.id));
        let look = Vec::from_iter(shown.finishes.iter().map(|own| own.title()));
        assert!(!looks.contains(&look), "{style:?} has another style's finishes");
        looks.push(look);
        assert_eq!((desk.at(&basin.name), desk.count("basin")), (moved, 1));
    }
}

#[test]
fn a_room_s_use_can_be_corrected_and_only_that_room_is_staged() {
    let (computer, mut file) = (Computer::with(&flat()), IfcFile::new());
    file.element("IFCSLAB", "Slab", [-0.2, -0.2, -0.2], [7.0, 3.2, 0.0]);
    file.shell();
    let mut desk = open(&computer, &file, DVec3::new(3.0, 0.0, -1.5));
    desk.run(staging::set_use(desk.room("Living room"), RoomUse::Bedroom));
    assert_eq!((desk.count(" bed"), desk.count("sofa"), desk.count("toilet")), (1, 0, 0));
    desk.run(staging::stage(None));
    assert_eq!((desk.count(" bed"), desk.count("sofa"), desk.count("toilet")), (1, 0, 1));
}

#[test]
fn a_room_that_has_its_own_floor_gets_no_finish_for_the_slab_in_its_doorway() {
    let (computer, mut file) = (Computer::with(&flat()), IfcFile::new());
    file.furnish();
    let lino = file.block([0.0; 3], [4.0, 3.0, 0.02]);
    file.colour(&lino, "Red", [0.6, 0.2, 0.15, 1.0]);
    file.made_of("IFCCOVERING", "Floor", &[lino]);
    let mut desk = open(&computer, &file, DVec3::new(1.5, 0.02, -1.0));
    desk.press("stage");
    desk.click_on("Stage the whole building");
    desk.until(|desk| !desk.pieces().is_empty());
    let floors = desk.layout().shown().finishes.iter().filter_map(|own| match own.on {
        FinishTarget::Room { point, surface: RoomSurface::Floor } => Some(point.x > 4.0),
        _ => None,
    });
    assert_eq!(Vec::from_iter(floors), [true], "only the bathroom's floor is bare");
}

#[test]
fn a_lamp_waits_for_dusk_and_can_be_switched_dimmed_and_warmed() {
    let computer = Computer::with(&flat());
    let mut desk = computer.open();
    desk.run(adding::add(NewPiece::Library("Floor lamp".into()), Spot::Ahead));
    let lamp = |desk: &Desk| *desk.walkthrough.world().scene.lamps().last().unwrap();
    let made = lamp(&desk);
    assert!(made.waits_for_dusk && made.candela.min_element() > 0.0);

    desk.run(lamps::set(|lamp| (lamp.on, lamp.level) = (Some(true), 0.5)));
    assert!(!lamp(&desk).waits_for_dusk && lamp(&desk).candela.abs_diff_eq(made.candela / 2.0, 1e-3));
    desk.run(lamps::set(|lamp| lamp.warmth = Some(2000.0)));
    let warm = lamp(&desk).candela;
    assert!(warm.z / warm.x < 0.5 * made.candela.z / made.candela.x, "{warm}");
    desk.run(lamps::set(|lamp| lamp.on = Some(false)));
    assert_eq!(lamp(&desk).candela, Vec3::ZERO);
    desk.run(undo::undo());
    drop(desk);
    assert_eq!(lamp(&computer.open()).candela, warm);
}
