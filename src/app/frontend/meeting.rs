//! Starts and ends the user's meeting, and carries between it and the walkthrough.

use std::io::Write;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result};

use super::Frontend;
use crate::meeting::{HostOptions, Meeting, MeetingAction};
use crate::settings::Settings;
use crate::ui::Page;
use crate::walkthrough::{Command, MeetingCommand, Snapshot, Walkthrough};
use crate::{disk_cache, store};

/// What the command line asks for.
#[derive(Default)]
pub struct MeetingOptions {
    pub hosts: bool,
    pub joins: Option<String>,
    pub host: HostOptions,
    /// It is kept up with the invitation.
    pub invitation_file: Option<PathBuf>,
    /// It outranks the setting.
    pub name: Option<String>,
}

/// The meeting, if there is one, and what the next would be begun with.
pub struct Attendance {
    pub meeting: Option<Meeting>,
    options: MeetingOptions,
    /// As it was last printed.
    announced: Option<String>,
}

fn cache_folder() -> PathBuf {
    disk_cache::usual_folder().unwrap_or_else(|| std::env::temp_dir().join("roomwalk"))
}

impl Attendance {
    /// A guest is let in, or refused, before there is a window.
    pub fn open(options: MeetingOptions) -> Result<Self> {
        let settings: Settings = store::read(&Settings::path()).ok().flatten().unwrap_or_default();
        let mut attendance = Self { meeting: None, options, announced: None };
        if let Some(invitation) = attendance.options.joins.take() {
            attendance.join(&invitation, &settings)?.wait_for_welcome()?;
        } else if attendance.options.hosts {
            attendance.host(&settings)?;
        }
        Ok(attendance)
    }

    pub fn name(&self, settings: &Settings) -> String {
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
}

impl Frontend {
    pub(super) fn host_meeting(&mut self) {
        match self.attendance.host(&self.settings) {
            Ok(()) => self.copy_invitation(),
            Err(error) => self.interface.notify(&[format!("{error:#}")]),
        }
    }

    pub(super) fn join_meeting(&mut self, invitation: Option<String>) {
        let invitation =
            invitation.or_else(|| self.desktop.clipboard_text()).context("copy the invitation first");
        if let Err(error) =
            invitation.and_then(|invitation| self.attendance.join(&invitation, &self.settings))
        {
            self.interface.notify(&[format!("{error:#}")]);
        }
    }

    pub(super) fn copy_invitation(&mut self) {
        if let Some(invitation) = self.attendance.meeting.as_ref().and_then(Meeting::invitation) {
            self.desktop.set_clipboard_text(invitation.to_owned());
            self.interface.reply("The invitation is copied. Paste it into a message to your guests.");
        }
    }

    pub(super) fn act_in_meeting(&mut self, action: MeetingAction) {
        self.attendance.meeting.iter_mut().for_each(|meeting| meeting.act(action));
        match action {
            MeetingAction::AnswerGathering(_) => self.interface.close_menu(),
            MeetingAction::Gather => {
                self.interface.reply("Those at desks are here, and those in headsets are asked.")
            }
            MeetingAction::NewInvitation => self.copy_invitation(),
            _ => {}
        }
    }

    /// They go before the user's own.
    pub(super) fn meeting_commands(&mut self, walkthrough: &Walkthrough) -> Vec<Command> {
        match &mut self.attendance.meeting {
            Some(meeting) if meeting.me().is_some() || !walkthrough.is_in_meeting() => {
                meeting.commands(Instant::now())
            }
            _ => Vec::from_iter(walkthrough.is_in_meeting().then(|| MeetingCommand::SetCompany(None).into())),
        }
    }

    pub(super) fn tell_meeting(&mut self, snapshot: &Snapshot) {
        let Some(meeting) = &mut self.attendance.meeting else { return };
        meeting.observe(snapshot, Instant::now());
        let [mut notices, replies] = meeting.take_news();
        if let Some(gatherer) = meeting.gatherer().filter(|_| self.interface.page() != Some(Page::Meeting)) {
            match std::mem::replace(&mut self.has_asked_to_gather, true) {
                false => {
                    self.interface.reply(&format!(
                        "{} asks you to come over. The menu on your hand has the answers.",
                        gatherer.name
                    ));
                    self.interface.open_page(Page::Meeting);
                }
                // To close the question is to stay.
                true => meeting.act(MeetingAction::AnswerGathering(false)),
            }
        }
        self.has_asked_to_gather = meeting.gatherer().is_some();
        if let Some(reason) = meeting.ending() {
            let has_copy =
                snapshot.game.is_none() && snapshot.source().is_some_and(|source| source.received.is_some());
            let advice =
                if has_copy { ". You can carry on alone, and save a copy from the Meeting page" } else { "" };
            notices.push(format!("{reason}{advice}"));
            self.attendance.meeting = None;
        }
        notices.extend(self.attendance.announce().err().map(|error| format!("{error:#}")));
        replies.iter().for_each(|reply| self.interface.reply(reply));
        if !notices.is_empty() {
            self.interface.notify(&notices);
        }
    }
}
