"""Answering from a resident's records. No language model sees them: it could turn "she said" into "it happened"."""

import re
from dataclasses import replace
from datetime import timedelta

from caregivers.actions import audit
from caregivers.assistant.core.answers import Answer
from caregivers.assistant.queries.records import Reader, evidence_for
from caregivers.assistant.recall.account import declined, give_account
from caregivers.assistant.recall.periods import read_period
from caregivers.assistant.recall.subjects import subject_of
from caregivers.assistant.recall.words import WORDS
from caregivers.models import AuditEntry
from companion.core.text import fold
from companion.models import Home, Resident

MOST_RECORDS = 5000
# For "How is she?", which gives neither a subject nor a period.
USUAL_PERIOD = timedelta(days=7)


def recall(*, asked: Answer, unnamed: str, resident: Resident, reader: Reader) -> tuple[Answer, dict[str, str]]:
    """The answer, and the address of each record that it cites. `unnamed` is the question without their name."""
    if re.search(WORDS["profile"], fold(asked.question)):
        return declined(asked, "on_profile", name=resident.name), {}
    try:
        period, rest = read_period(fold(unnamed), Home.load().local_time())
    except (ValueError, OverflowError):
        return declined(asked, "no_such_date"), {}
    subject = subject_of(rest)
    if period.start is None and not subject.terms and not subject.kinds:
        period = replace(period, start=period.end - USUAL_PERIOD)
    what = "records, to answer a question"
    audit.record(actor=reader or audit.CONSOLE, kind=AuditEntry.Kind.READ, what=what, resident=resident)
    records = evidence_for(reader, resident, period, most=MOST_RECORDS)
    if len(records) == MOST_RECORDS:
        # The answer names its period, and its counts must be true of it.
        period = replace(period, start=records[0].at)
    answer = give_account(asked, resident.name, subject, period, records)
    cited = {citation.key for citation in answer.citations}
    return answer, {record.source: record.url for record in records if record.source in cited}
