"""The contract for each move, and the check that every line passes, whatever wrote it."""

import re
import unicodedata
from dataclasses import replace

from companion.core.checks.brief import Brief
from companion.core.checks.contracts import Contract
from companion.core.checks.review import review
from companion.core.entry import Entry
from companion.core.ports import Embedder
from companion.core.replies.avoided import Avoided
from companion.core.situation import Call, Exchange, Person, Situation
from companion.core.subtypes import Subtype
from companion.core.text.language import read_toml
from companion.core.tiers import Category, Tier
from companion.core.vocabulary import Intent
from moderator.core.state import Circle
from moderator.core.vocabulary import Strategy

_DATA = read_toml("data/en/contracts.toml", beside=__file__)
_EVERY = _DATA["every"]


def _contract(strategy: Strategy) -> Contract:
    fields = _EVERY | _DATA.get(strategy, {})
    return Contract(name=strategy.value, **fields | {"must_avoid": tuple(fields["must_avoid"])})


CONTRACTS = {strategy: _contract(strategy) for strategy in Strategy}
_UNSAYABLE = re.compile(r"\([^)]*\)|[^\w '’.-]|_")


def spoken_name(name: str) -> str:
    """Empty for a name in another script, which the guard and an English voice would both refuse."""
    if any(letter.isalpha() and "LATIN" not in unicodedata.name(letter, "") for letter in name):
        return ""
    name = " ".join(_UNSAYABLE.sub(" ", name).split()).rstrip(".")
    return name.title() if name.islower() or (name.isupper() and len(name) > 2) else name


def brief_for(circle: Circle, strategy: Strategy, facts: tuple[str, ...] = ()) -> Brief:
    """With nothing private in it, so that a model may be shown it. Only hooks stand for what residents have said."""
    names = [spoken_name(one.name) for one in circle.members] + [spoken_name(one.name) for one in circle.companions]
    turns = [line.assessment for line in circle.turns if line.assessment]
    heard = ". ".join(hook.phrase for turn in turns if not turn.private for hook in turn.hooks)
    person = Person(preferred_name=", ".join(names), orientation=False)
    # An open call stops the guard from passing "all is well". Its category is nobody's business.
    call = Call(Category.HELP, Tier.SOON) if any(turn.tier.alerts for turn in turns[-3:]) else None
    situation = Situation(circle.now, person, history=(Exchange(circle.now, heard),), call=call)
    return Brief(CONTRACTS[strategy], situation, facts=facts)


class Checker:
    def __init__(self, circle: Circle, embedder: Embedder | None = None) -> None:
        self._circle = circle
        self._topics = tuple(topic for one in circle.members for topic in (*one.avoided_topics, *one.private_topics))
        self._avoided = Avoided(self._topics, embedder)

    def allows(self, subject: str) -> bool:
        """Whether a question or detail keeps off every member's avoided and private topics."""
        if not self._topics:
            return True
        if self._avoided.touches(Entry("", Intent.COMPANIONSHIP, Subtype.NONE, subject), subject):
            return False
        return "avoids" not in (self.fault(f"Here is {subject.rstrip('.?')}.", Strategy.CLOSING) or "")

    def fault(self, text: str, strategy: Strategy, facts: tuple[str, ...] = ()) -> str | None:
        """`facts` are what staff wrote or the record shows, and the line may rely on."""
        brief = brief_for(self._circle, strategy, facts)
        person = replace(brief.situation.person, avoided_topics=self._topics)
        return review(text, replace(brief, situation=replace(brief.situation, person=person)))
