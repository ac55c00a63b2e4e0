"""Sentences about alerts, which every kind of report needs."""

from collections import Counter
from collections.abc import Sequence

from caregivers.assistant.reports.core.artifacts import Evidence
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.phrases import WORDS
from caregivers.assistant.reports.core.records import Call
from caregivers.assistant.reports.core.wording import duration, excerpt, joined, quoted

ALL, URGENT, OPEN, MISSED = "Alerts", "Urgent", "Still open", "Not answered in time"
_METHOD = (
    "Alerts for these residents in the period. One is not answered in time if it was never answered, "
    "was answered after it was due to go to the nurse, or had to be passed on or sound again."
)
_STATES = {"acknowledged": "{} is on the way", "attended": "{} has attended, but it has not been closed"}


def about(call: Call) -> str:
    return WORDS["about"].get(call.category, call.label.lower())


def an_alert(call: Call) -> str:
    opening = "an urgent alert" if call.urgent else "an alert"
    return opening if call.category == "help" else f"{opening} about {about(call)}"


def subjects_of(calls: Sequence[Call]) -> str:
    counts = Counter(map(about, calls)).most_common()
    return joined(name if count == 1 or len(counts) == 1 else f"{name} ({count:,})" for name, count in counts)


def tally(desk: Desk, calls: Sequence[Call], title: str = "Alerts") -> dict[str, Evidence]:
    rows = {
        ALL: len(calls),
        URGENT: sum(call.urgent for call in calls),
        OPEN: sum(not call.closed_at for call in calls),
        MISSED: sum(call.missed for call in calls),
    }
    return desk.tally(title, _METHOD, rows | Counter(f"About {about(call)}" for call in calls))


def raising(desk: Desk, call: Call) -> tuple[str, list[Evidence]]:
    """To follow a time."""
    name, evidence = desk.name(call.resident), [desk.cite_call(call)]
    if call.words:
        words, cited = desk.quote(call.words)
        return f"{name} said {words}, which raised {an_alert(call)}", [cited, *evidence]
    if call.by_button:
        return f"{name} pressed the Help button, which raised {an_alert(call)}", evidence
    return f"{an_alert(call)} was raised for {name}", evidence


def answer(desk: Desk, call: Call) -> str:
    answers = [moment for moment in call.moments if moment.kind in ("acknowledged", "attended")]
    if not call.closed_at:
        waiting = _STATES.get(call.state, "Nobody has answered it yet")
        return waiting.format(answers[-1].actor if answers and answers[-1].actor else "Someone")
    closed = f"closed at {desk.clock.after(call.closed_at, call.at)}"
    closed += f" as “{call.outcome}”" if call.outcome else ""
    if not answers or call.wait is None:
        return f"It was {closed}, with no earlier answer recorded"
    late = " (not in time)" if call.missed else ""
    return f"{answers[0].actor or 'Staff'} answered after {duration(call.wait)}{late}, and it was {closed}"


def tell(desk: Desk, call: Call, heading: str, paragraph: str = "") -> None:
    """What was said, what was done, and what staff found."""
    paragraph = paragraph or call.source
    text, evidence = raising(desk, call)
    desk.say(heading, f"At {desk.clock.when(call.at)}, {text}", evidence, paragraph=paragraph)
    how = desk.cite(call, call.outcome or call.label, "How the alert was answered")
    desk.say(heading, answer(desk, call), [how], paragraph=paragraph)
    if call.note:
        text, found = finding(desk, call)
        desk.say(heading, f"Staff recorded: {text}", [found], paragraph=paragraph)


def finding(desk: Desk, call: Call) -> tuple[str, Evidence]:
    words = excerpt(call.note, 400)
    return quoted(words, call.note), desk.cite(call, words, "What staff recorded on closing the alert")
