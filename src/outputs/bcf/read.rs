//! Reads a BCF file, and merges its topics into a layout's notes.

use std::collections::BTreeMap;
use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use glam::DVec3;
use xxhash_rust::xxh3::xxh3_128;
use zip::ZipArchive;

use super::xml::Xml;
use super::{from_bcf, version_3};
use crate::layout::{ElementRef, ForeignTopic, Layout, ListEdit, Note, NoteComment, NoteView, Operation};
use crate::math::forward;
use crate::sim::World;
use crate::walkthrough::LayoutFrame;
use crate::{import, store};

const MAX_TOPICS: usize = 5000;
/// Unpacked: of one XML file, of all the XML, which goes into the layout, and of everything.
const MAX_XML_BYTES: u64 = 4 << 20;
const MAX_TOTAL_XML_BYTES: u64 = 10 << 20;
const MAX_TOTAL_BYTES: u64 = 512 << 20;
/// In degrees, for a camera that has none.
const USUAL_FIELD_OF_VIEW: f64 = 60.0;
/// The elements whose text may name another file in the zip.
const FILE_REFERENCES: [&str; 3] = ["Snapshot", "Reference", "ReferencedDocument"];

/// The topics of a file, as notes in scene coordinates.
pub struct BcfFile {
    notes: Vec<Note>,
    /// The pictures and other files that they name, by the names that they are to be kept under.
    attachments: BTreeMap<String, Vec<u8>>,
}

/// The zip, with its entries by their names in lower case.
struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    entries: BTreeMap<String, usize>,
    bytes_left: u64,
    xml_bytes_left: u64,
}

pub fn read(path: &Path) -> Result<BcfFile> {
    import::read_file(path)
        .and_then(|bytes| from_bytes(&bytes))
        .with_context(|| format!("cannot read the notes in {}", path.display()))
}

fn from_bytes(bytes: &[u8]) -> Result<BcfFile> {
    let mut zip = ZipArchive::new(Cursor::new(bytes)).context("it is no BCF file, or is cut short")?;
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
    let (root, folders) = (
        ending_in("bcf.version").next().map(String::from),
        Vec::from_iter(ending_in("markup.bcf").map(String::from)),
    );
    ensure!(root.is_some() || !folders.is_empty(), "it is a zip file with no BCF topics in it");
    ensure!(folders.len() <= MAX_TOPICS, "it has more than {MAX_TOPICS} topics");

    let (root, mut package) = (
        root.unwrap_or_default(),
        Package { zip, entries, bytes_left: MAX_TOTAL_BYTES, xml_bytes_left: MAX_TOTAL_XML_BYTES },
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
    let mut file = BcfFile { notes: Vec::new(), attachments: BTreeMap::new() };
    for folder in folders {
        let foreign =
            ForeignTopic { project: project.clone().unwrap_or_default(), ..ForeignTopic::default() };
        let note = package.topic(&folder, version.starts_with('3'), foreign, &mut file.attachments)?;
        file.notes.push(note);
    }
    file.notes.sort_by(|a, b| a.date.cmp(&b.date));
    Ok(file)
}

impl Package<'_> {
    /// `None` if there is no such file.
    fn bytes(&mut self, path: &str, most: u64) -> Result<Option<Vec<u8>>> {
        let mut steps = Vec::new();
        for step in path.split(['/', '\\']).filter(|step| !["", "."].contains(step)) {
            if step == ".." { _ = steps.pop() } else { steps.push(step) }
        }
        let Some(&index) = self.entries.get(&steps.join("/").to_lowercase()) else { return Ok(None) };
        let (mut bytes, most) = (Vec::new(), most.min(self.bytes_left));
        self.zip
            .by_index(index)?
            .take(most + 1)
            .read_to_end(&mut bytes)
            .with_context(|| format!("its {path} is damaged"))?;
        ensure!(
            bytes.len() as u64 <= most,
            "it unpacks to more than {} MiB, or {} MiB of XML, or {} MiB in one XML file",
            MAX_TOTAL_BYTES >> 20,
            MAX_TOTAL_XML_BYTES >> 20,
            MAX_XML_BYTES >> 20
        );
        self.bytes_left -= bytes.len() as u64;
        Ok(Some(bytes))
    }

    fn xml(&mut self, path: &str) -> Result<Option<Xml>> {
        let Some(bytes) = self.bytes(path, MAX_XML_BYTES.min(self.xml_bytes_left))? else { return Ok(None) };
        self.xml_bytes_left -= bytes.len() as u64;
        store::decode_text(&bytes)
            .and_then(|text| Xml::parse(&text))
            .map(Some)
            .with_context(|| format!("its {path} is damaged"))
    }

    fn topic(
        &mut self,
        folder: &str,
        is_version_3: bool,
        mut foreign: ForeignTopic,
        attachments: &mut BTreeMap<String, Vec<u8>>,
    ) -> Result<Note> {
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
                .then(|| self.bytes(&format!("{folder}{}", element.text), u64::MAX))
            {
                Some(Ok(Some(bytes))) => {
                    element.text = plain_name(&element.text);
                    let extension = Path::new(&element.text)
                        .extension()
                        .map(|own| store::file_stem(&own.to_string_lossy()));
                    let kept_as = format!(
                        "{:032x}.{}",
                        xxh3_128(&bytes),
                        extension.filter(|own| !own.is_empty()).unwrap_or("bin".into())
                    );
                    foreign.files.insert(element.text.clone(), kept_as.clone());
                    attachments.insert(kept_as, bytes);
                }
                Some(Err(error)) => failure = Some(error),
                Some(Ok(None)) | None => {}
            });
        }
        failure.map_or(Ok(()), Err)?;

        let (mut note, first) = (fields_of(&markup), viewpoints.first().map(|(_, viewpoint)| viewpoint));
        ensure!(!note.id.is_empty(), "the topic in {folder} has no GUID");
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

