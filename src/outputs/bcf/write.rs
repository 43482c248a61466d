//! Writes notes as BCF 2.1. A note that came from BCF is written into the XML that it came with.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::Result;
use glam::DVec3;
use uuid::Uuid;
use xxhash_rust::xxh3::xxh3_128;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::read::time_of;
use super::xml::Xml;
use super::{OUR_NAME, to_bcf};
use crate::layout::{Note, Shift};

/// The order of each element's children in the schema.
const MARKUP_ORDER: [&str; 4] = ["Header", "Topic", "Comment", "Viewpoints"];
const TOPIC_ORDER: [&str; 16] = [
    "ReferenceLink",
    "Title",
    "Priority",
    "Index",
    "Labels",
    "CreationDate",
    "CreationAuthor",
    "ModifiedDate",
    "ModifiedAuthor",
    "DueDate",
    "AssignedTo",
    "Stage",
    "Description",
    "BimSnippet",
    "DocumentReference",
    "RelatedTopic",
];
const COMMENT_ORDER: [&str; 6] = ["Date", "Author", "Comment", "Viewpoint", "ModifiedDate", "ModifiedAuthor"];
const VIEWPOINT_FILE: &str = "viewpoint.bcfv";

/// `folder` has the notes' pictures. A note whose picture is not there goes without.
pub fn write(notes: &[Note], shift: Shift, title: &str, folder: &Path) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, bytes: &[u8]| {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Deflated))?;
        anyhow::Ok(zip.write_all(bytes)?)
    };
    let version = Xml::new("Version")
        .with_attribute("VersionId", "2.1")
        .with([Xml::new("DetailedVersion").with_text("2.1")]);
    add("bcf.version", version.to_document().as_bytes())?;
    let own = || {
        Xml::new("Project")
            .with_attribute("ProjectId", &guid(title))
            .with([Xml::new("Name").with_text(title)])
    };
    let project = notes.iter().find_map(|note| Xml::parse(&note.foreign.project).ok()).unwrap_or_else(own);
    add(
        "project.bcfp",
        Xml::new("ProjectExtension").with([project, Xml::new("ExtensionSchema")]).to_document().as_bytes(),
    )?;

    for note in notes {
        let read = |name: &String| std::fs::read(folder.join(name)).ok();
        let attached =
            note.foreign.files.iter().filter_map(|(name, kept_as)| Some((name.clone(), read(kept_as)?)));
        let viewpoints =
            note.foreign.viewpoints.iter().map(|(name, xml)| (name.clone(), xml.clone().into_bytes()));
        let (mut files, mut markup): (BTreeMap<_, _>, _) =
            (attached.chain(viewpoints).collect(), markup_of(note));
        if markup.find(&["Viewpoints"]).is_none() && (note.view.is_some() || !note.elements.is_empty()) {
            let id = guid(&format!("the view of {}", note.id));
            let picture =
                note.picture.as_ref().and_then(read).map(|bytes| ("snapshot.png".to_owned(), bytes));
            let snapshot = picture.as_ref().map(|(name, _)| Xml::new("Snapshot").with_text(name));
            let listed = Xml::new("Viewpoints")
                .with_attribute("Guid", &id)
                .with([Xml::new("Viewpoint").with_text(VIEWPOINT_FILE)]);
            markup.children.push(listed.with(snapshot));
            files.extend(
                picture
                    .into_iter()
                    .chain([(VIEWPOINT_FILE.into(), viewpoint_of(note, shift, &id).to_document().into())]),
            );
        }
        markup.visit(&mut |element| {
            element.children.retain(|child| child.name != "Snapshot" || files.contains_key(&child.text))
        });
        files.insert("markup.bcf".into(), markup.to_document().into());
        files.iter().try_for_each(|(name, bytes)| add(&format!("{}/{name}", guid(&note.id)), bytes))?;
    }
    Ok(zip.finish()?.into_inner())
}

/// An id as it is, if it is a GUID, or else one that is made of it.
fn guid(id: &str) -> String {
    Uuid::try_parse(id)
        .unwrap_or(uuid::Builder::from_random_bytes(xxh3_128(id.as_bytes()).to_le_bytes()).into_uuid())
        .to_string()
}

fn markup_of(note: &Note) -> Xml {
    let date = |date: &str| if time_of(date).is_some() { date.to_owned() } else { Note::now() };
    let mut markup = Xml::parse(&note.foreign.markup).unwrap_or(Xml::new("Markup"));
    let topic = markup.child("Topic");
    topic.set_attribute("Guid", &guid(&note.id));
    topic.set_attribute("TopicStatus", &note.status);
    // 2.1 has no place for it.
    topic.set_attribute("ServerAssignedId", "");
    if note.foreign.markup.is_empty() {
        topic.set_attribute("TopicType", "Issue");
    }
    (topic.child("Title").text, topic.child("CreationAuthor").text) =
        (note.title.clone(), note.author.clone());
    topic.child("CreationDate").text = date(&note.date);
    note.modified.iter().for_each(|modified| topic.child("ModifiedDate").text = date(modified));
    topic.take("Description");
    topic.children.extend((!note.text.is_empty()).then(|| Xml::new("Description").with_text(&note.text)));
    topic.sort(&TOPIC_ORDER);

    let known = markup.take("Comment");
    for comment in &note.comments {
        let element = known.iter().find(|known| known.attribute("Guid").eq_ignore_ascii_case(&comment.id));
        let mut element =
            element.cloned().unwrap_or(Xml::new("Comment")).with_attribute("Guid", &guid(&comment.id));
        element.child("Date").text = date(&comment.date);
        (element.child("Author").text, element.child("Comment").text) =
            (comment.author.clone(), comment.text.clone());
        element.sort(&COMMENT_ORDER);
        markup.children.push(element);
    }
    markup.sort(&MARKUP_ORDER);
    markup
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
