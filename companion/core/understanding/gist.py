"""What a question asks, apart from how it is worded."""

from dataclasses import dataclass
from functools import lru_cache

from companion.core.situation import KeyPerson
from companion.core.text.language import read_toml
from companion.core.text.lexicon import lexicon
from companion.core.text.plain import words
from companion.core.text.utterance import phrase
from companion.core.understanding.subjects import stems

_DATA = read_toml("knowing/questions.toml")
_FILLER = frozenset(stems(_DATA["filler"]).split())
_POINTERS = frozenset(_DATA["pointers"].split())
_PAST, _NOT_PAST, _DENIAL, _NOT_DENIAL = (phrase(*_DATA[name]) for name in ("past", "not_past", "denial", "not_denial"))
_KINDS = {kind: phrase(*phrases) for kind, phrases in _DATA["kinds"].items()}
_SAME = {word: phrase(*phrases) for word, phrases in (_DATA["particulars"] | _DATA["same"]).items()}
_PARTICULARS = frozenset(stems(" ".join([*_DATA["particulars"], _DATA["distinct"]["words"]])).split())


@dataclass(frozen=True)
class Gist:
    # "when", "where", "whether" and so on; empty for a remark.
    kind: str
    past: bool
    denied: bool
    # People, meals, days and belongings. Close in meaning is not close enough for these.
    particulars: frozenset[str]
    rest: frozenset[str]
    pointers: frozenset[str]

    @property
    def terms(self) -> frozenset[str]:
        return self.particulars | self.rest


@lru_cache(maxsize=8192)
def gist_of(plain: str, people: tuple[KeyPerson, ...]) -> Gist:
    kind = next((kind for kind, cue in _KINDS.items() if cue.search(plain)), "")
    found = _terms(_KINDS["where"].sub("", plain) if kind == "where" else plain)
    meant: set[str] = set()
    for name, relation in _known(people):
        alone = sum(relation == other for _, other in _known(people)) == 1
        # With two daughters, "my daughter" is neither of them.
        if name in found or (alone and relation and relation <= found and ("law" in found) == ("law" in relation)):
            meant |= {name, *relation}
    found |= meant
    particulars = meant | {word for word in found if word in _PARTICULARS or word.isdigit() or _is_a_name(word)}
    return Gist(
        kind,
        past=bool(_PAST.search(_NOT_PAST.sub("", plain))),
        denied=bool(_DENIAL.search(_NOT_DENIAL.sub("", plain))),
        particulars=frozenset(particulars),
        rest=frozenset(found - particulars),
        pointers=_POINTERS.intersection(plain.split()),
    )


def _terms(plain: str) -> set[str]:
    for word, others in _SAME.items():
        plain = others.sub(word, plain)
    return set(stems(plain).split()) - _FILLER


@lru_cache(maxsize=1024)
def _known(people: tuple[KeyPerson, ...]) -> tuple[tuple[str, frozenset[str]], ...]:
    """Each key person's first name, and the words of their relation."""
    return tuple(
        (stems(words(person.name)[0]).strip(), frozenset(_terms(" ".join(words(person.relation)))))
        for person in people
        if words(person.name)
    )


def _is_a_name(word: str) -> bool:
    return word in lexicon().names and word not in lexicon().words
