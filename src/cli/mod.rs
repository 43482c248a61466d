//! The commands.

mod arguments;
mod bench;
mod doctor;
mod info;
mod shot;
mod walk;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use image::DynamicImage;

use self::arguments::{Arguments, Command, Window};
use crate::app::{self, Launch};
use crate::catalogue::Source;
use crate::gpu::validation;
use crate::import::Imported;
use crate::log;
use crate::scene::Placement;
use crate::sim::Sim;

/// Runs roomwalk with this process's arguments.
///
/// The status is 0 when done, 1 on failure, with the cause on standard error, and 2 for wrong usage.
pub fn run() -> ExitCode {
    match dispatch(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::say(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn dispatch(arguments: Arguments) -> Result<()> {
    match arguments.command {
        Some(Command::Shot(arguments)) => shot::run(&arguments),
        Some(Command::Info(arguments)) => info::run(&arguments),
        Some(Command::Bench(arguments)) => bench::run(&arguments),
        Some(Command::Walk(arguments)) => walk::run(&arguments),
        Some(Command::Doctor) => doctor::run(),
        None => open_window(arguments.window),
    }?;
    let messages = validation::message_count();
    ensure!(messages == 0, "the validation layers gave {messages} messages");
    Ok(())
}

fn open_window(arguments: Window) -> Result<()> {
    let source = arguments.reading.source(&arguments.scene);
    let imported = load(&source)?;
    let scene = &imported.scene;
    let start = Placement {
        feet: arguments.at.map_or(Ok(scene.start.feet), |at| scene.to_local(at))?,
        yaw: match (arguments.facing, arguments.at) {
            (Some(degrees), _) => (degrees % 360.0).to_radians() as f32,
            (None, Some(_)) => 0.0,
            (None, None) => scene.start.yaw,
        },
    };
    let (vr, trace, graphics) = (arguments.vr, arguments.trace, arguments.drawing.options());
    app::run(Launch { source, sim: Sim::new(imported, start)?, vr, trace, graphics })
}

/// Loads a scene, and passes on its warnings.
fn load(source: &Source) -> Result<Imported> {
    let imported = source.load()?;
    for warning in &imported.scene.warnings {
        log::say(format_args!("warning: {warning}"));
    }
    Ok(imported)
}

/// Prints a result. A reader that has stopped listening, as `head` does, is no failure.
fn print(result: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{result}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the result"),
        _ => Ok(()),
    }
}

/// Makes the folder too, if it is missing.
fn save(picture: &DynamicImage, path: &Path) -> Result<()> {
    let write = || -> Result<()> {
        let mut encoded = std::io::Cursor::new(Vec::new());
        picture.write_to(&mut encoded, image::ImageFormat::from_path(path)?)?;
        path.parent().map(std::fs::create_dir_all).transpose()?;
        Ok(std::fs::write(path, encoded.into_inner())?)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
