"""Notes, messages and library passages, in their own words."""

from collections.abc import Sequence

from caregivers.assistant.reports.core import planner
from caregivers.assistant.reports.core.artifacts import Charter, Kind
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.phrases import SUBJECT, TOPICS, WORDS, holds
from caregivers.assistant.reports.core.privacy import FamilyScreen
from caregivers.assistant.reports.core.records import Note, Talk
from caregivers.assistant.reports.core.wording import counted, joined, times, was
from companion.core.text.plain import fold, sentences

RECORDED, FROM_STAFF, GUIDANCE = "What staff recorded", "From the care team", "What the library says"
MOST_NOTES, MOST_MESSAGES, _MOST_READ = 10, 4, 500


def notes(desk: Desk) -> None:
    charter, topic = desk.charter, desk.step.topic
    found = [note for note in desk.notes() if not topic or _is_about(note.text, topic, charter)]
    if charter.kind is Kind.HANDOVER:
        for note in found:
            words, cited = desk.quote(note)
            text = f"{note.author or 'Staff'} noted at {desk.clock.when(note.at)}: {words}"
            desk.say(desk.heading_of(note.resident), text, [cited], spare=1)
        return
    if charter.kind is Kind.FAMILY:
        found = _fit_for_family(desk, found)
    on = f" about {planner.topic_label(topic, charter)}" if topic else ""
    desk.supported = bool(found)
    if topic and not found:
        desk.gaps.append(f"Staff wrote no note{on} in {charter.period}.")
    elif topic and found[-1].source not in desk.cited:
        method = "Current versions of care notes written in the period, whose words touch on the subject."
        count = desk.tally("Notes on the subject", method, {"Notes": len(found)})["Notes"]
        latest = found.pop()
        words, cited = desk.quote(latest, _part(latest.text, topic, charter))
        whose = "" if desk.about_one else f" for {desk.name(latest.resident)}"
        text = f"Staff wrote {counted(len(found) + 1, 'note')}{on}{', the latest' if found else ','}"
        desk.say(RECORDED, f"{text}{whose} on {desk.clock.day(latest.at)}: {words}", [count, cited], lead=True)
    found = [note for note in found if note.source not in desk.cited]
    for note in found[-MOST_NOTES:]:
        words, cited = desk.quote(note, _part(note.text, topic, charter))
        whose = "" if desk.about_one else f" of {desk.name(note.resident)}"
        text = f"On {desk.clock.day(note.at)}, {note.author or 'staff'} wrote{whose}: {words}"
        desk.say(FROM_STAFF if charter.kind is Kind.FAMILY else RECORDED, text, [cited])
    if (left := len(found) - MOST_NOTES) > 0:
        desk.gaps.append(f"{left:,} earlier {'note' if left == 1 else 'notes'}{on} {was(left)} not quoted.")


def words(desk: Desk) -> None:
    charter, topic = desk.charter, desk.step.topic
    # A resident's remark is no record of a measurement or an account.
    if topic == SUBJECT and holds(charter.subject, WORDS["request"]["unrecorded"]):
        return
    signs = (max(_terms(charter), key=len),) if topic == SUBJECT else TOPICS[topic].signs
    read = desk.said(Talk(containing=signs), _MOST_READ)
    found = [said for said in read if said.source not in desk.cited and _is_about(said.text, topic, charter)]
    if not found:
        return
    desk.supported, label = True, planner.topic_label(topic, charter)
    heading = f"What {charter.who} said"
    method = f"Residents' own messages whose words touch on the subject, among the latest {_MOST_READ} that might."
    matching = sum(_is_about(said.text, topic, charter) for said in read)
    count = desk.tally("Messages on the subject", method, {"Messages": matching})["Messages"]
    text = f"{charter.who} mentioned {label} to Clara {'at least ' * (len(read) == _MOST_READ)}{times(matching)}"
    desk.say(heading, text, [count], lead=True)
    different = {(said.resident, fold(said.text)): said for said in found}
    for said in sorted(different.values(), key=lambda said: said.at)[-MOST_MESSAGES:]:
        quote, cited = desk.quote(said)
        desk.say(heading, f"At {desk.clock.when(said.at)}, {desk.name(said.resident)} said {quote}", [cited])


def guidance(desk: Desk) -> None:
    charter = desk.charter
    matter = joined(TOPICS[key].label for key in charter.topics) or charter.subject
    found = desk.retrieved("library passages", desk.records.guidance(charter.request.text))
    if not found and matter:
        found = desk.retrieved("library passages", desk.records.guidance(f"What should staff do about {matter}?"))
    desk.supported = bool(found)
    if not found:
        desk.gaps.append("Nothing in the library answers the request.")
    named = set()
    for passage in found:
        opening = "" if passage.title in named else f"From {passage.title}: "
        cited = desk.cite(passage, passage.quote, "The library's answer to the request")
        desk.say(GUIDANCE, f"{opening}“{passage.quote}”", [cited], paragraph=passage.source)
        named.add(passage.title)


def _terms(charter: Charter) -> list[str]:
    return [f"{word.removesuffix('s')}*" if len(word) > 4 else word for word in charter.terms]


def _is_about(text: str, topic: str, charter: Charter) -> bool:
    if topic == SUBJECT:
        return all(holds(text, [term]) for term in _terms(charter))
    return holds(text, TOPICS[topic].signs)


def _part(text: str, topic: str, charter: Charter) -> str:
    """A long note is quoted from where it comes to the subject."""
    if not topic or len(text) < 400:
        return text
    first = next((sentence for sentence in sentences(text) if _is_about(sentence, topic, charter)), text)
    return text[max(text.find(first), 0) :]


def _fit_for_family(desk: Desk, found: Sequence[Note]) -> list[Note]:
    screen = FamilyScreen(desk.charter, desk.records)
    fit = [note for note in found if screen.allows(note.text)]
    if len(fit) < len(found):
        desk.gaps.append("A note marked for the family is left out, because it seems to name another resident.")
    return fit
