"""Getting a checked reply from a language model, or giving up in time."""

import asyncio
import logging
from dataclasses import dataclass, replace

from companion.core.checks.brief import Brief
from companion.core.checks.opinion import second_opinion
from companion.core.checks.review import review
from companion.core.ports import HearingModel, LanguageModel, ModelError
from companion.core.replies.prompts import build_prompt
from companion.core.text.plain import storable

logger = logging.getLogger(__name__)

MAX_ATTEMPTS = 3
# A faulty server can send far more than the token cap, and rejected drafts are stored.
_KEPT_CHARACTERS = 2000


@dataclass(frozen=True)
class Rejection:
    text: str
    reason: str


@dataclass(frozen=True)
class Generation:
    # None means that the bank must answer.
    text: str | None = None
    attempts: int = 0
    rejected: tuple[Rejection, ...] = ()
    input_tokens: int = 0
    output_tokens: int = 0

    def rejecting(self, text: str, reason: str) -> "Generation":
        return replace(self, rejected=(*self.rejected, Rejection(storable(text[:_KEPT_CHARACTERS]), reason)))


async def generate(
    brief: Brief, model: LanguageModel, deadline: float, hearing: HearingModel | None = None
) -> Generation:
    """`deadline` is in seconds, for all attempts together. Raises nothing but cancellation.

    With the hearing model, a draft that passes the rules must pass the second opinion too.
    """
    result = Generation()
    fault = ""
    try:
        async with asyncio.timeout(deadline):
            while result.attempts < MAX_ATTEMPTS:
                result = replace(result, attempts=result.attempts + 1)
                try:
                    draft = await model.write(build_prompt(brief, fault))
                except ModelError as error:
                    result = result.rejecting("", f"the model failed: {error}")
                    continue
                result = replace(
                    result,
                    input_tokens=result.input_tokens + draft.input_tokens,
                    output_tokens=result.output_tokens + draft.output_tokens,
                )
                fault = review(draft.text, brief, draft.finished) or ""
                if hearing and not fault:
                    doubt = await asyncio.to_thread(second_opinion, draft.text, brief, hearing)
                    fault = doubt or ""
                if not fault:
                    return replace(result, text=" ".join(draft.text.split()))
                result = result.rejecting(draft.text, fault)
    except TimeoutError:
        return result.rejecting("", f"the model gave no answer within {deadline:g} s")
    except Exception as error:
        # Only the type is logged, because an exception's message could hold a resident's words.
        logger.error("Generating a reply failed with %s", type(error).__name__)
        return result.rejecting("", f"generation failed: {type(error).__name__}")
    return result
