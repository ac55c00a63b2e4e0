"""Where staff's record and a resident's words disagree, both are given and neither is preferred."""

from collections.abc import Sequence
from datetime import timedelta

from caregivers.assistant.reports.core.artifacts import Kind
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.phrases import WORDS, holds, listed
from caregivers.assistant.reports.core.records import Call, Note, Talk
from caregivers.assistant.reports.core.writers import calls as told

HEADING = "Where the records disagree"
MOST = 5


def conflicts(desk: Desk) -> None:
    calls, notes = desk.calls(), desk.notes()
    # A report on one matter compares only what it has cited.
    narrow = desk.charter.kind in (Kind.FREE, Kind.INCIDENT)
    for note in reversed(notes):
        if len(desk.claims) <= MOST and (not narrow or note.source in desk.cited):
            _compare(desk, note, calls)
    for call in reversed(calls):
        dismissed = call.outcome == "False alarm" and call.category != "help"
        if dismissed and call.words and (not narrow or call.words.source in desk.cited):
            words, cited = desk.quote(call.words)
            text = f"{desk.name(call.resident)} said {words} at {desk.clock.when(call.at)}, "
            evidence = [cited, desk.cite(call, call.outcome, "What staff found")]
            desk.say(HEADING, f"{text}but staff closed the alert as a false alarm", evidence, spare=2)
    if len(desk.claims) > MOST:
        del desk.claims[MOST:]
        desk.gaps.append("The records disagree in more places than are shown.")


def _compare(desk: Desk, note: Note, calls: Sequence[Call]) -> None:
    for rule in WORDS["conflicts"]:
        if not holds(note.text, rule["says"]):
            continue
        start, against = note.at - timedelta(hours=rule["hours"]), listed(rule["against"])
        raised = [c for c in calls if c.resident == note.resident and c.category in against and start <= c.at < note.at]
        night, distress = "night" in against, "distress" in against
        which = Talk(resident=note.resident, between=(start, note.at), at_night=night, distressed=distress)
        if raised:
            at, (other, evidence) = raised[-1].at, told.raising(desk, raised[-1])
        elif (night or distress) and (said := desk.said(which, 1)):
            words, cited = desk.quote(said[0])
            at, other, evidence = said[0].at, f"{desk.name(note.resident)} said {words}", [cited]
        else:
            continue
        written, cited = desk.quote(note)
        text = f"The note at {desk.clock.when(note.at)} says {written}, but at {desk.clock.when(at)} {other}"
        desk.say(HEADING, text, [cited, *evidence])
        return
