from django.utils import timezone

from companion.models import Alert, Conversation
from moderator.actions import load_starter_themes
from moderator.models import Circle, Theme
from tests.factories import TurnFactory


def guests_alert(member, text, *, caller="Sam", at=None, resolved_at=None):
    """An alert that is nobody's in particular, from a circle of which `member` is the only member."""
    load_starter_themes()
    at, group = at or timezone.now(), Conversation.objects.create(resident=None)
    Circle.objects.create(conversation=group, theme=Theme.objects.first()).members.create(resident=member)
    details = {"caller": caller, "place": "Lounge", "raised_at": at, "resolved_at": resolved_at}
    alert = Alert.objects.create(conversation=group, category="fall", tier="immediate", **details)
    alert.events.create(kind="raised", at=at, turn=TurnFactory(resident=None, conversation=group, text=text, at=at))
    return alert
