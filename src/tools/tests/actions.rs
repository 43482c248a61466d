//! The table of actions, which the keys and the buttons are made from.

use rustc_hash::FxHashMap;

use super::*;
use crate::sim::{GameKind, Mode};
use crate::ui::Effect;

const MODES: [Mode; 3] = [Mode::Review, Mode::Game(GameKind::Rink), Mode::Game(GameKind::Hockey)];

#[test]
fn in_each_mode_a_key_has_one_action_and_an_id_has_one_set_of_keys() {
    let tools = crate::tools::all();
    for mode in MODES {
        let mut owners = FxHashMap::default();
        for row in tools.rows().filter(|row| row.is_offered_in(mode)) {
            row.keys
                .iter()
                .for_each(|key| assert_eq!(owners.insert(key, row.label), None, "{key:?}: {}", row.label));
        }
    }
    for row in tools.rows().filter(|row| !row.keys.is_empty()) {
        assert!(
            tools.rows_for(row.id).all(|other| other.keys.is_empty() || other.keys == row.keys),
            "{}",
            row.id
        );
    }
}

#[test]
fn every_control_that_released_settings_can_bind_is_in_the_table() {
    let settings: crate::settings::Settings =
        crate::store::read(&data().join("saved/settings-v2.json")).unwrap().unwrap();
    let tools = crate::tools::all();
    assert!(
        !settings.keys.0.is_empty() && settings.keys.0.keys().all(|id| tools.rows_for(id).next().is_some())
    );
}

#[test]
fn every_action_runs_in_every_mode_and_every_page_can_be_drawn() {
    let computer = Computer::with(&flat());
    let scenes = [computer.path(Computer::MODEL), "rink".into(), "hockey".into()];
    for (mode, scene) in MODES.into_iter().zip(scenes) {
        let options = WalkthroughOptions { at: None, ..computer.options() };
        let mut desk = Desk::open(&Source::new(&scene, ImportOptions::default()), options);
        for row in crate::tools::all()
            .rows()
            .filter(|row| row.is_offered_in(mode) && !["house", "rink", "hockey"].contains(&row.id))
        {
            desk.workbench.run(&row.action());
            desk.use_interface(Vec::new());
            if let Effect::Toggle(page) = row.effect {
                assert!(desk.interface.is_open(page), "{} in {mode:?}", row.label);
            }
            desk.run(Action::close_menu());
        }
        assert_eq!(desk.visit().sim.mode(), mode);
    }
}
