"""Finding a call for help in what a microphone heard while Clara was speaking.

Some tablets hear their own loudspeaker, so any of it may be her. Her words are taken out, and only what the rules are
certain of counts: the model would be guessing at scraps.
"""

from itertools import groupby

from companion.core.risk.rules import plain_emergency
from companion.core.text.language import read_toml
from companion.core.text.plain import words


def call_over_clara(heard: str, *, clara_said: str) -> str:
    """What is left of `heard` without Clara's words, if that is plainly an emergency, or else nothing."""
    hers = set(words(clara_said))
    telltale = hers - set(read_toml("speech.toml")["joining_words"])
    pieces = groupby(heard.split(), key=lambda piece: telltale.isdisjoint(words(piece)))
    stretches = [" ".join(stretch) for may_be_theirs, stretch in pieces if may_be_theirs]
    rest = " ".join(stretch for stretch in stretches if not hers.issuperset(words(stretch)))
    return rest if plain_emergency(rest) else ""
