"""Recorded speech through Chromium's fake microphone, the real speech models and the real screen."""

import pytest
from playwright.sync_api import expect

from companion.models import Alert, Turn
from companion.voice.engines.audio import decode
from tests.browser.axe import violations
from tests.browser.resident_page import lines
from tests.factories import ResidentFactory, StaffFactory
from tests.voice_models import spoken, voice_models, wav_of  # noqa: F401

pytestmark = pytest.mark.slow
TRANSCRIBED = 120_000


@pytest.fixture
def browser(launch, voice_models, tmp_path, request):  # noqa: F811
    microphone = tmp_path / "microphone.wav"
    microphone.write_bytes(wav_of([sample for part in request.param for sample in decode(spoken(part, after=2))]))
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    started = launch(*flags, f"--use-file-for-fake-audio-capture={microphone}%noloop")
    yield started
    started.close()


@pytest.mark.parametrize("browser", [["I have fallen and I cannot get up."]], indirect=True)
def test_a_spoken_fall_reaches_the_board_without_waiting_for_silence(browser, screen_of, tablet_of):
    resident = ResidentFactory(wait_seconds=20)
    board = screen_of(StaffFactory(units=[resident.unit]))
    tablet = tablet_of(resident)
    tablet.goto("/chat/")
    with tablet.expect_response("**/voice/say/", timeout=TRANSCRIBED) as script:
        tablet.get_by_role("button", name="Talk", exact=True).click()

    assert script.value.headers["content-type"] == "audio/wav"
    expect(board.get_by_role("article")).to_contain_text("fallen")
    expect(lines(tablet, "resident")).to_contain_text("fallen")
    assert Alert.objects.get().category == "fall"
    assert Turn.objects.filter(speaker="resident").count() == 1
    assert violations(tablet) == []


@pytest.mark.parametrize("browser", [["Please tell me a story.", "One about the garden."]], indirect=True)
def test_hands_free_waits_through_a_long_pause(browser, tablet_of):
    tablet = tablet_of(ResidentFactory(hands_free=True))
    tablet.goto("/chat/")
    tablet.get_by_role("heading", name="Welcome").click()

    expect(lines(tablet, "resident")).to_contain_text("garden", timeout=TRANSCRIBED)
    expect(tablet.get_by_role("button", name="Stop")).to_be_visible()
    assert "story" in Turn.objects.get(speaker="resident").text
    assert Turn.objects.get(speaker="clara").intent == "calming_story"
