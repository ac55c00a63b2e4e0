"""Mood and distress, by day and by hour."""

from collections.abc import Sequence
from datetime import date
from math import sqrt

from caregivers.insights.queries import Mood
from caregivers.insights.wording import counted, share
from caregivers.portal.charts import Chart, ChartTable, Series, Tone, columns
from companion.core.vocabulary import Emotion

GROUPS: list[tuple[str, Tone, tuple[str, ...]]] = [
    ("Anxious or fearful", "plum", (Emotion.ANXIOUS, Emotion.FEARFUL)),
    ("Sad or lonely", "blue", (Emotion.SAD, Emotion.LONELY)),
    ("Confused", "amber", (Emotion.CONFUSED,)),
    ("Neutral", "neutral", (Emotion.NEUTRAL, "")),
    ("Calm", "calm", (Emotion.CALM,)),
]
HOURS = [f"{hour:02}:00" for hour in range(24)]
# A share of fewer messages than this is mostly chance.
FEW = 5
_STRETCH = 3
_LATE_DAY = range(15, 21)
_NO_TALK = "Nobody talked with Clara in this period."


def daily_charts(days: dict[date, Mood]) -> list[Chart]:
    labels, moods = [f"{day.day} {day:%b}" for day in days], list(days.values())
    return [
        _mood_chart("Mood by day", _commonest_feeling(moods), "Day", labels, moods),
        _distress_chart("Distress by day", _trend(moods), "Day", labels, moods),
    ]


def hourly_charts(hours: list[Mood]) -> list[Chart]:
    return [
        _mood_chart("Mood by hour", _busiest_hour(hours), "Hour", HOURS, hours),
        _distress_chart("Distress by hour", _hardest_hours(hours), "Hour", HOURS, hours),
    ]


def totals(moods: Sequence[Mood]) -> tuple[int, int]:
    """Distressed messages, and all of them."""
    return sum(mood.distressed for mood in moods), sum(mood.messages for mood in moods)


def _series(moods: list[Mood]) -> list[Series]:
    return [
        Series(name, [sum(mood.emotions[emotion] for emotion in emotions) for mood in moods], tone)
        for name, tone, emotions in GROUPS
    ]


def _mood_chart(title: str, finding: str, heading: str, labels: list[str], moods: list[Mood]) -> Chart:
    if not totals(moods)[1]:
        return Chart(title, _NO_TALK)
    return columns(title, finding, heading=heading, labels=labels, series=_series(moods), note="Number of messages.")


def _distress_chart(title: str, finding: str, heading: str, labels: list[str], moods: list[Mood]) -> Chart:
    if not totals(moods)[0]:
        return Chart(title, "No message sounded distressed." if totals(moods)[1] else _NO_TALK)
    shares = [(share(mood.distressed, mood.messages), mood.messages >= FEW) for mood in moods]
    firm = Series("Distressed", [value if enough else 0 for value, enough in shares], "plum")
    slight = Series(f"From fewer than {FEW} messages", [0 if enough else value for value, enough in shares], "faint")
    rows = [
        (label, mood.messages, mood.distressed, f"{value}%" if mood.messages else "No talk")
        for label, mood, (value, _) in zip(labels, moods, shares, strict=True)
    ]
    return columns(
        title,
        finding,
        heading=heading,
        labels=labels,
        series=[firm, slight] if any(slight.values) else [firm],
        unit="%",
        table=ChartTable((heading, "Messages", "Distressed", "Share"), rows),
        note="Share of messages that sounded distressed.",
    )


def _commonest_feeling(moods: list[Mood]) -> str:
    *troubled, neutral, calm = ((int(sum(one.values)), one.name.lower()) for one in _series(moods))
    messages, (most, name) = totals(moods)[1], max(troubled, key=lambda group: group[0])
    finding = f"{share(neutral[0] + calm[0], messages)}% of {counted(messages, 'message')} sounded calm or neutral."
    return f"{finding} Of the rest, {most:,} sounded {name}." if most else finding


def _busiest_hour(hours: list[Mood]) -> str:
    hour = max(range(24), key=lambda hour: hours[hour].messages)
    return f"The busiest hour began at {HOURS[hour]}, with {counted(hours[hour].messages, 'message')}."


def _trend(days: list[Mood]) -> str:
    half = len(days) // 2
    before, lately = totals(days[:-half]), totals(days[-half:])
    if min(before[1], lately[1]) < 2 * FEW:
        distressed, messages = totals(days)
        return (
            f"{distressed:,} of {counted(messages, 'message')} sounded distressed. That is too little to show a trend."
        )
    verdict = (
        "rose" if _stands_out(lately, before) else "fell" if _stands_out(before, lately) else "showed no clear change"
    )
    return (
        f"Distress {verdict}: {share(*lately)}% of messages in the last {half} days, "
        f"and {share(*before)}% in the {len(days) - half} before."
    )


def _hardest_hours(hours: list[Mood]) -> str:
    distressed, messages = totals(hours)
    if messages < 4 * FEW:
        return f"With only {counted(messages, 'message')}, it is too soon to say which hours are hardest."
    first = _worst_stretch(hours, set(range(24)))
    if not first:
        return f"No time of day stands out. Overall, {share(distressed, messages)}% of messages sounded distressed."
    # A home often has two: late afternoon and the small hours.
    found = [first, *filter(None, [_worst_stretch(hours, set(range(24)) - set(first))])]
    others = totals([mood for hour, mood in enumerate(hours) if all(hour not in stretch for stretch in found)])
    spans = " and ".join(_span(hours, stretch) for stretch in found)
    finding = f"Distress stood out {spans}, against {share(*others)}% at other times."
    late = any(stretch[len(stretch) // 2] in _LATE_DAY for stretch in found)
    return f"{finding} A late-day rise like this is often called sundowning." if late else finding


def _worst_stretch(hours: list[Mood], among: set[int]) -> list[int]:
    """Up to three hours together that hold the most distress beyond their share, if they stand out."""
    distressed, messages = totals([hours[hour] for hour in among])
    runs = ([(start + step) % 24 for step in range(length)] for length in range(1, _STRETCH + 1) for start in range(24))

    def excess(stretch: list[int]) -> int:
        found, said = totals([hours[hour] for hour in stretch])
        return found * messages - said * distressed

    worst = max(filter(among.issuperset, runs), key=excess)
    inside = totals([hours[hour] for hour in worst])
    return worst if _stands_out(inside, (distressed - inside[0], messages - inside[1])) else []


def _span(hours: list[Mood], stretch: list[int]) -> str:
    distressed, messages = totals([hours[hour] for hour in stretch])
    start, end = HOURS[stretch[0]], HOURS[(stretch[-1] + 1) % 24]
    return f"from {start} to {end} ({share(distressed, messages)}% of {counted(messages, 'message')})"


def _stands_out(higher: tuple[int, int], lower: tuple[int, int]) -> bool:
    """Whether one share of distress is well above another, by more than two and a half standard errors."""
    if higher[0] < FEW or not lower[1]:
        return False
    high, low, pooled = higher[0] / higher[1], lower[0] / lower[1], (higher[0] + lower[0]) / (higher[1] + lower[1])
    error = sqrt(pooled * (1 - pooled) * (1 / higher[1] + 1 / lower[1]))
    return high >= 1.25 * low and high - low > 2.5 * error
