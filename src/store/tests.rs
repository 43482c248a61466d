use std::time::Duration;

use glam::DVec3;

use super::*;
use crate::layout::{Layout, Measurement, new_id};
use crate::settings::{Settings, SettingsFile};

const OLD_LAYOUT: &str = include_str!("../../tests/data/saved/layout-v1.json");
const LAYOUT: &str = include_str!("../../tests/data/saved/layout-v3.json");
const OLD_SETTINGS: &str = include_str!("../../tests/data/saved/settings-v1.json");
const SETTINGS: &str = include_str!("../../tests/data/saved/settings-v2.json");

/// A file that the system will not give the bytes of, as when it is locked. Permissions would not stop root, so for the
/// time it is a link to itself.
#[cfg(unix)]
pub struct Unreadable {
    path: PathBuf,
    put_aside: PathBuf,
}

#[cfg(unix)]
impl Unreadable {
    pub fn make(path: &Path) -> Self {
        let put_aside = path.with_extension("aside");
        fs::rename(path, &put_aside).unwrap();
        std::os::unix::fs::symlink(path, path).unwrap();
        Self { path: path.to_owned(), put_aside }
    }

    pub fn end(self) {
        fs::rename(self.put_aside, self.path).unwrap();
    }
}

/// What a window holds.
struct Window {
    file: Autosave<Layout>,
    layout: Layout,
}

impl Window {
    fn open(path: &Path) -> Self {
        let (file, layout) = Autosave::open(path);
        Self { file, layout: layout.unwrap_or_default() }
    }

    fn measure(&mut self) {
        let before = self.layout.clone();
        self.layout.shown_mut().measurements.put(Measurement {
            back_by: Vec::new(),
            id: new_id(),
            from: DVec3::ZERO,
            to: DVec3::X,
        });
        self.file.record(before.operations_to(&self.layout));
        self.file.request_save();
    }

    /// Runs frames until there is a message. The limit only ends a test that has failed.
    fn next_message(&mut self) -> String {
        let mut next = || {
            std::thread::sleep(Duration::from_millis(10));
            self.layout = self.layout.with(&self.file.poll(&self.layout)).unwrap();
            self.file.take_messages().into_iter().next()
        };
        (0..6000).find_map(|_| next()).unwrap()
    }

    fn close(mut self) -> Layout {
        self.file.close(&self.layout).unwrap();
        self.layout
    }
}

fn file_of(bytes: impl AsRef<[u8]>) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("flat.json");
    fs::write(&path, bytes).unwrap();
    (folder, path)
}

#[test]
fn the_samples_of_the_newest_versions_are_written_again_as_they_were() {
    fn written_again<T: Stored>(text: &str) -> Value {
        let (_folder, path) = file_of(text);
        write(&path, &read::<T>(&path).unwrap().unwrap()).unwrap();
        serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
    }
    assert_eq!(written_again::<Layout>(LAYOUT), serde_json::from_str::<Value>(LAYOUT).unwrap());
    assert_eq!(written_again::<Settings>(SETTINGS), serde_json::from_str::<Value>(SETTINGS).unwrap());
}

#[test]
fn settings_of_version_1_open_whole() {
    let newest: Settings = parse(SETTINGS.as_bytes()).unwrap();
    let as_then =
        Settings { name: None, relay: None, furniture_folder: None, recent_files: Vec::new(), ..newest };
    assert_eq!(parse::<Settings>(OLD_SETTINGS.as_bytes()).unwrap(), as_then);
}

