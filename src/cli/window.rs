//! `roomwalk` with no command, and `roomwalk join`.

use std::path::Path;

use anyhow::Result;

use super::arguments::{JoinArguments, PersonArguments, WindowArguments};
use crate::app::{self, LaunchOptions};
use crate::catalogue::Source;
use crate::document::{Access, OpenOptions};
use crate::import::ImportOptions;
use crate::import::Scope;
use crate::meeting::HostOptions;
use crate::outputs::destination::Inputs;
use crate::platform::GraphicsOptions;
use crate::settings::Settings;
use crate::store;
use crate::tools::meeting::MeetingOptions;
use crate::walkthrough::WalkthroughOptions;

const DEFAULT_SCENE: &str = "house";

pub fn open(arguments: WindowArguments) -> Result<()> {
    let WindowArguments { scene, at, facing, host, invitation, listen, relay, person, import } = arguments;
    let source = import.source(scene.as_deref().unwrap_or(Path::new(DEFAULT_SCENE)));
    let inputs = Inputs::of_source(&source).with([Settings::path()]);
    invitation.iter().try_for_each(|file| inputs.check_output(file))?;

    let meeting = MeetingOptions {
        hosts: host,
        joins: None,
        host: HostOptions { listen, relay },
        invitation_file: invitation,
        name: person.name.clone(),
    };
    let mut launch =
        LaunchOptions { has_named_scene: scene.is_some() || host, ..launch_options(source, person) };
    (launch.walkthrough.at, launch.walkthrough.facing) = (at, facing);
    app::run(launch, meeting)
}

pub fn join(JoinArguments { invitation, person }: JoinArguments) -> Result<()> {
    let meeting =
        MeetingOptions { joins: Some(invitation), name: person.name.clone(), ..MeetingOptions::default() };
    app::run(launch_options(Source::new(Path::new(DEFAULT_SCENE), ImportOptions::default()), person), meeting)
}

fn launch_options(
    source: Source,
    PersonArguments { vr, trace, render_scale, drawing, .. }: PersonArguments,
) -> LaunchOptions {
    let walkthrough = WalkthroughOptions {
        opening: OpenOptions {
            access: Access::Autosave,
            rescue_folder: Some(store::folder(dirs::document_dir)),
            is_drawn: true,
            keeps_imports: true,
            scope: Scope::WallsFirst,
            ..super::open_options()
        },
        sun: drawing.sun.stated(),
        appearance: drawing.appearance(),
        ..WalkthroughOptions::default()
    };
    let graphics =
        GraphicsOptions { render_scale: render_scale.map(|scale| scale as f32), ..drawing.options() };
    LaunchOptions { source, has_named_scene: true, walkthrough, vr, trace, graphics }
}
