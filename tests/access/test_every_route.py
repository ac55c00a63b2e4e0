"""Every route, as every role and as nobody."""

import contextlib
import json

import pytest
from django.contrib.admindocs.views import simplify_regex
from websockets.exceptions import ConnectionClosed, InvalidStatus

from caregivers.accounts.actions import make_api_token
from clara_site.asgi import SOCKETS
from companion.models import Alert, Resident, Turn
from tests.access.records import OURS, SECRET, THEIRS
from tests.access.routes import addresses, fill
from tests.access.visits import everything_under, management, naming, shown, undone
from tests.access.world import HIDDEN_FROM, World
from tests.live import PATIENCE


@pytest.fixture
def world(bank):
    return World()


def requests_by(visitor, world):
    """Each address once, with the rows that this visitor is most tightly kept from."""
    if visitor == "carer":
        tried = [world.theirs, world.secret, world.ours, world.mixed]
    else:
        tried = [world.theirs] if THEIRS in HIDDEN_FROM[visitor] else [world.secret, world.ours]
    seen = set()
    for rows in tried:
        for address in addresses(rows):
            if address not in seen:
                seen.add(address)
                yield from ((method, address, rows) for method in methods_of(address))


def methods_of(address):
    return ["get", "post", "patch", "delete"] if address.startswith("/api/") else ["get", "post"]


def send(client, method, address, rows):
    if method == "get":
        return client.get(address)
    encoding = {"content_type": "application/json"} if address.startswith("/api/") else {}
    return getattr(client, method)(address, naming(rows, address), **encoding)


def out_of_reach(visitor, world, disclosure):
    """What this visitor must leave as it is."""
    kept = {} if visitor == "manager" else {"staff and settings": management()}
    if THEIRS in HIDDEN_FROM[visitor]:
        barred = [world.theirs.resident.pk] + [world.ours.resident.pk] * (OURS in HIDDEN_FROM[visitor])
        kept["residents"] = everything_under(Resident.objects.filter(pk__in=barred))
    if disclosure and SECRET in HIDDEN_FROM[visitor]:
        kept["disclosure"] = everything_under(Turn.objects.filter(restricted=True))
        kept["its alert"] = Alert.objects.get(pk=world.secret.alert.pk).resolved_at
    return kept


@pytest.mark.parametrize("visitor", HIDDEN_FROM)
def test_no_route_shows_or_changes_what_is_out_of_scope(world, visitor):
    client, faults, ordinary = world.client(visitor), [], set(addresses(world.ours))
    before = out_of_reach(visitor, world, disclosure=True)
    for method, address, rows in requests_by(visitor, world):
        # A change to the resident as a whole, such as ticking off their handover, may touch any of their turns.
        disclosure = rows is world.secret and address not in ordinary
        with undone(client) as written:
            response = send(client, method, address, rows)
            text = shown(response)
            faults += [f"{method} {address} shows {marker}" for marker in HIDDEN_FROM[visitor] if marker in text]
            if visitor == "station" and address.endswith("/stop-station/"):
                written.discard("caregivers_station")
            if written and visitor in ("nobody", "station"):
                faults.append(f"{method} {address} writes to {written}")
            elif written:
                after = out_of_reach(visitor, world, disclosure)
                faults += [f"{method} {address} changes {what}" for what in after if after[what] != before[what]]
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("visitor", ["carer", "curator"])
def test_no_filter_widens_the_scope(world, visitor):
    client, resident = world.client(visitor), world.theirs.resident
    for address in set(addresses(world.theirs)) & set(addresses(world.ours)):
        query = {"resident": naming(world.theirs, address)["resident"], "unit": resident.unit_id, "q": THEIRS[:4]}
        look_up = {"term": THEIRS[:4], "app_label": "companion", "model_name": "note", "field_name": "resident"}
        assert THEIRS not in shown(client.get(address, query | look_up)), address


def test_the_walk_sees_and_changes_things_where_that_is_allowed(world):
    """Otherwise the tests above would pass on a broken walk."""
    client, shows, changes = world.client("safeguarding_lead"), [], []
    theirs = Resident.objects.filter(pk=world.theirs.resident.pk)
    before = everything_under(theirs)
    for address in set(addresses(world.theirs)) - set(addresses(world.ours)):
        with undone(client) as written:
            shows += [address] * (THEIRS in shown(client.get(address)))
            send(client, "post", address, world.theirs)
            changes += [address] * bool(written and everything_under(theirs) != before)
    assert len(shows) >= 20
    assert len(changes) >= 20
    assert SECRET in shown(client.get(fill("/portal/residents/conversations/<pk>/", world.secret)))


def test_a_route_with_an_unknown_argument_fails_the_walk():
    with pytest.raises(AssertionError, match="add a line to ARGUMENTS"):
        fill("/portal/teapots/<int:pk>/", None)


def test_no_socket_shows_what_is_out_of_scope(site):
    world, heard = World(), dict.fromkeys(HIDDEN_FROM, "")
    paths = [fill(simplify_regex(pattern), world.theirs) for pattern in SOCKETS if pattern]
    for visitor in HIDDEN_FROM:
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in world.client(visitor).cookies.items())
        ways_in = [{"headers": {"Cookie": cookies}, "origin": site.url}]
        if visitor in world.staff:
            ways_in.append({"token": make_api_token(user=world.staff[visitor])})
        heard[visitor] = " ".join(first_words(site, path, way) for path in paths for way in ways_in)
    assert [(visitor, m) for visitor, hidden in HIDDEN_FROM.items() for m in hidden if m in heard[visitor]] == []
    assert OURS in heard["carer"]
    assert OURS in heard["tablet"]
    assert SECRET in heard["safeguarding_lead"]


def first_words(site, path, way_in):
    """What a socket says up to its first account of things, or until it refuses."""
    try:
        line = site.open(path, **way_in)
    except InvalidStatus:
        return ""
    with contextlib.suppress(ConnectionClosed, TimeoutError):
        line.send(type="sync")
        # A tablet's status and circle may come before the conversation does.
        preamble = ("error", "status", "circle") if path == "/ws/chat/" else ("error",)
        while not line.frames or json.loads(line.frames[-1])["type"] in preamble:
            line.frames.append(line.socket.recv(PATIENCE))
        while True:
            line.frames.append(line.socket.recv(0.05))
    line.socket.close()
    return " ".join(line.frames).lower()
