//! The commands.

mod arguments;
mod bench;
mod compare;
mod daylight;
mod doctor;
mod edit;
mod elements;
mod export;
mod info;
mod notes;
mod plan;
mod quantities;
mod relay;
mod section;
mod shot;
mod stage;
mod tour;
mod walk;
mod window;

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use self::arguments::{Arguments, CliCommand};
use crate::arrange::ArrangedModel;
use crate::catalogue::Source;
use crate::document::{self, Document, OpenOptions, Opened};
use crate::gpu::validation;
use crate::job::Progress;
use crate::outputs::destination::Inputs;
use crate::sim::input::Input;
use crate::walkthrough::{Event, Walkthrough, WalkthroughOptions};
use crate::{log, outputs, store};

/// Runs roomwalk with this process's arguments.
///
/// The status is 0 when done, 1 on failure, with the cause on standard error, and 2 for wrong usage.
pub fn run() -> ExitCode {
    #[cfg(windows)]
    crate::platform::console::attach();
    let arguments = Arguments::parse();
    // `doctor` names the last run's log, and so begins none of its own.
    let keeps_log = !matches!(arguments.command, Some(CliCommand::Doctor(_)));
    log::start(keeps_log.then(|| store::folder(dirs::data_dir)).as_deref());
    match dispatch(arguments) {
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
        Some(CliCommand::Edit(arguments)) => edit::run(&arguments),
        Some(CliCommand::Stage(arguments)) => stage::run(&arguments),
        Some(CliCommand::Export(arguments)) => export::run(&arguments),
        Some(CliCommand::Plan(arguments)) => plan::run(&arguments),
        Some(CliCommand::Section(arguments)) => section::run(&arguments),
        Some(CliCommand::Daylight(arguments)) => daylight::run(&arguments),
        Some(CliCommand::Quantities(arguments)) => quantities::run(&arguments),
        Some(CliCommand::Compare(arguments)) => compare::run(&arguments),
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

/// A command reads the layout that the window would show.
fn open_options() -> OpenOptions {
    OpenOptions { layouts_folder: Some(store::layouts_folder()), ..OpenOptions::default() }
}

/// Opens a scene, and says which layout it has found for it.
fn open(source: &Source, options: &OpenOptions) -> Result<Opened> {
    let mut opened = document::open(source, options, &Progress::default())?;
    opened.model.messages.append(&mut opened.document.take_messages());
    name_layout(&opened.document);
    Ok(opened)
}

fn name_layout(document: &Document) {
    if let Some(path) = document.path().filter(|_| document.imports().source().layout.is_none()) {
        log::say(format_args!(
            "using the layout {}. With --fresh, the model is used as authored",
            path.display()
        ));
    }
}

/// Passes on what was assumed of a model, and its warnings.
fn report_on(model: &ArrangedModel) {
    model.world.scene.building.messages().chain(model.messages.iter().cloned()).for_each(log::say);
}

fn inputs_of(document: &Document) -> Inputs {
    Inputs::default().with_document(document.imports(), document.layout(), document.path())
}

/// Loads a model as its layout has it.
fn load(source: &Source) -> Result<(ArrangedModel, Inputs)> {
    load_with(source, &open_options())
}

/// Like [`load`], for a command that makes the building again in another state.
fn load_to_vary(source: &Source) -> Result<(ArrangedModel, Inputs)> {
    load_with(source, &OpenOptions { keeps_imports: true, ..open_options() })
}

fn load_with(source: &Source, options: &OpenOptions) -> Result<(ArrangedModel, Inputs)> {
    let Opened { document, model } = open(source, options)?;
    report_on(&model);
    Ok((model, inputs_of(&document)))
}

/// Like [`load`], but starts a walkthrough, for a command that walks or draws the model.
fn enter(source: &Source, options: WalkthroughOptions) -> Result<(Walkthrough, Inputs)> {
    finish_entering(start_entering(source, options)?)
}

fn start_entering(source: &Source, mut options: WalkthroughOptions) -> Result<Walkthrough> {
    options.opening.layouts_folder = open_options().layouts_folder;
    Walkthrough::start(source, options)
}

fn finish_entering(mut walkthrough: Walkthrough) -> Result<(Walkthrough, Inputs)> {
    walkthrough.finish_loading()?;
    name_layout(walkthrough.visit.document());
    walkthrough.step(&Input::default());
    for event in walkthrough.take_events() {
        if let Event::Notices(messages) = event {
            messages.iter().for_each(log::say);
        }
    }
    let inputs = inputs_of(walkthrough.visit.document());
    Ok((walkthrough, inputs))
}

/// Refuses a destination before the model is read, as far as that can be told without it.
fn check_early(output: &Path, source: &Source) -> Result<()> {
    Inputs::of_source(source).check_output(output)
}

/// The file of a numbered picture.
fn picture_path(folder: &Path, number: usize) -> PathBuf {
    folder.join(format!("{number:03}.png"))
}

/// Refuses a folder of numbered pictures before any of them is drawn.
fn check_pictures(folder: Option<&Path>, count: usize, inputs: &Inputs) -> Result<()> {
    folder.iter().try_for_each(|folder| {
        (0..count).try_for_each(|number| inputs.check_output(&picture_path(folder, number)))
    })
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
        // The other thread ends when this sender is dropped.
        let _running = running;
        work(progress)
    })
}

/// Prints a result. A reader that has stopped listening, as `head` does, is no failure.
fn print(result: impl Display) -> Result<()> {
    match writeln!(std::io::stdout(), "{result}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error).context("cannot write the result"),
        _ => Ok(()),
    }
}
