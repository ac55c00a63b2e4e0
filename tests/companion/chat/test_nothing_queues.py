"""A call for help is heard whatever is ahead of it, and whatever is odd about its frame."""

import asyncio
import json
import threading
from contextlib import contextmanager
from datetime import timedelta

import pytest
from django.db import OperationalError, transaction
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

from caregivers.accounts import sockets
from caregivers.accounts.actions import make_api_token
from companion.chat import remembered, screening, turns, unsaved_calls
from companion.chat.frames import read_message
from companion.core.risk.rules import plain_emergency
from companion.core.tiers import Risk
from companion.devices.actions import add_device, revoke_device
from companion.models import Alert, Device, Resident, Turn
from companion.runtime import nudges, threads
from companion.runtime.frames import read_frame
from companion.runtime.sockets import Handshake
from moderator.core.moves import FacilitatorRequest
from moderator.core.vocabulary import Role
from moderator.models import Circle
from moderator.relaying import Relayed, next_line
from tests.factories import ResidentFactory, StaffFactory, TurnFactory
from tests.live import PATIENCE, eventually
from tests.moderator.sitting import Sitting

FALL = "I have fallen and I can't get up"
UNUSUAL = "I have ended up under the sink and cannot shift myself"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(unsaved_calls, "SOUND_AFTER_SECONDS", 0.2)
    monkeypatch.setattr(unsaved_calls, "REPEAT_SECONDS", 0.2)


@pytest.fixture
def resident(site):
    return ResidentFactory()


def said():
    return list(Turn.objects.filter(speaker="resident").order_by("pk").values_list("text", flat=True))


@contextmanager
def writes_held_up():
    """SQLite takes its write lock as a transaction begins. PostgreSQL waits for the residents' rows."""
    with transaction.atomic():
        list(Resident.objects.select_for_update())
        yield


@contextmanager
def database_away(monkeypatch):
    def refuse(work):
        raise OperationalError("the database is away")

    with monkeypatch.context() as patch:
        patch.setattr(threads.DatabaseThreads, "_run", staticmethod(refuse))
        yield


def test_an_emergency_in_unusual_words_passes_a_full_queue_by_every_route(site):
    assert plain_emergency(UNUSUAL) is None
    sitting, alone, busy = Sitting(), ResidentFactory(), threading.Event()
    circle = site.run(sitting.start)
    relayed = [Relayed(Role.RESIDENT, sitting.arthur.name, text, n) for n, text in enumerate(["Good morning", UNUSUAL])]
    try:
        for _ in range(2):
            asyncio.run_coroutine_threadsafe(threads.run_turn_step(busy.wait, PATIENCE * 3), site.loop)
        assert site.tablet(alone).ask(UNUSUAL)["urgent"]
        member = site.tablet(sitting.margaret)
        member.send(type="message", id="call", text=UNUSUAL, circle=circle.pk)
        member.wait_for("received")
        circle = Circle.objects.select_related("theme", "conversation").get()
        asyncio.run_coroutine_threadsafe(next_line(circle, relayed, FacilitatorRequest()), site.loop).result(PATIENCE)
    finally:
        busy.set()

    assert {alert.resident for alert in Alert.objects.all()} == {alone, sitting.margaret, sitting.arthur}


def test_of_messages_that_arrive_together_the_most_worrying_is_screened_first(monkeypatch):
    screened, busy = [], threading.Event()
    monkeypatch.setattr(screening, "_screen", lambda text, situation: screened.append(text) or Risk())

    async def arrive_together():
        screening._thread.submit(busy.wait, PATIENCE)
        texts = ("What a lovely morning", UNUSUAL, "I like roses")
        waiting = [asyncio.create_task(screening.screen_on_arrival(text, None)) for text in texts]
        await asyncio.sleep(0)
        busy.set()
        await asyncio.gather(*waiting)

    thread = threading.Thread(target=lambda: asyncio.run(arrive_together()))
    thread.start()
    thread.join(PATIENCE)
    assert (len(screened), screened[0]) == (3, UNUSUAL)


def test_while_writes_are_held_up_calls_sound_and_are_then_stored_once(site, resident):
    latecomer = ResidentFactory(room="9")
    token = add_device(resident=latecomer, name="Tablet")
    board, tablet = site.board(StaffFactory()), site.tablet(resident)

    with writes_held_up():
        tablet.say("Hello", id="hello")
        tablet.send(type="help", id="help")
        unsaved = board.wait_for("unsaved", id="help")
        assert (unsaved["place"], unsaved["tier"]) == (resident.place, "immediate")
        assert tablet.wait_for("status")["call"]["status"] == "unreached"
        late = site.open("/ws/chat/", token)
        late.say(FALL, id="fall")
        assert board.wait_for("unsaved", id="fall")["place"] == latecomer.place
        late.socket.close()

    tablet.wait_for("received", id="hello")
    assert tablet.wait_for("reply", to="help")["urgent"]
    eventually(lambda: sorted(said()) == sorted(["Hello", "Help", FALL]))
    assert not [frame for frame in tablet.frames if frame.get("to") == "hello"]


