from datetime import UTC, datetime, timedelta

from companion.core.risk.screen import screen
from companion.core.situation import Exchange, Situation

NOW = datetime(2026, 3, 1, 3, tzinfo=UTC)


def situation(*history, **known):
    return Situation(now=NOW, history=history, **known)


def said(text, minutes_ago=1, **known):
    return Exchange(at=NOW - timedelta(minutes=minutes_ago), text=text, **known)


def screened(text, *beliefs, after=(), distress=0.0, **known):
    """With no beliefs, this is the screen when the model has failed."""
    return screen(text, beliefs, situation(*after, **known), distress)
