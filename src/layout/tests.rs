use std::path::Path;

use glam::{DQuat, DVec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::entries::FinishTarget;
use super::*;
use crate::model::ElementId;
use crate::store;

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..ProptestConfig::default()
    }
}

pub fn sample(version: u64) -> Layout {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/data/saved/layout-v{version}.json"));
    store::read(&path).unwrap().unwrap()
}

/// Any operation on a layout and these elements, short of reading the model again. Ids come from a few, so that
/// operations meet each other's entries, and some are refused.
pub fn arbitrary_operation(layout: &Layout, elements: &[ElementRef], seed: u64) -> Operation {
    fn edit<T: Entry>(random: &mut fastrand::Rng, entry: T) -> ListEdit<T> {
        match random.u8(..4) {
            0 => ListEdit::remove(&entry),
            _ => ListEdit::Put { entry: Box::new(entry), index: random.bool().then(|| random.usize(..3)) },
        }
    }
    let random = &mut fastrand::Rng::with_seed(seed);
    let alternative = random.choice(&layout.alternatives).unwrap().id.clone();
    let (id, name) = (format!("id-{}", random.u8(..4)), format!("Name {}", random.u8(..6)));
    let element = random.choice(elements).unwrap().clone();
    let [point, other] =
        [(); 2].map(|()| DVec3::new(random.f64() * 6.0 - 3.0, 0.4, random.f64() * 3.0 - 3.0));
    let to = Placement {
        position: point,
        rotation: DQuat::from_rotation_y(other.x),
        hidden: random.u8(..5) == 0,
        fixed: random.u8(..5) == 0,
    };
    match random.u8(..16) {
        0..4 => Operation::Move { alternative, edit: edit(random, Move { element, to }) },
        4..7 => {
            let (name, id) =
                (format!("{} {id}", element.name), ElementId(format!("{}{id}", Addition::ID_PREFIX)));
            let addition = Addition { id, name, from: AdditionSource::CopyOf(element), to, size: None };
            Operation::Addition { alternative, edit: edit(random, addition) }
        }
        7 => {
            let finish = Finish {
                id,
                on: FinishTarget::Material(name),
                colour: Some(point.abs().as_vec3()),
                surface: None,
            };
            Operation::Finish { alternative, edit: edit(random, finish) }
        }
        8 => Operation::Measurement {
            alternative,
            edit: edit(random, Measurement { id, from: point, to: other }),
        },
        9 => Operation::Rename { alternative, name },
        10 => Operation::Show { alternative },
        11 => Operation::Alternative(edit(random, Alternative { id, name, ..layout.shown().clone() })),
        12 => {
            let viewpoint = Viewpoint {
                id,
                name,
                feet: point,
                facing: other.x,
                pitch: 0.0,
                flying: false,
                sun: None,
                appearance: None,
            };
            Operation::Viewpoint(edit(random, viewpoint))
        }
        13 => Operation::Note(edit(
            random,
            Note { id, title: name, elements: vec![element], ..Note::default() },
        )),
        14 => {
            let linked = LinkedModel { id, file: name, hidden: to.hidden, import: ImportSettings::default() };
            Operation::LinkedModel(edit(random, linked))
        }
        _ => Operation::SetSun(Some(Sun { latitude: Some(other.x * 40.0), ..Sun::default() })),
    }
}

fn elements() -> Vec<ElementRef> {
    sample(2).shown().moves.iter().map(|moved| moved.element.clone()).collect()
}

fn applied(layout: &mut Layout, operation: Operation) -> Option<Applied> {
    Some(Applied { inverse: layout.apply(operation.clone()).ok()?, operation })
}

