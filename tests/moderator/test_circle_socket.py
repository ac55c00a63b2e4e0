import json
import uuid

import pytest

from companion.models import Alert, Turn
from moderator.actions import end_circle
from moderator.models import Line
from tests.factories import ResidentFactory
from tests.fakes.messages_api import HANG, MessagesAPI
from tests.moderator.sitting import BREAD, Sitting


@pytest.fixture
def sitting(site):
    return Sitting()


def say(tablet, circle, text, id=None):
    id = id or str(uuid.uuid4())
    tablet.send(type="message", id=id, text=text, circle=circle.pk)
    return tablet.wait_for("received", id=id)


def lines_when(tablet, wanted):
    def holds(frame):
        return frame["circle"] and wanted(frame["circle"].get("lines", []))

    return tablet.wait_for("circle", holds)["circle"]["lines"]


def answered(text):
    return lambda lines: any(line["text"] == text for line in lines) and lines[-1]["speaker"] == "moderator"


def test_an_emergency_is_private_and_no_score_or_note_reaches_a_tablet(site, sitting):
    sitting.margaret.notes.create(text="Her zither is private", for_clara=True)
    sitting.margaret.comfort_topics.create(topic="zithers")
    circle = site.run(sitting.start)
    margaret, arthur = site.tablet(sitting.margaret), site.tablet(sitting.arthur)
    say(margaret, circle, BREAD)
    say(margaret, circle, "I have a pain in my chest")

    assert margaret.wait_for("reply")["urgent"]
    lines_when(margaret, lambda lines: any(line["speaker"] == "private" for line in lines))
    assert (Alert.objects.get().resident, Alert.objects.get().category) == (sitting.margaret, "chest")

    site.run(end_circle, circle=circle)
    arthur.wait_for("circle", lambda frame: frame["circle"]["state"] == "ended")
    margaret.wait_for("circle", lambda frame: frame["circle"]["state"] == "ended")
    assert Line.objects.filter(move__strategy="safety").exists()
    assert BREAD in json.dumps(arthur.frames)
    assert "chest" not in json.dumps(arthur.frames)
    everything = json.dumps(arthur.frames + margaret.frames).lower()
    assert not [word for word in ("zither", "engagement", "reasoning", "strategy", "hook") if word in everything]


def test_a_line_resent_from_a_dropped_tablet_is_said_once(site, sitting):
    circle = site.run(sitting.start)
    say(site.tablet(sitting.margaret), circle, BREAD, id="once")
    again = site.tablet(sitting.margaret)
    say(again, circle, BREAD, id="once")

    assert [line["text"] for line in lines_when(again, answered(BREAD))].count(BREAD) == 1


def test_a_hung_model_does_not_stall_the_circle(site, sitting, settings):
    with MessagesAPI(HANG) as model:
        settings.CLARA_LLM_BASE_URL, settings.CLARA_LLM_DEADLINE = model.url, 1
        circle = site.run(sitting.start)
        tablet = site.tablet(sitting.margaret)
        say(tablet, circle, BREAD)

        assert lines_when(tablet, answered(BREAD))[-1]["text"].endswith((".", "?"))
        assert Line.objects.get(member__isnull=False).reassessed


def test_a_stranger_cannot_join_or_speak_in_a_circle(site, sitting):
    circle = site.run(sitting.start)
    stranger = site.tablet(ResidentFactory())
    stranger.send(type="circle", step="join", id=circle.pk)
    say(stranger, circle, "Hello everyone")

    assert stranger.wait_for("reply")["text"]
    assert Turn.objects.get(text="Hello everyone").conversation != circle.conversation
    assert not [frame for frame in stranger.frames if frame["type"] == "circle"]
