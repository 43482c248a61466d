use glam::DVec3;

use super::*;
use crate::sim::PointerMode;
use crate::sim::tape::{SnapKind, TapeMeasure, TapeMode, area_within};

const FORMS: [&str; 10] = [
    "course",
    "centimetres",
    "feet",
    "inches",
    "inside-out",
    "map-coordinates",
    "mirrored",
    "no-normals",
    "z-up",
    "z-up-millimetres",
];

/// In the course's hall, whose middle is at `middle`.
struct Surveyor {
    wearer: HeadsetUser,
    middle: Vec3,
    tape: TapeMeasure,
    mode: TapeMode,
}

impl Surveyor {
    fn new(form: &str) -> Self {
        let imported = course(&format!("{form}.glb"));
        let shift =
            if form == "map-coordinates" { DVec3::new(512_345.0, 210.0, -5_403_210.0) } else { DVec3::ZERO };
        let middle = imported.model.to_local(shift).unwrap();
        let mut wearer =
            HeadsetUser::new(visiting(imported, Standpoint { feet: middle + Vec3::Z * 3.0, yaw: 0.0 }));
        wearer.sim.actor().set_pointer_mode(PointerMode::Aim);
        Self { wearer, middle, tape: TapeMeasure::default(), mode: TapeMode::Line }
    }

    fn aim(&mut self, at: Vec3) {
        self.wearer.point(self.middle + vec3(-3.0, 1.3, 2.9), self.middle + at);
        self.follow();
    }

    fn follow(&mut self) {
        self.tape.update(self.wearer.sim.visitor.aim, &self.wearer.sim.world, self.mode);
    }

    /// The length or the area that the click completes, if any.
    fn click(&mut self, at: Vec3, is_grip: bool) -> Option<f32> {
        self.aim(at);
        self.wearer.with(RIGHT, |hand| (hand.trigger, hand.grip) = (!is_grip, is_grip));
        self.follow();
        assert_eq!(self.wearer.held(RIGHT), None, "the tape picks nothing up");
        let length = self.tape.finished.as_deref().map(|corners| match corners {
            [from, to] => from.distance(*to),
            _ => area_within(corners).0,
        });
        self.wearer.with(RIGHT, |hand| (hand.trigger, hand.grip) = (false, false));
        length
    }
}

#[test]
fn the_course_measures_right_to_a_millimetre_in_every_form() {
    let mut random = fastrand::Rng::with_seed(1);
    for form in FORMS {
        let mut surveyor = Surveyor::new(form);
        let corners = [
            // The hall's floor, a doorway's head, and the crate's top.
            ([-6.0, 0.0, 6.0], [6.0, 0.0, 6.0]),
            ([-6.0, 0.0, -2.0], [-6.0, 0.0, 6.0]),
            ([-4.35, 2.0, -2.0], [-3.65, 2.0, -2.0]),
            ([-0.25, 0.5, 1.25], [0.25, 0.5, 0.75]),
        ];
        for (from, to) in corners.map(|(from, to)| (Vec3::from(from), Vec3::from(to))) {
            let mut shaky = |point: Vec3| point + (Vec3::from([(); 3].map(|()| random.f32())) - 0.5) * 0.02;
            assert_eq!(surveyor.click(shaky(from), false), None);
            let length = surveyor.click(shaky(to), false).unwrap();
            assert!((length - from.distance(to)).abs() < 0.001, "{form}: {length} from {from} to {to}");
        }
        // The hall across and along, and the back room's height through its doorway.
        for (at, expected) in [([6.0, 1.0, 4.0], 12.0), ([-1.0, 1.0, 6.0], 8.0), ([-4.1, 0.0, -2.9], 2.65)] {
            let length = surveyor.click(at.into(), true).unwrap();
            assert!((length - expected).abs() < 0.001, "{form}: {length} at {at:?}");
        }
    }
}

#[test]
fn it_snaps_to_where_a_wall_meets_the_floor_and_not_to_a_diagonal() {
    let mut surveyor = Surveyor::new("course");
    let mut snap = |at| {
        surveyor.aim(at);
        surveyor.tape.cursor.unwrap()
    };
    let edge = snap(vec3(-1.0, 0.03, -2.0));
    assert_eq!(edge.kind, SnapKind::Edge);
    assert_near(edge.point.with_x(0.0), Vec3::Z * -2.0, 1e-4);
    for on_diagonal in [vec3(3.0, 0.0, 3.0), vec3(-2.0, 0.0, 2.0)] {
        assert_eq!(snap(on_diagonal).kind, SnapKind::Face);
    }
}

#[test]
fn the_rim_of_a_sheet_with_no_thickness_has_corners() {
    let mut building = Building::floor(4.0);
    let [a, b, c, d] = [[-1.0, 1.0], [1.0, 1.0], [1.0, 2.0], [-1.0, 2.0]].map(|[x, y]| vec3(x, y, -2.0));
    building.triangles("Sheet", &[[a, b, c], [a, c, d]], 0);
    let mut wearer = HeadsetUser::new(standing(&building, Vec3::ZERO));
    wearer.sim.actor().set_pointer_mode(PointerMode::Aim);
    wearer.point(Vec3::Y * 1.3, c + vec3(0.008, -0.012, 0.0));
    let mut tape = TapeMeasure::default();
    tape.update(wearer.sim.visitor.aim, &wearer.sim.world, TapeMode::Line);
    assert_near(tape.cursor.unwrap().point, c, 1e-4);
}

#[test]
fn the_tape_measures_an_l_shaped_area_that_is_closed_at_its_first_corner_or_by_the_grip() {
    let mut surveyor = Surveyor { mode: TapeMode::Area, ..Surveyor::new("course") };
    let corners = [[-5.0, 2.0], [-3.5, 2.0], [-3.5, 3.5], [-2.0, 3.5], [-2.0, 4.5], [-5.0, 4.5]];
    let corners = corners.map(|[x, z]| vec3(x, 0.0, z));
    for is_grip in [false, true] {
        assert_eq!(corners.map(|corner| surveyor.click(corner, false)), [None; 6]);
        let area = surveyor.click(corners[0], is_grip).unwrap();
        assert!((area - (1.5 * 1.5 + 3.0)).abs() < 0.005, "{area}");
    }
}