def test_with_the_database_away_known_screens_get_in_and_the_call_is_kept(site, monkeypatch):
    sitting, lost = Sitting(), ResidentFactory()
    circle = site.run(sitting.start)
    Circle.objects.update(place="The blue lounge")
    token, revoked = (add_device(resident=whose, name="Tablet") for whose in (sitting.margaret, lost))
    staff_token = make_api_token(user=StaffFactory())
    eventually(lambda: remembered.tablet_with(revoked) and sockets.is_staff_screen(Handshake(staff_token, {})))
    site.run(revoke_device, device=lost.devices.get(), actor=None)
    eventually(
        lambda: (
            not remembered.tablet_with(revoked) and remembered.tablet_with(token).place(circle.pk) == "The blue lounge"
        )
    )

    with database_away(monkeypatch):
        tablet = site.open("/ws/chat/", token)
        tablet.send(type="sync")
        tablet.send(type="message", id="fall", text=FALL, circle=circle.pk)
        assert "could not pass that on" in tablet.wait_for("error")["message"]
        assert tablet.wait_for("status")["call"]["status"] == "unreached"
        assert site.open("/ws/board/", staff_token).wait_for("unsaved")["place"] == "The blue lounge"
        for path, stranger in (("/ws/chat/", revoked), ("/ws/board/", token)):
            with pytest.raises(ConnectionClosed) as closed:
                site.open(path, stranger).wait_for("unsaved")
            assert closed.value.rcvd.code == 1013

    # The tablet has not sent it again.
    assert eventually(Alert.objects.first).category == "fall"
    tablet.wait_for("state")
    assert said() == [FALL]


def test_a_call_under_a_used_id_is_stored_and_a_resend_is_not(site, resident):
    tablet = site.tablet(resident)
    for text in ("Hello", FALL, FALL, "Good evening"):
        reply = tablet.wait_for("reply", to=tablet.say(text, id="same"))
        assert reply["urgent"] == (text == FALL)
    tablet.send(type="help", id="same")
    tablet.wait_for("reply", urgent=True)

    assert said() == ["Hello", FALL, "Help"]


def test_no_odd_field_or_size_drops_a_call(site, resident):
    tablet = site.tablet(resident)
    fields = [f'"circle": {value}' for value in (2**63, -1, "9" * 5000, "1e999", "[]", '"x"')]
    fields += [f'"age_ms": {value}' for value in ("NaN", "9" * 400, "-5", "{}")]
    fields += [f'"extra": "{"x" * 200_000}"', f'"extra": {"[" * 5000}"]"{"]" * 5000}']
    frames = [f'{{"type": "help", "id": "{n}", {field}}}' for n, field in enumerate(fields)]
    frames += [json.dumps({"type": "message", "id": id, "text": FALL}) for id in (None, 7, "x" * 500, "\ud800", [1])]
    frames += [json.dumps({"type": "message", "id": "long", "text": f"{FALL}. {'la ' * 30_000}"}).encode()]
    for frame in frames:
        tablet.socket.send(frame)
        tablet.wait_for("received")
    tablet.say(FALL, id=7)
    tablet.wait_for("received", id=7)

    assert len(said()) == len(frames)
    assert FALL in said()[-1]


@pytest.mark.parametrize(
    ("age_ms", "age"),
    [(90_000, 90), ("90000", 90), (10**30, turns.OLDEST_MESSAGE.total_seconds()), (-1, 0), (True, 0), (None, 0)],
)
def test_an_age_is_read_leniently(age_ms, age):
    message = read_message(read_frame(json.dumps({"type": "help", "id": "a", "age_ms": age_ms}))).message
    now = timezone.now()
    assert (now - (message.said_at or now)).total_seconds() == pytest.approx(age, abs=PATIENCE)


def test_words_said_offline_keep_their_time_but_are_limited_by_arrival(site, resident):
    tablet, now = site.tablet(resident), timezone.now()
    TurnFactory.create_batch(
        turns.MESSAGES_A_MINUTE - 1, resident=resident, at=now - timedelta(hours=5), received_at=now
    )
    for id in ("taken", "refused"):
        tablet.send(type="message", id=id, text="Hello", age_ms=600_000)

    assert "too many" in tablet.wait_for("error", id="refused")["message"]
    turn = Turn.objects.get(message_id="taken")
    assert (turn.received_at - turn.at).total_seconds() == pytest.approx(600, abs=PATIENCE)


def test_a_tablet_whose_record_was_merged_is_told_to_reconnect(site, resident):
    tablet = site.tablet(resident)
    Device.objects.update(resident=ResidentFactory())
    site.run(nudges.nudge, group=nudges.resident_group(resident.pk))

    with pytest.raises(ConnectionClosed) as closed:
        tablet.wait_for("reply")
    assert closed.value.rcvd.code == 1013
