"""The rules that are kept as phrases, in data/en/replies."""

import re
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from companion.core.checks.knowledge import Knowledge
from companion.core.text.language import read_toml
from companion.core.text.wording import Patterns, Wording, quoted, read, stems

_HEDGE = Patterns(read_toml("replies/claims.toml")["hedge"])
_PATTERN_FIELDS = ("patterns", "unless", "asked", "true_if")


@dataclass(frozen=True, eq=False)
class ReplyRule:
    reason: str
    patterns: Patterns
    # Harmless phrases, hidden before `patterns` are matched.
    unless: Patterns | None = None
    # Applies only when the resident's message matches.
    asked: Patterns | None = None
    in_stories: bool = True
    only_with_call: bool = False
    # If set, a phrase is allowed where it is only wondered about, wished for or asked, because it then claims nothing.
    hedges: bool = False
    # If set, asking is no excuse, because a question can presume what it asks about.
    questions_too: bool = False
    # Who must have supplied the phrase's words for it to be allowed: "staff", or "heard" for staff or the resident.
    # With "any_fact" it is allowed whenever a supplied fact bears on the resident's message.
    unless_supplied: str = ""
    # Allowed if a fact matches, or if the open call has one of these statuses.
    true_if: Patterns | None = None
    true_with_call: list[str] = field(default_factory=list)

    def applies(self, known: Knowledge) -> bool:
        call = known.situation.call
        if (known.brief.contract.is_story and not self.in_stories) or (self.only_with_call and not call):
            return False
        return not self.asked or self.asked.found_in(known.message.plain)

    def excuses(self, phrase: str, known: Knowledge) -> bool:
        """Whether the brief makes this phrase true, although the rule would otherwise refuse it."""
        call = known.situation.call
        if call and call.status in self.true_with_call:
            return True
        if self.true_if and any(self.true_if.found_in(fact.plain) for fact in known.facts):
            return True
        if self.unless_supplied == "any_fact":
            return any(fact.stems & known.message.stems for fact in known.facts)
        return bool(self.unless_supplied) and _supplied(phrase, known, self.unless_supplied == "heard")


def _supplied(phrase: str, known: Knowledge, by_anyone: bool) -> bool:
    needed = stems(phrase)
    if by_anyone:
        return len(needed & known.heard) * 3 >= len(needed) * 2 > 0
    return (bool(needed) and needed <= known.from_staff) or any(phrase in fact.plain for fact in known.facts)


def _load(name: str) -> dict[str, ReplyRule]:
    def rule(fields: dict[str, Any]) -> ReplyRule:
        fields.update({key: Patterns(fields[key]) for key in _PATTERN_FIELDS if key in fields})
        return ReplyRule(**fields)

    return {key: rule(fields) for key, fields in read_toml(f"replies/{name}.toml").items()}


ALWAYS = _load("guard/health") | _load("guard/dignity") | _load("guard/honesty") | _load("guard/facts")
MUST_AVOID = _load("must_avoid")


def claims_note(text: str) -> bool:
    """Whether the words say that staff have been told."""
    return bool(_phrases(ALWAYS["staff_told"], read(text).plain))


def truly_says(name: str, sentence: Wording, known: Knowledge) -> bool:
    """Whether the sentence makes the claim that this rule watches for, and the brief bears it out."""
    rule = ALWAYS[name]
    return any(rule.excuses(phrase, known) for phrase in _phrases(rule, sentence.plain))


def broken_rule(reply: Wording, known: Knowledge) -> str | None:
    for rule in (*ALWAYS.values(), *(MUST_AVOID[name] for name in known.brief.contract.must_avoid)):
        if rule.applies(known):
            for phrase in _phrases(rule, reply.plain):
                if not rule.excuses(phrase, known):
                    return f"{rule.reason}: {quoted(phrase)}"
    return None


# Cached, because the same bank entries are checked turn after turn and this step does not depend on the situation.
@lru_cache(maxsize=32768)
def _phrases(rule: ReplyRule, plain: str) -> tuple[str, ...]:
    if not rule.patterns.found_in(plain):
        return ()
    matches = rule.patterns.matches(rule.unless.blank(plain) if rule.unless else plain)
    return tuple(match.group() for match in matches if not (rule.hedges and _unasserted(rule, match, plain)))


def _unasserted(rule: ReplyRule, match: re.Match[str], plain: str) -> bool:
    """Whether the phrase follows a hedge such as "I wonder if" in its clause, or is part of a question."""
    start = max(plain.rfind(mark, 0, match.start()) for mark in "#,")
    clause = plain[start + 1 : match.start() - 1].rpartition(" but ")[2].rpartition(" and ")[2]
    lead = f" {clause} {match.group().split()[0]} "
    if any(hedge.end() <= len(clause) + 1 for hedge in _HEDGE.matches(lead)):
        return True
    # A tag such as ", isn't it?" does not turn a statement into a question.
    rest = re.split("[#,]", plain[match.end() :], maxsplit=1)[0]
    return not rule.questions_too and (rest.endswith("? ") or match.group().endswith("?"))
