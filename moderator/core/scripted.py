"""A circle that is described in full, for a rehearsal. Any key may be missing."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from companion.core.pipeline import analyse
from companion.core.ports import HearingModel
from companion.core.situation import Exchange, Situation
from companion.core.text.details import as_phrase
from companion.core.text.plain import fold, stem, storable, words
from companion.core.tiers import Tier
from moderator.core.assessing import assess
from moderator.core.companions import companion_named
from moderator.core.state import MAX_COMPANIONS, MAX_RESIDENTS, Circle, Contribution, Member, Theme
from moderator.core.themes import any_theme, starter_themes
from moderator.core.vocabulary import Role

_MODERATOR = ("moderator", "clara", "facilitator")
_MAX_NAME, _MAX_TOPICS, _MAX_TOPIC = 80, 50, 300
_HISTORY = 20


@dataclass(frozen=True)
class Script:
    circle: Circle
    speakers: tuple[str, ...]
    texts: tuple[str, ...]
    closing: bool


def read_script(given: dict[str, Any], now: datetime) -> Script:
    """Raises ValueError, naming the field that is wrong."""
    turns = _listed(given, "turns")
    if not all(isinstance(turn, dict) and isinstance(turn.get("text") or "", str) for turn in turns):
        raise ValueError('each of "turns" must be an object with a "speaker" and a "text"')
    if not isinstance(given.get("closing") or False, bool):
        raise ValueError('"closing" must be true or false')
    members = {fold(one.name): one for one in map(_member, _listed(given, "residents"))}
    cast = {fold(name): companion_named(name) for name in map(_name, _listed(given, "companions"))}
    cast = {name: one for name, one in cast.items() if name not in members}
    speakers = []
    for turn in turns:
        name = _name(turn.get("speaker") or next((one.name for one in members.values()), "Friend"))
        # Someone who was not listed is taken for a resident, so that their words are screened.
        if fold(name) not in (*cast, *_MODERATOR):
            members.setdefault(fold(name), Member(name, name))
        speaker = members.get(fold(name)) or cast.get(fold(name))
        speakers.append(speaker.key if speaker else "")
    if len(members) > MAX_RESIDENTS or len(cast) > MAX_COMPANIONS:
        raise ValueError(f"a circle holds up to {MAX_RESIDENTS} residents and {MAX_COMPANIONS} companions")
    everyone = tuple(members.values()) or (Member("friend", "Friend"),)
    circle = Circle(_theme(given.get("theme") or ""), everyone, now, tuple(cast.values()))
    return Script(circle, tuple(speakers), tuple(turn.get("text") or "" for turn in turns), bool(given.get("closing")))


def played(script: Script, situation: Situation, hearing: HearingModel | None) -> Circle:
    """The circle after its turns. Each resident's are screened in the light of their earlier ones."""
    circle = script.circle
    known: dict[str, Situation] = {}
    for speaker, text in zip(script.speakers, script.texts, strict=True):
        line = Contribution(Role.COMPANION if speaker else Role.MODERATOR, speaker, text, circle.now)
        if circle.member(speaker):
            before = known.get(speaker, situation)
            analysis = analyse(text, before, hearing)
            risk = analysis.risk
            said = Exchange(circle.now, text, analysis.distress, risk.tier, risk.category)
            check = risk.category if risk.tier is Tier.CHECK else None
            known[speaker] = replace(before, history=(*before.history, said)[-_HISTORY:], pending_check=check)
            has_called = any(earlier.tier.alerts for earlier in before.history)
            line = replace(line, role=Role.RESIDENT, assessment=assess(text, analysis, circle, speaker, has_called))
        circle = replace(circle, lines=(*circle.lines, line))
    return circle


def _listed(given: dict[str, Any], field: str) -> list[Any]:
    value = given.get(field) or []
    if not isinstance(value, list):
        raise ValueError(f'"{field}" must be a list')
    return value


def _name(given: object) -> str:
    name = given.get("name") if isinstance(given, dict) else given
    if not isinstance(name, str) or not 0 < len(name.strip()) <= _MAX_NAME:
        raise ValueError(f"a name must be text of 1 to {_MAX_NAME} characters")
    return storable(name).strip()


def _member(given: object) -> Member:
    row = given if isinstance(given, dict) else {"name": given}
    name = _name(row.get("name") or "Friend")
    comforts, avoided, memories = (_topics(row, field) for field in ("comfort_topics", "avoided_topics", "memories"))
    return Member(name, name, comforts, avoided, memories)


def _topics(row: dict[str, Any], field: str) -> tuple[str, ...]:
    topics = _listed(row, field)
    if len(topics) > _MAX_TOPICS or not all(isinstance(topic, str) and len(topic) <= _MAX_TOPIC for topic in topics):
        raise ValueError(f'"{field}" must be up to {_MAX_TOPICS} texts of {_MAX_TOPIC} characters each')
    return tuple(map(storable, topics))


def _theme(name: object) -> Theme:
    if not isinstance(name, str) or len(name) > _MAX_TOPIC:
        raise ValueError(f'"theme" must be text of up to {_MAX_TOPIC} characters')
    wanted = set(map(stem, words(name))) - {"and", "the", "be"}
    for theme in starter_themes():
        if wanted.intersection(map(stem, words(f"{theme.key} {theme.title}"))):
            return theme
    subject = as_phrase(name)
    return replace(any_theme(), introduction=f"Our subject is {subject}.") if subject else any_theme()
