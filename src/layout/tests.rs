use std::path::Path;

use glam::{DQuat, DVec3};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::model::ElementId;
use crate::store;
use crate::ui::Action;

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

/// Makes any change that does not make the building again. Ids come from a few, so that changes meet each other's
/// entries, and some changes are refused.
fn change_at_random(layout: &mut Layout, elements: &[ElementRef], seed: u64) {
    fn put_or_remove<T: Entry>(random: &mut fastrand::Rng, list: &mut List<T>, entry: T) {
        if random.u8(..4) == 0 { list.remove(entry.id()) } else { list.put(entry) }
    }
    let random = &mut fastrand::Rng::with_seed(seed);
    let chosen = layout.alternatives[random.usize(..layout.alternatives.len())].id.clone();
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
    let alternative = layout.alternatives.get_mut(&chosen).unwrap();
    match random.u8(..15) {
        0..4 => put_or_remove(random, &mut alternative.moves, Move { element, to }),
        4..7 => {
            let (name, id) =
                (format!("{} {id}", element.name), ElementId(format!("{}{id}", Addition::ID_PREFIX)));
            let addition = Addition::new(id, name, AdditionSource::CopyOf(element), to);
            put_or_remove(random, &mut alternative.additions, addition)
        }
        7 => {
            let colour = Some((point.abs() / 3.0).as_vec3());
            let finish = Finish {
                id: id.into(),
                on: FinishTarget::Material(name),
                colour,
                surface: None,
                staged: false,
            };
            put_or_remove(random, &mut alternative.finishes, finish)
        }
        8 => put_or_remove(random, &mut alternative.measurements, Measurement::line(id.into(), point, other)),
        9 => alternative.name = name,
        10 => layout.current = chosen,
        11 => {
            let copy = Alternative { id: id.into(), name, ..alternative.clone() };
            put_or_remove(random, &mut layout.alternatives, copy)
        }
        12 => {
            let (pitch, flying, sun, appearance) = Default::default();
            let viewpoint = Viewpoint {
                camera: None,
                id: id.into(),
                name,
                feet: point,
                facing: other.x,
                pitch,
                flying,
                sun,
                appearance,
            };
            put_or_remove(random, &mut layout.viewpoints, viewpoint)
        }
        13 => put_or_remove(
            random,
            &mut layout.notes,
            Note { id: id.into(), title: name, elements: vec![element], ..Note::default() },
        ),
        _ => layout.sun = Some(Sun { latitude: Some(other.x * 40.0), ..Sun::default() }),
    }
}

pub fn arbitrary_edit(elements: &[ElementRef], seed: u64) -> Action {
    let elements = elements.to_vec();
    Action::edit("anything", move |layout| {
        change_at_random(layout, &elements, seed);
        Ok(())
    })
}

fn elements() -> Vec<ElementRef> {
    sample(2).shown().moves.iter().map(|moved| moved.element.clone()).collect()
}

/// Makes a change, and returns its operations.
fn edited(layout: &mut Layout, change: impl FnOnce(&mut Layout)) -> Result<Vec<Operation>> {
    let mut changed = layout.clone();
    change(&mut changed);
    let changed = layout.with(&layout.operations_to(&changed))?;
    Ok(std::mem::replace(layout, changed).operations_to(layout))
}

#[test]
fn version_1_becomes_what_version_2_says_of_the_same_work() {
    let (old, new) = (sample(1), sample(2));
    let without_finishes =
        |alternative: &Alternative| Alternative { finishes: List::default(), ..alternative.clone() };
    assert_eq!(old.alternatives, new.alternatives.iter().map(without_finishes).collect::<List<_>>());
    assert_eq!((&old.current, &old.viewpoints[0].feet), (&new.current, &new.viewpoints[0].feet));
    let shown = old.shown();
    let counts =
        [shown.moves.len(), shown.additions.len(), shown.measurements.len(), shown.import.movable.len()];
    assert_eq!((&*shown.name, counts), ("By the wall", [2, 2, 1, 1]));
}

