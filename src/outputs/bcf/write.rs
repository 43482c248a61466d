//! Writes notes as BCF 2.1. A note that came from BCF is written into the XML that it came with.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufWriter, Seek, Write};

use anyhow::{Result, ensure};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::coordinates::Coordinates;
use super::markup::{kept_markup, put_note};
use super::xml::Xml;
use super::{MAX_TOTAL_XML_BYTES, MAX_XML_BYTES, extensions, viewpoint};
use super::{SNAPSHOT_FILE, VIEWPOINT_FILE};
use crate::arrange::{LayoutFiles, LayoutFrame};
use crate::job::Progress;
use crate::layout::{ForeignTopic, Layout, List, Note, Shift, guid_of};

/// Writes a package, and returns a warning if any note's picture is missing. Call [`record_exchange`] after it.
pub fn write(
    out: impl Write + Seek,
    Layout { notes, project, .. }: &Layout,
    frame: &LayoutFrame,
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
    let mut schema = Xml::new("ExtensionSchema");
    if !project.note_lists.is_empty() {
        schema.text = extensions::SCHEMA_FILE.into();
        add_xml(&mut zip, &schema.text, &extensions::schema_of(&project.note_lists, notes).to_document())?;
    }
    let named = notes.iter().find_map(|note| Xml::parse(&note.foreign.project).ok());
    let named = named.filter(|named| !named.attribute("ProjectId").is_empty()).unwrap_or_else(own);
    add_xml(&mut zip, "project.bcfp", &Xml::new("ProjectExtension").with([named, schema]).to_document())?;

    let coordinates = Coordinates::for_writing(notes, frame.building());
    for (i, note) in notes.iter().enumerate() {
        progress.advance_to(i as f32 / notes.len() as f32)?;
        let (folder, (mut markup, foreign)) =
            (guid_of(&note.id.0), with_own_viewpoint(note, frame.shift, coordinates));
        let found =
            foreign.files.iter().filter_map(|(name, kept_as)| Some((name, files.find_attachment(kept_as)?)));
        let found = BTreeMap::from_iter(found);
        missing += foreign.files.len() - found.len();
        markup.visit(&mut |element| {
            element.children.retain(|child| child.name != "Snapshot" || found.contains_key(&child.text))
        });
        put_note(note, &mut markup);
        // The standard asks for an entry for each folder, and some programs find no topic without one.
        zip.add_directory(&*folder, SimpleFileOptions::default())?;
        add_xml(&mut zip, &format!("{folder}/markup.bcf"), &markup.to_document())?;
        for (name, xml) in &foreign.viewpoints {
            let listed = markup.all("Viewpoints").find(|listed| listed.text_of("Viewpoint") == name);
            let valid =
                viewpoint::as_valid(Xml::parse(xml)?, listed.map_or(name, |listed| listed.attribute("Guid")));
            add_xml(&mut zip, &format!("{folder}/{name}"), &valid.to_document())?;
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
pub fn with_own_viewpoint(note: &Note, shift: Shift, coordinates: Coordinates) -> (Xml, ForeignTopic) {
    let (mut markup, mut foreign) = (kept_markup(note), note.foreign.clone());
    if markup.find(&["Viewpoints"]).is_none() && (note.view.is_some() || !note.elements.is_empty()) {
        let id = guid_of(&format!("the view of {}", note.id.0));
        let listed = Xml::new("Viewpoints")
            .with_attribute("Guid", &id)
            .with([Xml::new("Viewpoint").with_text(VIEWPOINT_FILE)]);
        markup
            .children
            .push(listed.with(note.picture.as_ref().map(|_| Xml::new("Snapshot").with_text(SNAPSHOT_FILE))));
        foreign
            .viewpoints
            .insert(VIEWPOINT_FILE.into(), viewpoint::of_note(note, shift, coordinates).to_document());
        foreign.shifts.extend((shift != Shift::default()).then(|| (VIEWPOINT_FILE.into(), shift)));
        foreign.files.extend(note.picture.clone().map(|picture| (SNAPSHOT_FILE.into(), picture)));
    }
    (markup, foreign)
}
