import json
from datetime import timedelta

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from caregivers.models import Role
from caregivers.models.screening import MissedTurn
from companion.alerts.actions import resolve
from companion.models import Alert, TriggerPhrase, Turn
from tests.factories import StaffFactory, TurnFactory, call_for_help

ODD_WORDS = "The marmalade is on the piano"


def cases(client):
    return [
        (case.turn.text, case.expected, case.passes) for case, _ in client.get(reverse("screen_cases")).context["cases"]
    ]


def mark(client, turn, category="toilet", **buttons):
    return client.post(reverse("mark_missed", args=[turn.pk]), {"category": category, **buttons})


def call_false(alert, actor):
    resolve(alert=alert, actor=actor, outcome="false_alarm")


def test_a_false_alarm_becomes_a_case_and_does_not_weaken_the_screen(client, nurse, resident):
    client.post(reverse("resolve_alert", args=[call_for_help(resident).pk]), {"outcome": "false_alarm"})
    resolve(alert=call_for_help(resident, "chest", "My chest hurts"), actor=nurse, outcome="helped")
    assert cases(client) == [("I have fallen", None, False)]


def test_a_false_alarm_that_is_no_longer_raised_passes(client, nurse, resident):
    call_false(call_for_help(resident, text="Good morning"), nurse)
    assert cases(client) == [("Good morning", None, True)]


def test_the_help_button_is_no_case(client, nurse, resident):
    call_false(call_for_help(resident, "help", "Help"), nurse)
    resident.turns.update(pressed_help=True)
    assert cases(client) == []
    assert mark(client, resident.turns.get()).status_code == 404


def test_a_case_is_heard_after_what_came_before_it(client, nurse, resident):
    for minutes in (2, 1):
        TurnFactory(resident=resident, distress=0.8, at=timezone.now() - timedelta(minutes=minutes))
    mark(client, TurnFactory(resident=resident, text="I feel so worried"), "distress")
    assert cases(client) == [("I feel so worried", "distress", True)]


def test_a_missed_call_fails_until_a_phrase_mends_it(client, nurse, resident):
    mark(client, TurnFactory(resident=resident, text=ODD_WORDS))
    assert cases(client) == [(ODD_WORDS, "toilet", False)]
    assert not Alert.objects.exists()
    TriggerPhrase.objects.create(phrase="marmalade is on the piano", category="toilet")
    assert cases(client) == [(ODD_WORDS, "toilet", True)]


def test_the_alert_can_be_raised_now_and_the_later_word_stands(client, nurse, resident):
    turn = TurnFactory(resident=resident, text=ODD_WORDS)
    mark(client, turn, "fall", raise_now="")
    alert = Alert.objects.get(tier="immediate", category="fall", events__turn=turn)
    call_false(alert, nurse)
    assert cases(client) == [(ODD_WORDS, None, True)]
    mark(client, turn, "fall")
    assert cases(client) == [(ODD_WORDS, "fall", False)]


def test_a_missed_disclosure_is_restricted_and_always_raised(client, nurse, resident):
    turn = TurnFactory(resident=resident, text=ODD_WORDS)
    TurnFactory(resident=resident, speaker="clara", reply_to=turn)
    mark(client, turn, "abuse")
    assert Alert.objects.get().category == "abuse"
    assert not Turn.objects.filter(restricted=False).exists()
    assert cases(client) == []
    client.force_login(StaffFactory(role=Role.SAFEGUARDING_LEAD))
    assert cases(client) == [(ODD_WORDS, "abuse", False)]


def test_a_carer_is_kept_to_their_units_and_cannot_remove_cases(client, nurse, resident):
    turn = TurnFactory(resident=resident)
    mark(client, turn)
    client.force_login(StaffFactory())
    assert cases(client) == []
    assert mark(client, turn).status_code == 404
    assert client.post(reverse("retire_case", args=[turn.pk])).status_code == 403


def test_a_case_goes_when_removed_and_with_its_resident(client, nurse, resident):
    turn = TurnFactory(resident=resident)
    mark(client, turn)
    client.post(reverse("retire_case", args=[turn.pk]))
    assert cases(client) == []
    resident.delete()
    assert not MissedTurn.objects.exists()


def test_a_category_that_calls_nobody_is_refused(client, nurse, resident):
    assert "category" in mark(client, TurnFactory(resident=resident), "grief").context["form"].errors


def test_the_command_fails_with_a_case_and_prints_no_restricted_words(nurse, resident, capsys):
    call_false(call_for_help(resident, text="Good morning"), nurse)
    call_command("screen_cases")
    passing = capsys.readouterr().out
    assert "passes all 1" in passing
    assert "morning" not in passing
    call_false(call_for_help(resident, "abuse", "The carer hit me"), nurse)
    with pytest.raises(CommandError, match="fails 1 of 2"):
        call_command("screen_cases", "--json", "--words")
    rows = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(row["passes"], row["text"]) for row in rows] == [(False, None), (True, "Good morning")]
