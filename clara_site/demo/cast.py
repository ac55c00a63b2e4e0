"""The fictional home, its people and what they talk about."""

from companion.core.text.language import read_toml

CAST = read_toml("cast.toml", beside=__file__)
