//! The Meeting page: hosting and joining, and then the people who are there.

use super::notes::name_field;
use crate::meeting::{Meeting, MeetingAction, Person};
use crate::settings::SettingChange;
use crate::sim::HOST;
use crate::ui::action::Action;
use crate::ui::context::UiContext;
use crate::ui::page::Page;
use crate::ui::people::colour_of;
use crate::ui::rows::{Rows, choice};
use crate::ui::text::displayed;
use crate::walkthrough::{Command, MeetingCommand};

pub fn show(rows: &mut Rows, state: &UiContext) {
    match state.meeting {
        Some(meeting) if let Some(gatherer) = meeting.gatherer() => {
            rows.caption("Meeting");
            rows.line(&format!("{} asks you to come over.", gatherer.name));
            let answers = [("Go there", true), ("Stay here", false)];
            return rows.row(
                answers.map(|(label, goes)| choice(label, MeetingAction::AnswerGathering(goes)).on(goes)),
            );
        }
        Some(meeting) => under_way(rows, state, meeting),
        None => begin(rows, state),
    }
    if state.snapshot.game.is_none()
        && state.snapshot.source().is_some_and(|source| source.received.is_some())
    {
        rows.note("The host keeps this model and its layout. Yours are not saved unless you ask.");
        rows.row([choice("Save a copy", Action::SaveMeetingCopy)]);
    }
    rows.back(Page::Main);
}

fn begin(rows: &mut Rows, state: &UiContext) {
    rows.caption("Meeting");
    rows.note(
        "Walk this building together, at desks and in headsets. Talk on the call that you are already on.",
    );
    name_field(rows, state);
    rows.caption("Host");
    rows.row([choice("Host a meeting", Action::HostMeeting)]);
    if let Some(url) = rows.field("Relay", state.settings.relay.as_deref().unwrap_or_default()) {
        rows.act(Action::Set(SettingChange::Relay(url)));
    }
    rows.note("A relay is needed only for guests outside your network or VPN.");
    rows.caption("Join");
    rows.row([choice("Join by the copied invitation", Action::JoinMeeting(None))]);
    if let Some(invitation) = rows.field("Or paste it", "") {
        rows.act(Action::JoinMeeting(Some(invitation)));
    }
}

fn under_way(rows: &mut Rows, state: &UiContext, meeting: &Meeting) {
    let (is_host, people) = (meeting.me() == Some(HOST), meeting.people());
    rows.caption(if is_host { "Your meeting" } else { "Meeting" });
    match meeting.invitation() {
        Some(_) => {
            rows.note("Send the invitation to each guest. Whoever has it can join, and gets the model.");
            rows.row([
                choice("Copy the invitation", Action::CopyInvitation).share(1.7),
                choice("Withdraw it", MeetingAction::WithdrawInvitation),
            ]);
        }
        None if is_host => {
            rows.note("The invitation is withdrawn, so nobody new can join.");
            rows.row([choice("Make a new invitation", MeetingAction::NewInvitation)]);
        }
        None if meeting.is_cut_off() => {
            rows.note("The host cannot be reached. Carry on: your changes are sent when it can.")
        }
        None if people.is_empty() => rows.note("Reaching the host…"),
        None => {}
    }
    let others = Vec::from_iter(people.iter().filter(|person| Some(person.id) != meeting.me()));
    others.iter().for_each(|person| one_person(rows, state, person, is_host));
    if others.is_empty() && is_host {
        rows.note("Nobody has joined yet.");
    }
    let can_gather =
        !others.is_empty() && state.snapshot.game.is_none() && !state.snapshot.visitor.is_view_only;
    let is_locked = meeting.are_newcomers_view_only();
    let lock = choice("All view-only", MeetingAction::SetViewOnly(None, !is_locked)).on(is_locked);
    rows.caption("Everyone");
    rows.row(
        [choice("Gather everyone", MeetingAction::Gather).only_if(can_gather)]
            .into_iter()
            .chain(is_host.then_some(lock)),
    );
    rows.row([choice(if is_host { "End the meeting" } else { "Leave the meeting" }, Action::LeaveMeeting)]);
}

fn one_person(rows: &mut Rows, state: &UiContext, person: &Person, is_host: bool) {
    let (snapshot, id) = (state.snapshot, person.id);
    let is_here = snapshot.game.is_none() && snapshot.others.iter().any(|other| other.id == id);
    let is_followed = snapshot.followed == Some(id);
    let follow = Command::from(MeetingCommand::Follow((!is_followed).then_some(id)));
    let follow = choice("Follow", follow).on(is_followed).only_if(is_here && !snapshot.visitor.in_vr());
    let role = if id == HOST {
        " (host)"
    } else if person.is_view_only {
        " (view-only)"
    } else {
        ""
    };
    rows.ui.colored_label(colour_of(id), displayed(&format!("{}{role}", person.name)));
    let for_host = [
        choice("View-only", MeetingAction::SetViewOnly(Some(id), !person.is_view_only))
            .on(person.is_view_only)
            .share(1.3),
        choice("Remove", MeetingAction::Remove(id)).share(1.15),
    ];
    let go_to = choice("Go to", Command::from(MeetingCommand::GoTo(id))).only_if(is_here);
    rows.row([go_to, follow].into_iter().chain(for_host.into_iter().filter(|_| is_host)));
}
