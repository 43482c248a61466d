//! Reads a BCF file's topics as notes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use xxhash_rust::xxh3::Xxh3;
use zip::ZipArchive;

use super::markup::take_note;
use super::xml::Xml;
use super::{
    MAX_TOTAL_XML_BYTES, MAX_XML_BYTES, SNAPSHOT_FILE, VIEWPOINT_FILE, extensions, version_2_0, version_3,
};
use crate::job::Progress;
use crate::layout::{Entry, ForeignTopic, Note, NoteLists, guid_of};
use crate::store;

/// Pictures and documents may unpack to this much more than the package's own size.
const MAX_GROWTH_BYTES: u64 = 512 << 20;
/// The elements whose text may name another file in the zip.
const FILE_REFERENCES: [&str; 3] = ["Snapshot", "Reference", "ReferencedDocument"];

/// The topics of a file, as notes that have no place or view yet, and its project's lists.
pub struct BcfFile {
    pub(super) notes: Vec<Note>,
    pub(super) lists: NoteLists,
    package: Package,
}

/// The zip, with its entries by their names in lower case.
struct Package {
    zip: ZipArchive<BufReader<File>>,
    entries: BTreeMap<String, usize>,
    /// The entry of each picture and other file that a topic names, by the name that it is to be kept under.
    attachments: BTreeMap<String, usize>,
    /// The folder that `bcf.version` is in.
    root: String,
    /// The name of each document that BCF 3.0 packs under its GUID.
    document_names: BTreeMap<String, String>,
    bytes_left: u64,
    xml_bytes_left: u64,
}

impl BcfFile {
    pub fn count(&self) -> usize {
        self.notes.len()
    }

    /// Unpacks the topics' pictures and other files into a folder.
    pub fn keep_attachments(&mut self, folder: &Path) -> Result<()> {
        let Package { zip, attachments, .. } = &mut self.package;
        attachments.iter().filter(|(name, _)| !folder.join(name).exists()).try_for_each(|(name, &index)| {
            store::replace_with(&folder.join(name), |file| {
                Ok(std::io::copy(&mut zip.by_index(index)?, file).map(drop)?)
            })
        })
    }
}

pub fn read(path: &Path, progress: &Progress) -> Result<BcfFile> {
    read_package(path, progress).with_context(|| format!("cannot read the notes in {}", path.display()))
}

fn read_package(path: &Path, progress: &Progress) -> Result<BcfFile> {
    let about = path.metadata()?;
    ensure!(about.is_file(), "it is not a regular file");
    let mut zip =
        ZipArchive::new(BufReader::new(File::open(path)?)).context("it is no BCF file, or is cut short")?;
    let count = zip.len();
    let name_of = |i| {
        Ok((String::from_utf8_lossy(zip.by_index_raw(i)?.name_raw()).replace('\\', "/").to_lowercase(), i))
    };
    let entries: BTreeMap<_, _> = (0..count).map(name_of).collect::<Result<_>>()?;
    let ending_in = |name: &'static str| {
        entries
            .keys()
            .filter(|path| !path.contains("__macosx"))
            .filter_map(move |path| path.strip_suffix(name))
    };
    let (root, mut folders) = (
        ending_in("bcf.version").next().map(String::from),
        Vec::from_iter(ending_in("markup.bcf").map(String::from)),
    );
    // Topics of one date keep the order that the file has them in.
    folders.sort_by_cached_key(|folder| entries[&format!("{folder}markup.bcf")]);
    ensure!(root.is_some() || !folders.is_empty(), "it is a zip file with no BCF topics in it");
    ensure!(folders.len() <= Note::MOST, "it has more than {} topics", Note::MOST);

    let (root, mut package) = (
        root.clone().unwrap_or_default(),
        Package {
            zip,
            entries,
            attachments: BTreeMap::new(),
            root: root.unwrap_or_default(),
            document_names: BTreeMap::new(),
            bytes_left: about.len() + MAX_GROWTH_BYTES,
            xml_bytes_left: MAX_TOTAL_XML_BYTES,
        },
    );
    let version = package.xml(&format!("{root}bcf.version"))?.unwrap_or_default();
    let version = version.attribute("VersionId");
    ensure!(
        matches!(version.chars().next(), None | Some('2' | '3')),
        "it is BCF {version}, and only 2 and 3 are read"
    );
    let project_file = package.xml(&format!("{root}project.bcfp"))?.unwrap_or_default();
    let project = project_file.find(&["Project"]).map(Xml::to_document);
    let mut lists = NoteLists::default();
    for name in [project_file.text_of("ExtensionSchema").trim(), extensions::SCHEMA_FILE, "extensions.xml"] {
        package.xml(&format!("{root}{name}"))?.iter().for_each(|file| lists.add_all(&extensions::read(file)));
    }
    package.document_names =
        version_3::document_names(&package.xml(&format!("{root}documents.xml"))?.unwrap_or_default());
    let mut notes = Vec::new();
    for folder in &folders {
        progress.advance_to(notes.len() as f32 / folders.len() as f32)?;
        let foreign =
            ForeignTopic { project: project.clone().unwrap_or_default(), ..ForeignTopic::default() };
        notes.push(package.topic(folder, version.starts_with('3'), foreign)?);
    }
    notes.sort_by(|a, b| a.date.cmp(&b.date));
    Ok(BcfFile { notes, lists, package })
}

impl Package {
    fn entry(&self, path: &str) -> Option<usize> {
        let mut steps = Vec::new();
        for step in path.split(['/', '\\']).filter(|step| !["", "."].contains(step)) {
            if step == ".." { _ = steps.pop() } else { steps.push(step) }
        }
        self.entries.get(&steps.join("/").to_lowercase()).copied()
    }

