//! The commands.

mod arguments;
mod bench;
mod daylight;
mod doctor;
mod elements;
mod export;
mod info;
mod notes;
mod plan;
mod relay;
mod shot;
mod tour;
mod walk;
mod window;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use self::arguments::{Arguments, CliCommand};
use crate::catalogue::Source;
use crate::gpu::validation;
use crate::import::Progress;
use crate::outputs::destination::Inputs;
use crate::sim::input::Input;
use crate::walkthrough::{ArrangedModel, Event, Walkthrough, WalkthroughOptions};
use crate::{log, outputs, store};

/// Runs roomwalk with this process's arguments.
///
/// The status is 0 when done, 1 on failure, with the cause on standard error, and 2 for wrong usage.
pub fn run() -> ExitCode {
    #[cfg(windows)]
    crate::platform::console::attach();
    match dispatch(Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            log::say(format_args!("{error:#}"));
            #[cfg(windows)]
            crate::platform::console::show_if_unread(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn dispatch(arguments: Arguments) -> Result<()> {
    match arguments.command {
        Some(CliCommand::Shot(arguments)) => shot::run(&arguments),
        Some(CliCommand::Info(arguments)) => info::run(&arguments),
        Some(CliCommand::Elements(arguments)) => elements::run(&arguments.source().without_ground()),
        Some(CliCommand::Bench(arguments)) => bench::run(&arguments),
        Some(CliCommand::Walk(arguments)) => walk::run(&arguments),
        Some(CliCommand::Export(arguments)) => export::run(&arguments),
        Some(CliCommand::Plan(arguments)) => plan::run(&arguments),
        Some(CliCommand::Daylight(arguments)) => daylight::run(&arguments),
        Some(CliCommand::Notes(arguments)) => notes::run(&arguments),
        Some(CliCommand::Tour(arguments)) => tour::run(&arguments),
        Some(CliCommand::Doctor(arguments)) => doctor::run(&arguments),
        Some(CliCommand::Join(arguments)) => window::join(arguments),
        Some(CliCommand::Relay(arguments)) => relay::run(&arguments),
        None => window::open(arguments.window),
    }?;
    let messages = validation::message_count();
    ensure!(messages == 0, "the validation layers gave {messages} messages");
    Ok(())
}

/// Loads a model as its layout has it, and passes on what was assumed of it and its warnings.
fn load(source: &Source) -> Result<(ArrangedModel, Inputs)> {
    let model = ArrangedModel::open(source)?;
    model.world.scene.building.messages().chain(model.messages.iter().cloned()).for_each(log::say);
    let inputs =
        Inputs::default().with(model.files_read()).with_layout(&model.layout, source.layout.as_deref());
    Ok((model, inputs))
}

/// Like [`load`], but starts a walkthrough, for a command that walks or draws the model.
fn enter(source: &Source, options: WalkthroughOptions) -> Result<(Walkthrough, Inputs)> {
    let mut walkthrough = Walkthrough::open(source, options)?;
    let snapshot = walkthrough.step(Input::default(), &[]);
    for event in &snapshot.events {
        if let Event::Notices(messages) = event {
            messages.iter().for_each(log::say);
        }
    }
    let inputs =
        Inputs::default().with(snapshot.files_read).with_layout(snapshot.layout, source.layout.as_deref());
    Ok((walkthrough, inputs))
}

/// Saves a picture in the format that the path's extension names.
fn save_picture(picture: &image::DynamicImage, path: &Path, inputs: &Inputs) -> Result<()> {
    inputs.check_output(path)?;
    store::replace(path, &outputs::encode_picture(picture, image::ImageFormat::from_path(path)?)?)
}

/// Runs slow work, and says how far it has got at each tenth of the way.
fn with_progress<T>(what: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let (progress, (running, ended)) = (&Progress::default(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut said = 0;
            while ended.recv_timeout(Duration::from_millis(500)) == Err(RecvTimeoutError::Timeout) {
                let tenths = (progress.fraction() * 10.0) as u8;
                if std::mem::replace(&mut said, tenths) < tenths {
                    log::say(format_args!("{what}: {tenths}0%"));
                }
            }
        });
        // Dropping it ends that thread.
        let _running = running;
        work(progress)
    })
}

fn rounded(value: f32, decimals: i32) -> f64 {
    (f64::from(value) * 10f64.powi(decimals)).round() / 10f64.powi(decimals)
}

/// Prints a result. A reader that has stopped listening, as `head` does, is no failure.
fn print(result: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{result}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the result"),
        _ => Ok(()),
    }
}
