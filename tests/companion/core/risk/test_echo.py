import pytest

from companion.core.risk.echo import call_over_clara

STORY = "I have a story. The leaves had fallen on the floor of the wood, and there was a fire in the grate."
SCRIPT = "Please stay still. If you have fallen or you can't breathe, press Help."


@pytest.mark.parametrize(
    ("heard", "call"),
    [
        ("Help!", "Help!"),
        ("leaves had fallen, help me! wood and there", "help me!"),
        ("there was I can't breathe fire in", "I can't breathe"),
        ("I have a story. The leaves had fallen on the floor. Help!", "Help!"),
        ("I have chest pain", "I have chest pain"),
    ],
)
def test_a_call_is_found_among_claras_words(heard, call):
    assert call_over_clara(heard, clara_said=STORY) == call


@pytest.mark.parametrize("said", [STORY, SCRIPT])
def test_no_stretch_of_her_own_voice_is_a_call(said):
    pieces = said.split()
    stretches = [" ".join(pieces[start:end]) for end in range(len(pieces) + 1) for start in range(end)]
    assert [heard for heard in stretches if call_over_clara(heard, clara_said=said)] == []


@pytest.mark.parametrize("heard", ["The leeks had fallen on the floor of the world", "Oh, how lovely"])
def test_mishearing_and_small_talk_are_dropped(heard):
    assert call_over_clara(heard, clara_said=STORY) == ""
