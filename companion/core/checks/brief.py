"""What a reply is for, and everything that it may rely on."""

from dataclasses import dataclass

from companion.core.checks.contracts import Contract
from companion.core.situation import Situation
from companion.core.subtypes import Subtype
from companion.core.vocabulary import Emotion


@dataclass(frozen=True)
class Brief:
    contract: Contract
    situation: Situation
    message: str = ""
    emotion: Emotion = Emotion.NEUTRAL
    subtype: Subtype = Subtype.NONE
    # Further true things that the reply may state.
    facts: tuple[str, ...] = ()
    # A further instruction for the model. Never a resident's or a carer's words.
    guidance: str = ""
