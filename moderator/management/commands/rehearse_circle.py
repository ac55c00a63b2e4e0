import asyncio
from dataclasses import replace
from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from django.utils import timezone

from companion.core.ports import LanguageModel
from companion.core.situation import Person
from companion.core.tiers import Tier
from companion.knowledge.situation import fresh_situation
from companion.management.base import HomeCommand
from companion.management.lines import as_object, read_each, within_limits
from companion.models import Home
from companion.runtime import configured
from moderator.core.improving import improve, reassess
from moderator.core.moves import FacilitatorRequest
from moderator.core.scripted import Script, played, read_script
from moderator.core.state import Circle
from moderator.core.strategy import decide


class Command(HomeCommand):
    help = "Show what the moderator would say next in each circle. Stores nothing and alerts nobody."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", help='one circle a line, as JSON; "-" reads standard input')
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        home = Home.load()
        known = fresh_situation(home, timezone.now(), Person())
        model = configured.model_for(home)
        for warning in configured.model_warnings():
            self.stderr.write(warning)

        def read(line: str) -> Script:
            script = read_script(as_object(line), home.local_time())
            return replace(script, texts=tuple(within_limits(list(script.texts))))

        with asyncio.Runner() as runner:
            for script in read_each(options["file"], read):
                circle = played(script, replace(known, now=script.circle.now), configured.hearing())
                result = runner.run(_next_line(circle, script.closing, model))
                self.emit(result if options["json"] else _describe(result))


async def _next_line(circle: Circle, closing: bool, model: LanguageModel | None) -> dict[str, Any]:
    # The two calls share the time allowed for one reply.
    deadline, embedder, hearing = settings.CLARA_LLM_DEADLINE, configured.embedder(), configured.hearing()
    if model and circle.lines and (last := circle.lines[-1]).assessment:
        last = replace(last, assessment=await reassess(last.text, last.assessment, model, deadline / 3))
        circle = replace(circle, lines=(*circle.lines[:-1], last))
    move = decide(circle, FacilitatorRequest(close=closing, speak=True), embedder)
    better = (await improve(circle, move, model, deadline * 2 / 3, embedder, hearing)).text if model else None
    turns = [(circle.name_of(line.speaker), line.assessment) for line in circle.turns if line.assessment]
    return {
        "text": better or move.text,
        "tier": (turns[-1][1].tier if turns else Tier.NONE).value,
        "engagement_level": move.reasoning.engagement_level.value,
        "strategy": move.strategy.value,
        "rebalancing_applied": move.reasoning.rebalancing_applied,
        "participant_turns_since_last_speak": move.reasoning.participant_turns_since_last_speak,
        "hooks": [
            {"type": hook.type.value, "content": hook.content, "speaker": name, "phrase": hook.phrase}
            for name, turn in turns
            for hook in turn.hooks
        ],
        "phase": move.phase.value,
        "addressee": circle.name_of(move.addressee) or None,
        "tap_replies": list(move.tap_replies),
        "explanation": move.reasoning.explanation,
        "source": "model" if better else "bank",
    }


def _describe(result: dict[str, Any]) -> str:
    rows = [
        ("Moderator", result["text"]),
        ("  strategy", f"{result['strategy']}: {result['explanation']}"),
        ("  last turn", f"{result['engagement_level']} engagement, risk {result['tier']}"),
        *(("  hook", f"{hook['speaker']}, {hook['type']}: {hook['content']}") for hook in result["hooks"]),
    ]
    return "".join(f"{label:<13}{value}\n" for label, value in rows) + "\n"
