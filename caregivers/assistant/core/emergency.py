"""Telling an emergency that is happening from a question about emergencies."""

import re

from caregivers.assistant.core.language import read_toml
from companion.core.text import fold

_SIGNS = read_toml("queries.toml")["emergency"]


def emergency_in_progress(question: str) -> bool:
    return any(re.search(sign, fold(question)) for sign in _SIGNS)