    /// Gives `None` if there is no such file.
    fn xml(&mut self, path: &str) -> Result<Option<Xml>> {
        let Some(index) = self.entry(path) else { return Ok(None) };
        let (mut bytes, most) = (Vec::new(), MAX_XML_BYTES.min(self.xml_bytes_left));
        let damaged = || format!("its {path} is damaged");
        self.zip.by_index(index)?.take(most + 1).read_to_end(&mut bytes).with_context(damaged)?;
        ensure!(
            bytes.len() as u64 <= most,
            "it unpacks to more than {} MiB of XML, or {} MiB in one XML file",
            MAX_TOTAL_XML_BYTES >> 20,
            MAX_XML_BYTES >> 20
        );
        self.xml_bytes_left -= bytes.len() as u64;
        store::decode_text(&bytes).and_then(|text| Xml::parse(&text)).map(Some).with_context(damaged)
    }

    /// Gives a picture's or a document's own name, and the name that it is to be kept under: the hash of its bytes, and
    /// its own extension. `path` is from a topic's `folder`, or as some programs write it, from the top.
    fn attachment(&mut self, folder: &str, path: &str) -> Result<Option<(String, String)>> {
        let found =
            [folder, &self.root].into_iter().find_map(|from| self.entry(&format!("{from}{}", path.trim())));
        let Some(index) = found else { return Ok(None) };
        let name = plain_name(path.trim());
        let name = self.document_names.get(&name.to_lowercase()).map_or(name, |own| plain_name(own));
        let (mut hash, most) = (Xxh3::new(), self.bytes_left);
        let size = std::io::copy(&mut self.zip.by_index(index)?.take(most + 1), &mut hash)
            .with_context(|| format!("its {path} is damaged"))?;
        ensure!(size <= most, "it unpacks to more than {} MiB beyond its own size", MAX_GROWTH_BYTES >> 20);
        self.bytes_left -= size;
        let extension = Path::new(&name).extension().map(|own| store::file_stem(&own.to_string_lossy()));
        let kept_as = format!(
            "{:032x}.{}",
            hash.digest128(),
            extension.filter(|own| !own.is_empty()).unwrap_or("bin".into())
        );
        self.attachments.insert(kept_as.clone(), index);
        Ok(Some((name, kept_as)))
    }

    fn topic(&mut self, folder: &str, is_version_3: bool, mut foreign: ForeignTopic) -> Result<Note> {
        let mut markup = self.xml(&format!("{folder}markup.bcf"))?.unwrap_or_default();
        if is_version_3 {
            version_3::markup_as_2_1(&mut markup);
        }
        version_2_0::markup_as_2_1(&mut markup);
        // Before 2.1, a topic need not list the viewpoint and the picture that have the usual names.
        let unlisted = [("Viewpoint", VIEWPOINT_FILE), ("Snapshot", SNAPSHOT_FILE)].into_iter();
        let unlisted = unlisted.filter(|(_, file)| self.entry(&format!("{folder}{file}")).is_some());
        let unlisted = Vec::from_iter(unlisted.map(|(name, file)| Xml::new(name).with_text(file)));
        if markup.find(&["Viewpoints"]).is_none() && !unlisted.is_empty() {
            let id = guid_of(&format!("the view of {}", markup.child("Topic").attribute("Guid")));
            markup.children.push(Xml::new("Viewpoints").with_attribute("Guid", &id).with(unlisted));
        }
        let mut viewpoints = Vec::new();
        for listed in markup.children.iter_mut().filter(|child| child.name == "Viewpoints") {
            if let Some(mut viewpoint) = self.xml(&format!("{folder}{}", listed.text_of("Viewpoint")))? {
                if is_version_3 {
                    version_3::viewpoint_as_2_1(&mut viewpoint);
                }
                listed.child("Viewpoint").text = plain_name(listed.text_of("Viewpoint"));
                viewpoints.push((listed.text_of("Viewpoint").to_owned(), viewpoint));
            }
        }
        // Each file that is named comes into the topic's own folder.
        let mut failure = None;
        for document in viewpoints.iter_mut().map(|(_, viewpoint)| viewpoint).chain([&mut markup]) {
            document.visit(&mut |element| match FILE_REFERENCES
                .contains(&&*element.name)
                .then(|| self.attachment(folder, &element.text))
            {
                Some(Ok(Some((name, kept_as)))) => {
                    // Two folders of the package may each have a file of this name.
                    let is_taken = foreign.files.get(&name).is_some_and(|other| *other != kept_as);
                    element.text = if is_taken { foreign.free_name(&name) } else { name };
                    foreign.files.insert(element.text.clone(), kept_as);
                }
                Some(Err(error)) => failure = Some(error),
                Some(Ok(None)) | None => {}
            });
        }
        failure.map_or(Ok(()), Err)?;

        let mut note = take_note(&mut markup);
        ensure!(!note.id.0.is_empty(), "the topic in {folder} has no GUID");
        note.picture = markup
            .all("Viewpoints")
            .find_map(|listed| foreign.files.get(listed.text_of("Snapshot")))
            .cloned();
        foreign.viewpoints =
            viewpoints.iter().map(|(name, viewpoint)| (name.clone(), viewpoint.to_document())).collect();
        Ok(Note { foreign: ForeignTopic { markup: markup.to_document(), ..foreign }, ..note })
    }
}

fn plain_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    if Note::is_plain_name(name) { name.into() } else { format!("file-{}", store::file_stem(name)) }
}
