//! Messages for the person at the terminal. Results go to standard output, and these to standard error.

use std::fmt::Display;
use std::io::Write;

/// Writes a message to standard error. It never panics on a closed pipe.
pub fn say(message: impl Display) {
    writeln!(std::io::stderr(), "roomwalk: {}", printable(&message.to_string())).ok();
}

/// Replaces control characters, so that text from a file cannot control the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}
