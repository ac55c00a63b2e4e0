"""Hearing the title of a well-known song as a song."""

from companion.core.text.language import read_toml
from companion.core.text.utterance import Utterance, phrase, read

_DATA = read_toml("intents/songs.toml")
_TITLES = {read(title).plain: (title, kind) for kind in ("hymn", "carol", "song") for title in _DATA[kind].split("\n")}
_AROUND = phrase(*_DATA["around"])
_TITLE = phrase(*sorted(filter(None, _TITLES), key=len, reverse=True))


def song_in(said: Utterance) -> tuple[str, str] | None:
    """Its title, and "hymn", "carol" or "song". Nothing may be said but the title and that it is sung or liked."""
    found = _TITLE.search(said.plain)
    if not found or _AROUND.sub("", said.plain.replace(found[0], "")).strip():
        return None
    return _TITLES[found[0]]
