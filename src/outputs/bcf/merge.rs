//! Merges a BCF file's topics into a layout's notes, field by field, against the version that the file began from.
//!
//! BCF does not say which version that was. So each note remembers those that it has exchanged, and the file is taken
//! to descend from the one that it has most in common with.

use std::collections::BTreeMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use rustc_hash::{FxHashMap, FxHashSet};

use super::coordinates::Coordinates;
use super::markup::{kept_markup, time_of};
use super::placing::Placer;
use super::read::{BcfFile, read};
use super::write::with_own_viewpoint;
use super::xml::Xml;
use crate::arrange::LayoutFrame;
use crate::job::Progress;
use crate::layout::{
    Exchange, ForeignTopic, Layout, Note, NoteComment, NoteField, Shift, fingerprint, guid_of,
};
use crate::sim::World;

/// The children of a topic that it may have several of.
const REPEATED: [&str; 4] = ["ReferenceLink", "Labels", "DocumentReference", "RelatedTopic"];

/// Brings a layout's notes up to date with a file. Nothing that either side has written is lost. Returns a warning if
/// any of the file's notes lies far from the building.
pub fn merge(file: &BcfFile, layout: &mut Layout, world: &World, frame: &LayoutFrame) -> Option<String> {
    let (mut placer, coordinates) =
        (Placer::new(world, frame), Coordinates::for_writing(&layout.notes, frame.building()));
    let ids = FxHashMap::from_iter(layout.notes.iter().map(|note| (guid_of(&note.id.0), note.id.clone())));
    layout.project.note_lists.add_all(&file.lists);
    for mut theirs in file.notes.iter().cloned() {
        placer.place(&mut theirs);
        let ours = layout.notes.get(ids.get(&guid_of(&theirs.id.0)).unwrap_or(&theirs.id));
        let mut note =
            ours.map_or_else(|| theirs.clone(), |ours| merged(ours, &theirs, frame.shift, coordinates));
        note.record(theirs.as_exchange(true));
        if ours != Some(&note) {
            layout.notes.put(note);
        }
    }
    placer.warning()
}

/// Fails if the file at `path` has anything that the layout's notes would not bring back when they are written over it.
pub fn check_replaceable(path: &Path, layout: &Layout) -> Result<()> {
    if !path.metadata().is_ok_and(|about| about.is_file() && about.len() > 0) {
        return Ok(());
    }
    let refusal = || format!("{} is not written over. Give another name", path.display());
    let notes = FxHashMap::from_iter(layout.notes.iter().map(|note| (guid_of(&note.id.0), note)));
    let is_known = |theirs: &&Note| {
        notes.get(&guid_of(&theirs.id.0)).is_some_and(|ours| {
            let (version, (markup, _)) =
                (theirs.as_exchange(true), with_own_viewpoint(ours, Shift::default(), Coordinates::LOCAL));
            let has_version = ours.has_exchanged(&version) || ours.as_exchange(true) == version;
            has_version && viewpoint_ids(&kept_markup(theirs)).is_subset(&viewpoint_ids(&markup))
        })
    };
    let file = read(path, &Progress::default()).with_context(refusal)?;
    let unknown = file.notes.iter().filter(|theirs| !is_known(theirs)).count();
    ensure!(
        unknown == 0,
        "{}, or merge it first with --read: {unknown} of its topics are new or changed",
        refusal()
    );
    Ok(())
}

fn merged(ours: &Note, theirs: &Note, shift: Shift, coordinates: Coordinates) -> Note {
    let changed_at = |note: &Note| time_of(note.modified.as_ref().unwrap_or(&note.date));
    let is_theirs_later = changed_at(theirs) >= changed_at(ours);
    let (mut note, version) = (ours.clone(), theirs.as_exchange(true));
    note.comments = merged_comments(ours, theirs, is_theirs_later);
    if !ours.has_exchanged(&version) {
        merge_fields(&mut note, theirs, &version, is_theirs_later);
    }
    let has_view = ours.view.is_some() || !ours.elements.is_empty();
    if !has_view {
        (note.view, note.elements, note.point) =
            (theirs.view.clone(), theirs.elements.clone(), ours.point.or(theirs.point));
    }
    note.picture = note.picture.or(theirs.picture.clone());
    note.foreign =
        merged_foreign(ours, theirs, with_own_viewpoint(ours, shift, coordinates), is_theirs_later);
    note
}

