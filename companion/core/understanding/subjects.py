"""Which everyday subject a message is about."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

import numpy as np

from companion.core.entry import Entry
from companion.core.ports import Embedder, Vector
from companion.core.text.language import DATA, read_toml
from companion.core.text.plain import words

CUE_VECTORS = DATA / "intents" / "cues.npz"
# Enough for a keyword to count alone, while meaning still ranks two subjects that both have one.
_KEYWORD_BONUS = 0.5
_ON_SUBJECT = 0.5


@dataclass(frozen=True)
class Subject:
    name: str
    keywords: tuple[str, ...]
    cues: tuple[str, ...]

    def is_named_in(self, text: str) -> bool:
        return any(map(stems(text).__contains__, self._stems))

    @cached_property
    def _stems(self) -> tuple[str, ...]:
        return tuple(map(stems, self.keywords))

    def is_meant(self, text: str, embedder: Embedder | None) -> bool:
        return bool(embedder and embedder.embed(text) @ embedder.embed(self.name) >= _ON_SUBJECT)

    def closeness(self, text: str, embedder: Embedder | None) -> float:
        named = _KEYWORD_BONUS if self.is_named_in(text) else 0.0
        if not embedder:
            return named
        return named + max(0.0, float((_cue_vectors(self.name, self.cues, embedder) @ embedder.embed(text)).max()))


@lru_cache(maxsize=1024)
def _cue_vectors(name: str, cues: tuple[str, ...], embedder: Embedder) -> Vector:
    stored = stored_cues()
    return np.array([stored[cue] if cue in stored else embedder.embed(cue) for cue in (name, *cues)])


@cache
def stored_cues() -> dict[str, Vector]:
    """Embedded by `python -m training.subject_cues`, to spare each new process some hundreds of embeddings."""
    with np.load(CUE_VECTORS) as stored:
        return dict(zip(stored["cues"].tolist(), (stored["vectors"] * stored["scale"]).astype(np.float32), strict=True))


@cache
def starter_subjects() -> dict[str, Subject]:
    rows = [*read_toml("bank/subjects.toml")["subject"], *read_toml("intents/particulars.toml")["subject"]]
    return {row["name"]: Subject(row["name"], tuple(row["keywords"]), tuple(row.get("cues", ()))) for row in rows}


def subjects_of(entries: Iterable[Entry]) -> list[Subject]:
    """A curator's own theme is known by its name and by what its entries say."""
    texts: dict[str, list[str]] = {}
    for entry in entries:
        if entry.theme:
            texts.setdefault(entry.theme, []).append(entry.text)
    known = _by_folded_name()
    return [
        known.get(theme.casefold()) or Subject(theme, (theme,), (f"I like {theme}", *said[:4]))
        for theme, said in texts.items()
    ]


@cache
def _by_folded_name() -> dict[str, Subject]:
    return {name.casefold(): subject for name, subject in starter_subjects().items()}


def subject_of(text: str, subjects: Iterable[Subject], embedder: Embedder | None, least: float = _ON_SUBJECT) -> str:
    """The name of the closest subject, or nothing if none is close."""
    score, name = max(((subject.closeness(text, embedder), subject.name) for subject in subjects), default=(0.0, ""))
    return name if score >= (least if embedder else _KEYWORD_BONUS) else ""


@lru_cache(maxsize=4096)
def stems(text: str) -> str:
    """The words without their plurals, spaced so that `in` finds whole words."""
    return f" {' '.join(map(_singular, words(text)))} "


def _singular(word: str) -> str:
    word = word.removesuffix("'s")
    if word.endswith("ies") and len(word) > 4:
        return f"{word[:-3]}y"
    if word.endswith(("ches", "shes", "sses", "oes")) and word != "shoes":
        return word[:-2]
    return word[:-1] if len(word) > 3 and word.endswith("s") and not word.endswith(("ss", "news")) else word
