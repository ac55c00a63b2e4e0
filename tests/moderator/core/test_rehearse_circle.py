import io
import json

import pytest
from django.core.management import CommandError, call_command


@pytest.fixture
def rehearse(home, tmp_path):
    def run(*lines, flags=("--json",)):
        path, out = tmp_path / "circles.jsonl", io.StringIO()
        path.write_text("\n".join(line if isinstance(line, str) else json.dumps(line) for line in lines))
        call_command("rehearse_circle", str(path), *flags, stdout=out, stderr=io.StringIO())
        return [json.loads(line) for line in out.getvalue().splitlines()] if flags else out.getvalue()

    return run


def test_each_line_gets_the_moderators_next_words(rehearse):
    turns = [{"speaker": "A", "text": "In my garden the roses smelled sweet"}, {"speaker": "Robin", "text": "Lovely."}]
    circle = {"theme": "food", "residents": [{"name": "A"}], "companions": ["Robin"], "turns": turns}
    fallen = {"turns": [{"speaker": "B", "text": "I've fallen and I can't get up"}]}
    empty, talk, closing, risk = rehearse({}, circle, {**circle, "closing": True}, fallen)
    assert empty["strategy"] == "opening"
    assert (talk["tier"], talk["participant_turns_since_last_speak"]) == ("none", 1)
    assert (talk["hooks"][0]["type"], talk["hooks"][0]["speaker"]) == ("sensory_detail", "A")
    assert (closing["strategy"], "roses" in closing["text"]) == ("closing", True)
    assert (risk["strategy"], risk["tier"], risk["hooks"]) == ("safety", "immediate", [])


def test_people_get_a_plain_account(rehearse):
    assert "Our subject is gardens" in rehearse({"theme": "Gardening"}, flags=())


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("hello", "not valid JSON"),
        ("[]", "not a JSON object"),
        ({"turns": "hello"}, '"turns" must be a list'),
        ({"turns": [{"text": 3}]}, 'each of "turns"'),
        ({"residents": list("ABCDEFGHI")}, "up to 8 residents"),
        ({"turns": [{"text": "a"}] * 501}, "the limit is 500 turns"),
    ],
)
def test_a_bad_line_is_named(rehearse, line, cause):
    with pytest.raises(CommandError, match=f"Line 2: .*{cause}"):
        rehearse({}, line)
