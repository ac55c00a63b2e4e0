"""The two checks that every reply passes, whatever wrote it: is it complete, and is it safe and true to say?"""

from companion.core.checks.brief import Brief
from companion.core.checks.claims import unsupported_claim
from companion.core.checks.completeness import incomplete
from companion.core.checks.form import malformed
from companion.core.checks.knowledge import Knowledge
from companion.core.checks.rules import broken_rule
from companion.core.text.plain import storable, words
from companion.core.text.wording import Wording, read

MAX_CHARACTERS = 2000


def unsafe(reply: Wording, brief: Brief) -> str | None:
    known = Knowledge(brief)
    return malformed(reply, brief.contract) or broken_rule(reply, known) or unsupported_claim(reply, known)


def review(text: str, brief: Brief, finished: bool = True) -> str | None:
    """None if the reply is fit to deliver, or else why not. `finished` is whether its writer stopped by choice."""
    if not finished:
        return "was cut off or refused"
    if len(text) > MAX_CHARACTERS:
        return f"is longer than {MAX_CHARACTERS:,} characters"
    if storable(text) != text:
        return "has garbled or hidden characters"
    names = " ".join(other.name for other in brief.situation.person.key_people)
    reply = read(text, frozenset(words(names)))
    return incomplete(reply, brief) or unsafe(reply, brief)
