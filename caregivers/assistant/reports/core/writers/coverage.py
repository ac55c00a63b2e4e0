"""What the records cannot show: silence, missing notes and tablets that were not there to hear."""

from datetime import timedelta

from caregivers.assistant.reports.core.artifacts import Kind
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.phrases import TOPICS, WORDS, holds
from caregivers.assistant.reports.core.records import Reach
from caregivers.assistant.reports.core.wording import some_of


def coverage(desk: Desk) -> None:
    charter, reach = desk.charter, desk.retrieved("tablets", desk.records.reach())
    if charter.subject and holds(charter.subject, WORDS["request"]["unrecorded"]):
        desk.gaps.append(f"Clara keeps no record of “{charter.subject}”, beyond anything that staff put in a note.")
        if charter.kind is Kind.FREE:
            return
    elif charter.subject and charter.topics:
        covered = some_of([TOPICS[key].label for key in charter.topics])
        desk.gaps.append(f"This covers {covered} in general. It is not narrowed to “{charter.subject}”.")
    if "safeguarding" in charter.topics:
        # Said whether or not there are any, so that it gives nothing away.
        desk.gaps.append("Safeguarding alerts, if there are any, show only in a report by someone who handles them.")
    talked, noted = desk.count("resident"), {note.resident for note in desk.notes()}
    here = [one for one in reach if not one.away]
    if silent := [desk.name(one.resident) for one in here if one.resident not in talked]:
        text = f"{some_of(silent)} did not talk to Clara in {charter.period}. Silence does not show that all was well."
        desk.gaps.append(text)
    unnoted = [desk.name(one.resident) for one in here if one.resident not in noted]
    if unnoted and charter.kind not in (Kind.FREE, Kind.INCIDENT):
        whom = "anyone" if len(unnoted) == len(here) > 1 else some_of(unnoted, last="or")
        missing = "No care note was written in Clara"
        if charter.kind is Kind.FAMILY:
            missing = "Only notes marked for the family go in, and there is none"
        desk.gaps.append(f"{missing} for {whom} in {charter.period}.")
    troubles: dict[str, list[str]] = {}
    for one in reach:
        if trouble := _trouble(desk, one):
            troubles.setdefault(trouble, []).append(desk.name(one.resident))
    desk.gaps += [f"{trouble.replace('{}', some_of(names))}." for trouble, names in troubles.items()]
    first = reach[0].first_spoke_at if len(reach) == 1 else None
    if first and charter.start + timedelta(days=3) < first < charter.end:
        desk.gaps.append(f"{charter.who}'s messages go back only to {desk.clock.day(first)}.")


def _trouble(desk: Desk, one: Reach) -> str:
    if one.away:
        return f"Away from the home ({one.away.lower()}): {{}}"
    if not one.paired:
        return "Clara cannot hear {} at present: no tablet is paired"
    if not one.online:
        since = f" since {desk.clock.when(one.seen_at)}" if one.seen_at and desk.about_one else ""
        return f"Clara cannot hear {{}} at present: tablet offline{since}"
    return "" if one.chat_on else "Chat is off for {}; the Help button still works"
