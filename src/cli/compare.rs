//! `roomwalk compare`.

use anyhow::Result;
use serde_json::{Value, json};

use super::arguments::CompareArguments;
use crate::catalogue::Source;
use crate::import::ImportOptions;
use crate::light::PartialTimeAndPlace;
use crate::math::rounded;
use crate::outputs::comparison::rooms::Figures;
use crate::outputs::comparison::{Aspect, Change, Comparison};
use crate::outputs::destination::Inputs;
use crate::outputs::{PageFormat, bcf, report};
use crate::store;

pub fn run(arguments: &CompareArguments) -> Result<()> {
    let CompareArguments { old, new, output, units, .. } = arguments;
    output.iter().try_for_each(|output| Inputs::default().with([old, new]).check_output(output))?;
    let sources = [old, new].map(|path| {
        let mut source = Source::new(path, ImportOptions::default()).without_ground();
        source.is_fresh = true;
        source
    });
    let (old, new) = rayon::join(|| super::load(&sources[0]), || super::load(&sources[1]));
    let ((old, old_inputs), (new, new_inputs)) = (old?, new?);
    for inputs in [old_inputs, new_inputs] {
        output.iter().try_for_each(|output| inputs.check_output(output))?;
    }
    let comparison = super::with_progress("the comparison", |progress| {
        let comparison = Comparison::of([old.world, new.world.clone()], *units, progress)?;
        let sky = (new.frame().time_and_place(PartialTimeAndPlace::default(), &new.layout), None);
        if arguments.daylight { comparison.with_daylight(sky, progress) } else { Ok(comparison) }
    })?;
    if let Some(output) = output {
        let names = sources.each_ref().map(Source::to_string);
        let bytes = match PageFormat::of(output) {
            PageFormat::Pdf => report::comparison(&comparison, &names, *units)?,
            _ => {
                let notes = bcf::comparison_as_notes(&comparison, &new, *units, "roomwalk");
                bcf::check_replaceable(output, &notes)?;
                bcf::to_bytes(&notes, &new, &names[1])?
            }
        };
        store::replace(output, &bytes)?;
    }

    let listed = |is_wanted: fn(Aspect) -> bool| {
        Value::from_iter(comparison.changes.iter().filter(|own| is_wanted(own.aspect())).map(describe))
    };
    let figures = |own: &Option<Figures>| {
        own.as_ref().map(|own| {
            json!({
                "area_m2": rounded(own.area, 3),
                "daylight_factor": own.daylight_factor.map(|factor| rounded(factor, 2)),
                "wheelchair": own.takes_wheelchair,
            })
        })
    };
    let rooms = comparison.rooms.iter().map(|room| {
        let (before, after, details) =
            (figures(&room.before), figures(&room.after), room.effects(*units).join(" "));
        json!({"id": room.id, "name": room.name, "before": before, "after": after, "details": details})
    });
    super::print(json!({
        "added": listed(|own| own == Aspect::Added),
        "removed": listed(|own| own == Aspect::Removed),
        "changed": listed(|own| !matches!(own, Aspect::Added | Aspect::Removed)),
        "rooms": Value::from_iter(rooms),
    }))
}

fn describe(change: &Change) -> Value {
    let mut what = Vec::from_iter(change.differences.iter().map(|own| own.0.name()));
    what.dedup();
    json!({"id": change.id, "name": change.name, "class": change.class, "what": what, "details": change.details()})
}
