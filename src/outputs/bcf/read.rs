//! Reads a BCF file's topics as notes.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use xxhash_rust::xxh3::Xxh3;
use zip::ZipArchive;

use super::markup::take_note;
use super::xml::Xml;
use super::{MAX_TOTAL_XML_BYTES, MAX_XML_BYTES, from_bcf, version_3};
use crate::job::Progress;
use crate::layout::{ElementRef, Entry, ForeignTopic, Note, NoteView};
use crate::store;

/// Pictures and documents may unpack to this much more than the package's own size.
const MAX_GROWTH_BYTES: u64 = 512 << 20;
/// The field of view, in degrees, of a camera that states none.
const USUAL_FIELD_OF_VIEW: f64 = 60.0;
/// The elements whose text may name another file in the zip.
const FILE_REFERENCES: [&str; 3] = ["Snapshot", "Reference", "ReferencedDocument"];

/// The topics of a file, as notes in scene coordinates.
pub struct BcfFile {
    pub(super) notes: Vec<Note>,
    package: Package,
}

/// The zip, with its entries by their names in lower case.
struct Package {
    zip: ZipArchive<BufReader<File>>,
    entries: BTreeMap<String, usize>,
    /// The entry of each picture and other file that a topic names, by the name that it is to be kept under.
    attachments: BTreeMap<String, usize>,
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
        root.unwrap_or_default(),
        Package {
            zip,
            entries,
            attachments: BTreeMap::new(),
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
    let project = package
        .xml(&format!("{root}project.bcfp"))?
        .and_then(|file| file.find(&["Project"]).map(Xml::to_document));
    let mut notes = Vec::new();
    for folder in &folders {
        progress.advance_to(notes.len() as f32 / folders.len() as f32)?;
        let foreign =
            ForeignTopic { project: project.clone().unwrap_or_default(), ..ForeignTopic::default() };
        notes.push(package.topic(folder, version.starts_with('3'), foreign)?);
    }
    notes.sort_by(|a, b| a.date.cmp(&b.date));
    Ok(BcfFile { notes, package })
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

    /// The name that a picture or a document is to be kept under: the hash of its bytes, and its own extension.
    fn attachment(&mut self, path: &str) -> Result<Option<String>> {
        let Some(index) = self.entry(path) else { return Ok(None) };
        let (mut hash, most) = (Xxh3::new(), self.bytes_left);
        let size = std::io::copy(&mut self.zip.by_index(index)?.take(most + 1), &mut hash)
            .with_context(|| format!("its {path} is damaged"))?;
        ensure!(size <= most, "it unpacks to more than {} MiB beyond its own size", MAX_GROWTH_BYTES >> 20);
        self.bytes_left -= size;
        let extension =
            Path::new(&plain_name(path)).extension().map(|own| store::file_stem(&own.to_string_lossy()));
        let kept_as = format!(
            "{:032x}.{}",
            hash.digest128(),
            extension.filter(|own| !own.is_empty()).unwrap_or("bin".into())
        );
        self.attachments.insert(kept_as.clone(), index);
        Ok(Some(kept_as))
    }

    fn topic(&mut self, folder: &str, is_version_3: bool, mut foreign: ForeignTopic) -> Result<Note> {
        let mut markup = self.xml(&format!("{folder}markup.bcf"))?.unwrap_or_default();
        if is_version_3 {
            version_3::markup_as_2_1(&mut markup);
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
                .then(|| self.attachment(&format!("{folder}{}", element.text)))
            {
                Some(Ok(Some(kept_as))) => {
                    element.text = plain_name(&element.text);
                    foreign.files.insert(element.text.clone(), kept_as);
                }
                Some(Err(error)) => failure = Some(error),
                Some(Ok(None)) | None => {}
            });
        }
        failure.map_or(Ok(()), Err)?;

        let (mut note, first) = (take_note(&mut markup), viewpoints.first().map(|(_, viewpoint)| viewpoint));
        ensure!(!note.id.0.is_empty(), "the topic in {folder} has no GUID");
        note.picture = markup
            .all("Viewpoints")
            .find_map(|listed| foreign.files.get(listed.text_of("Snapshot")))
            .cloned();
        note.view = viewpoints.iter().find_map(|(_, viewpoint)| view_of(viewpoint));
        let selected = first
            .and_then(|viewpoint| viewpoint.find(&["Components", "Selection"]))
            .into_iter()
            .flat_map(|list| list.all("Component"));
        let ids = selected.filter_map(|part| {
            [part.attribute("IfcGuid"), part.text_of("AuthoringToolId")].into_iter().find(|id| !id.is_empty())
        });
        note.elements = ids.map(|id| ElementRef::of(id.into())).collect();
        foreign.viewpoints =
            viewpoints.iter().map(|(name, viewpoint)| (name.clone(), viewpoint.to_document())).collect();
        Ok(Note { foreign: ForeignTopic { markup: markup.to_document(), ..foreign }, ..note })
    }
}

fn plain_name(path: &str) -> String {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    if Note::is_plain_name(name) { name.into() } else { format!("file-{}", store::file_stem(name)) }
}

fn view_of(viewpoint: &Xml) -> Option<NoteView> {
    let camera = viewpoint.find(&["PerspectiveCamera"]).or(viewpoint.find(&["OrthogonalCamera"]))?;
    let number = |parent: &Xml, name| {
        parent.text_of(name).trim().parse::<f64>().ok().filter(|value| value.abs() < 1e9)
    };
    let vector = |name| {
        let [x, y, z] = ["X", "Y", "Z"].map(|axis| number(camera.find(&[name])?, axis));
        Some(from_bcf(DVec3::new(x?, y?, z?)))
    };
    Some(NoteView {
        eye: vector("CameraViewPoint")?,
        direction: vector("CameraDirection")?.try_normalize()?,
        up: vector("CameraUpVector").unwrap_or(DVec3::Y),
        field_of_view: number(camera, "FieldOfView").unwrap_or(USUAL_FIELD_OF_VIEW).clamp(1.0, 170.0),
    })
}
