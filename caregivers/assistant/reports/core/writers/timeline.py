"""An incident, minute by minute: what came before, the alert, and what was recorded afterwards."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from caregivers.assistant.reports.core.artifacts import Evidence
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.phrases import TOPICS
from caregivers.assistant.reports.core.records import Call, Note, Talk
from caregivers.assistant.reports.core.wording import capital, counted, joined
from caregivers.assistant.reports.core.writers import calls as told

MOST_INCIDENTS = 4
_TALK_BEFORE, _TALK_AFTER = timedelta(hours=2), timedelta(minutes=30)
_NOTES_BEFORE, _NOTES_AFTER = timedelta(hours=12), timedelta(hours=24)
_MOMENTS = {
    "repeated": "{name} called again",
    "delivered": "The alert reached staff",
    "escalated": "Nobody had answered, so it was passed on {detail}",
    "sounded_again": "It sounded again: {detail}",
    "acknowledged": "{actor} answered and was on the way",
    "attended": "{actor} was with {name}",
}
_MOST_MOMENTS = 20
Entry = tuple[datetime, str, list[Evidence]]


def timeline(desk: Desk) -> None:
    topics = [TOPICS[key] for key in desk.charter.topics if TOPICS[key].categories]
    categories = {category for topic in topics for category in topic.categories}
    calls = [call for call in desk.calls() if not categories or call.category in categories]
    chosen = sorted(sorted(calls, key=lambda call: call.urgent)[-MOST_INCIDENTS:], key=lambda call: call.at)
    desk.owed, desk.supported = {call.source for call in chosen}, bool(chosen)
    if not chosen:
        on = f" about {joined((topic.label for topic in topics), 'or')}" if topics else ""
        desk.gaps.append(f"No alert{on} was found for {desk.charter.who} in {desk.charter.period}.")
    if len(calls) > len(chosen):
        desk.gaps.append(
            f"Only {counted(len(chosen), 'alert')} are set out in full, urgent and recent ones first. "
            "Name a day for another."
        )
    notes = desk.notes() if chosen else ()
    for call in chosen:
        text, evidence = told.raising(desk, call)
        text = f"At {desk.clock.when(call.at)}, {text}. {told.answer(desk, call)}"
        desk.say("", text, evidence, lead=True, paragraph=call.source)
        if call.note:
            words, cited = told.finding(desk, call)
            desk.say("", f"Staff recorded: {words}", [cited], lead=True, paragraph=call.source)
        heading, previous = f"{capital(told.about(call))}, {desk.clock.when(call.at)}", call.at
        for at, what, evidence in sorted(_entries(desk, call, notes), key=lambda entry: entry[0]):
            desk.say(heading, f"{desk.clock.after(at, previous)} – {capital(what)}", evidence)
            previous = at


def _entries(desk: Desk, call: Call, notes: Sequence[Note]) -> list[Entry]:
    name, alert, end = desk.name(call.resident), desk.cite_call(call), call.closed_at or desk.charter.end
    entries: list[Entry] = [(call.at, *told.raising(desk, call))]
    for between in ((call.at - _TALK_BEFORE, call.at), (call.at, min(end, call.at + _TALK_BEFORE) + _TALK_AFTER)):
        for said in desk.said(Talk(between=between), 5):
            if not call.words or said.source != call.words.source:
                words, cited = desk.quote(said)
                entries.append((said.at, f"{name} said {words}", [cited]))
    moments = [moment for moment in call.moments if moment.kind in _MOMENTS]
    if len(moments) > _MOST_MOMENTS:
        moments = moments[: _MOST_MOMENTS // 2] + moments[-_MOST_MOMENTS // 2 :]
        desk.gaps.append(f"The alert at {desk.clock.when(call.at)} has more steps than are shown. Open it for all.")
    for moment in moments:
        text = _MOMENTS[moment.kind].format(name=name, actor=moment.actor or "Staff", detail=moment.detail.lower())
        entries.append((moment.at, text, [alert]))
    if call.closed_at:
        closer = next((moment.actor for moment in call.moments if moment.kind == "resolved"), "") or "Staff"
        text = f"{closer} closed the alert" + (f" as “{call.outcome}”" if call.outcome else "")
        evidence = [desk.cite(call, call.outcome or call.label, "How the alert was closed")]
        if call.note:
            words, cited = told.finding(desk, call)
            text, evidence = f"{text} and recorded: {words}", [*evidence, cited]
        entries.append((call.closed_at, text, evidence))
    near = [note for note in notes if call.at - _NOTES_BEFORE <= note.at <= call.at + _NOTES_AFTER][:8]
    for note in near:
        words, cited = desk.quote(note)
        entries.append((note.at, f"{note.author or 'Staff'} wrote in the care notes: {words}", [cited]))
    if not any(note.at >= call.at for note in near):
        until = "in the 24 hours after" if call.at + _NOTES_AFTER < desk.charter.end else "in this period after"
        desk.gaps.append(f"No care note was written {until} the alert at {desk.clock.when(call.at)}.")
    return entries