/// All of a note that is in its markup.
fn fields_of(markup: &Xml) -> Note {
    let topic = markup.find(&["Topic"]).cloned().unwrap_or_default();
    let comments = markup.all("Comment").map(|comment| NoteComment {
        id: comment.attribute("Guid").to_lowercase(),
        author: comment.text_of("Author").into(),
        date: comment.text_of("Date").into(),
        text: comment.text_of("Comment").into(),
    });
    Note {
        id: topic.attribute("Guid").trim().to_lowercase(),
        title: topic.text_of("Title").into(),
        text: topic.text_of("Description").into(),
        author: topic.text_of("CreationAuthor").into(),
        status: topic.attribute("TopicStatus").into(),
        date: topic.text_of("CreationDate").into(),
        modified: Some(topic.text_of("ModifiedDate").to_owned()).filter(|date| !date.is_empty()),
        comments: comments.collect(),
        ..Note::default()
    }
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

impl BcfFile {
    pub fn count(&self) -> usize {
        self.notes.len()
    }

    /// Keeps its pictures in `folder`, and gives the operations that bring a layout's notes up to date with it.
    pub fn merge(
        self,
        layout: &Layout,
        world: &World,
        frame: &LayoutFrame,
        folder: &Path,
    ) -> Result<Vec<Operation>> {
        for (name, bytes) in self.attachments.iter().filter(|(name, _)| !folder.join(name).exists()) {
            store::replace(&folder.join(name), bytes)?;
        }
        let elements: BTreeMap<_, _> =
            world.scene.building.elements.iter().map(|element| (&element.id, element)).collect();
        let merged = self.notes.into_iter().map(|mut theirs| {
            let turn = frame.shift.rotation().inverse();
            if let Some(view) = &mut theirs.view {
                (view.eye, view.direction, view.up) =
                    (frame.shift.undo(view.eye), turn * view.direction, turn * view.up);
            }
            let on_element =
                theirs.elements.iter().find_map(|named| Some(elements.get(&named.id)?.bounds?.center()));
            let in_view = || {
                let camera = frame.camera(theirs.view.as_ref()?).ok()?;
                Some(world.spatial.cast_ray(camera.translation, forward(&camera), f32::MAX, |_| true)?.point)
            };
            theirs.point = on_element.or_else(in_view).map(|point| frame.to_layout(point));
            for named in &mut theirs.elements {
                named.name =
                    elements.get(&named.id).map_or(String::new(), |element| element.name.to_string());
            }
            match layout.notes.iter().find(|ours| ours.id.eq_ignore_ascii_case(&theirs.id)) {
                Some(ours) => merged(ours, theirs),
                None => theirs,
            }
        });
        Ok(merged.map(|note| Operation::Note(ListEdit::put(note))).collect())
    }
}

/// Theirs, but that what we have changed stays unless they have changed it later. No comment is lost.
fn merged(ours: &Note, theirs: Note) -> Note {
    let last_read = Xml::parse(&ours.foreign.markup).ok().map(|markup| fields_of(&markup));
    let changed = |note: &Note| time_of(note.modified.as_ref().unwrap_or(&note.date));
    let is_ours_later = ours.modified.is_some() && changed(ours) > changed(&theirs);
    let pick = |field: fn(&Note) -> &String| {
        let has_changed = |note| last_read.as_ref().is_none_or(|before| field(before) != field(note));
        field(if !has_changed(&theirs) || (has_changed(ours) && is_ours_later) { ours } else { &theirs })
            .clone()
    };
    let mut comments = theirs.comments.clone();
    comments.extend(
        ours.comments.iter().filter(|own| !theirs.comments.iter().any(|other| other.id == own.id)).cloned(),
    );
    comments.sort_by_key(|comment| time_of(&comment.date));
    let is_same_selection =
        ours.elements.iter().map(|element| &element.id).eq(theirs.elements.iter().map(|element| &element.id));
    Note {
        id: ours.id.clone(),
        title: pick(|note| &note.title),
        text: pick(|note| &note.text),
        status: pick(|note| &note.status),
        modified: if is_ours_later { ours.modified.clone() } else { theirs.modified.clone() },
        point: ours.point.filter(|_| is_same_selection).or(theirs.point),
        elements: if is_same_selection { ours.elements.clone() } else { theirs.elements.clone() },
        view: theirs.view.clone().or(ours.view.clone()),
        picture: theirs.picture.clone().or(ours.picture.clone()),
        comments,
        ..theirs
    }
}

/// A time with no zone is taken to be UTC.
pub(super) fn time_of(date: &str) -> Option<jiff::Timestamp> {
    date.trim().parse().or_else(|_| format!("{}Z", date.trim()).parse()).ok()
}