/// Where both sides changed a field, the later change wins, and the other is kept as a comment.
fn merge_fields(note: &mut Note, theirs: &Note, version: &Exchange, is_theirs_later: bool) {
    let ours = note.clone();
    let ancestors = Vec::from_iter(ours.exchanges.iter().filter(|known| may_descend(version, known)));
    let base = base_of(version, &ancestors, &ours);
    // A file that was changed after all that we know of, and yet says what an older version said, was changed back.
    let newest = ancestors.last().filter(|newest| {
        base.as_ref().is_some_and(|base| base.fields == version.fields)
            && time_of(&version.modified) > time_of(&newest.modified)
    });
    for field in NoteField::ALL {
        let [our_value, their_value] = [&ours, theirs].map(|note| fingerprint(note.field(field)));
        let value_in = |version: &Exchange| version.fields.get(field.key()).cloned().unwrap_or_default();
        let is_prose = matches!(field, NoteField::Title | NoteField::Text);
        let is_changed_back = !is_prose && newest.is_some_and(|newest| value_in(newest) != their_value);
        let before = base.as_ref().filter(|_| !is_changed_back).map(value_in);
        let is_unchanged =
            |value: &String| before.as_ref().map_or(value.is_empty(), |before| before == value);
        if our_value == their_value || is_unchanged(&their_value) {
            continue;
        }
        let is_conflict = !is_unchanged(&our_value);
        if is_conflict {
            note.keep_as_comment(if is_theirs_later { &ours } else { theirs }, field);
        }
        if !is_conflict || is_theirs_later {
            note.field_mut(field).clone_from(theirs.field(field));
        }
    }
    if is_theirs_later && theirs.modified.is_some() {
        (note.modified, note.modified_by) = (theirs.modified.clone(), theirs.modified_by.clone());
    }
}

/// A version descends from one that was never changed, or from an earlier one whose comments it has.
fn may_descend(version: &Exchange, ancestor: &Exchange) -> bool {
    let has_comments =
        || ancestor.comments.iter().all(|comment| version.comments.binary_search(comment).is_ok());
    ancestor.modified.is_empty()
        || (time_of(&ancestor.modified) <= time_of(&version.modified) && has_comments())
}

/// The version that a file began from. Of those that fit equally well the oldest is taken, which at worst keeps a
/// comment that was not needed.
fn base_of(version: &Exchange, ancestors: &[&Exchange], ours: &Note) -> Option<Exchange> {
    let likeness = |known: &&&Exchange| {
        let is_by_same_person =
            known.was_read && !known.modified_by.is_empty() && known.modified_by == version.modified_by;
        let comments =
            known.comments.iter().filter(|comment| version.comments.binary_search(comment).is_ok());
        let fields = NoteField::ALL
            .iter()
            .filter(|field| known.fields.get(field.key()) == version.fields.get(field.key()));
        (comments.count(), is_by_same_person, fields.count())
    };
    let best = ancestors.iter().rev().max_by_key(likeness).map(|&known| known.clone());
    best.or_else(|| match ours.exchanges.first() {
        // The note began here, so every copy of it descends from the first that we wrote.
        Some(first) if !first.was_read => Some(first.clone()),
        // A copy that was never changed is the one that all the others began from.
        Some(_) => version.modified.is_empty().then(|| version.clone()),
        // The note was written before exchanges were recorded, and all that is known is how a new one begins.
        None => Some(Note { status: Note::STATUSES[0].into(), ..Note::default() }.as_exchange(false)),
    })
}

/// Both sides' comments, the oldest first. Where one comment has two texts, both stay.
fn merged_comments(ours: &Note, theirs: &Note, is_theirs_later: bool) -> Vec<NoteComment> {
    let mut comments = ours.comments.clone();
    let mut places = FxHashMap::from_iter(comments.iter().map(|comment| guid_of(&comment.id.0)).zip(0..));
    for comment in &theirs.comments {
        let id = guid_of(&comment.id.0);
        let id_for = |text: &str| guid_of(&format!("{id} {}", fingerprint(text)));
        let mut added = comment.clone();
        if let Some(&place) = places.get(&id) {
            let known: &mut NoteComment = &mut comments[place];
            if fingerprint(&known.text) == fingerprint(&comment.text)
                || places.contains_key(&id_for(&comment.text))
            {
                continue;
            } else if is_theirs_later {
                std::mem::swap(&mut known.text, &mut added.text);
            }
            added.id = id_for(&added.text).into();
        }
        if let Entry::Vacant(place) = places.entry(guid_of(&added.id.0)) {
            place.insert(comments.len());
            comments.push(added);
        }
    }
    if comments.len() > ours.comments.len() {
        comments.sort_by_key(|comment| time_of(&comment.date));
    }
    comments
}

