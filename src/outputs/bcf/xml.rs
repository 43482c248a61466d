//! XML as a tree that can be changed and written again, so that what we do not understand is kept.

use anyhow::{Result, ensure};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesEnd, BytesStart, BytesText, Event};

use crate::outputs::xml_safe;

/// BCF's schemas go seven deep.
const MAX_DEPTH: usize = 24;

/// An element. It has text or children, since BCF never mixes them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Xml {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    pub text: String,
    pub children: Vec<Xml>,
}

impl Xml {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn parse(text: &str) -> Result<Self> {
        Self::of(roxmltree::Document::parse(text)?.root_element(), 0)
    }

    fn of(node: roxmltree::Node, depth: usize) -> Result<Self> {
        ensure!(depth < MAX_DEPTH, "its elements lie more than {MAX_DEPTH} deep");
        let children =
            node.children().filter(|child| child.is_element()).map(|child| Self::of(child, depth + 1));
        let children: Vec<_> = children.collect::<Result<_>>()?;
        let texts = node
            .children()
            .filter(|child| child.is_text() && children.is_empty())
            .filter_map(|child| child.text());
        // An attribute with a namespace only says where the schema is.
        let attributes = node.attributes().filter(|attribute| attribute.namespace().is_none());
        Ok(Self {
            name: node.tag_name().name().into(),
            attributes: attributes
                .map(|attribute| (attribute.name().into(), attribute.value().into()))
                .collect(),
            text: texts.collect(),
            children,
        })
    }

    pub fn with_text(self, text: impl ToString) -> Self {
        Self { text: text.to_string(), ..self }
    }

    pub fn with(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    pub fn with_attribute(mut self, name: &str, value: &str) -> Self {
        self.set_attribute(name, value);
        self
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The first element at the end of a path of names.
    pub fn find(&self, path: &[&str]) -> Option<&Self> {
        path.iter().try_fold(self, |parent, name| parent.children.iter().find(|child| child.name == *name))
    }

    /// A missing child gives empty text.
    pub fn text_of(&self, child: &str) -> &str {
        self.find(&[child]).map_or("", |child| &child.text)
    }

    /// A missing attribute gives empty text.
    pub fn attribute(&self, name: &str) -> &str {
        self.attributes.iter().find(|(own, _)| own == name).map_or("", |(_, value)| value)
    }

    /// Reads an attribute that is a boolean.
    pub fn flag(&self, name: &str) -> Option<bool> {
        match self.attribute(name).trim() {
            "true" | "True" | "1" => Some(true),
            "false" | "False" | "0" => Some(false),
            _ => None,
        }
    }

    pub fn set_attribute(&mut self, name: &str, value: &str) {
        self.attributes.retain(|(own, _)| own != name);
        self.attributes.extend((!value.is_empty()).then(|| (name.into(), value.into())));
    }

    /// The first child of that name, which is added if there is none.
    pub fn child(&mut self, name: &str) -> &mut Self {
        let index = self.children.iter().position(|child| child.name == name);
        let index = index.unwrap_or_else(|| {
            self.children.push(Self::new(name));
            self.children.len() - 1
        });
        &mut self.children[index]
    }

    /// Removes the children of that name, and returns them.
    pub fn take(&mut self, name: &str) -> Vec<Self> {
        self.children.extract_if(.., |child| child.name == name).collect()
    }

    /// Puts the children in the order that a schema wants, and drops those that it has no place for.
    pub fn sort(&mut self, order: &[&str]) {
        self.children.retain(|child| order.contains(&&*child.name));
        self.children.sort_by_key(|child| order.iter().position(|name| *name == child.name));
    }

    /// Visits this element, and then all that is within it.
    pub fn visit(&mut self, change: &mut impl FnMut(&mut Self)) {
        change(self);
        self.children.iter_mut().for_each(|child| child.visit(change));
    }

    pub fn to_document(&self) -> String {
        let mut writer = Writer::new_with_indent(Vec::new(), ' ', 1);
        let declaration = Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None));
        writer
            .write_event(declaration)
            .and_then(|()| self.write(&mut writer))
            .expect("memory takes any bytes");
        String::from_utf8_lossy(&writer.into_inner()).into_owned()
    }

    fn write(&self, writer: &mut Writer<Vec<u8>>) -> std::io::Result<()> {
        let mut start = BytesStart::new(&*self.name);
        self.attributes.iter().for_each(|(name, value)| start.push_attribute((&**name, &*xml_safe(value))));
        if self.children.is_empty() && self.text.is_empty() {
            return writer.write_event(Event::Empty(start));
        }
        writer.write_event(Event::Start(start))?;
        if self.children.is_empty() {
            writer.write_event(Event::Text(BytesText::new(&xml_safe(&self.text))))?;
        }
        self.children.iter().try_for_each(|child| child.write(writer))?;
        writer.write_event(Event::End(BytesEnd::new(&*self.name)))
    }
}
