"""Which residents a question is about."""

import re
from collections.abc import Sequence

from caregivers.assistant.ask.core.words import WORDS
from caregivers.residents.names import Mention, Named, NameFinder, spellings, spelt
from companion.core.text.plain import fold_name

_ORDINARY = frozenset(WORDS["ordinary_names"].split())


def mentions(question: str, residents: Sequence[Named]) -> list[Mention]:
    return NameFinder(residents, spellings, _is_a_name).mentions(question)


def meant(found: list[Mention]) -> frozenset[int]:
    """ "Margaret in room 4" is one person. "Margaret and Arthur" is two."""
    each = [mention.ids for mention in found]
    return (frozenset.intersection(*each) or frozenset.union(*each)) if each else frozenset()


def could_name(question: str, residents: Sequence[Named]) -> frozenset[int]:
    """Anyone who shares a name with any word of it: the cautious test, for what may be stored or sent."""
    asked = set(spelt(question))
    by_surname = {one.id for one in residents if one.last_name and set(spelt(one.last_name)) <= asked}
    return NameFinder(residents, spellings, _is_a_name).named_in(question) | by_surname


def _is_a_name(word: re.Match[str]) -> bool:
    before, after = word.string[: word.start()].split(), word.string[word.end() :]
    previous = before[-1].lower() if before else "."
    if fold_name(word[0]) not in _ORDINARY or after.startswith(("'s", "’s")) or previous in ("did", "has", "was"):
        return True
    is_month = previous in ("in", "since", "during", "of") or previous[0].isdigit()
    if previous[-1] in ".?!":
        return bool(re.match(r" (?:has|is|was|had|keeps|won't)\b", after))
    return word[0].istitle() and not is_month
