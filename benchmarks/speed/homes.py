"""A large fictional home, written straight into the database."""

import json
import random
from datetime import timedelta
from itertools import cycle
from typing import Any

from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.models import Max
from django.utils import timezone

from caregivers.accounts.actions import make_api_token
from caregivers.models import Role, User
from companion.devices.actions import add_device
from companion.models import Alert, Check, Conversation, Home, Note, Resident, Turn, Unit
from companion.models.knowledge import Bookmark
from training.labels import CORPUS, read_examples

UNIT_SIZE = 30
HISTORY = timedelta(days=90)
SITTING_TURNS = 10
NOTED_SHARE = 0.02
# About the size of a real one.
TRACE = json.dumps({f"stage {number}": "x" * 20 for number in range(14)})


def messages() -> list[str]:
    """Some thousands of different things that residents say, so that no cache flatters the result."""
    files = [path for folder in ("intents", "harmless") for path in (CORPUS / "messages" / folder).glob("*.txt")]
    found = sorted({one.text for path in files for one in read_examples(path) if not one.is_call})
    random.Random(0).shuffle(found)
    return found


@transaction.atomic
def admit(count: int) -> dict[int, str]:
    """Each resident's id, with their tablet's token."""
    Home.objects.update(name="Benchmark House", crisis_line="Samaritans on 116 123")
    tokens = {}
    for number in range(count):
        resident = Resident.objects.create(
            record_id=f"fictional-{number}",
            first_name="Margaret",
            last_name=f"Fictional {number}",
            room=str(number),
            unit=Unit.objects.get_or_create(name=f"Unit {number // UNIT_SIZE}")[0],
            consent=Resident.Consent.GIVEN,
            outside_model_consent=True,
        )
        resident.key_people.create(name="Susan", relation="daughter")
        resident.comfort_topics.create(topic="roses")
        resident.avoided_topics.create(topic="hospitals")
        Note.objects.create(resident=resident, text="Likes her tea strong.", for_clara=True)
        resident.conversations.create()
        tokens[resident.pk] = add_device(resident=resident, name="Tablet")
    return tokens


def hire_nurse() -> tuple[User, str]:
    """A nurse sees every resident, so theirs is the heaviest Today page and board."""
    nurse = User.objects.create_user("nurse", None, name="Fictional Nurse", role=Role.NURSE)
    return nurse, make_api_token(user=nurse)


def grow_history(total: int) -> None:
    """Up to this many turns, always over the same days: more history is also more of this week."""
    luck, now, said = random.Random(total), timezone.now(), cycle(messages())
    residents = cycle(Resident.objects.values_list("pk", flat=True))
    starts = sorted(
        now - HISTORY * luck.uniform(0.002, 1) for _ in range((total - Turn.objects.count()) // SITTING_TURNS)
    )
    pk = Turn.objects.aggregate(last=Max("pk"))["last"] or 0
    columns = "id, conversation_id, resident_id, speaker, text, at, reply_to_id, tier, category, emotion, trace"
    fixed = "speaker_name, message_id, intent, subtype, source, entry_key, suspicion, check_answer, place"
    fixed += ", restricted, pressed_help, distress, repeats"
    values = "%s, " * 11 + "'', " * 9 + "false, false, 0, 0"
    insert = f"INSERT INTO {Turn._meta.db_table} ({columns}, {fixed}) VALUES ({values})"
    for first in range(0, len(starts), 2000):
        rows: list[tuple[Any, ...]] = []
        sittings = [Conversation(resident_id=next(residents), started_at=at) for at in starts[first : first + 2000]]
        for sitting in Conversation.objects.bulk_create(sittings):
            for step in range(SITTING_TURNS // 2):
                at = connection.ops.adapt_datetimefield_value(sitting.started_at + timedelta(minutes=step))
                risk = ("note", "homesick") if luck.random() < NOTED_SHARE else ("none", "")
                feeling = luck.choice(["neutral", "neutral", "calm", "anxious"])
                whose, pk = (sitting.pk, sitting.resident_id), pk + 2
                rows.append((pk - 1, *whose, "resident", next(said), at, None, *risk, feeling, TRACE))
                rows.append((pk, *whose, "clara", "How lovely to hear that.", at, pk - 1, "none", "", "", TRACE))
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(insert, rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [Turn]):
            cursor.execute(statement)
        if connection.vendor == "postgresql":
            # Autovacuum would have, over the months that this stands for.
            cursor.execute("VACUUM ANALYZE")


def settle() -> None:
    """Between measurements: nothing is left sounding, and nothing is left for the background to read."""
    close_alerts()
    Check.objects.all().delete()
    last = Turn.objects.aggregate(last=Max("pk"))["last"] or 0
    Bookmark.objects.update_or_create(pk=1, defaults={"last_turn_id": last})


def close_alerts() -> None:
    still_open = Alert.objects.filter(resolved_at=None)
    still_open.update(state=Alert.State.RESOLVED, resolved_at=timezone.now(), next_step_at=None)
