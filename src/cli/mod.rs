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
use crate::platform::GraphicsOptions;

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
    let Window { scene, vr, at, facing, trace, render_scale, reading, drawing } = arguments;
    let graphics =
        GraphicsOptions { render_scale: render_scale.map(|scale| scale as f32), ..drawing.options() };
    app::run(Launch {
        source: reading.source(&scene),
        at,
        facing,
        vr,
        trace,
        graphics,
        moment: drawing.moment(),
    })
}

/// Loads a scene, and passes on what was assumed of it and its warnings.
fn load(source: &Source) -> Result<Imported> {
    source.load().inspect(|imported| imported.scene.remarks().for_each(log::say))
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
