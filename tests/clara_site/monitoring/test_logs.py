import json
import logging

import pytest
from django.db import OperationalError

from clara_site.monitoring.logs import QUIET_SECONDS, DiscreetFormatter, JsonFormatter, Repeats

PRIVATE = "he hit me"


def record_of(error=None, **fields):
    try:
        raise error or ValueError(PRIVATE)
    except Exception as raised:
        details = {
            "levelno": logging.ERROR,
            "levelname": "ERROR",
            "exc_info": (type(raised), raised, raised.__traceback__),
        }
    return logging.makeLogRecord({"msg": "It failed\nbadly", **details, **fields})


@pytest.mark.parametrize("formatter", [JsonFormatter(), DiscreetFormatter()])
def test_an_error_is_placed_and_named_but_not_quoted(formatter):
    line = formatter.format(record_of(request=PRIVATE))
    assert "ValueError" in line
    assert "record_of" in line
    assert PRIVATE not in line

    line = formatter.format(record_of(OperationalError(f"disk is full\nLINE 1: VALUES ('{PRIVATE}')")))
    assert "disk is full" in line
    assert PRIVATE not in line


def test_a_record_is_one_line_of_json_with_its_fields():
    line = JsonFormatter().format(record_of(event="delivery_failed", alert=7))

    assert "\n" not in line
    assert {"level": "error", "event": "delivery_failed", "alert": 7}.items() <= json.loads(line).items()


def test_a_repeated_fault_is_held_back_and_counted():
    repeats = Repeats()
    records = [record_of(created=100 + second) for second in (0, 1, 2, QUIET_SECONDS)]

    assert [repeats.filter(record) for record in records] == [True, False, False, True]
    assert records[-1].repeats == 2
    assert repeats.filter(record_of(OSError(), created=100 + QUIET_SECONDS))
