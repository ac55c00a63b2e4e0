"""An answer in a language model's words, kept only if every claim stands."""

import asyncio
import json
import re
from dataclasses import replace

from caregivers.assistant.library.core import groundedness
from caregivers.assistant.library.core.answers import LONGEST_ANSWER, Answer, Citation, Claim
from caregivers.assistant.library.core.negation import denies
from caregivers.assistant.library.core.passages import Passage
from caregivers.assistant.library.core.quotable import is_instruction, quotable
from caregivers.assistant.library.core.statements import Piece
from companion.core.ports import LanguageModel, ModelError, Prompt, PromptMessage
from companion.core.text.language import read_toml

_SYSTEM = read_toml("data/en/writing.toml", beside=__file__)["system"]
DEADLINE_SECONDS = 20
_MAX_TOKENS = 1500


async def write_answer(found: Answer, model: LanguageModel | None, *, deadline: float = DEADLINE_SECONDS) -> Answer:
    """A refusal is never sent to the model, and an emergency never waits for it."""
    if model is None or not found.answered or not found.evidence or found.emergency:
        return found
    # A list under "What not to do" is safe only under its heading.
    if any(denies(passage.heading) for passage in found.evidence):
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
        {"id": number, "title": passage.title, "heading": passage.heading, "text": _shown(passage)}
        for number, passage in enumerate(found.evidence, 1)
    ]
    material = json.dumps({"question": found.question, "passages": passages}, ensure_ascii=False)
    return Prompt(_SYSTEM, (PromptMessage("user", material),), _MAX_TOKENS)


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
    found = re.search(r"\s+".join(map(re.escape, quote.split())), passage.text)
    if not found or not found[0] or is_instruction(found[0]):
        return ()
    touched: list[Piece] = []
    for statement in quotable(passage.text):
        pieces = [piece for piece in statement.pieces if piece.start < found.end() and piece.end > found.start()]
        opening = statement.pieces[0]
        if pieces and denies(passage.text[opening.start : opening.end]) and not opening.is_item:
            pieces.insert(0, opening)
        touched += pieces
    if not touched or touched[-1].end < found.end():
        return ()
    return (Citation(passage, touched[0].start, touched[-1].end),)


def _shown(passage: Passage) -> str:
    return "\n".join(
        "- " * piece.is_item + " ".join(passage.text[piece.start : piece.end].split())
        for statement in quotable(passage.text)
        for piece in statement.pieces
    )
