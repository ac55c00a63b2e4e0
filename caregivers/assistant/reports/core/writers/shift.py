"""A handover: what is open, then each resident's shift."""

from collections.abc import Sequence
from typing import TypeVar

from caregivers.assistant.reports.core.artifacts import Evidence
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.records import Call, Count, Said, Talk, Whose
from caregivers.assistant.reports.core.wording import counted, figure, joined, some_of, was
from caregivers.assistant.reports.core.writers import calls as told
from caregivers.assistant.reports.core.writers.mood import TALK_METHOD
from companion.core.text.plain import fold

OPEN_ALERTS = "Open alerts"
MOST_IN_FULL = 6
_MOST_REQUESTS = 3
Record = TypeVar("Record", Call, Said)


def open_alerts(desk: Desk) -> None:
    calls = sorted((call for call in desk.calls() if not call.closed_at), key=lambda call: not call.urgent)
    desk.owed, desk.supported = {call.source for call in calls}, bool(desk.people)
    count = told.tally(desk, calls, OPEN_ALERTS)[told.OPEN]
    if not calls:
        desk.say(OPEN_ALERTS, "No alert is open", [count])
    for call in calls:
        text, evidence = told.raising(desk, call)
        text = f"{desk.heading_of(call.resident)}: at {desk.clock.when(call.at)}, {text}. {told.answer(desk, call)}"
        desk.say(OPEN_ALERTS, text, evidence)


def closed_alerts(desk: Desk) -> None:
    calls = [call for call in desk.calls() if call.closed_at]
    desk.owed, rows = {call.source for call in calls}, told.tally(desk, calls, "Closed alerts")
    other = any(cited.startswith("alert:") for cited in desk.cited)
    text = f"There was no {'other ' * other}alert in {desk.charter.period}"
    if calls:
        names = some_of(list(dict.fromkeys(desk.name(call.resident) for call in calls)), 6)
        text = f"Staff closed {counted(len(calls), 'alert')} in {desk.charter.period}, for {names}"
    if missed := sum(call.missed for call in calls):
        text += f"; {figure(missed)} {was(missed)} not answered in time"
    desk.say("", text, [rows[told.ALL], *[rows[told.MISSED]] * bool(missed)], lead=True, paragraph="shift")
    for resident, group in _by_person(calls).items():
        if len(calls) > MOST_IN_FULL:
            _in_brief(desk, resident, group)
        else:
            for call in group:
                told.tell(desk, call, desk.heading_of(resident))


def unsettled(desk: Desk) -> None:
    talk, nights = desk.count("resident"), desk.count("resident", Talk(at_night=True))
    rows = desk.tally(
        "Messages by resident",
        TALK_METHOD,
        {
            desk.heading_of(who): f"{count.messages} in all, {count.distressed} distressed, "
            f"{nights[who].messages if who in nights else 0} at night"
            for who, count in talk.items()
        },
    )
    distressed = [who for who in desk.people if who in talk and talk[who].distressed]
    awake = [who for who in desk.people if who in nights]
    settled = [who for who in desk.people if who in talk and who not in distressed and who not in awake]
    for group, what in (
        (distressed, "sounded distressed at times"),
        (awake, "talked to Clara during the night"),
        (settled, "talked to Clara, and no message sounded distressed"),
    ):
        if group:
            evidence = [rows[desk.heading_of(who)] for who in group]
            names = some_of([desk.name(who) for who in group], 8)
            desk.say("", f"{names} {what}", evidence, lead=True, paragraph="shift")
    for who in dict.fromkeys([*distressed, *awake]):
        _unsettled_one(desk, who, talk[who], nights.get(who), rows[desk.heading_of(who)])


def requests(desk: Desk) -> None:
    for resident, group in _by_person(desk.said(Talk(waiting=True), 2000)).items():
        different = sorted({fold(said.text): said for said in group}.values(), key=lambda said: said.at)
        quotes = [desk.quote(said) for said in different[-_MOST_REQUESTS:]]
        text = f"To follow up: {desk.name(resident)} said {joined(words for words, _ in quotes)}"
        text += f"{', most recently' * (len(quotes) > 1)} at {desk.clock.when(different[-1].at)}"
        text += " (more on the Today page)" * (len(different) > len(quotes))
        desk.say(desk.heading_of(resident), text, [cited for _, cited in quotes], spare=2)


def _by_person(records: Sequence[Record]) -> dict[Whose, list[Record]]:
    groups: dict[Whose, list[Record]] = {}
    for record in records:
        groups.setdefault(record.resident, []).append(record)
    return groups


def _unsettled_one(desk: Desk, who: int, talk: Count, night: Count | None, count: Evidence) -> None:
    name, heading = desk.name(who), desk.heading_of(who)
    for said in desk.said(Talk(resident=who, at_night=True), 1) if night else ():
        sent = counted(night.messages if night else 0, "message")
        text = (
            f"{name} sent {sent} during the night{', the last' * (sent != 'one message')} at {desk.clock.when(said.at)}"
        )
        desk.say(heading, text, [count, desk.quote(said)[1]], spare=3, paragraph="talk")
    for said in desk.said(Talk(resident=who, distressed=True), 1):
        if talk.distressed > 1 or said.source not in desk.cited:
            words, cited = desk.quote(said)
            text = f"Of {name}'s {talk.messages:,} messages, {figure(talk.distressed)} sounded distressed"
            if talk.distressed == talk.messages:
                text = f"{name} sent {counted(talk.messages, 'message')}, which {'all ' * (talk.messages > 2)}"
                text += "sounded distressed"
            text += f"{', most recently' if talk.distressed > 1 else ':'} {words} at {desk.clock.when(said.at)}"
            desk.say(heading, text, [count, cited], spare=3, paragraph="talk")


def _in_brief(desk: Desk, resident: Whose, calls: Sequence[Call]) -> None:
    heading = desk.heading_of(resident)
    count = told.tally(desk, calls, f"Closed alerts for {heading}")[told.ALL]
    text = f"{counted(len(calls), 'alert')} about {told.subjects_of(calls)}, "
    text += f"{'the latest ' * (len(calls) > 1)}at {desk.clock.when(calls[-1].at)}"
    desk.say(heading, f"{desk.name(resident)} had {text}", [count, *map(desk.cite_call, calls)], paragraph=heading)
    for call in calls:
        if call.note:
            words, cited = told.finding(desk, call)
            text = f"Of the {desk.clock.time(call.at)} alert, staff recorded: {words}"
            desk.say(heading, text, [cited], paragraph=heading, spare=1 if call.urgent else 2)
