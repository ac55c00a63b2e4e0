"""How a resident sounded, and when they were awake. Counts only: no cause is offered."""

from collections.abc import Iterable
from datetime import timedelta

from caregivers.assistant.reports.core.artifacts import Evidence, Figure, Kind
from caregivers.assistant.reports.core.desk import Desk
from caregivers.assistant.reports.core.records import Count, Talk
from caregivers.assistant.reports.core.wording import counted, figure, some_of

MOOD, NIGHTS = "Mood", "Nights"
TALK_METHOD = (
    "Residents' own messages in the period, in chat and in circles, by the home's clock. A message sounded distressed "
    "if Clara rated its wording 0.5 or more. Night is 22:00 to 06:00. Help-button presses and private messages are "
    "not counted."
)
_CHANGES = {
    "quiet": "was much quieter than usual",
    "confusion": "sounded more confused than usual",
    "distress": "sounded more distressed than usual",
    "night": "was awake at night more than usual",
}
_FEW = 5
_NONE = Count(0, 0)


def total(counts: Iterable[Count]) -> Count:
    counts = list(counts)
    return Count(sum(count.messages for count in counts), sum(count.distressed for count in counts))


def mood(desk: Desk) -> None:
    days, hours, charter = desk.count("day"), desk.count("hour"), desk.charter
    whole = total(days.values())
    if not whole.messages:
        return
    desk.supported = True
    peak, span = _peak(hours)
    middle = desk.clock.date_of(charter.start + (charter.end - charter.start) / 2)
    before, since = (total(count for day, count in days.items() if (day >= middle) == late) for late in (False, True))
    parts = {"All": whole, f"Sent {span}": peak, "Earlier": before, f"From {desk.clock.day(middle)}": since}
    figures = {name: f"{count.messages} messages, {count.distressed} distressed" for name, count in parts.items()}
    rows = list(desk.tally("Messages and distress", TALK_METHOD, {**figures, "Days with talk": len(days)}).values())
    text = (
        f"{charter.who} talked to Clara on {counted(len(days), 'day')}, "
        f"and {figure(whole.distressed)} of {counted(whole.messages, 'message')} sounded distressed"
    )
    desk.say(MOOD, text, [rows[4], rows[0]], lead=True, paragraph=MOOD)
    # Most of the distress, and half as much again as those hours' share of the talk.
    share = peak.distressed / max(whole.distressed, 1)
    if peak.distressed >= _FEW and share > 0.5 and share >= 1.5 * peak.messages / whole.messages:
        text = f"{'All' if share == 1 else 'Of those,'} {peak.distressed:,} came {span}"
        desk.say(MOOD, text, rows[:2], lead=True, paragraph=MOOD)
        desk.suggest(f"Does the care plan say what to offer {span}, when most of the distress was heard?")
    if whole.distressed and min(before.messages, since.messages) >= 2 * _FEW:
        text = (
            f"From {desk.clock.day(middle)}, {figure(since.distressed)} of {since.messages:,} messages sounded "
            f"distressed, against {figure(before.distressed)} of {before.messages:,} before then"
        )
        desk.say(MOOD, text, rows[2:4], paragraph="detail")
    _latest(desk, MOOD, Talk(distressed=True), "The latest message that sounded distressed")
    if whole.distressed and whole.messages >= 2 * _FEW:
        counts = [hours.get(hour, _NONE) for hour in range(24)]
        series = (
            ("Sounded distressed", "plum", tuple(count.distressed for count in counts)),
            ("Other messages", "neutral", tuple(count.messages - count.distressed for count in counts)),
        )
        finding = f"Distress was heard most {span}, in {counted(peak.distressed, 'message')}."
        labels = tuple(f"{hour:02}:00" for hour in range(24))
        desk.figure = Figure(MOOD, "Messages by hour of the day", finding, "Hour", labels, series)