#[test]
fn a_layout_that_was_edited_on_windows_is_the_same() {
    for sample in [OLD_LAYOUT, LAYOUT] {
        let text = format!("\u{feff}{}", sample.replace('\n', "\r\n"));
        let utf16 = |order: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(order).collect();
        for bytes in [text.as_bytes().to_vec(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            assert_eq!(parse::<Layout>(&bytes).unwrap(), parse(sample.as_bytes()).unwrap());
        }
    }
}

#[test]
fn a_damaged_or_newer_layout_is_reported_and_left_and_the_work_goes_beside_it() {
    let damaged = [OLD_LAYOUT, LAYOUT].into_iter().flat_map(|sample| {
        [
            (sample[..300].to_owned(), "line"),
            (sample.replace("hidden", "hiden"), "hiden"),
            (sample.replace("0.258819, 0.0, 0.965926", "0, 0, 0"), "Crate"),
            (sample.replace("\"name\": \"Layout 1", "\"name\": \"By the wall"), "By the wall"),
        ]
    });
    for (text, cause) in damaged.chain([
        (String::new(), "empty"),
        (LAYOUT.replace("\"roomwalk_layout\": 3", "\"roomwalk_layout\": 4"), "newer"),
        (r#"{"asset": {"version": "2.0"}}"#.into(), "some other file"),
    ]) {
        let (_folder, path) = file_of(&text);
        for earlier in 0..2 {
            let mut window = Window::open(&path);
            let message = window.next_message();
            assert!(message.contains(cause) && message.contains("flat.rescue.json"), "{message}");
            assert_eq!(window.layout.shown().measurements.len(), earlier);
            window.measure();
            window.close();
        }
        assert_eq!(fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn a_layout_that_is_damaged_while_it_is_open_is_left_too() {
    let (_folder, path) = file_of(LAYOUT);
    let mut window = Window::open(&path);
    fs::write(&path, "{ half edited").unwrap();
    window.measure();
    let layout = window.close();
    assert_eq!(fs::read_to_string(&path).unwrap(), "{ half edited");
    assert_eq!(read(&path.with_extension("rescue.json")).unwrap(), Some(layout));
}

#[test]
fn a_save_that_fails_is_told_leaves_the_file_and_is_tried_again() {
    let (folder, path) = file_of(LAYOUT);
    let mut window = Window::open(&path);
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut read_only = writable.clone();
    read_only.set_readonly(true);
    fs::set_permissions(&path, read_only).unwrap();
    window.measure();
    assert!(window.next_message().contains("read-only") && fs::read_to_string(&path).unwrap() == LAYOUT);
    fs::set_permissions(&path, writable).unwrap();
    assert!(window.next_message().contains("works again"));
    assert_eq!((read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (Some(window.close()), 1));
}

#[cfg(unix)]
#[test]
fn a_layout_that_is_locked_for_a_while_is_not_taken_for_damaged() {
    let (folder, path) = file_of(LAYOUT);
    let mut window = Window::open(&path);
    let unreadable = Unreadable::make(&path);
    window.measure();
    let message = window.next_message();
    assert!(message.contains("tried again") && !message.contains("rescue"), "{message}");
    unreadable.end();
    let layout = window.close();
    assert_eq!((read(&path).unwrap(), folder.path().read_dir().unwrap().count()), (Some(layout), 1));
}

#[cfg(unix)]
#[test]
fn work_on_a_layout_that_can_never_be_read_is_rescued_and_spoken_of_next_time() {
    let (_folder, path) = file_of(LAYOUT);
    let unreadable = Unreadable::make(&path);
    let mut window = Window::open(&path);
    window.measure();
    let layout = window.close();
    unreadable.end();
    assert_eq!(read(&path.with_extension("rescue.json")).unwrap(), Some(layout));
    assert_eq!(fs::read_to_string(&path).unwrap(), LAYOUT);
    assert!(Window::open(&path).next_message().contains("flat.rescue.json"));
}

#[test]
fn the_draft_of_a_killed_save_is_cleared_away_and_one_that_is_being_written_is_not() {
    let (folder, path) = file_of(LAYOUT);
    let files =
        [".roomwalk-dead01", ".roomwalk-busy01", ".roomwalk-my notes"].map(|name| folder.path().join(name));
    files.iter().for_each(|file| fs::write(file, &LAYOUT[..100]).unwrap());
    let being_written = File::open(&files[1]).unwrap();
    being_written.lock().unwrap();
    Window::open(&path);
    assert_eq!(files.map(|file| file.exists()), [false, true, true]);
}

#[test]
fn two_windows_keep_each_others_settings() {
    let (_folder, path) = file_of(SETTINGS);
    let [mut first, mut second] = [(); 2].map(|()| SettingsFile::open(&path));
    first.change(|settings| settings.vignette ^= true);
    second.change(|settings| settings.seated ^= true);
    drop((first, second));
    assert!(read::<Settings>(&path).unwrap().is_some_and(|settings| settings.vignette && !settings.seated));
}
