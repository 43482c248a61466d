//! Messages for the person at the terminal, and the log file that they can send us. Both go through `tracing`.

use std::fmt::{self, Display};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{LevelFilter, Targets};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::writer::BoxMakeWriter;
use tracing_subscriber::fmt::{FmtContext, FormatEvent, FormatFields};
use tracing_subscriber::prelude::*;
use tracing_subscriber::registry::LookupSpan;

/// The target of the events that standard error shows. The log file has every target.
const FOR_USER: &str = "user";

/// Formats an event as a line that begins with the program's name.
struct TerminalLine;

impl<S, N> FormatEvent<S, N> for TerminalLine
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    N: for<'a> FormatFields<'a> + 'static,
{
    fn format_event(&self, context: &FmtContext<S, N>, mut line: Writer, event: &Event) -> fmt::Result {
        write!(line, "roomwalk: ")?;
        context.format_fields(line.by_ref(), event)?;
        writeln!(line)
    }
}

/// The last run's log, in the folder of the user's data.
pub fn path(folder: &Path) -> PathBuf {
    folder.join("last-run.log")
}

/// Starts to log. With a `folder`, a new log file is begun there, and the one before is kept beside it.
pub fn start(folder: Option<&Path>) {
    let file = folder.and_then(|folder| {
        fs::create_dir_all(folder).ok()?;
        // A window that is still open goes on writing to its log under the new name.
        fs::rename(path(folder), folder.join("run-before.log")).ok();
        File::create(path(folder)).ok()
    });
    let layer = || tracing_subscriber::fmt::layer().log_internal_errors(false);
    let file = file.map_or(BoxMakeWriter::new(std::io::sink), |file| BoxMakeWriter::new(Mutex::new(file)));
    let to_file = layer().with_writer(file).with_filter(LevelFilter::INFO);
    let to_terminal = layer()
        .with_writer(std::io::stderr)
        .event_format(TerminalLine)
        .with_filter(Targets::new().with_target(FOR_USER, Level::INFO));
    tracing_subscriber::registry().with(to_terminal.and_then(to_file)).try_init().ok();

    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        tracing::error!("{panic}");
        print_panic(panic);
    }));
    let system = std::env::consts::OS;
    tracing::info!("roomwalk {} on {system} {}", env!("CARGO_PKG_VERSION"), std::env::consts::ARCH);
}

/// Tells the user something, on standard error and in the log.
pub fn say(message: impl Display) {
    tracing::info!(target: FOR_USER, "{}", printable(&message.to_string()));
}

/// Replaces control characters, so that text from a file cannot control the terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}
