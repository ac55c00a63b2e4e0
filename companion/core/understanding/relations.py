"""Reading the names of a resident's key people."""

from companion.core.situation import Person
from companion.core.text.plain import fold, words
from companion.core.text.utterance import Utterance, phrase, read

# Names that are also everyday words are left as they are.
_ALSO_WORDS = frozenset({"will", "may", "june", "april", "rose", "bill", "hope", "joy", "dawn", "clara"})
_FAMILIAR = {
    **dict.fromkeys(("mum", "mom", "mam", "mummy"), "mother"),
    **dict.fromkeys(("dad", "daddy"), "father"),
    "hubby": "husband",
}


def with_relations(text: str, person: Person) -> Utterance:
    """Once staff have said who Tom is, "where is Tom?" reads as "where is my son?"."""
    said = read(text)
    plain = said.text
    for known in person.key_people:
        name, relation = "".join(words(known.name)[:1]), " ".join(words(known.relation))
        if name and relation and name not in _ALSO_WORDS and relation not in said.text.split():
            plain = phrase(f"(?:my |our )?{name}").sub(f"my {relation}", plain)
    return said if plain == said.text else read(plain)


def names_the_dead(text: str, person: Person) -> bool:
    """Whether everyone that the message could mean has died."""
    heard = {word.removesuffix("'s") for word in words(text)}
    heard |= {relation for word, relation in _FAMILIAR.items() if word in heard}
    named = [known for known in person.key_people if heard & set(words(known.name)[:1]) - {"will", "may"}]
    meant = named or [known for known in person.key_people if heard & set(fold(known.relation).split())]
    return bool(meant) and not any(known.living for known in meant)
