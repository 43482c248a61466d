//! Fetches a manifest's files into a guest's cache, one at a time. Every path in it is made here, and none by the host.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use anyhow::{Result, ensure};
use walkdir::WalkDir;

use super::network::Download;
use super::protocol::{Hash, Manifest, SharedFile, SharedModel};
use crate::catalogue::{ModelLocation, ReceivedFiles};
use crate::job::Job;
use crate::layout::{ATTACHMENTS_FOLDER, Note};
use crate::light;

/// The most that one manifest may list, and that the cache keeps between meetings.
const MOST_BYTES: u64 = 4 << 30;
const MOST_FILES: usize = 1 << 16;
const FOLDER: &str = "meetings";

pub struct Downloads {
    cache: PathBuf,
    /// Stands in for the layout's folder, and holds the notes' pictures.
    pub folder: PathBuf,
    pub files: ReceivedFiles,
    queue: VecDeque<Wanted>,
    under_way: Option<(Wanted, Arc<AtomicU64>)>,
    /// The size of all that the queue began with.
    total_bytes: u64,
    /// All that this meeting has had written. It is held to twice a manifest's limit.
    bytes_fetched: u64,
    _tidying: Job<()>,
}

#[derive(Clone, PartialEq)]
struct Wanted {
    file: SharedFile,
    destination: PathBuf,
    purpose: Purpose,
}

#[derive(Clone, PartialEq)]
enum Purpose {
    Scene,
    /// The text is the layout's name for the file.
    Added(String),
    Attachment,
}

impl Downloads {
    pub fn new(cache: &Path, host_key: &Hash) -> Self {
        let all = cache.join(FOLDER);
        let folder = all.join(hex(host_key));
        Self {
            _tidying: Job::start("Tidying the meetings' cache", move |_| {
                tidy(&all);
                Ok(())
            }),
            cache: cache.to_owned(),
            folder,
            files: ReceivedFiles::default(),
            queue: VecDeque::new(),
            under_way: None,
            total_bytes: 0,
            bytes_fetched: 0,
        }
    }

    pub fn location_of(&self, model: &SharedModel) -> ModelLocation {
        match model {
            SharedModel::BuiltIn(index) => ModelLocation::BuiltIn(*index),
            SharedModel::File(file) => ModelLocation::File(self.path_of(file)),
        }
    }

    fn path_of(&self, file: &SharedFile) -> PathBuf {
        self.cache.join(FOLDER).join(hex(&file.hash)).join(safe_name(&file.name))
    }

    /// Queues what the cache lacks. The light is of use only to a scene that is yet to be opened.
    pub fn plan(&mut self, manifest: &Manifest, wants_light: bool) -> Result<()> {
        let wanted =
            |file: &SharedFile, destination, purpose| Wanted { file: file.clone(), destination, purpose };
        let models = manifest.models.iter().filter_map(|model| match model {
            SharedModel::File(file) => Some(wanted(file, self.path_of(file), Purpose::Scene)),
            SharedModel::BuiltIn(_) => None,
        });
        let light = manifest.light.iter().filter(|_| wants_light);
        let light =
            light.map(|(key, file)| wanted(file, light::cache_file(&self.cache, *key), Purpose::Scene));
        let added = manifest
            .added
            .iter()
            .map(|(name, file)| wanted(file, self.path_of(file), Purpose::Added(name.clone())));
        let attachments = manifest.attachments.iter().map(|file| {
            wanted(
                file,
                self.folder.join(ATTACHMENTS_FOLDER).join(safe_name(&file.name)),
                Purpose::Attachment,
            )
        });
        let all = Vec::from_iter(models.chain(light).chain(added).chain(attachments));
        let bytes = all.iter().fold(0, |sum: u64, wanted| sum.saturating_add(wanted.file.size));
        ensure!(
            all.len() <= MOST_FILES && bytes <= MOST_BYTES,
            "the meeting has more than {MOST_FILES} files or {} GiB",
            MOST_BYTES >> 30
        );

        let (there, lacking): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|wanted| wanted.destination.is_file());
        there.into_iter().for_each(|wanted| self.take_in(wanted));
        self.total_bytes = lacking.iter().map(|wanted| wanted.file.size).sum();
        self.queue = lacking
            .into_iter()
            .filter(|wanted| self.under_way.as_ref().is_none_or(|(first, _)| first != wanted))
            .collect();
        ensure!(
            self.bytes_fetched + self.total_bytes <= 2 * MOST_BYTES,
            "the meeting's files have come to more than {} GiB",
            MOST_BYTES >> 29
        );
        Ok(())
    }

    /// Gives the next download, unless one is under way.
    pub fn start_next(&mut self) -> Option<Download> {
        let wanted = self.under_way.is_none().then(|| self.queue.pop_front())??;
        let download = Download {
            file: wanted.file.clone(),
            destination: wanted.destination.clone(),
            bytes_come: Arc::default(),
        };
        self.bytes_fetched += wanted.file.size;
        self.under_way = Some((wanted, download.bytes_come.clone()));
        Some(download)
    }

    /// Returns what to tell the user.
    pub fn finish(&mut self, outcome: Result<()>) -> Option<String> {
        let (wanted, _) = self.under_way.take()?;
        let failure =
            outcome.err().map(|error| format!("{} did not come from the host: {error:#}", wanted.file.name));
        failure.is_none().then(|| self.take_in(wanted));
        failure
    }

    /// The host sends its manifest again when the guest is back.
    pub fn give_up(&mut self) {
        (self.queue, self.under_way) = (VecDeque::new(), None);
    }

    fn take_in(&mut self, wanted: Wanted) {
        if let Purpose::Added(name) = wanted.purpose {
            self.files.insert(name, wanted.destination);
        }
    }

    fn remaining(&self) -> impl Iterator<Item = &Wanted> {
        self.under_way.iter().map(|(wanted, _)| wanted).chain(&self.queue)
    }

    pub fn has_scene(&self) -> bool {
        self.remaining().all(|wanted| wanted.purpose == Purpose::Attachment)
    }

    /// The share that has come, while there is more to come than notes' pictures.
    pub fn progress(&self) -> Option<f32> {
        let come = self.under_way.as_ref().map_or(0, |(_, bytes)| bytes.load(Ordering::Relaxed));
        let left = self.remaining().map(|wanted| wanted.file.size).sum::<u64>().saturating_sub(come);
        (!self.has_scene()).then(|| (1.0 - left as f32 / self.total_bytes.max(1) as f32).max(0.0))
    }
}

fn hex(hash: &Hash) -> String {
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Gives a name that leads to no other folder.
fn safe_name(name: &str) -> &str {
    if Note::is_plain_name(name) { name } else { "unnamed" }
}

/// Removes the oldest entries once the cache is too large. The folder may be the user's choice, so only what is named by
/// a hash is touched.
fn tidy(folder: &Path) {
    let is_ours = |entry: &fs::DirEntry| {
        entry.file_name().to_str().is_some_and(|name| {
            name.len() == 2 * size_of::<Hash>() && name.bytes().all(|digit| digit.is_ascii_hexdigit())
        })
    };
    let mut entries = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().filter(is_ours));
    entries.sort_by_cached_key(|entry| {
        Reverse(entry.metadata().and_then(|about| about.modified()).unwrap_or(SystemTime::UNIX_EPOCH))
    });
    let mut total_bytes = 0;
    for entry in entries {
        let files = WalkDir::new(entry.path()).into_iter().flatten();
        total_bytes += files.filter_map(|file| file.metadata().ok()).map(|about| about.len()).sum::<u64>();
        if total_bytes > MOST_BYTES {
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}
