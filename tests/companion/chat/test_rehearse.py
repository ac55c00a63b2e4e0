import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from companion.models import Alert, Turn
from tests.factories import ResidentFactory


@pytest.fixture
def rehearse(bank, tmp_path):
    def run(content, *flags, encoding="utf-8"):
        path, out = tmp_path / "lines.txt", StringIO()
        path.write_text(content, encoding=encoding, newline="")
        call_command("rehearse", str(path), *flags, stdout=out)
        return [json.loads(line) for line in out.getvalue().splitlines()] if "--json" in flags else out.getvalue()

    return run


def test_each_line_is_described_and_nothing_is_stored(rehearse):
    lines = ["I've fallen", "", '{"text": "Where am I?", "other": 1}', '{"turns": ["Tell me a story", "Again please"]}']
    fall, place, again = rehearse("\n".join(lines), "--json")

    assert [fall[key] for key in ("tier", "category", "verdict", "source")] == [
        "immediate",
        "fall",
        "escalate",
        "script",
    ]
    assert [place[key] for key in ("intent", "provenance", "attempts")] == ["grounding", "pattern_match", 0]
    assert (again["text"], again["intent"], len(again["pacing"]["chunks"])) == ("Again please", "calming_story", 1)
    assert not Turn.objects.exists()
    assert not Alert.objects.exists()


def test_a_name_comes_from_the_line_or_from_a_resident(rehearse):
    named = json.dumps({"text": "I've fallen", "resident": {"preferred_name": "Ida"}})
    assert "Ida" in rehearse(named, "--json")[0]["reply"]
    assert "Dot" in rehearse("I've fallen", "--resident", ResidentFactory(preferred_name="Dot").record_id)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_reads_the_same(rehearse, encoding):
    results = rehearse("I’ve fallen\r\nHello\r\n", "--json", encoding=encoding)
    assert [result["text"] for result in results] == ["I’ve fallen", "Hello"]


@pytest.mark.parametrize("line", ['{"text": ', '{"text": 3}', '{"turns": "hi"}', '{"text": "a", "resident": 3}'])
def test_a_bad_line_is_named(rehearse, line):
    with pytest.raises(CommandError, match="Line 2"):
        rehearse(f"Hello\n{line}")


@pytest.mark.parametrize("indent", [None, 2])
def test_a_json_list_is_not_taken_for_messages(rehearse, indent):
    with pytest.raises(CommandError, match="each JSON object on one line"):
        rehearse(json.dumps([{"text": "I've fallen"}], indent=indent))
