from hypothesis import given
from hypothesis import strategies as st

from companion.core.replies.pacing import pace
from companion.core.vocabulary import Intent

LONG = "That sounds like a very hard thing to carry about with you. I am here, and you can tell me all about it."


@given(st.sampled_from(Intent), st.floats(0, 1), st.text(max_size=200) | st.just(LONG))
def test_delays_stay_in_range_and_no_word_is_lost(intent, distress, text):
    pacing = pace(text, intent, distress)
    low, high = {Intent.CALMING_STORY: (3000, 4500), Intent.EMOTIONAL_VALIDATION: (2000, 4500)}.get(
        intent, (1500, 4000)
    )
    assert low <= pacing.initial_delay_ms <= high
    assert " ".join(chunk.text for chunk in pacing.chunks) == text
    assert all(800 <= chunk.delay_ms <= 1800 for chunk in pacing.chunks[1:])


def test_only_pieces_that_stand_alone_are_split_and_never_a_story():
    assert len(pace(LONG, Intent.REASSURANCE).chunks) == 2
    assert len(pace(LONG.replace("I am here", "But I am here"), Intent.REASSURANCE).chunks) == 1
    assert len(pace(LONG, Intent.CALMING_STORY).chunks) == 1


def test_time_spent_counts_toward_the_delay():
    whole = pace(LONG, Intent.GROUNDING).initial_delay_ms
    assert pace(LONG, Intent.GROUNDING, spent_ms=500).initial_delay_ms == whole - 500
    assert pace(LONG, Intent.GROUNDING, spent_ms=9000).initial_delay_ms == 0
