//! The Meeting page: hosting and joining, and then the people who are there.

use super::{Meetings, act, copy_invitation, host, join, leave};
use crate::meeting::{Meeting, MeetingAction, Person};
use crate::sim::{HOST, Mode};
use crate::tools::{saving, settings};
use crate::ui::people::colour_of;
use crate::ui::rows::{Rows, choice};
use crate::ui::text::displayed;
use crate::ui::{Action, UiContext, WindowRequest};

pub fn show(rows: &mut Rows, state: &UiContext) {
    match &state.tool::<Meetings>().meeting {
        Some(meeting) if let Some(gatherer) = meeting.gatherer() => {
            rows.caption("Meeting");
            rows.line(&format!("{} asks you to come over.", gatherer.name));
            let answers = [("Go there", true), ("Stay here", false)];
            return rows.row(
                answers
                    .map(|(label, goes)| choice(label, act(MeetingAction::AnswerGathering(goes))).on(goes)),
            );
        }
        Some(meeting) => under_way(rows, state, meeting),
        None => begin(rows, state),
    }
    if state.snapshot.mode == Mode::Review && state.snapshot.document.is_received() {
        rows.note("The host keeps this model and its layout. Yours are not saved unless you ask.");
        rows.row([choice("Save a copy", saving::save_a_copy(None))]);
    }
    rows.back_to_main();
}

fn begin(rows: &mut Rows, state: &UiContext) {
    rows.caption("Meeting");
    rows.note(
        "Walk this building together, at desks and in headsets. Talk on the call that you are already on.",
    );
    settings::name_field(rows, state);
    rows.caption("Host");
    rows.row([choice("Host a meeting", host())]);
    rows.text_field("settings", "Relay", state.settings.relay.as_deref().unwrap_or_default(), |typed| {
        settings::change(move |settings| settings.relay = settings::unless_blank(&typed.text))
    });
    rows.note("A relay is needed only for guests outside your network or VPN.");
    rows.caption("Join");
    rows.row([choice(
        "Join by the copied invitation",
        Action::sure(|workspace| workspace.window.requests.push(WindowRequest::Paste(join))),
    )]);
    if let Some(invitation) = rows.field("Or paste it", "") {
        rows.act(join(Some(invitation)));
    }
}

fn under_way(rows: &mut Rows, state: &UiContext, meeting: &Meeting) {
    let (is_host, people) = (meeting.me() == Some(HOST), meeting.people());
    rows.caption(if is_host { "Your meeting" } else { "Meeting" });
    match meeting.invitation() {
        Some(_) => {
            rows.note("Send the invitation to each guest. Whoever has it can join, and gets the model.");
            rows.row([
                choice("Copy the invitation", copy_invitation()).share(1.7),
                choice("Withdraw it", act(MeetingAction::WithdrawInvitation)),
            ]);
        }
        None if is_host => {
            rows.note("The invitation is withdrawn, so nobody new can join.");
            rows.row([choice("Make a new invitation", act(MeetingAction::NewInvitation))]);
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
        !others.is_empty() && state.snapshot.mode == Mode::Review && !state.snapshot.document.is_view_only();
    let is_locked = meeting.are_newcomers_view_only();
    let lock = choice("All view-only", act(MeetingAction::SetViewOnly(None, !is_locked))).on(is_locked);
    rows.caption("Everyone");
    rows.row(
        [choice("Gather everyone", act(MeetingAction::Gather)).only_if(can_gather)]
            .into_iter()
            .chain(is_host.then_some(lock)),
    );
    rows.row([choice(if is_host { "End the meeting" } else { "Leave the meeting" }, leave())]);
}

fn one_person(rows: &mut Rows, state: &UiContext, person: &Person, is_host: bool) {
    let (snapshot, id) = (state.snapshot, person.id);
    let is_here = snapshot.mode == Mode::Review && snapshot.others.iter().any(|other| other.id == id);
    let is_followed = snapshot.followed == Some(id);
    let follow =
        Action::sure(move |workspace| workspace.walkthrough.meeting.followed = (!is_followed).then_some(id));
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
        choice("View-only", act(MeetingAction::SetViewOnly(Some(id), !person.is_view_only)))
            .on(person.is_view_only)
            .share(1.3),
        choice("Remove", act(MeetingAction::Remove(id))).share(1.15),
    ];
    let go_to = choice("Go to", act(MeetingAction::GoTo(id))).only_if(is_here);
    rows.row([go_to, follow].into_iter().chain(for_host.into_iter().filter(|_| is_host)));
}
