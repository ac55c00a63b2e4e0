from datetime import UTC, datetime, timedelta

from companion.core.situation import Exchange, Situation

NOW = datetime(2026, 3, 1, 3, tzinfo=UTC)


def situation(*history, **known):
    return Situation(now=NOW, history=history, **known)


def said(text, minutes_ago=1, **known):
    return Exchange(at=NOW - timedelta(minutes=minutes_ago), text=text, **known)
