//! Starts and ends the user's meeting, and runs it round each step.

mod panel;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result};
use lucide_icons::Icon;
use winit::keyboard::KeyCode;

use crate::meeting::{HostOptions, Meeting, MeetingAction};
use crate::settings::Settings;
use crate::ui::{
    Action, ActionRow, Annotator, Effect, Group, Page, Tool, WindowRequest, Work, Workspace, people,
};
use crate::walkthrough::Walkthrough;
use crate::{disk_cache, store};

static ACTIONS: &[ActionRow] = &[ActionRow::new("meeting", "Meeting", &[KeyCode::F7], Effect::Toggle(&PAGE))
    .in_toolbar(Group::HandOn, Icon::Users, "Meeting", "Host a meeting, or join one")
    .in_menu("Meeting")];

pub static PAGE: Page = Page::new(panel::show);

/// What the command line asks for.
#[derive(Default)]
pub struct MeetingOptions {
    pub hosts: bool,
    pub joins: Option<String>,
    pub host: HostOptions,
    /// This file is kept up with the invitation.
    pub invitation_file: Option<PathBuf>,
    /// This name outranks the setting.
    pub name: Option<String>,
}

/// The meeting, if there is one, and what the next would be begun with.
#[derive(Default)]
pub struct Meetings {
    pub meeting: Option<Meeting>,
    options: MeetingOptions,
    /// The invitation as it was last printed.
    announced: Option<String>,
    /// A headset's wearer has been shown that someone is gathering everyone.
    has_asked_to_gather: bool,
}

fn cache_folder() -> PathBuf {
    disk_cache::usual_folder().unwrap_or_else(|| std::env::temp_dir().join("roomwalk"))
}

impl Meetings {
    /// A guest is let in, or refused, before there is a window.
    pub fn open(options: MeetingOptions, walkthrough: &mut Walkthrough) -> Result<Self> {
        let settings: Settings = store::read(&Settings::path()).ok().flatten().unwrap_or_default();
        let mut tool = Self { options, ..Self::default() };
        if let Some(invitation) = tool.options.joins.take() {
            tool.join(&invitation, &settings)?.wait_for_welcome(walkthrough)?;
        } else if tool.options.hosts {
            tool.host(&settings)?;
        }
        Ok(tool)
    }

    fn name(&self, settings: &Settings) -> String {
        self.options.name.clone().unwrap_or_else(|| settings.name())
    }

    fn host(&mut self, settings: &Settings) -> Result<()> {
        let relay =
            self.options.host.relay.clone().map(Ok).or_else(|| Some(settings.relay.as_ref()?.parse()));
        let options = HostOptions { relay: relay.transpose()?, ..self.options.host };
        self.meeting = Some(Meeting::host(&options, &self.name(settings), cache_folder())?);
        Ok(())
    }

    fn join(&mut self, invitation: &str, settings: &Settings) -> Result<&mut Meeting> {
        Ok(self.meeting.insert(Meeting::join(invitation, &self.name(settings), cache_folder())?))
    }

    /// Prints a new invitation, and writes it to its file.
    pub fn announce(&mut self) -> Result<()> {
        let invitation = self.meeting.as_ref().and_then(Meeting::invitation).filter(|_| self.options.hosts);
        let Some(new) = invitation.filter(|&new| self.announced.as_deref() != Some(new)) else {
            return Ok(());
        };
        let line = format!("{}\n", self.announced.insert(new.to_owned()));
        self.options.invitation_file.iter().try_for_each(|file| store::replace(file, line.as_bytes()))?;
        std::io::stdout().write_all(line.as_bytes()).ok();
        Ok(())
    }

    fn copy_invitation(&self, workspace: &mut Workspace) {
        if let Some(invitation) = self.meeting.as_ref().and_then(Meeting::invitation) {
            workspace.window.requests.push(WindowRequest::Copy(invitation.into()));
            workspace.reply("The invitation is copied. Paste it into a message to your guests.");
        }
    }
}

impl Tool for Meetings {
    fn actions(&self) -> &'static [ActionRow] {
        ACTIONS
    }

    fn before_step(&mut self, workspace: &mut Workspace) {
        let walkthrough = &mut workspace.walkthrough;
        if walkthrough.meeting.is_in_meeting() && self.meeting.as_ref().and_then(Meeting::me).is_none() {
            walkthrough.set_roster(None);
        }
        self.meeting.iter_mut().for_each(|meeting| meeting.before_step(walkthrough, workspace.now));
    }

    fn update(&mut self, workspace: &mut Workspace) -> Result<()> {
        let Some(meeting) = &mut self.meeting else { return Ok(()) };
        meeting.after_step(&mut workspace.walkthrough, workspace.now);
        let [mut notices, replies] = meeting.take_news();
        if let Some(gatherer) = meeting.gatherer().filter(|_| !workspace.interface.is_open(&PAGE)) {
            match self.has_asked_to_gather {
                false => {
                    workspace.reply(format!(
                        "{} asks you to come over. The menu on your hand has the answers.",
                        gatherer.name
                    ));
                    workspace.open_page(&PAGE);
                }
                // To close the question is to stay.
                true => meeting.act(MeetingAction::AnswerGathering(false)),
            }
        }
        self.has_asked_to_gather = meeting.gatherer().is_some();
        if let Some(reason) = meeting.ending() {
            let has_copy = workspace.walkthrough.is_reviewing() && workspace.visit().document().is_received();
            let advice =
                if has_copy { ". You can carry on alone, and save a copy from the Meeting page" } else { "" };
            notices.push(format!("{reason}{advice}"));
            self.meeting = None;
        }
        replies.iter().for_each(|reply| workspace.reply(reply));
        workspace.interface.notify(&notices);
        self.announce()
    }

    fn annotate(&mut self, annotator: &mut Annotator) {
        for other in annotator.snapshot.others {
            annotator.labels.extend(people::mark(&mut annotator.strokes, other, annotator.snapshot));
        }
    }

    fn work(&self) -> Option<Work> {
        let (title, fraction) = self.meeting.as_ref()?.progress()?;
        Some(Work { title: title.into(), fraction, stop: Some(leave()) })
    }
}

fn host() -> Action {
    Action::of(|tool: &mut Meetings, workspace| {
        tool.host(&workspace.settings).map(|()| tool.copy_invitation(workspace))
    })
}

fn join(invitation: Option<String>) -> Action {
    Action::of(move |tool: &mut Meetings, workspace| {
        tool.join(invitation.as_deref().context("Copy the invitation first")?, &workspace.settings).map(drop)
    })
}

fn leave() -> Action {
    Action::set(|tool: &mut Meetings| tool.meeting = None)
}

fn copy_invitation() -> Action {
    Action::of(|tool: &mut Meetings, workspace| {
        tool.copy_invitation(workspace);
        Ok(())
    })
}

pub fn act(action: MeetingAction) -> Action {
    let act = Action::set(move |tool: &mut Meetings| {
        tool.meeting.iter_mut().for_each(|meeting| meeting.act(action))
    });
    match action {
        MeetingAction::AnswerGathering(_) => act.then(Action::close_menu()),
        MeetingAction::Gather => {
            act.then(Action::say("Those at desks are here, and those in headsets are asked.".into()))
        }
        MeetingAction::NewInvitation => act.then(copy_invitation()),
        MeetingAction::GoTo(_)
        | MeetingAction::SetViewOnly(..)
        | MeetingAction::Remove(_)
        | MeetingAction::WithdrawInvitation => act,
    }
}
