"""What is on a resident's mind, and what they like to talk about."""

from caregivers.assistant.reports.core.artifacts import Kind
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.phrases import WORDS
from caregivers.assistant.reports.core.privacy import FamilyScreen
from caregivers.assistant.reports.core.records import Talk
from caregivers.assistant.reports.core.wording import counted, joined, times
from caregivers.assistant.reports.core.writers.mood import TALK_METHOD, total

CONCERNS, INTERESTS = "Recurring worries and questions", "Interests and company"
_MOST_SUBJECTS = 4


def concerns(desk: Desk) -> None:
    names = WORDS["subjects"]
    counts = {key: count.messages for key, count in desk.count("subject").items() if key in names}
    common = sorted((key for key in counts if counts[key] > 1), key=lambda key: (-counts[key], key))[:_MOST_SUBJECTS]
    if not common:
        return
    desk.supported = True
    method = f"{TALK_METHOD} Each is filed under the subject that Clara took it to be about."
    rows = desk.tally("Messages by subject", method, {names[key]: count for key, count in counts.items()})
    top = [key for key in common if counts[key] == counts[common[0]]]
    text = f"Most often, {desk.charter.who} {joined(names[key] for key in top)} ({counted(counts[top[0]], 'message')}"
    desk.say(CONCERNS, f"{text}{' each' * (len(top) > 1)})", [rows[names[key]] for key in top], lead=True)
    for key in common:
        for said in desk.said(Talk(subject=key), 1):
            words, cited = desk.quote(said)
            whose = "" if desk.about_one else f" from {desk.name(said.resident)}"
            text = f"In {counts[key]:,} messages {desk.charter.who} {names[key]}, "
            text += f"most recently on {desk.clock.day(said.at)}"
            desk.say(CONCERNS, f"{text}: {words}{whose}", [rows[names[key]], cited])


def enjoyment(desk: Desk, heading: str = INTERESTS) -> None:
    who, lead = desk.charter.who, desk.charter.kind is Kind.FREE
    topics = desk.retrieved("comfort topics", desk.records.comfort_topics())[:12]
    if desk.charter.kind is Kind.FAMILY:
        topics = list(filter(FamilyScreen(desk.charter, desk.records).allows, topics))
    counts = {topic: total(desk.count("resident", Talk(containing=_forms(topic))).values()) for topic in topics}
    heard = dict(sorted(((t, c.messages) for t, c in counts.items() if c.messages), key=lambda item: -item[1]))
    if heard:
        rows = desk.tally("Messages that name a comfort topic", TALK_METHOD, heard)
        text = f"In conversation, {who} brought up {joined(f'{topic} {times(heard[topic])}' for topic in heard)}"
        text = f"The talk turned to {joined(heard)}" if desk.charter.kind is Kind.FAMILY else text
        desk.say(heading, text, rows.values(), lead=lead, paragraph=heading)
    circles = desk.retrieved("circles", desk.records.circles())
    if circles:
        method = "Reminiscence circles in the period in which they spoke."
        themes = {desk.clock.when(at): theme for at, theme in circles}
        rows = desk.tally("Circles", method, {"Circles": len(circles), **themes})
        at, theme = circles[-1]
        text = f"{who} took part in {counted(len(circles), 'reminiscence circle')}, "
        text += f"{'most recently ' * (len(circles) > 1)}“{theme}” on {desk.clock.day(at)}"
        desk.say(heading, text, [rows["Circles"], rows[desk.clock.when(at)]], lead=lead, paragraph=heading)
    desk.supported |= bool(heard or circles)


def _forms(topic: str) -> tuple[str, ...]:
    """So that "baking" finds "baked", and "the sea" does not find "season"."""
    last = topic.lower().rpartition(" ")[2]
    stem = last.removesuffix("ing") if len(last) > 5 and last.endswith("ing") else last.removesuffix("s")
    return topic, *(stem + ending for ending in ("", "s", "e", "es", "ed", "ing") if stem)
