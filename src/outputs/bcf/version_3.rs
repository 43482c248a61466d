//! Gives the XML of BCF 3.0 the form that 2.1 has. Most of the difference is that 3.0 wraps each list in an element.

use std::collections::BTreeMap;

use super::xml::Xml;

pub fn markup_as_2_1(markup: &mut Xml) {
    let topic = markup.child("Topic");
    let mut lifted = unwrapped(topic, "Comments");
    lifted.extend(
        unwrapped(topic, "Viewpoints")
            .into_iter()
            .map(|viewpoint| Xml { name: "Viewpoints".into(), ..viewpoint }),
    );
    let mut lists = [unwrapped(topic, "ReferenceLinks"), unwrapped(topic, "RelatedTopics")].concat();
    lists.extend(unwrapped(topic, "Labels").into_iter().map(|label| Xml { name: "Labels".into(), ..label }));
    for mut reference in unwrapped(topic, "DocumentReferences") {
        let packed = reference.take("DocumentGuid").pop().map(|guid| format!("../documents/{}", guid.text));
        let (url, is_external) = (reference.take("Url").pop().map(|url| url.text), packed.is_none());
        reference
            .children
            .splice(..0, packed.or(url).map(|place| Xml::new("ReferencedDocument").with_text(place)));
        lists.push(reference.with_attribute("isExternal", &is_external.to_string()));
    }
    topic.children.extend(lists);
    markup.children.extend(lifted);
    let files = markup.take("Header").into_iter().flat_map(|mut header| unwrapped(&mut header, "Files"));
    markup
        .children
        .splice(..0, Some(Xml::new("Header").with(files)).filter(|header| !header.children.is_empty()));
    markup.visit(&mut |element| {
        element
            .attributes
            .iter_mut()
            .filter(|(name, _)| name == "IsExternal")
            .for_each(|(name, _)| *name = "isExternal".into())
    });
}

/// A camera keeps its `AspectRatio`, which says that its field of view is vertical.
pub fn viewpoint_as_2_1(viewpoint: &mut Xml) {
    let bitmaps = unwrapped(viewpoint, "Bitmaps");
    viewpoint.children.extend(bitmaps);
    viewpoint.visit(&mut |element| match &*element.name {
        "Components" if element.find(&["Component"]).is_none() => {
            let hints = element.child("Visibility").take("ViewSetupHints");
            element.children.splice(..0, hints);
            element.sort(&["ViewSetupHints", "Selection", "Visibility", "Coloring"]);
        }
        "Color" => element.children = unwrapped(element, "Components"),
        "Format" => *element = Xml::new("Bitmap").with_text(element.text.to_uppercase()),
        _ => {}
    });
}

/// The file name of each document that `documents.xml` lists, by its GUID in small letters.
pub fn document_names(file: &Xml) -> BTreeMap<String, String> {
    let documents = file.all("Documents").flat_map(|list| list.all("Document"));
    documents.map(|own| (own.attribute("Guid").to_lowercase(), own.text_of("Filename").to_owned())).collect()
}

/// Takes a list out of its parent, and returns what was in it.
fn unwrapped(parent: &mut Xml, list: &str) -> Vec<Xml> {
    parent.take(list).into_iter().flat_map(|list| list.children).collect()
}
