//! Gives the XML of BCF 2.0 the form that 2.1 has. XML that has that form already is left as it is.

use std::collections::BTreeMap;

use super::xml::Xml;

pub fn markup_as_2_1(markup: &mut Xml) {
    // 2.0 may keep a topic's status and type in its latest comment.
    let latest =
        markup.all("Comment").max_by_key(|comment| comment.text_of("Date")).cloned().unwrap_or_default();
    let topic = markup.child("Topic");
    for (attribute, in_comment) in [("TopicStatus", "VerbalStatus"), ("TopicType", "Status")] {
        if topic.attribute(attribute).is_empty() {
            topic.set_attribute(attribute, latest.text_of(in_comment));
        }
    }
    for child in &mut topic.children {
        if ["DocumentReferences", "RelatedTopics"].contains(&&*child.name) {
            child.name.pop();
        }
    }
}

pub fn viewpoint_as_2_1(viewpoint: &mut Xml) {
    for child in &mut viewpoint.children {
        match &*child.name {
            "Bitmaps" => child.name = "Bitmap".into(),
            "Components" if child.find(&["Component"]).is_some() => *child = components_as_2_1(child),
            _ => {}
        }
    }
}

/// 2.0 has one list, in which each component says whether it is selected, visible or coloured.
fn components_as_2_1(components: &Xml) -> Xml {
    let says = |own: &Xml, name, value: bool| own.flag(name) == Some(value);
    let is_marked = |own: &Xml| says(own, "Selected", true) || !own.attribute("Color").is_empty();
    let plain = |own: &Xml| {
        Xml::new("Component").with_attribute("IfcGuid", own.attribute("IfcGuid")).with(own.children.clone())
    };
    let list = |name, is_in: &dyn Fn(&Xml) -> bool| {
        Xml::new(name).with(components.all("Component").filter(|own| is_in(own)).map(plain))
    };
    let hidden = list("Exceptions", &|own| says(own, "Visible", false));
    // A component that is listed only to say that it is visible shows that the rest are not.
    let hides_rest = hidden.children.is_empty()
        && components.all("Component").any(|own| says(own, "Visible", true) && !is_marked(own));
    let visibility = Xml::new("Visibility")
        .with_attribute("DefaultVisibility", &(!hides_rest).to_string())
        .with([if hides_rest { list("Exceptions", &|_| true) } else { hidden }]);
    let mut by_colour = BTreeMap::<_, Vec<_>>::new();
    for own in components.all("Component").filter(|own| !own.attribute("Color").is_empty()) {
        by_colour.entry(own.attribute("Color")).or_default().push(plain(own));
    }
    let colours = by_colour
        .into_iter()
        .map(|(colour, all)| Xml::new("Color").with_attribute("Color", colour).with(all));
    Xml::new("Components").with([
        list("Selection", &|own| says(own, "Selected", true)),
        visibility,
        Xml::new("Coloring").with(colours),
    ])
}
