//! Reads notes from a BCF file, and saves them as one.

use std::path::PathBuf;

use crate::outputs::bcf;
use crate::platform::desktop::FileKind;
use crate::ui::destination::{self, Destination};
use crate::ui::{Action, FileRequest, JobKind};

pub static FILE: FileRequest = FileRequest {
    title: "Read notes from a BCF file",
    kind: Some(FileKind { name: "BCF", extensions: || vec!["bcf", "bcfzip"] }),
    then: read,
};

pub fn read(path: PathBuf) -> Action {
    Action::sure(move |workspace| {
        let (visit, path) = (workspace.visit(), path.clone());
        let (layout, world, frame) = (visit.layout().clone(), visit.world().clone(), visit.frame().clone());
        let folder = visit.document().imports().files().attachments_folder();
        workspace.start_job_for_scene("Reading the notes", move |progress| {
            let (mut file, mut merged) = (bcf::read(&path, progress)?, layout.clone());
            let warning = bcf::merge(&file, &mut merged, &world, &frame);
            file.keep_attachments(&folder)?;
            let operations = layout.operations_to(&merged);
            let merge = Action::new(move |workspace| {
                workspace.visit_mut().merge("reading notes from BCF", &operations)
            });
            let told = Vec::from_iter(
                [format!("read {} notes from {}", file.count(), path.display())].into_iter().chain(warning),
            );
            Ok(merge.then(Action::sure(move |workspace| workspace.interface.notify(&told))))
        });
    })
}

/// Saves the notes. The layout remembers what went out, to merge the answer against.
pub fn save() -> Action {
    destination::save("Notes", "bcf", false, save_to)
}

fn save_to(destination: Destination) -> Action {
    Action::sure(move |workspace| {
        let (visit, destination, scene) =
            (workspace.visit(), destination.clone(), workspace.walkthrough.scene_number());
        let (written, frame, imports) =
            (visit.layout().clone(), visit.frame().clone(), visit.document().imports().clone());
        workspace.jobs.start("Saving the notes", JobKind::Short, move |progress| {
            let (source, mut warning) = (imports.source(), None);
            destination.replaced().map_or(Ok(()), |path| bcf::check_replaceable(path, &written))?;
            let path = destination.write_with(|file| {
                bcf::write(file, &written, &frame, &source.to_string(), imports.files(), progress)
                    .map(|found| warning = found)
            })?;
            Ok(Action::new(move |workspace| {
                workspace.interface.notify(&Vec::from_iter(
                    [format!("saved {}", path.display())].into_iter().chain(warning.clone()),
                ));
                let can_record = workspace.walkthrough.scene_number() == scene
                    && !workspace.visit().document().is_view_only();
                if can_record {
                    workspace.visit_mut().change(|layout| bcf::record_exchange(layout, &written.notes))
                } else {
                    Ok(())
                }
            }))
        });
    })
}
