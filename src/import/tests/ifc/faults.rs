//! Damaged, hostile and foreign files.

use super::*;

fn refusal(text: impl AsRef<[u8]>) -> String {
    format!("{:#}", try_open(text).err().unwrap())
}

#[test]
fn a_file_that_is_cut_short_or_foreign_is_refused() {
    let text = cottage().text();
    for length in [14, 100, text.len() / 2, text.len() - 10] {
        assert!(refusal(&text[..length]).contains("cut short"), "at {length}");
    }
    assert!(
        refusal(text.replace("'IFC4'", "'AUTOMOTIVE_DESIGN { 1 0 10303 214 }'"))
            .contains("\"AUTOMOTIVE_DESIGN\", and not IFC")
    );
    assert!(refusal(text.replace("FILE_SCHEMA", "FILE_SCHEME")).contains("names no schema"));
    assert!(
        refusal(IfcFile::with("IFC4", 1e-9, [0.0; 3]).text().replace("FOOT", "MOTE"))
            .contains("unit of length")
    );
    let header = text.split_once("#1=").unwrap().0;
    assert!(refusal(format!("{header}ENDSEC;\nEND-ISO-10303-21;")).contains("nothing in it"));
}

#[test]
fn a_broken_element_is_a_warning_that_names_it() {
    type Breakage = fn(&mut IfcFile) -> String;
    let breakages: [Breakage; 9] = [
        |file| file.made_of("IFCCOLUMN", "Bad", &["#99999".into()]),
        |file| file.rooted("IFCCOLUMN", "Bad", &format!("$,{},#99999,$", file.placement)),
        |file| file.element("IFCCOLUMN", "Bad", [0.0; 3], [2e7; 3]),
        |file| file.element("IFCCOLUMN", "Bad", [5e7; 3], [5e7 + 8.0; 3]),
        |file| {
            let solid = file.add("IFCEXTRUDEDAREASOLID($,$,$,1.)");
            file.made_of("IFCCOLUMN", "Bad", &[solid])
        },
        |file| {
            let (good, unknown) = (file.block([1.0; 3], [1.2; 3]), file.add("IFCWIDGET(1.)"));
            file.made_of("IFCCOLUMN", "Bad", &[good, unknown])
        },
        |file| {
            let axes = file.axes([0.0; 3], 0.0);
            let itself = axes[1..].parse::<u32>().unwrap() + 1;
            file.placement = file.add(format!("IFCLOCALPLACEMENT(#{itself},{axes})"));
            file.element("IFCCOLUMN", "Bad", [0.0; 3], [1.0; 3])
        },
        |file| {
            let block = file.block([0.0; 3], [1.0; 3]);
            let itself = block[1..].parse::<u32>().unwrap() + 1;
            let cut = file.add(format!("IFCBOOLEANRESULT(.DIFFERENCE.,#{itself},{block})"));
            file.made_of("IFCCOLUMN", "Bad", &[cut])
        },
        // A billion copies of a block.
        |file| {
            let (mut item, origin, zero) =
                (file.block([0.0; 3], [1.0; 3]), file.axes([0.0; 3], 0.0), file.point(&[0.0; 3]));
            let target = file.add(format!("IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,{zero},1.,$)"));
            for _ in 0..9 {
                let shape = file.representation("Body", "MappedRepresentation", &vec![item; 10]);
                let map = file.add(format!("IFCREPRESENTATIONMAP({origin},{shape})"));
                item = file.add(format!("IFCMAPPEDITEM({map},{target})"));
            }
            file.made_of("IFCCOLUMN", "Bad", &[item])
        },
    ];
    let whole = open(&cottage());
    for (i, breakage) in breakages.into_iter().enumerate() {
        let mut file = cottage();
        let id = IfcFile::global_id(&breakage(&mut file));
        let model = open(&file);
        let [warning] = &model.warnings[..] else { panic!("{i}: {:?}", model.warnings) };
        assert!(warning.starts_with(&format!("IfcColumn \"Bad\" ({id})")), "{i}: {warning}");
        assert_eq!((model.elements.len(), model.bounds), (whole.elements.len() + 1, whole.bounds), "{i}");
    }
}

#[test]
fn a_damaged_record_and_a_repeated_id_cost_nothing_else() {
    let mut file = cottage();
    let [first, second] = ["First", "Second"].map(|name| file.element("IFCCOLUMN", name, [1.0; 3], [1.2; 3]));
    let damaged = file.add("IFCCOLUMN('3',$,,,$ $)");
    let model = try_open(file.text().replace(&IfcFile::global_id(&second), &IfcFile::global_id(&first)))
        .unwrap()
        .model;
    assert_eq!(model.warnings, [format!("IfcColumn {damaged} is left out: its record is damaged")]);
    assert_eq!(element(&model, "First").id.0, IfcFile::global_id(&first));
    assert_ne!(element(&model, "First").id, element(&model, "Second").id);
}

#[test]
fn an_import_can_be_cancelled() {
    let options = ImportOptions::default();
    from_bytes(cottage().text().as_bytes(), None, &options).unwrap();
    assert!(options.progress.fraction() > crate::formats::FILE_READ);
    options.progress.cancel();
    assert!(from_bytes(cottage().text().as_bytes(), None, &options).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_file_with_wrong_values_is_refused_or_can_be_walked(
        changes in prop::collection::vec((any::<prop::sample::Index>(), any::<prop::sample::Index>(), 0..20usize), 1..6),
    ) {
        let wrong = ["$", "*", "0.", "-1.", "1.E30", "1.E-30", "1.E999", "()", "''", ".T.", "#0", "(", "'"];
        let text = cottage().text();
        let mut words = Vec::from_iter(text.split_inclusive([',', '(', ')']).map(str::to_owned));
        for (which, other, value) in changes {
            // Another word of the same file is mostly a reference to the wrong entity.
            let replacement = wrong.get(value).map_or(other.get(&words).trim_end_matches([',', '(', ')']), |wrong| wrong).to_owned();
            let word = which.get_mut(&mut words);
            *word = format!("{replacement}{}", &word[word.len() - 1..]);
        }
        match try_open(words.concat()) {
            Err(error) => prop_assert!(!error.to_string().contains("too damaged"), "a panic was caught"),
            Ok(imported) => {
                use crate::sim::input::Input;
                use crate::sim::{Sim, World};
                prop_assert!(imported.model.rooms.iter().all(|room| room.area().is_finite()));
                let start = imported.model.start;
                let mut sim = Sim::new(World::new(imported.model, imported.spatial), None, start).unwrap();
                sim.advance(&Input { dt: 0.1, walk: glam::Vec2::X, ..Input::default() });
                prop_assert!(sim.visitor.eye.is_finite());
            }
        }
    }
}
