"""No list page asks the database more often in a bigger home."""

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from caregivers.models import AuditEntry
from caregivers.models.flags import Flag
from caregivers.models.screening import BaselineChange, MissedTurn
from companion.models import Alert, AlertEvent, ComfortTopic, Conversation, Device, Note, Resident, Turn
from companion.models.knowledge import Memory, Question, Suggestion
from tests.access.routes import routes
from tests.access.world import World


def grow(world, size):
    """Everyone has talked, and one in ten has the rarer things, so that a short page is still filling up at 60."""
    now, unit, author = timezone.now(), world.ours.resident.unit, world.colleague

    def each(model, parents, details):
        return model.objects.bulk_create(model(**details(parent)) for parent in parents)

    def turn(talk, **details):
        return {"conversation": talk, "resident_id": talk.resident_id, "text": "Where is my coat?", **details}

    numbers = range(Resident.objects.count(), size)
    people = each(Resident, numbers, lambda n: {"record_id": n, "first_name": "Ada", "unit": unit, "consent": "given"})
    each(Device, people, lambda one: {"resident": one, "token_digest": one.pk, "seen_at": now})
    talks = each(Conversation, people, lambda one: {"resident": one})
    said = each(Turn, talks, lambda talk: turn(talk, speaker="resident", emotion="anxious", distress=0.7))[::10]
    each(Turn, talks[::10], lambda talk: turn(talk, speaker="resident", tier="note", category="lost_item"))
    replies = each(Turn, said, lambda one: turn(one.conversation, speaker="clara", reply_to=one))
    few = people[::10]
    alerts = each(Alert, few, lambda one: {"resident": one, "category": "fall", "tier": "immediate"})
    each(AlertEvent, zip(alerts, said, strict=True), lambda pair: {"alert": pair[0], "turn": pair[1], "kind": "raised"})
    each(Flag, replies, lambda reply: {"turn": reply, "reason": "other", "flagged_by": author})
    each(MissedTurn, said, lambda one: {"turn": one, "category": "fall", "marked_by": author})
    each(Note, few, lambda one: {"resident": one, "text": "Slept well", "author": author})
    each(ComfortTopic, few, lambda one: {"resident": one, "topic": "roses"})
    each(Memory, few, lambda one: {"resident": one, "title": "Whitby", "text": "The pier", "written_by": author})
    each(Suggestion, said, lambda one: {"resident_id": one.resident_id, "turn": one, "kind": "memory", "text": "Pier"})
    for question in each(Question, few, lambda one: {"resident": one}):
        question.turns.set(Turn.objects.filter(resident=question.resident))
    each(AuditEntry, few, lambda one: {"resident": one, "actor": author, "kind": "read", "what": "profile"})
    usual = {"noticed_at": now, "noticed_on": now.date(), "count": 0, "days": 1, "usual": 9, "usual_days": 14}
    each(BaselineChange, few, lambda one: {"resident": one, "kind": "quiet", **usual})


def count_queries(client, addresses):
    counts = {}
    for address in addresses:
        with CaptureQueriesContext(connection) as queries:
            opened = client.get(address).status_code == 200
        if opened:
            # The session is written now and then, by the clock.
            counts[address] = sum(query["sql"].startswith("SELECT") for query in queries)
    return counts


def test_every_list_page_makes_as_many_queries_at_600_residents_as_at_60(bank):
    world = World()
    clients = {role: world.client(role) for role in ("carer", "manager")}
    lists = [route for route in routes() if "<" not in route and not route.endswith("/schema/")]
    grow(world, 60)
    # The first look fills caches.
    pages = {role: list(count_queries(client, lists)) for role, client in clients.items()}
    small = {role: count_queries(client, pages[role]) for role, client in clients.items()}
    grow(world, 600)
    for role, client in clients.items():
        assert count_queries(client, pages[role]) == small[role], role
    assert {"/portal/today/", "/portal/residents/", "/api/v1/residents/"} <= small["carer"].keys()
    assert Resident.objects.count() == 600
