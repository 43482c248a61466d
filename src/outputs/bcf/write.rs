//! Writes notes as BCF 2.1. A note that came from BCF is written into the XML that it came with.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Seek, Write};

use anyhow::{Result, ensure};
use glam::DVec3;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::markup::{kept_markup, put_note};
use super::xml::Xml;
use super::{MAX_TOTAL_XML_BYTES, MAX_XML_BYTES, OUR_NAME, to_bcf};
use crate::arrange::LayoutFiles;
use crate::job::Progress;
use crate::layout::{ForeignTopic, Layout, List, Note, Shift, guid_of};

const VIEWPOINT_FILE: &str = "viewpoint.bcfv";
const SNAPSHOT_FILE: &str = "snapshot.png";

/// Writes a package, and returns a warning if any note's picture is missing. Call [`record_exchange`] after it.
pub fn write(
    out: impl Write + Seek,
    notes: &List<Note>,
    shift: Shift,
    title: &str,
    files: &LayoutFiles,
    progress: &Progress,
) -> Result<Option<String>> {
    let (mut zip, mut xml_bytes, mut missing) = (ZipWriter::new(BufWriter::new(out)), 0, 0);
    let mut add_xml = |zip: &mut ZipWriter<_>, name: &str, xml: &str| {
        xml_bytes += xml.len() as u64;
        ensure!(
            xml.len() as u64 <= MAX_XML_BYTES && xml_bytes <= MAX_TOTAL_XML_BYTES,
            "{name} would take the XML past {} MiB in one file or {} MiB in all, and could not be read back",
            MAX_XML_BYTES >> 20,
            MAX_TOTAL_XML_BYTES >> 20
        );
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Deflated))?;
        Ok(zip.write_all(xml.as_bytes())?)
    };
    let version = Xml::new("Version")
        .with_attribute("VersionId", "2.1")
        .with([Xml::new("DetailedVersion").with_text("2.1")]);
    add_xml(&mut zip, "bcf.version", &version.to_document())?;
    let own = || {
        Xml::new("Project")
            .with_attribute("ProjectId", &guid_of(title))
            .with([Xml::new("Name").with_text(title)])
    };
    let project = notes.iter().find_map(|note| Xml::parse(&note.foreign.project).ok()).unwrap_or_else(own);
    let project = Xml::new("ProjectExtension").with([project, Xml::new("ExtensionSchema")]);
    add_xml(&mut zip, "project.bcfp", &project.to_document())?;

    for (i, note) in notes.iter().enumerate() {
        progress.advance_to(i as f32 / notes.len() as f32)?;
        let (folder, (mut markup, foreign)) = (guid_of(&note.id.0), with_own_viewpoint(note, shift));
        let found =
            foreign.files.iter().filter_map(|(name, kept_as)| Some((name, files.find_attachment(kept_as)?)));
        let found = BTreeMap::from_iter(found);
        missing += foreign.files.len() - found.len();
        markup.visit(&mut |element| {
            element.children.retain(|child| child.name != "Snapshot" || found.contains_key(&child.text))
        });
        put_note(note, &mut markup);
        add_xml(&mut zip, &format!("{folder}/markup.bcf"), &markup.to_document())?;
        for (name, xml) in &foreign.viewpoints {
            add_xml(&mut zip, &format!("{folder}/{name}"), xml)?;
        }
        // Pictures are packed already. Stored as they are, they also never look like a zip bomb to the reader.
        for (name, path) in found
            .into_iter()
            .filter(|(name, _)| *name != "markup.bcf" && !foreign.viewpoints.contains_key(*name))
        {
            let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
            zip.start_file(format!("{folder}/{name}"), stored)?;
            std::io::copy(&mut File::open(path)?, &mut zip)?;
        }
    }
    zip.finish()?.flush()?;
    Ok((missing > 0).then(|| {
        format!("warning: {missing} of the notes' pictures and files were not found, and are left out")
    }))
}

/// Has a layout remember that these notes went out as they are, so that the answer can be merged against them.
pub fn record_exchange(layout: &mut Layout, written: &List<Note>) {
    for note in written {
        let exchange = note.as_exchange(false);
        if layout.notes.get(&note.id).is_some_and(|known| !known.has_exchanged(&exchange)) {
            layout.notes.get_mut(&note.id).into_iter().for_each(|known| known.record(exchange.clone()));
        }
    }
}

/// A note's kept markup and files. If those have no viewpoint, one is made of the note's own view and picture.
pub fn with_own_viewpoint(note: &Note, shift: Shift) -> (Xml, ForeignTopic) {
    let (mut markup, mut foreign) = (kept_markup(note), note.foreign.clone());
    if markup.find(&["Viewpoints"]).is_none() && (note.view.is_some() || !note.elements.is_empty()) {
        let id = guid_of(&format!("the view of {}", note.id.0));
        let listed = Xml::new("Viewpoints")
            .with_attribute("Guid", &id)
            .with([Xml::new("Viewpoint").with_text(VIEWPOINT_FILE)]);
        markup
            .children
            .push(listed.with(note.picture.as_ref().map(|_| Xml::new("Snapshot").with_text(SNAPSHOT_FILE))));
        foreign.viewpoints.insert(VIEWPOINT_FILE.into(), viewpoint_of(note, shift, &id).to_document());
        foreign.files.extend(note.picture.clone().map(|picture| (SNAPSHOT_FILE.into(), picture)));
    }
    (markup, foreign)
}

fn viewpoint_of(note: &Note, shift: Shift, id: &str) -> Xml {
    let vector = |name: &str, scene: DVec3| {
        Xml::new(name).with(
            ["X", "Y", "Z"]
                .into_iter()
                .zip(to_bcf(scene).to_array())
                .map(|(axis, value)| Xml::new(axis).with_text(value)),
        )
    };
    let selected = note.elements.iter().map(|element| {
        let id = &element.id.0;
        match id.len() == 22
            && id.starts_with(['0', '1', '2', '3'])
            && id.chars().all(|c| c.is_ascii_alphanumeric() || "_$".contains(c))
        {
            true => Xml::new("Component").with_attribute("IfcGuid", id),
            false => Xml::new("Component").with([
                Xml::new("OriginatingSystem").with_text(OUR_NAME),
                Xml::new("AuthoringToolId").with_text(id),
            ]),
        }
    });
    let selection = (!note.elements.is_empty()).then(|| Xml::new("Selection").with(selected));
    let components = Xml::new("Components")
        .with(selection)
        .with([Xml::new("Visibility").with_attribute("DefaultVisibility", "true")]);
    let camera = note.view.as_ref().map(|view| {
        Xml::new("PerspectiveCamera").with([
            vector("CameraViewPoint", shift.apply(view.eye)),
            vector("CameraDirection", shift.rotation() * view.direction),
            vector("CameraUpVector", shift.rotation() * view.up),
            Xml::new("FieldOfView").with_text(view.field_of_view.clamp(45.0, 60.0)),
        ])
    });
    Xml::new("VisualizationInfo").with_attribute("Guid", id).with([components]).with(camera)
}