def nights(desk: Desk) -> None:
    at_night, charter = Talk(at_night=True), desk.charter
    found = desk.count("night", at_night)
    messages, desk.supported = total(found.values()).messages, bool(found)
    by_night = {f"Night of {desk.clock.day(night)}": count.messages for night, count in sorted(found.items())}
    rows = desk.tally("Messages at night", TALK_METHOD, {"Nights": len(found), "Messages": messages, **by_night})
    asked = charter.kind is Kind.FREE
    if asked:
        desk.gaps.append("Clara does not measure sleep. A night with no message may still have been a wakeful one.")
    if not found:
        desk.say(NIGHTS, f"{charter.who} sent no message between 22:00 and 06:00", [rows["Messages"]], lead=asked)
        return
    lead = asked or len(found) > 2
    if messages == 1:
        _latest(desk, NIGHTS, at_night, "The only message between 22:00 and 06:00", [rows["Messages"]], lead)
        return
    text = (
        f"{charter.who} talked to Clara between 22:00 and 06:00 on {counted(len(found), 'night')} "
        f"in {charter.period}, sending {counted(messages, 'message')}"
    )
    desk.say(NIGHTS, text, [rows["Nights"], rows["Messages"]], lead=lead, paragraph=NIGHTS)
    if not desk.about_one:
        counts = {desk.name(who): count.messages for who, count in desk.count("resident", at_night).items()}
        counts = dict(sorted(counts.items(), key=lambda item: -item[1]))
        cited = desk.tally("Night messages by resident", TALK_METHOD, counts)
        names = some_of([f"{name} ({count:,})" for name, count in counts.items()])
        desk.say(NIGHTS, f"They came from {names}", cited.values(), lead=lead, paragraph=NIGHTS)
    elif len(found) > 1:
        counts = {_span(hour, hour): count.messages for hour, count in sorted(desk.count("hour", at_night).items())}
        cited, most = desk.tally("Night messages by hour", TALK_METHOD, counts), max(counts, key=counts.__getitem__)
        if 2 * counts[most] > messages:
            text = f"{'All' if counts[most] == messages else 'Of those,'} {counts[most]:,} came {most}"
            desk.say(NIGHTS, text, [cited[most]], lead=lead, paragraph=NIGHTS)
    _latest(desk, NIGHTS, at_night, "The latest message at night")
    if len(found) > 2:
        desk.suggest("Does the night care plan cover waking, and what has helped?")
        first = min(found)
        span = [first + timedelta(days) for days in range((desk.clock.date_of(charter.end) - first).days)][-60:]
        series = (("Messages", "blue", tuple(found.get(night, _NONE).messages for night in span)),)
        labels, finding = tuple(f"{day.day} {day:%b}" for day in span), "Each night is dated by the evening it began."
        desk.figure = Figure(NIGHTS, "Messages at night", finding, "Night", labels, series)


def changes(desk: Desk) -> None:
    handover = desk.charter.kind is Kind.HANDOVER
    found = desk.retrieved("flagged changes", desk.records.changes())[-40 if handover else -3 :]
    names = [f"{desk.name(one.resident)}, {desk.clock.day(one.at)}, {one.kind}" for one in found]
    method = "Changes that Clara flagged by comparing each resident's talk with their own usual."
    rows = desk.tally("Changes from usual", method, {name: one.summary for name, one in zip(names, found, strict=True)})
    for name, one in zip(names, found, strict=True):
        text = f"On {desk.clock.day(one.at)}, Clara flagged that {desk.name(one.resident)} {_CHANGES[one.kind]}"
        desk.say(MOOD, f"{text}: {one.summary[:1].lower()}{one.summary[1:]}", [rows[name]], lead=True)


def _peak(hours: dict[int, Count]) -> tuple[Count, str]:
    """The three hours with most distress, less any at either end that had none."""
    runs = [[(first + step) % 24 for step in range(3)] for first in range(24)]
    run = max(runs, key=lambda run: total(hours.get(hour, _NONE) for hour in run).distressed)
    marked = [place for place, hour in enumerate(run) if hours.get(hour, _NONE).distressed] or [0]
    run = run[marked[0] : marked[-1] + 1]
    return total(hours.get(hour, _NONE) for hour in run), _span(run[0], run[-1])


def _span(first: int, last: int) -> str:
    return f"between {first:02}:00 and {(last + 1) % 24:02}:00"


def _latest(
    desk: Desk, heading: str, which: Talk, opening: str, counts: Iterable[Evidence] = (), lead: bool = False
) -> None:
    for said in desk.said(which, 1):
        words, cited = desk.quote(said)
        text = f"{opening} came at {desk.clock.when(said.at)}, when {desk.name(said.resident)} said {words}"
        desk.say(heading, text, [*counts, cited], paragraph="detail", lead=lead)