#[test]
fn version_1_becomes_what_version_2_says_of_the_same_work() {
    let (old, new) = (sample(1), sample(2));
    let without_finishes =
        |alternative: &Alternative| Alternative { finishes: Vec::new(), ..alternative.clone() };
    assert_eq!(old.alternatives, new.alternatives.iter().map(without_finishes).collect::<Vec<_>>());
    assert_eq!((&old.current, &old.viewpoints[0].feet), (&new.current, &new.viewpoints[0].feet));
    let shown = old.shown();
    let counts = [
        shown.moves.len(),
        shown.additions.len(),
        shown.measurements.len(),
        shown.import.movable_points.len(),
    ];
    assert_eq!((&*shown.name, counts), ("By the wall", [2, 2, 1, 1]));
}

#[test]
fn two_windows_that_together_pass_the_limit_of_additions_each_keep_their_own() {
    let addition = |number: usize| Operation::Addition {
        alternative: Layout::default().current,
        edit: ListEdit::put(Addition {
            id: ElementId(format!("added-{number}")),
            name: format!("Stool {number}"),
            from: AdditionSource::File("stool.glb".into()),
            to: Placement::default(),
            size: None,
        }),
    };
    let mut saved = Layout::default();
    (1..MOST_ADDITIONS).for_each(|number| drop(saved.apply(addition(number)).unwrap()));
    let mut ours = saved.clone();
    saved.apply(addition(1000)).unwrap();
    let theirs = saved.shown().additions.clone();
    assert!(saved.apply(addition(1001)).unwrap_err().to_string().contains("at most 500"));
    let changes = [applied(&mut ours, addition(2000)).unwrap()];
    saved.replay(&changes, &ours);
    assert_eq!((saved.shown(), &saved.alternatives[1].additions), (ours.shown(), &theirs));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_operation_is_refused_whole_or_is_taken_back_by_its_inverse(seeds in prop::collection::vec(any::<u64>(), 40)) {
        let (mut layout, elements, mut stages) = (sample(2), elements(), Vec::new());
        for seed in seeds {
            let (before, operation) = (layout.clone(), arbitrary_operation(&layout, &elements, seed));
            match layout.apply(operation) {
                Ok(inverse) => stages.push((before, serde_json::to_string(&inverse).unwrap())),
                Err(_) => prop_assert_eq!(&layout, &before),
            }
            prop_assert!(layout.clone().check().is_ok());
        }
        for (before, inverse) in stages.into_iter().rev() {
            layout.apply(serde_json::from_str(&inverse).unwrap()).unwrap();
            prop_assert_eq!(&layout, &before);
        }
    }

    #[test]
    fn whatever_two_windows_do_in_turn_the_file_has_each_ones_newest_work(steps in prop::collection::vec((0..2usize, 0..5u8), 20)) {
        let mut saved = sample(1);
        let mut windows = [saved.clone(), saved.clone()];
        for (i, (window, step)) in steps.into_iter().enumerate() {
            let ours = &mut windows[window];
            let (alternative, place) = (ours.current.clone(), DVec3::X * i as f64);
            let operations = match step {
                0 => vec![Operation::Measurement { alternative, edit: ListEdit::put(Measurement { id: new_id(), from: DVec3::ZERO, to: place }) }],
                1 => ours.branch(ours.shown().clone()),
                2 => vec![Operation::Show { alternative: ours.alternatives[i % ours.alternatives.len()].id.clone() }],
                _ => {
                    let moved = Move { element: elements().remove(0), to: Placement { position: place, ..Placement::default() } };
                    vec![Operation::Move { alternative, edit: ListEdit::put(moved) }]
                }
            };
            let changes: Vec<_> = operations.into_iter().map(|operation| applied(ours, operation).unwrap()).collect();
            saved.replay(&changes, ours);
            prop_assert!(saved.clone().check().is_ok());
            prop_assert_eq!(&saved.current, &ours.current);
            for ours in windows.iter().flat_map(|window| &window.alternatives) {
                let kept = || saved.alternatives.iter();
                prop_assert!(ours.measurements.iter().all(|line| kept().any(|known| known.measurements.contains(line))));
                prop_assert!(ours.moves.iter().filter(|moved| !moved.to.fixed).all(|moved| kept().any(|known| known.moves.contains(moved))));
            }
        }
    }
}
