//! A topic's markup and a note's fields, in both directions. What a note has no field for stays in its markup.

use super::version_2_0;
use super::xml::Xml;
use crate::layout::{Note, NoteComment, guid_of};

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

/// The children of a topic that a note has fields for, and those of a comment.
const TOPIC_FIELDS: [&str; 9] = [
    "Title",
    "Description",
    "Priority",
    "AssignedTo",
    "DueDate",
    "CreationDate",
    "CreationAuthor",
    "ModifiedDate",
    "ModifiedAuthor",
];
const COMMENT_FIELDS: [&str; 3] = ["Date", "Author", "Comment"];

/// A time with no zone is taken to be UTC.
pub fn time_of(date: &str) -> Option<jiff::Timestamp> {
    date.trim().parse().or_else(|_| format!("{}Z", date.trim()).parse()).ok()
}

/// Makes a note of a markup's fields, and takes them out of the markup.
pub fn take_note(markup: &mut Xml) -> Note {
    let topic = markup.child("Topic").clone();
    let text = |name| topic.text_of(name).to_owned();
    let mut note = Note {
        id: topic.attribute("Guid").trim().to_lowercase().into(),
        title: text("Title"),
        text: text("Description"),
        author: text("CreationAuthor"),
        status: topic.attribute("TopicStatus").into(),
        kind: topic.attribute("TopicType").into(),
        priority: text("Priority"),
        assignee: text("AssignedTo"),
        due: text("DueDate"),
        date: text("CreationDate"),
        modified: Some(text("ModifiedDate")).filter(|date| !date.is_empty()),
        modified_by: text("ModifiedAuthor"),
        ..Note::default()
    };
    let mut ids = rustc_hash::FxHashSet::default();
    for comment in markup.children.iter_mut().filter(|child| child.name == "Comment") {
        let [date, author, text] = COMMENT_FIELDS.map(|name| comment.text_of(name).to_owned());
        let mut id = comment.attribute("Guid").trim().to_lowercase();
        // A comment whose GUID is missing or repeated gets the same new one each time that it is read.
        if id.is_empty() || !ids.insert(id.clone()) {
            id = guid_of(&format!("{} {date} {author} {text}", note.id.0));
        }
        comment.set_attribute("Guid", &guid_of(&id));
        note.comments.push(NoteComment { id: id.into(), author, date, text });
    }
    remove_fields(markup);
    note
}

/// Leaves only what a note has no field for. A layout of version 2 kept those too.
fn remove_fields(markup: &mut Xml) {
    let topic = markup.child("Topic");
    topic.children.retain(|child| !TOPIC_FIELDS.contains(&&*child.name));
    ["Guid", "TopicStatus", "TopicType"].into_iter().for_each(|name| topic.set_attribute(name, ""));
    markup.children.retain_mut(|child| {
        child.name != "Comment" || {
            child.children.retain(|part| !COMMENT_FIELDS.contains(&&*part.name));
            !child.children.is_empty()
        }
    });
}

/// What a note's markup has besides its fields. A note that never came from BCF has none.
pub fn kept_markup(note: &Note) -> Xml {
    let mut markup = Xml::parse(&note.foreign.markup).unwrap_or(Xml::new("Markup"));
    version_2_0::markup_as_2_1(&mut markup);
    remove_fields(&mut markup);
    markup
}

/// Puts a note's fields into a markup that has none, in the schema's order.
pub fn put_note(note: &Note, markup: &mut Xml) {
    let date = |date: &str| if time_of(date).is_some() { date.to_owned() } else { Note::now() };
    let topic = markup.child("Topic");
    topic.set_attribute("Guid", &guid_of(&note.id.0));
    topic.set_attribute("TopicStatus", &note.status);
    topic.set_attribute("TopicType", &note.kind);
    // 2.1 has no place for a server's id.
    topic.set_attribute("ServerAssignedId", "");
    for (name, text) in
        [("Title", &note.title), ("CreationAuthor", &note.author), ("CreationDate", &date(&note.date))]
    {
        topic.child(name).text.clone_from(text);
    }
    let modified = note.modified.as_deref().map(date).unwrap_or_default();
    let optional = [
        ("Description", &note.text),
        ("Priority", &note.priority),
        ("AssignedTo", &note.assignee),
        ("DueDate", &if time_of(&note.due).is_some() { note.due.clone() } else { String::new() }),
        ("ModifiedDate", &modified),
        ("ModifiedAuthor", &note.modified_by),
    ];
    let filled = optional.into_iter().filter(|(_, text)| !text.is_empty());
    topic.children.extend(filled.map(|(name, text)| Xml::new(name).with_text(text)));
    topic.sort(&TOPIC_ORDER);

    let kept =
        markup.take("Comment").into_iter().map(|comment| (guid_of(comment.attribute("Guid")), comment));
    let mut kept = rustc_hash::FxHashMap::from_iter(kept);
    for comment in &note.comments {
        let id = guid_of(&comment.id.0);
        let mut element = kept.remove(&id).unwrap_or(Xml::new("Comment")).with_attribute("Guid", &id);
        for (name, text) in
            COMMENT_FIELDS.into_iter().zip([&date(&comment.date), &comment.author, &comment.text])
        {
            element.child(name).text.clone_from(text);
        }
        element.sort(&COMMENT_ORDER);
        markup.children.push(element);
    }
    markup.children.retain(|child| child.name != "Header" || !child.children.is_empty());
    markup.visit(&mut |element| {
        if ["Viewpoints", "Viewpoint"].contains(&&*element.name) && !element.attribute("Guid").is_empty() {
            element.set_attribute("Guid", &guid_of(element.attribute("Guid")));
        }
    });
    markup.sort(&MARKUP_ORDER);
}
