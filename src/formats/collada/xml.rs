//! Finding things in a COLLADA document.
//!
//! The document is read as plain XML, and not against its schema, which real exports often break in ways that do no
//! harm.

use std::str::FromStr;

use anyhow::{Context, Result, anyhow};
use roxmltree::Document;
use rustc_hash::FxHashMap;

pub type Element<'a> = roxmltree::Node<'a, 'a>;

/// Every element that has an id. The tag is part of the key, since exporters give one id to a node and its geometry.
pub struct Library<'a>(FxHashMap<(&'a str, &'a str), Element<'a>>);

impl<'a> Library<'a> {
    pub fn of(document: &'a Document<'a>) -> Self {
        let mut by_id = FxHashMap::default();
        for element in document.descendants() {
            element
                .attribute("id")
                .map(|id| *by_id.entry((element.tag_name().name(), id)).or_insert(element));
        }
        Self(by_id)
    }

    /// `url` is an id, with or without its `#`.
    pub fn find(&self, tag: &'a str, url: &'a str) -> Option<Element<'a>> {
        self.0.get(&(tag, url.trim().trim_start_matches('#'))).copied()
    }

    /// The `tag` that an attribute of `from` names.
    pub fn follow(&self, from: Element<'a>, attribute: &str, tag: &'a str) -> Result<Element<'a>> {
        let url = from.attribute(attribute).unwrap_or_default();
        self.find(tag, url).with_context(|| format!("it has no <{tag}> called {url:?}"))
    }
}

pub fn children<'a>(
    parent: Element<'a>,
    tag: &'a str,
) -> impl DoubleEndedIterator<Item = Element<'a>> + Clone {
    parent.children().filter(move |child| child.has_tag_name(tag))
}

/// The first element that lies at the end of these tags.
pub fn descend<'a>(parent: Element<'a>, tags: &[&'a str]) -> Option<Element<'a>> {
    tags.iter().try_fold(parent, |element, tag| children(element, tag).next())
}

/// An element's text, as a list.
pub fn numbers<T: FromStr>(element: Element) -> Result<Vec<T>> {
    let words = element
        .children()
        .filter(Element::is_text)
        .filter_map(|text| text.text())
        .flat_map(str::split_ascii_whitespace);
    // Some exporters write the decimal mark of their user's language.
    let parse = |word: &str| word.parse().or_else(|_| word.replace(',', ".").parse());
    words
        .map(|word| {
            parse(word).map_err(|_| {
                anyhow!(
                    "its <{}> has {word:.20}, which is no number that fits there",
                    element.tag_name().name()
                )
            })
        })
        .collect()
}

pub fn count(element: Element, attribute: &str) -> Option<usize> {
    element.attribute(attribute)?.trim().parse::<u32>().ok().map(|count| count as usize)
}
