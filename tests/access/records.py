"""One of everything that Clara keeps about a resident, with a marker word in each text. Add new kinds of row here."""

from types import SimpleNamespace

from django.core.files.base import ContentFile
from django.utils import timezone

from caregivers.models.flags import Flag
from caregivers.models.screening import MissedTurn
from companion.models import Conversation
from moderator.models import Circle, Theme
from tests.caregivers.assistant.reports.factories import stored_report
from tests.factories import ConversationFactory, ResidentFactory, TurnFactory, call_for_help

# The carer's own resident, another unit's resident, and a safeguarding disclosure by the first.
OURS, THEIRS, SECRET = "quillwort", "zanthoxy", "xebecry"


def resident_with_everything(unit, marker):
    now, tag = timezone.now(), {OURS: "ours", THEIRS: "theirs"}[marker]
    resident = ResidentFactory(unit=unit, record_id=tag, first_name=marker, last_name=marker, consent_note=marker)
    return SimpleNamespace(
        resident=resident,
        note=resident.notes.create(text=marker),
        key_person=resident.key_people.create(name=marker, relation="son"),
        comfort_topic=resident.comfort_topics.create(topic=f"{marker} roses"),
        avoided_topic=resident.avoided_topics.create(topic=f"{marker} war"),
        device=resident.devices.create(name=marker, token_digest=tag),
        answer=resident.answers.create(question=f"Where is {marker}?", text=marker),
        memory=resident.memories.create(
            title=marker, text=marker, approved_at=now, photo=ContentFile(marker.encode(), "photo.jpg")
        ),
        change=resident.baseline_changes.create(
            kind="quiet", noticed_at=now, noticed_on=now.date(), count=0, days=1, usual=9, usual_days=14
        ),
        circle=_circle_with(resident, marker),
        **_what_was_said(resident, marker, "fall"),
    )


def with_a_disclosure(records):
    return SimpleNamespace(**vars(records) | _what_was_said(records.resident, SECRET, "abuse"))


def _circle_with(resident, marker):
    prompts = dict.fromkeys(["title", "introduction", "concrete", "grounded", "reflective"], "The seaside")
    theme = Theme.objects.get_or_create(key="a-day-out", defaults=prompts)[0]
    circle = Circle.objects.create(conversation=Conversation.objects.create(), theme=theme)
    said = TurnFactory(resident=resident, conversation=circle.conversation, text=marker)
    circle.lines.create(turn=said, member=circle.members.create(resident=resident))
    return circle


def _what_was_said(resident, marker, category):
    alert = call_for_help(resident, category, f"It was {marker}")
    turn = resident.turns.latest("pk")
    alike = {"resident": resident, "restricted": turn.restricted, "trace": {"heard": marker}}
    reply = TurnFactory(conversation=turn.conversation, speaker="clara", reply_to=turn, text=marker, **alike)
    later = {"conversation": ConversationFactory(resident=resident), "text": f"Where is my {marker}?", **alike}
    asked = [TurnFactory(tier="note", category="lost_item", **later) for _ in range(3)]
    question = resident.questions.create()
    question.turns.set(asked)
    MissedTurn.objects.create(turn=asked[0], category=category)
    return {
        "alert": alert,
        "conversation": turn.conversation,
        "turn": asked[1],
        "case": asked[0],
        "reply": reply,
        "flag": Flag.objects.create(turn=reply, reason="other", comment=marker),
        "question": question,
        "report": stored_report(resident, marker, restricted=turn.restricted),
        "suggestion": resident.suggestions.create(kind="memory", text=marker, turn=turn),
    }