fn viewpoint_ids(markup: &Xml) -> FxHashSet<String> {
    markup.all("Viewpoints").map(|listed| guid_of(listed.attribute("Guid"))).collect()
}

/// Both sides' viewpoints by GUID, with their pictures, and all else that either says of the topic.
fn merged_foreign(
    ours: &Note,
    theirs: &Note,
    (mut markup, mut foreign): (Xml, ForeignTopic),
    is_theirs_later: bool,
) -> ForeignTopic {
    let (mut their_markup, known, before) = (kept_markup(theirs), viewpoint_ids(&markup), markup.clone());
    // BCF never changes a viewpoint: a new view gets a new GUID.
    their_markup
        .children
        .retain(|child| child.name != "Viewpoints" || !known.contains(&guid_of(child.attribute("Guid"))));

    // Both sides may have given one name to different files.
    let mut names: BTreeMap<String, String> = BTreeMap::new();
    let mut adopt = |element: &mut Xml, foreign: &mut ForeignTopic| {
        let Some(kept_as) = theirs.foreign.files.get(&element.text).filter(|_| element.children.is_empty())
        else {
            return;
        };
        let name = names.entry(element.text.clone()).or_insert_with(|| {
            let same =
                foreign.files.iter().find(|(_, known)| *known == kept_as).map(|(name, _)| name.clone());
            same.filter(|_| element.name != "Snapshot").unwrap_or_else(|| foreign.free_name(&element.text))
        });
        foreign.files.insert(name.clone(), kept_as.clone());
        element.text.clone_from(name);
    };
    their_markup.visit(&mut |element| adopt(element, &mut foreign));
    for listed in their_markup.children.iter_mut().filter(|child| child.name == "Viewpoints") {
        let Some(Ok(mut viewpoint)) =
            theirs.foreign.viewpoints.get(listed.text_of("Viewpoint")).map(|xml| Xml::parse(xml))
        else {
            continue;
        };
        viewpoint.visit(&mut |element| adopt(element, &mut foreign));
        let name = foreign.free_name(listed.text_of("Viewpoint"));
        foreign.viewpoints.insert(name.clone(), viewpoint.to_document());
        foreign.shifts.extend(
            theirs.foreign.shifts.get(listed.text_of("Viewpoint")).map(|&shift| (name.clone(), shift)),
        );
        listed.child("Viewpoint").text = name;
    }

    for mut child in their_markup.children {
        match &*child.name {
            "Topic" => child
                .children
                .drain(..)
                .for_each(|detail| add_detail(markup.child("Topic"), detail, is_theirs_later)),
            "Header" => child.children.drain(..).for_each(|file| add_new(markup.child("Header"), file)),
            "Comment"
                if markup.all("Comment").any(|known| known.attribute("Guid") == child.attribute("Guid")) => {}
            _ => add_new(&mut markup, child),
        }
    }
    let project = if ours.foreign.project.is_empty() { theirs } else { ours }.foreign.project.clone();
    // Our own viewpoint is made afresh for each file, so that it follows the building, until it has company.
    match markup == before {
        true => ForeignTopic { project, ..ours.foreign.clone() },
        false => ForeignTopic { project, markup: markup.to_document(), ..foreign },
    }
}

fn add_detail(topic: &mut Xml, detail: Xml, is_theirs_later: bool) {
    let is_single = !REPEATED.contains(&&*detail.name);
    if is_single && is_theirs_later {
        *topic.child(&detail.name) = detail.clone();
    } else if !is_single || topic.find(&[&detail.name]).is_none() {
        add_new(topic, detail);
    }
}

fn add_new(parent: &mut Xml, child: Xml) {
    if !parent.children.contains(&child) {
        parent.children.push(child);
    }
}
