from datetime import timedelta
from typing import Any

from django.db import migrations, models
from django.db.models import F, Q

NOTED = ("", "homesick", "grief", "lost_item", "question")
RESTRICTED_FOR = timedelta(minutes=30)


def fill_columns(apps: Any, schema_editor: Any) -> None:
    turns = apps.get_model("companion", "Turn").objects
    turns.filter(tier__in=("check", "note")).exclude(category__in=NOTED).update(suspicion=F("category"), category="")
    turns.filter(trace__layer="button").update(pressed_help=True)
    turns.filter(trace__check_answer=True).update(check_answer="yes")
    turns.filter(trace__check_answer=False).update(check_answer="no")


def restrict_what_followed_disclosures(apps: Any, schema_editor: Any) -> None:
    turns = apps.get_model("companion", "Turn").objects
    for turn in list(turns.filter(restricted=True, speaker__in=("resident", "guest"))):
        until = turn.at + RESTRICTED_FOR
        turns.filter(pk=turn.pk).update(restricts_until=until)
        guest = Q(conversation=turn.conversation_id, speaker_name=turn.speaker_name)
        same_speaker = Q(resident=turn.resident_id) if turn.resident_id else guest
        following = turns.filter(same_speaker, speaker=turn.speaker, at__range=(turn.at, until))
        turns.filter(Q(pk__in=following) | Q(reply_to__in=following)).update(restricted=True)


class Migration(migrations.Migration):
    dependencies = [
        ("companion", "0008_places_and_restrictions"),
    ]

    operations = [
        migrations.AddField(
            model_name="turn",
            name="check_answer",
            field=models.CharField(blank=True, max_length=8),
        ),
        migrations.AddField(
            model_name="turn",
            name="place",
            field=models.CharField(blank=True, max_length=120),
        ),
        migrations.AddField(
            model_name="turn",
            name="pressed_help",
            field=models.BooleanField(default=False),
        ),
        migrations.RunPython(fill_columns),
        migrations.RunPython(restrict_what_followed_disclosures),
    ]
