//! Operations are the one record of change, so they alone must be enough to undo any work and to repeat it.

use glam::vec3;
use proptest::prelude::*;

use super::*;
use crate::document::{Direction, Origin};
use crate::layout::tests::{arbitrary_edit, seeded};
use crate::layout::{ElementRef, Operation};

const NAMES: [&str; 4] = ["Table", "Chair", "Chair (2)", "Chair copy"];

/// How a layout names each piece of the flat's furniture.
fn elements(computer: &Computer) -> Vec<ElementRef> {
    let desk = computer.open();
    let (world, arrangement) = (desk.walkthrough.world(), desk.visit().arrangement());
    (0..world.scene.object_count())
        .map(|object| arrangement.element_ref(world, world.scene.element_of(object)))
        .collect()
}

fn state(desk: &Desk) -> impl PartialEq + std::fmt::Debug + use<> {
    (desk.layout().clone(), desk.furniture(), desk.visit().frame().measurements(desk.layout()))
}

/// One of the things that a person does by hand or from the menu.
fn act(desk: &mut Desk, (action, which, x): (u8, usize, f32)) {
    let name = NAMES[which];
    desk.select(name);
    match action {
        0 if desk.at(name).is_some() => desk.drag(name, vec3(x, 0.0, -0.7), &SLIDE),
        1 if desk.at(name).is_some() => desk.drag(name, vec3(x, 0.4, 0.0), &PointerTool::DRAG),
        2 => desk.run(adding::duplicate(Subject::Selected)),
        3 => desk.run(edits::hide(Subject::Selected)),
        4 => desk.run(edits::reset(Subject::Selected)),
        5 => desk.run(layouts::copy()),
        6 => desk.run(layouts::remove(desk.layout().current.clone())),
        7 => desk.measure(vec3(x, 2.0, -4.0), vec3(-4.0, 2.0, x)),
        8 => desk.run(edits::reset_all()),
        _ => desk.run(views::keep()),
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn any_work_can_be_undone_step_by_step_and_redone_and_comes_back_from_its_file(
        actions in prop::collection::vec((0..10u8, 0..NAMES.len(), -1.0f32..1.0), 8),
    ) {
        let computer = Computer::with(&flat());
        let mut desk = computer.open();
        let mut stages = vec![state(&desk)];
        for action in actions {
            let before = desk.layout().clone();
            act(&mut desk, action);
            stages.extend((*desk.layout() != before).then(|| state(&desk)));
        }
        let undone = stages.iter().rev().skip(1).map(|stage| (undo::undo(), stage));
        for (command, stage) in undone.chain(stages[1..].iter().map(|stage| (undo::redo(), stage))) {
            desk.run(command);
            prop_assert_eq!(&state(&desk), stage);
        }
        drop(desk);
        let desk = computer.open();
        prop_assert_eq!(&state(&desk), &stages[stages.len() - 1]);
        prop_assert!(!desk.told().contains("layout"), "{}", desk.told());
    }

    #[test]
    fn random_operations_that_are_all_undone_leave_the_world_as_it_began(seeds in prop::collection::vec(any::<u64>(), 40)) {
        let computer = Computer::with(&flat());
        let (elements, mut desk) = (elements(&computer), computer.open());
        let start = state(&desk);
        for seed in seeds {
            desk.run(arbitrary_edit(&elements, seed));
        }
        prop_assert_ne!(&state(&desk), &start);
        while desk.visit().document().has_step(Direction::Undo) {
            desk.run(undo::undo());
        }
        prop_assert_eq!(state(&desk), start);
    }

    #[test]
    fn operations_that_are_sent_as_text_to_a_second_walkthrough_give_the_same_world(
        steps in prop::collection::vec((0..20u8, 0..NAMES.len(), -1.0f32..1.0, any::<u64>()), 16),
    ) {
        let computer = Computer::with(&flat());
        let mut options = computer.options();
 options.opening.layouts_folder = None;
 let unsaved = || Desk::open(&computer.source(Computer::MODEL), options.clone());
        let (elements, mut first, mut second) = (elements(&computer), unsaved(), unsaved());
        first.visit_mut().document_mut().changes_to_share();
        for (action, which, x, seed) in steps {
            match action {
                0..10 => act(&mut first, (action, which, x)),
                10..12 => first.run(undo::undo()),
                12 => first.run(undo::redo()),
                _ => first.run(arbitrary_edit(&elements, seed)),
            }
            first.visit_mut().bring_to_rest().unwrap();
            first.frames(1, Mouse::default());
            for change in first.visit_mut().document_mut().changes_to_share() {
                let sent: Vec<Operation> = serde_json::from_str(&serde_json::to_string(&change.operations).unwrap()).unwrap();
                second.visit_mut().document_mut().apply(&sent, Origin::Meeting).unwrap();
            }
            second.frames(1, Mouse::default());
            prop_assert_eq!(state(&second), state(&first));
        }
    }
}
