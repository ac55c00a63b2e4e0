"""Whether two questions are one. A wrong answer is worse than none, so doubt counts as no."""

from companion.core.ports import Embedder
from companion.core.situation import Answer, KeyPerson, Situation
from companion.core.text.utterance import Utterance, read
from companion.core.understanding.gist import Gist, gist_of
from companion.core.understanding.restating import restated

# When one has words that the other lacks; when each has a word in the other's place.
_NEAR_SENTENCE, _NEAR_WORD = 0.8, 0.7
_MOST_CLAUSES = 12


def answer_to(said: Utterance, situation: Situation, embedder: Embedder | None) -> Answer | None:
    """The closest answer still in date. Of two as close, the newer."""
    person = situation.person
    scored = [
        (max(likeness(said, read(wording), person.key_people, embedder) for wording in answer.wordings), answer)
        for answer in person.answers
        if answer.holds_at(situation.now)
    ]
    score, best = max(scored, key=lambda pair: pair[0], default=(0.0, None))
    return best if score else None


def likeness(said: Utterance, known: Utterance, people: tuple[KeyPerson, ...], embedder: Embedder | None) -> float:
    """From 0, for a different question, to 1. The question may be one clause of a longer message."""
    if said.point == known.point:
        return 1.0
    # A short clause may lean on its neighbour: "My son, is he coming?"
    parts = [_as_asked(said), *(clause for clause in said.clauses[-_MOST_CLAUSES:] if len(clause.split()) > 2)]
    wanted = restated(_as_asked(known))
    return max(_likeness(restated(part), wanted, people, embedder) for part in dict.fromkeys(parts))


def _as_asked(said: Utterance) -> str:
    """With a question word put back, since "Susan coming today?" asks by its mark alone."""
    return f"is {said.point}" if said.text.endswith("?") and not gist_of(said.point, ()).kind else said.point


def _likeness(asked: str, known: str, people: tuple[KeyPerson, ...], embedder: Embedder | None) -> float:
    one, other = gist_of(asked, people), gist_of(known, people)
    if not _alike_in_kind(one, other) or one.particulars != other.particulars:
        return 0.0
    extra, lacking = one.rest - other.rest - {"start"}, other.rest - one.rest - {"start"}
    if not extra and not lacking:
        if one.terms:
            return 0.99 if one.kind == other.kind else 0.98
        return 0.98 if one.kind == other.kind == "why" and one.pointers == other.pointers else 0.0
    if not embedder:
        return 0.0
    near = float(embedder.embed(asked) @ embedder.embed(known))
    if extra and lacking:
        swapped = embedder.embed(" ".join(sorted(extra))) @ embedder.embed(" ".join(sorted(lacking)))
        return min(near, 0.97) if swapped >= _NEAR_WORD else 0.0
    # "When is Susan coming?" says nothing of when Susan is getting a new job, nor "where am I?" of anything else.
    return min(near, 0.97) if near >= _NEAR_SENTENCE and len(extra | lacking) < len(one.terms & other.terms) else 0.0


def _alike_in_kind(one: Gist, other: Gist) -> bool:
    kinds = {one.kind, other.kind}
    # "Is she coming?" is answered by when she comes, but "is lunch nice?" is not by when it is.
    same = len(kinds) == 1 or (kinds == {"when", "whether"} and one.rest == other.rest)
    return same and (one.past, one.denied) == (other.past, other.denied)
