//! Messages for the person at the terminal. Results go to standard output, and these to standard error.

use std::fmt::Display;
use std::io::Write;

/// Never panics on a closed pipe, and lets no control character from a file reach the terminal.
pub fn say(message: impl Display) {
    writeln!(std::io::stderr(), "roomwalk: {}", printable(&message.to_string())).ok();
}

pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}