#[test]
fn two_windows_that_together_pass_the_limit_of_additions_each_keep_their_own() {
    let stool = |number: usize| {
        let (id, from) = (ElementId(format!("added-{number}")), AdditionSource::File("stool.glb".into()));
        Addition::new(id, format!("Stool {number}"), from, Placement::default())
    };
    let add = |layout: &mut Layout, number| {
        edited(layout, |layout| layout.shown_mut().additions.put(stool(number)))
    };
    let mut saved = Layout::default();
    saved.shown_mut().additions = (1..Addition::MOST).map(stool).collect();
    let mut ours = saved.clone();
    add(&mut saved, 30_000).unwrap();
    let theirs = saved.shown().additions.clone();
    assert!(add(&mut saved, 30_001).unwrap_err().to_string().contains("at most 20000"));
    let changes = add(&mut ours, 40_000).unwrap();
    let saved = saved.replay(&changes, &ours).unwrap();
    assert_eq!((saved.shown(), &saved.alternatives[1].additions), (ours.shown(), &theirs));
}

#[test]
fn undoing_a_change_keeps_the_text_that_it_had_turned_into_a_comment() {
    let retitled = |layout: &Layout, title: &str| {
        let note = Note { title: title.into(), ..layout.notes[0].clone() };
        layout.operations_to(&Layout { notes: List::from_iter([note]), ..layout.clone() })
    };
    let start = Layout { notes: List::from_iter([Note::default()]), ..Layout::default() };
    let first = start.with(&retitled(&start, "First")).unwrap();
    let second = first.with(&retitled(&start, "Second")).unwrap();
    let third = second.with(&retitled(&second, "Third")).unwrap();
    let (undone, _) = third.without(&Vec::from_iter(&first.operations_to(&second)));
    assert!(undone.notes[0].title == "Third" && undone.notes[0].comments[0].text.ends_with("First"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn an_operation_is_refused_whole_or_is_taken_back_by_its_inverse(seeds in prop::collection::vec(any::<u64>(), 40)) {
        let (mut layout, elements, mut stages) = (sample(2), elements(), Vec::new());
        for seed in seeds {
            let before = layout.clone();
            match edited(&mut layout, |layout| change_at_random(layout, &elements, seed)) {
                Ok(operations) => stages.push((before, serde_json::to_string(&operations).unwrap())),
                Err(_) => prop_assert_eq!(&layout, &before),
            }
            prop_assert!(layout.check().is_ok());
        }
        for (before, operations) in stages.into_iter().rev() {
            let operations: Vec<Operation> = serde_json::from_str(&operations).unwrap();
            layout = layout.without(&Vec::from_iter(&operations)).0;
            prop_assert_eq!(&layout, &before);
        }
    }

    #[test]
    fn whatever_two_windows_do_in_turn_the_file_has_each_ones_newest_work(steps in prop::collection::vec((0..2usize, 0..5u8), 20)) {
        let mut saved = sample(1);
        let mut windows = [saved.clone(), saved.clone()];
        for (i, (window, step)) in steps.into_iter().enumerate() {
            let ours = &mut windows[window];
            let place = DVec3::X * i as f64;
            let changes = edited(ours, |layout| match step {
                0 => layout.shown_mut().measurements.put(Measurement::line(new_id(), DVec3::ZERO, place)),
                1 => layout.branch(layout.shown().clone()),
                2 => layout.current = layout.alternatives[i % layout.alternatives.len()].id.clone(),
                _ => layout.shown_mut().moves.put(Move { element: elements().remove(0), to: Placement { position: place, ..Placement::default() } }),
            });
            saved = saved.replay(&changes.unwrap(), ours).unwrap();
            prop_assert!(saved.check().is_ok());
            prop_assert_eq!(&saved.current, &ours.current);
            for ours in windows.iter().flat_map(|window| &window.alternatives) {
                let kept = || saved.alternatives.iter();
                prop_assert!(ours.measurements.iter().all(|line| kept().any(|known| known.measurements.get(&line.id) == Some(line))));
                prop_assert!(ours.moves.iter().filter(|moved| !moved.to.fixed).all(|moved| kept().any(|known| known.moves.get(moved.id()) == Some(moved))));
            }
        }
    }
}
