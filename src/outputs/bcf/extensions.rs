//! A project's lists of statuses, types, priorities and people. BCF 2 has them as a schema, and 3.0 as plain XML.

use super::markup::kept_markup;
use super::xml::Xml;
use crate::layout::{List, Note, NoteList, NoteLists};

pub const SCHEMA_FILE: &str = "extensions.xsd";

/// Each list, with its type's name in BCF 2 and its element's in 3.0.
const LISTS: [(NoteList, &str, &str); 7] = [
    (NoteList::Types, "TopicType", "TopicTypes"),
    (NoteList::Statuses, "TopicStatus", "TopicStatuses"),
    (NoteList::Labels, "TopicLabel", "TopicLabels"),
    (NoteList::SnippetTypes, "SnippetType", "SnippetTypes"),
    (NoteList::Priorities, "Priority", "Priorities"),
    (NoteList::People, "UserIdType", "Users"),
    (NoteList::Stages, "Stage", "Stages"),
];

/// Reads either form.
pub fn read(file: &Xml) -> NoteLists {
    let mut lists = NoteLists::default();
    for (list, type_name, element) in LISTS {
        let types = file.all("redefine").chain([file]).flat_map(|parent| parent.all("simpleType"));
        let allowed =
            types.filter(|own| own.attribute("name") == type_name).flat_map(|own| own.all("restriction"));
        lists.add(list, allowed.flat_map(|own| own.all("enumeration")).map(|own| own.attribute("value")));
        lists.add(list, file.all(element).flat_map(|own| &own.children).map(|own| own.text.as_str()));
    }
    lists
}

/// Each list gains the values that the notes use, so that their topics fit the schema.
pub fn schema_of(lists: &NoteLists, notes: &List<Note>) -> Xml {
    let (mut all, topics) =
        (lists.clone(), Vec::from_iter(notes.iter().flat_map(|note| kept_markup(note).take("Topic"))));
    let details = |name| topics.iter().flat_map(move |topic| topic.all(name)).map(|own| own.text.as_str());
    let authors = notes.iter().flat_map(|note| &note.comments).map(|comment| &comment.author);
    let people =
        notes.iter().flat_map(|note| [&note.author, &note.modified_by, &note.assignee]).chain(authors);
    all.add(NoteList::Types, notes.iter().map(|note| note.kind.as_str()));
    all.add(NoteList::Statuses, notes.iter().map(|note| note.status.as_str()));
    all.add(NoteList::Priorities, notes.iter().map(|note| note.priority.as_str()));
    all.add(NoteList::People, people.map(String::as_str));
    all.add(NoteList::Labels, details("Labels"));
    all.add(NoteList::Stages, details("Stage"));

    // A list that the project leaves open stays open.
    let types = LISTS.into_iter().filter(|(list, ..)| !lists.get(*list).is_empty()).map(|(list, name, _)| {
        let values =
            all.get(list).iter().map(|value| Xml::new("xs:enumeration").with_attribute("value", value));
        let restriction = Xml::new("xs:restriction").with_attribute("base", name).with(values);
        Xml::new("xs:simpleType").with_attribute("name", name).with([restriction])
    });
    Xml::new("xs:schema").with_attribute("xmlns:xs", "http://www.w3.org/2001/XMLSchema").with([Xml::new(
        "xs:redefine",
    )
    .with_attribute("schemaLocation", "markup.xsd")
    .with(types)])
}
