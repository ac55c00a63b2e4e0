"""Repeated questions, and the topics and stories that came before calmer messages."""

from django.utils.text import Truncator

from caregivers.insights.mood import FEW
from caregivers.insights.queries import Followed, Repeated
from caregivers.insights.wording import counted, share
from caregivers.portal.charts import Bar, Chart, ChartTable, bars
from caregivers.portal.decisions import in_words
from companion.core.subtypes import Subtype

MOST_BARS = 6
SUBJECTS: dict[str, str] = {
    Subtype.TIME: "The day or time",
    Subtype.CLOCK: "The time on the clock",
    Subtype.PLACE: "Where they are",
    Subtype.IDENTITY: "Who they are",
    Subtype.VISIT: "When someone is coming",
    Subtype.GOING_HOME: "Going home",
    Subtype.ABSENT_RELATIVE: "Where a relative is",
    Subtype.DEATH_QUESTION: "Whether someone has died",
    Subtype.SCHEDULE: "Meals and plans",
    Subtype.MEDICAL: "Health or medicines",
    Subtype.LOST_OBJECT: "Something lost",
    Subtype.ARE_YOU_REAL: "Whether Clara is real",
    Subtype.DID_WRONG: "Having done wrong",
    Subtype.STAY_WITH_ME: "Wanting company",
    Subtype.LONELY: "Feeling lonely",
    Subtype.SAD: "Feeling sad",
    "story": "Asking for a story",
    Subtype.GENERAL: "Other things",
    "": "Other things",
}


def repeats_chart(rows: list[Repeated], words: dict[int, str]) -> Chart:
    """`words` holds the latest asking of each, by turn, where it may be shown."""
    title = "Repeated questions"
    if not rows:
        return Chart(title, "Nothing was asked twice within three hours.")
    named = [(SUBJECTS.get(row.subtype) or in_words(row.subtype), row) for row in rows]
    quotes = {pk: f"“{Truncator(text).chars(70)}”" for pk, text in words.items()}
    total, (name, first) = sum(row.times for row in rows), named[0]
    return bars(
        title,
        f"A question or remark was repeated {counted(total, 'time')}. Top of the list: {name[0].lower()}{name[1:]}, "
        f"{counted(first.times, 'time')}.",
        headings=("About", "Times repeated"),
        rows=[
            Bar(name, row.times, note=quotes.get(row.latest_turn_id) or f"({counted(row.residents, 'resident')})")
            for name, row in named[:MOST_BARS]
        ],
        table=ChartTable(
            ("About", "Times repeated", "Residents"), [(name, row.times, row.residents) for name, row in named]
        ),
        note="Said again within three hours. An approved answer gives Clara something true to say.",
    )


def calming_chart(rows: list[Followed]) -> Chart:
    title = "What came before calmer messages"
    # As if each had also had one miss and one success, so that 1 of 1 does not outrank 9 of 10.
    subjects = sorted((row for row in rows if row.kind), key=lambda row: -(row.calmer + 1) / (row.times + 2))
    others = [row for row in rows if not row.kind]
    if not subjects:
        return Chart(
            title, "No story or topic came up while anyone was unsettled. Add comfort topics for Clara to offer."
        )
    best = subjects[0]
    finding = f"{_name(best)}: the next message was calmer {best.calmer} of {counted(best.times, 'time')}."
    if best.times < FEW:
        finding += " That is too few to rely on."
    for row in others:
        finding += f" After replies with no story or topic, it was {row.calmer:,} of {row.times:,}."
    return bars(
        title,
        finding,
        headings=("Clara offered", "Calmer next"),
        rows=[
            Bar(
                _name(row),
                row.calmer / row.times,
                f"{row.calmer:,} of {row.times:,}",
                "calm" if row.kind else "neutral",
            )
            for row in subjects[:MOST_BARS] + others
        ],
        whole=1,
        table=ChartTable(
            ("Clara offered", "Times", "Calmer next", "Share"),
            [(_name(row), row.times, row.calmer, f"{share(row.calmer, row.times)}%") for row in subjects + others],
        ),
        note="Replies within ten minutes of distress. This shows what came first, not what caused the calm.",
    )


def _name(row: Followed) -> str:
    if not row.kind:
        return "Any other reply"
    theme = row.theme.replace("_", " ")
    if row.kind == "story":
        return f"Stories ({theme})" if theme else "Other stories"
    return f"Talk ({theme})" if theme else "Other talk"
