"""Replies offered for a single touch."""

from companion.core.subtypes import Subtype
from companion.core.text.language import read_toml

TAP_REPLIES: dict[str, list[str]] = read_toml("tap_replies.toml")


def tap_replies(intent: str = "", subtype: str = "", waiting: bool = False) -> list[str]:
    if waiting or subtype == Subtype.WAITING:
        return TAP_REPLIES["waiting"]
    return TAP_REPLIES.get(f"{intent}.{subtype}") or TAP_REPLIES.get(intent) or TAP_REPLIES["opening"]
