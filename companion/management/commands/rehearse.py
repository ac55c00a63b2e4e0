import asyncio
import re
from dataclasses import replace
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from companion.chat.rehearsal import Rehearsed, rehearse
from companion.core.situation import Person
from companion.core.text.plain import storable
from companion.core.tiers import Category
from companion.knowledge.bank import usable_entries
from companion.knowledge.situation import fresh_situation, person_of
from companion.management.base import HomeCommand, resident_named
from companion.management.lines import ONE_A_LINE, as_object, read_each, within_limits
from companion.models import Home
from companion.runtime import configured

# A list of objects, or a line from an indented one. Read as a message, it would give a plausible wrong result.
_STRAY_JSON = re.compile(r'\[\s*\{\s*"|"(?:text|turns)"\s*:')


class Command(HomeCommand):
    help = "Show what Clara would do with each message. Stores nothing and alerts nobody."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help='one message a line, as text or JSON; "-" reads standard input')
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--resident", metavar="RECORD_ID", help="use what Clara knows of this resident")

    def handle(self, *args: Any, **options: Any) -> None:
        home = Home.load()
        resident = resident_named(options["resident"]) if options["resident"] else None
        known = fresh_situation(home, timezone.now(), person_of(resident) if resident else Person())
        entries = usable_entries(home)
        model = configured.model_for(home, [resident] if resident else [])
        for warning in configured.model_warnings():
            self.stderr.write(warning)
        with asyncio.Runner() as runner:
            for messages, name, checking in read_each(options["file"], _read_line):
                person = replace(known.person, preferred_name=name or known.person.preferred_name)
                suspected = Category.HELP if checking else None
                situation = replace(known, now=home.local_time(), person=person, pending_check=suspected)
                turns = runner.run(rehearse(messages, situation, entries, model))
                self.emit(turns[-1].as_json() if options["json"] else "".join(map(_describe, turns)) + "\n")


def _read_line(line: str) -> tuple[list[str], str, bool]:
    """The messages, the preferred name, and whether they answer a check. JSON is what opens as an object does."""
    if _STRAY_JSON.match(line):
        raise ValueError(f"this is part of a larger piece of JSON. {ONE_A_LINE}")
    given: Any = {"text": line}
    if line.startswith("{") and line[1:].lstrip().startswith(('"', "}")):
        given = as_object(line)
    messages = given["turns"] if given.get("turns") else [given.get("text")]
    if not isinstance(messages, list) or not all(isinstance(message, str) for message in messages):
        raise ValueError('give "text", a string, or "turns", a list of strings')
    messages = within_limits(messages)
    resident = given.get("resident") or {}
    name = (resident.get("preferred_name") or "") if isinstance(resident, dict) else None
    if not isinstance(name, str) or len(name) > 80:
        raise ValueError('"resident" must be an object whose "preferred_name" is up to 80 characters')
    checking = given.get("checking") or False
    if not isinstance(checking, bool):
        raise ValueError('"checking" must be true or false')
    return messages, storable(name).strip(), checking


def _describe(turn: Rehearsed) -> str:
    risk, reply = turn.analysis.risk, turn.reply
    why = f" ({risk.layer}: {risk.rule})" if risk.rule else ""
    rows = [
        ("Resident", turn.text),
        ("Clara", reply.text),
        ("  risk", f"{risk.tier}{f', {risk.category}' if risk.category else ''}{why}"),
        ("  emotion", f"{turn.analysis.emotion}, distress {turn.analysis.running_distress:.2f}"),
        ("  intent", f"{reply.intent} {reply.subtype} ({reply.provenance}: {reply.rule})"),
        ("  source", f"{reply.source} {reply.entry_key}, shown after {reply.pacing.initial_delay_ms} ms"),
        *(("  rejected", f"{draft['reason']}: {draft['text']}") for draft in reply.trace["rejected"]),
    ]
    return "".join(f"{label:<12}{value}\n" for label, value in rows)
