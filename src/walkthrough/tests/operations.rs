//! Operations are the one record of change, so they alone must be enough to undo any work and to repeat it.

use glam::vec3;
use proptest::prelude::*;

use super::*;
use crate::layout::tests::{arbitrary_operation, seeded};
use crate::layout::{AdditionSource, ElementRef};

const NAMES: [&str; 4] = ["Table", "Chair", "Chair (2)", "Chair copy"];

/// How a layout names each piece of the flat's furniture.
fn elements(computer: &Computer) -> Vec<ElementRef> {
    let mut desk = computer.open();
    let Walkthrough { arrangement, editor, sim, .. } = &mut desk.walkthrough;
    let element = |object| match arrangement.source_of(editor.layout(), &sim.world, object).unwrap().0 {
        AdditionSource::CopyOf(element) => element,
        other => panic!("{other:?} is no part of the flat"),
    };
    (0..sim.world.scene.object_count()).map(element).collect()
}

fn state(desk: &Desk) -> impl PartialEq + std::fmt::Debug + use<> {
    (desk.layout().clone(), desk.furniture(), desk.walkthrough.arrangement.frame.measurements(desk.layout()))
}

/// One of the things that a person does by hand or from the menu.
fn act(desk: &mut Desk, (action, which, x): (u8, usize, f32)) {
    let name = NAMES[which];
    desk.select(name);
    match action {
        0 if desk.at(name).is_some() => desk.drag(name, vec3(x, 0.0, -0.7), Tool::Slide),
        1 if desk.at(name).is_some() => desk.drag(name, vec3(x, 0.4, 0.0), Tool::Drag),
        2 => desk.command(Edit::Duplicate(Subject::Selected)),
        3 => desk.command(Edit::Hide(Subject::Selected)),
        4 => desk.command(Edit::Reset(Subject::Selected)),
        5 => desk.command(Edit::CopyAlternative),
        6 => desk.command(Edit::RemoveAlternative),
        7 => desk.measure(vec3(x, 2.0, -4.0), vec3(-4.0, 2.0, x)),
        8 => desk.command(Edit::ResetAll),
        _ => desk.command(Edit::AddViewpoint),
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
        let undone = stages.iter().rev().skip(1).map(|stage| (ReviewCommand::Undo, stage));
        for (command, stage) in undone.chain(stages[1..].iter().map(|stage| (ReviewCommand::Redo, stage))) {
            desk.command(command);
            prop_assert_eq!(&state(&desk), stage);
        }
        drop(desk);
        let desk = computer.open();
        prop_assert_eq!(&state(&desk), &stages[stages.len() - 1]);
        prop_assert!(!desk.told.contains("layout"), "{}", desk.told);
    }

    #[test]
    fn random_operations_that_are_all_undone_leave_the_world_as_it_began(seeds in prop::collection::vec(any::<u64>(), 40)) {
        let computer = Computer::with(&flat());
        let (elements, mut desk) = (elements(&computer), computer.open());
        let start = state(&desk);
        for seed in seeds {
            desk.command(Edit::Apply(vec![arbitrary_operation(desk.layout(), &elements, seed)]));
        }
        prop_assert_ne!(&state(&desk), &start);
        while desk.walkthrough.editor.history().can_undo() {
            desk.command(ReviewCommand::Undo);
        }
        prop_assert_eq!(state(&desk), start);
    }

    #[test]
    fn operations_that_are_sent_as_text_to_a_second_walkthrough_give_the_same_world(
        steps in prop::collection::vec((0..20u8, 0..NAMES.len(), -1.0f32..1.0, any::<u64>()), 16),
    ) {
        let computer = Computer::with(&flat());
        let unsaved = || Desk::open(&computer.source(Computer::MODEL), WalkthroughOptions { layouts_folder: None, ..computer.options() });
        let (elements, mut first, mut second) = (elements(&computer), unsaved(), unsaved());
        for (action, which, x, seed) in steps {
            match action {
                0..10 => act(&mut first, (action, which, x)),
                10..12 => first.command(ReviewCommand::Undo),
                12 => first.command(ReviewCommand::Redo),
                _ => first.command(Edit::Apply(vec![arbitrary_operation(first.layout(), &elements, seed)])),
            }
            first.walkthrough.bring_to_rest();
            first.frames(1, Mouse::default());
            let sent = serde_json::to_string(&std::mem::take(&mut first.operations)).unwrap();
            second.command(Edit::Apply(serde_json::from_str::<Vec<Operation>>(&sent).unwrap()));
            prop_assert_eq!(state(&second), state(&first));
        }
    }
}
