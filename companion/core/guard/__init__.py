"""The output guard: whether a whole reply is safe and true to say."""

from companion.core.checking.brief import Brief
from companion.core.english.wording import Wording
from companion.core.guard.claims import unsupported_claim
from companion.core.guard.form import malformed
from companion.core.guard.knowledge import Knowledge
from companion.core.guard.rules import broken_rule


def unsafe(reply: Wording, brief: Brief) -> str | None:
    known = Knowledge(brief)
    return malformed(reply, brief.contract) or broken_rule(reply, known) or unsupported_claim(reply, known)
