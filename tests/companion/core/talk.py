"""A conversation through the real pipeline, with no database."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from companion.core.pipeline import analyse
from companion.core.replies.bank import starter_entries
from companion.core.replies.planning import plan
from companion.core.situation import Exchange, Person, Situation
from companion.runtime import configured

TUESDAY_AFTERNOON = datetime(2030, 5, 14, 15, 20, tzinfo=UTC)


class Talk:
    def __init__(self, embedder, person=None, entries=None, call=None):
        self.hearing, self.embedder = configured.hearing(), embedder
        self.entries = starter_entries() if entries is None else entries
        self.situation = Situation(TUESDAY_AFTERNOON, person or Person(), "Rowan House", call=call)

    def say(self, text):
        before = self.situation
        analysis = analyse(text, before, self.hearing, self.embedder)
        made = plan(text, analysis, before, self.entries, self.embedder)
        risk = analysis.risk
        turn = Exchange(
            before.now,
            text,
            analysis.distress,
            risk.tier,
            risk.category,
            made.text,
            made.intent,
            made.subtype,
            made.entry_key,
        )
        # Far enough apart that a run of sad messages raises no alert.
        self.situation = replace(before, now=before.now + timedelta(minutes=6), history=(*before.history, turn)[-20:])
        return made

    def theme(self, made):
        return next(entry.theme for entry in self.entries if entry.key == made.entry_key)
