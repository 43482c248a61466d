//! The commands.

mod arguments;
mod bench;
mod doctor;
mod hand_on;
mod info;
mod shot;
mod walk;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use self::arguments::{Arguments, Command, Window};
use crate::app::{self, Launch};
use crate::catalogue::Source;
use crate::gpu::validation;
use crate::log;
use crate::platform::GraphicsOptions;
use crate::review::Review;
use crate::sim::World;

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
        Some(Command::Export(arguments)) => hand_on::export(&arguments),
        Some(Command::Plan(arguments)) => hand_on::plan(&arguments),
        Some(Command::Doctor) => doctor::run(),
        None => open_window(arguments.window),
    }?;
    let messages = validation::message_count();
    ensure!(messages == 0, "the validation layers gave {messages} messages");
    Ok(())
}

fn open_window(arguments: Window) -> Result<()> {
    let Window { scene, vr, at, facing, fresh, trace, render_scale, reading, drawing } = arguments;
    let graphics =
        GraphicsOptions { render_scale: render_scale.map(|scale| scale as f32), ..drawing.options() };
    let mut source = reading.source(&scene);
    source.is_fresh = fresh;
    app::run(Launch { source, at, facing, vr, trace, graphics, moment: drawing.moment() })
}

/// Loads a scene as its layout has it, and passes on what was assumed of it and its warnings.
fn load(source: &Source) -> Result<(World, Review)> {
    let (world, mut review) = Review::open(source)?;
    world.scene.building.messages().chain(review.remarks()).for_each(log::say);
    Ok((world, review))
}

/// Prints a result. A reader that has stopped listening, as `head` does, is no failure.
fn print(result: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{result}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the result"),
        _ => Ok(()),
    }
}
