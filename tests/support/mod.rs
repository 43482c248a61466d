//! Runs the real binary, with the validation layers on.
#![allow(dead_code, reason = "each test binary uses a part of this")]

pub mod building;
pub mod ifc_file;
pub mod pictures;

use std::path::PathBuf;
use std::process::Command;

use serde_json::Value;

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub log: String,
}

/// `words` are split at spaces. It runs in `tests/data`, with no display.
pub fn command(words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_roomwalk"));
    command.args(words.split_whitespace()).current_dir(data()).env("ROOMWALK_VALIDATE", "1");
    // A cache of its own would hide a change to the solver, so it is given a file, where none can be made.
    command.env("ROOMWALK_CACHE", data().join("route.json"));
    command.env("ROOMWALK_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
    command
}

pub fn run(command: &mut Command) -> Outcome {
    let output = command.output().unwrap();
    let [out, log] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { status: output.status.code().unwrap(), out, log }
}

pub fn data() -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "data"].iter().collect()
}

impl Outcome {
    #[track_caller]
    pub fn done(self) -> Self {
        assert_eq!(self.status, 0, "{}", self.log);
        self
    }

    #[track_caller]
    pub fn failed(self, status: i32, cause: &str) -> Self {
        assert!(self.status == status && self.log.contains(cause), "status {}: {}", self.status, self.log);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}
