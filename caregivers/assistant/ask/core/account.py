"""An answer from one resident's records. Each line says who said or wrote it, and when."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from caregivers.assistant.ask.core.evidence import Evidence
from caregivers.assistant.ask.core.subjects import Subject, stems
from caregivers.assistant.ask.core.words import WORDING, WORDS
from caregivers.assistant.library.core import groundedness
from caregivers.assistant.library.core.answers import Answer, Citation, Claim
from caregivers.assistant.library.core.passages import Passage
from caregivers.assistant.periods import Period
from companion.core.text.plain import fold, sentences

MOST_SHOWN = 6
_WHOLE_UP_TO_WORDS = 60
_NOUNS = {"turn": "message", "note": "note", "alert": "alert"}
_TITLES = {"turn": "Said by {name}", "note": "Note about {name}", "alert": "Alert for {name}"}
_FEELINGS = ("anxious", "fearful", "sad", "lonely", "confused", "calm")


def declined(asked: Answer, reason: str, **details: object) -> Answer:
    suggestions = tuple(line.format(**details) for line in WORDING[f"{reason}_suggestions"])
    return replace(asked, reason=reason, message=WORDING[reason].format(**details), suggestions=suggestions)


def give_account(asked: Answer, name: str, subject: Subject, period: Period, records: Sequence[Evidence]) -> Answer:
    """`asked` holds the question and its classification. `records` are already scoped, and are the whole period's."""
    shares = {record: share for record in records if (share := subject.share_in(record)) > 0.5}
    if not shares:
        return declined(asked, "no_record", name=name, period=period)
    shown = _choose(shares, subject)
    counts = _counts(asked.question, name, subject, period, list(shares) if subject.terms else records)
    quoted = [_cite(record, name, subject) for record in shown]
    # The lines around the quotes are templates filled from the row, so the quotes are what can be wrong.
    scored = groundedness.score(
        [Claim(cited.quote, (cited,)) for cited in [*counts, *quoted]], sum(map(shares.__getitem__, shown)) / len(shown)
    )
    if not groundedness.passes(scored):
        return declined(asked, "no_record", name=name, period=period)
    claims = [Claim(cited.quote, (cited,)) for cited in counts]
    for record, cited in zip(shown, quoted, strict=True):
        line = WORDING[record.kind].format(when=cited.passage.date, name=name, quote=" ".join(cited.quote.split()))
        claims.append(Claim(line, (cited,), is_item=True))
    cautions = [
        WORDING["shown"].format(shown=len(shown), all=len(shares)) * (len(shown) < len(shares)),
        WORDING["said_is_not_done"].format(name=name) * any(record.kind == "turn" for record in shown),
        WORDING["incomplete"],
    ]
    heading, message = WORDING["heading"].format(name=name, period=period), " ".join(filter(None, cautions))
    return replace(asked, claims=tuple(claims), groundedness=scored, heading=heading, message=message)


def _choose(shares: dict[Evidence, float], subject: Subject) -> list[Evidence]:
    """Each kind in turn, so that much talk cannot crowd out one alert. Words said again are shown once."""

    def weight(record: Evidence) -> tuple[float, bool, bool, float]:
        return shares[record], bool(record.category), record.emotion in _FEELINGS[:-1], record.at.timestamp()

    places: Counter[str] = Counter()
    distinct: dict[str, tuple[bool, int, Evidence]] = {}
    for record in sorted(shares, key=weight, reverse=True):
        key = fold(record.text) if record.kind == "turn" else record.source
        if key not in distinct:
            distinct[key] = bool(subject.kinds) and record.kind not in subject.kinds, places[record.kind], record
            places[record.kind] += 1
    chosen = sorted(distinct.values(), key=lambda entry: entry[:2])[:MOST_SHOWN]
    return sorted((record for _, _, record in chosen), key=lambda record: record.at.timestamp(), reverse=True)


def _cite(record: Evidence, name: str, subject: Subject) -> Citation:
    """A long record is quoted from its most relevant sentence on, in whole sentences."""
    when = f"{record.at:%a} {record.at.day} {record.at:%b %Y at %H:%M}"
    title, by = _TITLES[record.kind].format(name=name), f"Written by {record.author}" * bool(record.author)
    passage = Passage(record.source, record.source, title, when, by, None, record.text)
    start, end = 0, len(record.text)
    if len(record.text.split()) > _WHOLE_UP_TO_WORDS and (parts := sentences(record.text)):
        hits = [sum(bool(term.stems & stems(part)) for term in subject.terms) for part in parts]
        first, *rest = parts[hits.index(max(hits)) :][:3]
        if first in record.text:
            start = record.text.index(first)
            end = start + len(first)
            for part in rest:
                end = max(end, record.text.find(part, end) + len(part))
    return Citation(passage, start, end)


def _counts(question: str, name: str, subject: Subject, period: Period, rows: Sequence[Evidence]) -> list[Citation]:
    kinds = Counter[str](record.kind for record in rows)
    totals = {kind: f"{kinds[kind]:,} {noun}{'s' * (kinds[kind] != 1)}" for kind, noun in _NOUNS.items()}
    lines = {}
    if not subject.terms or re.search(WORDS["counting"], fold(question)):
        lines["counts"] = WORDING["matches" if subject.terms else "totals"].format(**totals)
    wanted = {emotion for term in subject.terms for emotion in term.emotions} if subject.terms else set(_FEELINGS)
    feelings = Counter(record.emotion for record in rows if record.emotion in wanted)
    if feelings and (subject.terms or not subject.kinds):
        listed = ", ".join(f"{feeling} in {n:,} message{'s' * (n != 1)}" for feeling, n in feelings.most_common())
        lines["feelings"] = WORDING["feelings"].format(name=name, feelings=listed)
    title = f"Counted from {name}'s records"
    return [
        Citation(Passage(f"query:{key}", f"query:{key}", title, str(period), "", None, line), 0, len(line))
        for key, line in lines.items()
    ]
