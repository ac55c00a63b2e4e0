"""A period's alerts: each in full when they are few, and by kind when they are many."""

from collections import Counter
from collections.abc import Sequence

from caregivers.assistant.reports.core.artifacts import Figure
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.phrases import TOPICS
from caregivers.assistant.reports.core.records import Call
from caregivers.assistant.reports.core.wording import counted, figure, joined, some_of, was
from caregivers.assistant.reports.core.writers import calls as told

HEADING = "Alerts"
MOST_IN_FULL, _MOST_DATED = 8, 3


def alerts(desk: Desk) -> None:
    topic = TOPICS.get(desk.step.topic)
    categories = topic.categories if topic else ()
    calls = [call for call in desk.calls() if not categories or call.category in categories]
    desk.owed, desk.supported = {call.source for call in calls}, bool(calls)
    rows, on = told.tally(desk, calls), f" about {topic.label}" if topic and categories else ""
    text = f"{desk.charter.who} had {counted(len(calls), 'alert')}{on} in {desk.charter.period}"
    if not calls:
        # Where alerts are a side matter, their absence is not a finding.
        if not topic or topic.retrievals[0] == "alerts":
            desk.say(HEADING, text, [rows[told.ALL]], lead=True)
        return
    kinds = [cited for name, cited in rows.items() if name.startswith("About") and not on]
    if len(calls) <= _MOST_DATED:
        kinds += map(desk.cite_call, calls)
        text += f", {joined(_dated(desk, call, bool(on)) for call in calls)}"
    elif not on:
        text += f", about {told.subjects_of(calls)}"
    desk.say(HEADING, text, [rows[told.ALL], *kinds], lead=True, paragraph=HEADING)
    desk.say(HEADING, _timeliness(calls), [rows[told.MISSED], rows[told.OPEN]], lead=True, paragraph=HEADING)
    if len(calls) <= MOST_IN_FULL:
        for call in calls:
            told.tell(desk, call, HEADING)
    else:
        for name, _ in Counter(map(told.about, calls)).most_common():
            _group(desk, [call for call in calls if told.about(call) == name], rows[f"About {name}"])
        _chart(desk, calls)
    if any(call.category == "fall" and call.outcome != "False alarm" for call in calls):
        desk.suggest("Has the falls risk assessment been looked at since the latest alert about a fall?")


def other_alerts(desk: Desk) -> None:
    calls = [call for call in desk.calls() if call.source not in desk.cited]
    desk.owed = {call.source for call in calls}
    if calls:
        rows, other = told.tally(desk, calls, "Other alerts"), any(cited.startswith("alert:") for cited in desk.cited)
        text = f"{desk.charter.who} also had {counted(len(calls), 'other alert' if other else 'alert')} in the period"
        text += f", about {told.subjects_of(calls)}"
        if still := sum(not call.closed_at for call in calls):
            text += f"; {figure(still)} {was(still)} still open when this was written"
        desk.say("Other alerts", text, [rows[told.ALL], *map(desk.cite_call, calls)])


def _dated(desk: Desk, call: Call, subject_known: bool) -> str:
    whose = "" if desk.about_one else f"for {desk.name(call.resident)} "
    return f"{whose}{'' if subject_known else f'about {told.about(call)} '}on {desk.clock.day(call.at)}"


def _timeliness(calls: Sequence[Call]) -> str:
    missed, still = sum(call.missed for call in calls), sum(not call.closed_at for call in calls)
    if not missed and not still:
        return {1: "It was", 2: "Both were"}.get(len(calls), "All were") + " answered in time"
    parts = [f"{figure(missed)} {was(missed)} not answered in time"] * bool(missed)
    parts += [f"{figure(still)} {was(still)} still open when this was written"] * bool(still)
    text = ", and ".join(parts)
    return f"Of these, {text}" if len(calls) > 1 else text.replace("one was", "it was")


def _group(desk: Desk, calls: list[Call], count: told.Evidence) -> None:
    latest, name = calls[-1], told.about(calls[-1])
    text = f"There {was(len(calls))} {counted(len(calls), 'alert')} about {name}"
    if not desk.about_one:
        text += f", for {some_of(list(dict.fromkeys(desk.name(call.resident) for call in calls)))}"
    text += f"{', the latest' if len(calls) > 1 else ','} at {desk.clock.when(latest.at)}"
    desk.say(HEADING, text, [count, *map(desk.cite_call, calls)], paragraph=name)
    if latest.note:
        words, cited = told.finding(desk, latest)
        desk.say(HEADING, f"On that occasion staff recorded: {words}", [cited], paragraph=name)


def _chart(desk: Desk, calls: Sequence[Call]) -> None:
    hours = Counter((call.at.astimezone(desk.clock.zone).hour, call.urgent) for call in calls)
    series = tuple(
        (name, tone, tuple(hours[hour, urgent] for hour in range(24)))
        for name, tone, urgent in (("Urgent", "amber", True), ("Other", "neutral", False))
    )
    finding = f"Of {counted(len(calls), 'alert')}, {figure(sum(series[0][2]))} {was(sum(series[0][2]))} urgent."
    labels = tuple(f"{hour:02}:00" for hour in range(24))
    desk.figure = Figure(HEADING, "Alerts by hour of the day", finding, "Hour", labels, series)
