"""An answer in a language model's words, kept only if every claim stands."""

import asyncio
import json
from dataclasses import replace

from caregivers.assistant.core import groundedness
from caregivers.assistant.core.answers import Answer, Citation, Claim
from caregivers.assistant.core.language import read_toml
from caregivers.assistant.core.passages import Passage
from caregivers.assistant.core.statements import statements
from companion.core.ports import LanguageModel, Line, ModelError, Prompt

_SYSTEM = read_toml("writing.toml")["system"]
DEADLINE_SECONDS = 20
LONGEST_ANSWER = 200
_MAX_TOKENS = 1500


async def write_answer(found: Answer, model: LanguageModel | None, *, deadline: float = DEADLINE_SECONDS) -> Answer:
    """A refusal is never sent to the model, and an emergency never waits for it."""
    if model is None or not found.answered or not found.evidence or found.emergency:
        return found
    try:
        async with asyncio.timeout(deadline):
            draft = await model.write(_prompt(found))
    except (ModelError, TimeoutError):
        return found
    claims = _claims(draft.text, found.evidence) if draft.finished else ()
    scored = groundedness.score(claims, found.groundedness.relevance)
    written = replace(found, claims=claims, groundedness=scored, heading="", source="model")
    return written if groundedness.passes(scored) and len(written.text.split()) <= LONGEST_ANSWER else found


def _prompt(found: Answer) -> Prompt:
    passages = [
        {"id": number, "title": passage.title, "heading": passage.heading, "text": passage.text}
        for number, passage in enumerate(found.evidence, 1)
    ]
    material = json.dumps({"question": found.question, "passages": passages}, ensure_ascii=False)
    return Prompt(_SYSTEM, (Line("user", material),), _MAX_TOKENS)


def _claims(reply: str, evidence: tuple[Passage, ...]) -> tuple[Claim, ...]:
    numbered = {str(number): passage for number, passage in enumerate(evidence, 1)}
    try:
        return tuple(
            Claim(" ".join(row["text"].split()), _cite(numbered[str(row["passage"])], row["quote"]))
            for row in json.loads(reply[reply.find("{") : reply.rfind("}") + 1])["claims"]
        )
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        return ()


def _cite(passage: Passage, quote: str) -> tuple[Citation, ...]:
    """Widened to whole sentences, so that a quote cannot leave out the "never" before it."""
    start = passage.text.find(quote.strip())
    end = start + len(quote.strip())
    pieces = [piece for statement in statements(passage.text) for piece in statement.pieces]
    touched = [piece for piece in pieces if piece.start < end and piece.end > start]
    return (Citation(passage, touched[0].start, touched[-1].end),) if touched and 0 <= start < end else ()
