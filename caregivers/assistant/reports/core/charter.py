"""Intake: a request becomes a charter, with its assumptions stated or at most two questions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from caregivers.assistant import periods
from caregivers.assistant.reports.core.artifacts import Charter, Kind, Person, Question, Request
from caregivers.assistant.reports.core.phrases import KINDS, TOPICS
from caregivers.assistant.reports.core.reading import ParsedRequest, read
from caregivers.assistant.reports.core.wording import capital, joined

MOST_CHARACTERS = 1000
MOST_DAYS = 366
_ABOUT_ONE = (Kind.REVIEW, Kind.FAMILY, Kind.INCIDENT)
_WHAT = Question(
    "text",
    "What do you need: a handover, a care-plan review, a family update, an incident timeline, "
    "or a report on one subject, such as sleep?",
)
_CONSTRAINTS = ("No clinical inference", "What a resident said is kept apart from what staff recorded")
_SUCCESS = ("Every alert in the period is accounted for", "Every claim is cited, or marked as inferred")


class BadRequest(Exception):
    """The message is for whoever asked."""


@dataclass(frozen=True)
class Directory:
    """Whom the asker may see."""

    people: Sequence[Person]
    # Those who have left are reported on only by name.
    gone: frozenset[int] = frozenset()
    units: Sequence[str] = ()


def frame(request: Request, directory: Directory, now: datetime, zone: str) -> Charter:
    _check(request)
    now = now.astimezone(ZoneInfo(zone))
    heard = read(request.text, directory.people, directory.units, now)
    if request.unit:
        heard = replace(heard, units=(request.unit,))
    chosen = [person for person in directory.people if person.id == request.resident]
    named = chosen or list(dict.fromkeys(person for meant in heard.named for person in meant))
    kind = request.kind or heard.kind or _kind_implied(heard, named)
    people, scope = _people(named, heard, directory)
    questions = _questions(kind, heard, named, bool(chosen), directory)
    assumptions = []
    if kind is Kind.REVIEW and not (request.kind or heard.kind):
        assumptions.append("No subject was named, so this is a general review.")
    if chosen and any(chosen[0] not in meant for meant in heard.named):
        assumptions.append(f"The request names someone else, but {scope} was chosen.")
    if not named and not heard.units:
        assumptions.append("No resident or unit was named, so this covers everyone whom you can see.")
    period = periods.last(request.days * 24, now) if request.days else heard.period
    kind = kind or Kind.FREE
    about = KINDS[kind]
    if not period.start or period.start > now:
        period = periods.last(about["hours"], now)
        assumptions.append(f"No period was given, so this covers {period.name}.")
    end = min(period.end, now)
    start = max(period.start or end, end - timedelta(days=MOST_DAYS))
    # A library question that names nobody reads nobody's records.
    if kind is Kind.FREE and heard.guidance and not (named or heard.units or heard.everyone):
        people, scope, assumptions = [], "", []
    subject = heard.subject if kind is Kind.FREE or (kind is Kind.REVIEW and heard.unrecorded) else ""
    matter = joined([TOPICS[topic].label for topic in heard.topics]) or subject
    name = capital(matter) if kind is Kind.FREE and matter else about["name"]
    name = "Review" if kind is Kind.REVIEW and not (request.kind or heard.kind) else name
    name = name if people or not heard.guidance else "From the library"
    return Charter(
        request=request,
        kind=kind,
        title=f"{name}: {scope}" if scope and not questions else name,
        goal=about["goal"],
        audience=about["audience"],
        people=tuple(named if questions else people),
        who=joined(person.name for person in named) or f"{joined(heard.units)} residents".strip(),
        start=start,
        end=end,
        zone=zone,
        period=period.name if start == period.start else "this period",
        topics=heard.topics if kind in (Kind.FREE, Kind.INCIDENT) else (),
        subject=subject,
        terms=heard.terms,
        wants_guidance=heard.guidance and kind in (Kind.FREE, Kind.REVIEW),
        constraints=(*about["constraints"], *_CONSTRAINTS),
        success=_SUCCESS,
        assumptions=() if questions else tuple(assumptions),
        questions=questions,
    )


def _check(request: Request) -> None:
    if len(request.text) > MOST_CHARACTERS:
        raise BadRequest(f"A request may have at most {MOST_CHARACTERS:,} characters.")
    if request.days is not None and not 1 <= request.days <= MOST_DAYS:
        raise BadRequest(f"A report covers from 1 to {MOST_DAYS} days.")


def _kind_implied(heard: ParsedRequest, named: list[Person]) -> Kind | None:
    if heard.topics or heard.subject:
        return Kind.FREE
    if heard.overview and (named or heard.personal):
        return Kind.REVIEW
    return Kind.HANDOVER if heard.overview and heard.units else None


def _people(named: list[Person], heard: ParsedRequest, directory: Directory) -> tuple[list[Person], str]:
    if named:
        return named, joined(person.full_name for person in named)
    here = [person for person in directory.people if person.id not in directory.gone]
    if heard.units:
        return [person for person in here if person.unit in heard.units], joined(heard.units)
    units = sorted({person.unit for person in here})
    return here, joined(units) if 0 < len(units) <= 3 and all(units) else "all residents"


def _questions(
    kind: Kind | None, heard: ParsedRequest, named: list[Person], chosen: bool, directory: Directory
) -> tuple[Question, ...]:
    questions = [] if kind else [_WHAT]
    unclear = next((meant for meant in heard.named if len(meant) > 1), None)
    if kind in _ABOUT_ONE and len(named) > 1:
        unclear = tuple(named)
    nobody = not named and not heard.units and not heard.everyone
    if unclear and not chosen:
        names = [person.full_name + (f" (room {person.room})" if person.room else "") for person in unclear[:6]]
        questions.append(Question("resident", f"Which resident do you mean: {joined(names, 'or')}?"))
    elif kind in _ABOUT_ONE and not named:
        questions.append(Question("resident", "Which resident is it about?"))
    elif kind is Kind.HANDOVER and nobody and heard.personal and directory.units:
        questions.append(Question("unit", f"Which unit is it for: {joined(directory.units, 'or')}?"))
    elif kind is Kind.FREE and nobody and heard.personal and not (heard.unrecorded or heard.guidance):
        questions.append(Question("resident", "Which resident do you mean? The request names none of yours."))
    elif not kind and nobody:
        questions.append(Question("resident", "Is it about one resident, and if so, who?"))
    return tuple(questions)
