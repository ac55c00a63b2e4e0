"""Finding where a text may name another resident, for a person then to decide on."""

from collections.abc import Sequence

from caregivers.residents.names import Named, finder_of_others, spelt
from companion.core.text.lexicon import lexicon
from companion.core.text.plain import fold_name


class Mentions:
    def __init__(self, subject: Named, others: Sequence[Named]) -> None:
        # A surname such as Day is also a word. A first name counts however it is typed, unless it is a very common one.
        given = {word for person in others for word in spelt(f"{person.first_name} {person.preferred_name}")}
        need_a_capital = (lexicon().words - given) | {"will", "may"}
        self._names = {person.id: str(person) for person in others}
        self._finder = finder_of_others(
            [subject], others, lambda word: not word[0].islower() or fold_name(word[0]) not in need_a_capital
        )

    def named_in(self, text: str) -> list[str]:
        return sorted({self._names[found] for found in self._finder.named_in(text)})
