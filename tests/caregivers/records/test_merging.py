from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from caregivers.assistant.models.reports import Report
from caregivers.models import AuditEntry, Delivery, Role
from caregivers.models.deletion import Erasure
from caregivers.models.screening import BaselineChange
from caregivers.models.submissions import UnsavedForm
from caregivers.records.actions import record_leaving, record_return
from caregivers.records.erasure.actions import erase_resident
from caregivers.records.merging.actions import merge_residents
from caregivers.records.merging.rows import MergeRefusal, links_to, unique_sets
from caregivers.records.merging.rules import RULES
from companion.alerts.actions import attend
from companion.devices.actions import add_device
from companion.devices.queries import device_for
from companion.models import Alert, AlertEvent, Check, Resident, Turn
from moderator.actions import plan_circle
from moderator.core.moves import Move
from moderator.core.vocabulary import Phase, Strategy
from moderator.core.vocabulary import Role as Speaker
from moderator.models import Circle, ComfortFeedback, Theme
from tests.caregivers.records.everything import fill_every_table, related_tables
from tests.factories import (
    ChannelFactory,
    ConversationFactory,
    ResidentFactory,
    StaffFactory,
    TurnFactory,
    call_for_help,
)


@pytest.fixture
def double(home):
    return ResidentFactory(record_id="01002")


@pytest.fixture
def merge(resident, double, manager):
    def run():
        merge_residents(kept=resident, dropped=double, actor=manager)
        return Resident.objects.get(pk=resident.pk)

    return run


def test_no_row_of_any_table_is_lost(resident, double, manager, merge, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    rows = fill_every_table(double, "theirs", manager)
    merge()
    assert list(Resident.objects.all()) == [resident]
    assert [table for table in related_tables() if not table.objects.filter(pk=rows[table].pk).exists()] == []
    assert not AuditEntry.objects.filter(resident=None).exists()


def test_every_table_that_allows_a_resident_one_row_has_a_rule_for_two():
    joined = [Resident, *(table for table in RULES if table not in (Turn, Check))]
    clashing = {link.model for table in joined for link in links_to(table) if any(unique_sets(link))}
    # Deliveries are renumbered by the rule for alerts.
    assert {table for table in clashing if not table._meta.auto_created} - {*RULES, Delivery} == set()


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [("given", "refused", "refused"), ("refused", "given", "refused"), ("given", "not_recorded", "not_recorded")],
)
def test_the_more_cautious_consent_stands_and_the_other_is_kept(resident, double, merge, ours, theirs, result):
    for record, consent in ((resident, ours), (double, theirs)):
        Resident.objects.filter(pk=record.pk).update(
            consent=consent,
            outside_model_consent=consent == "given",
            consent_note=f"Said {consent}",
            consent_recorded_at=timezone.now(),
        )
    merged = merge()
    assert (merged.consent, merged.consent_note, merged.outside_model_consent) == (result, f"Said {result}", False)
    assert "Said given" in str(merged.former_records.values())
    assert f"merged resident number {double.pk}" in merged.audit_entries.get().what


def test_holds_pauses_and_needs_of_either_record_apply(resident, double, merge):
    theirs = {"legal_hold": True, "paused": True, "poor_hearing": True, "orientation": False, "preferred_name": "Peg"}
    Resident.objects.filter(pk=double.pk).update(**theirs, room="9", hands_free=True)
    merged = merge()
    assert {name: getattr(merged, name) for name in theirs} == theirs
    assert (merged.room, merged.record_id, merged.hands_free) == ("4", resident.record_id, False)


def test_an_unanswered_call_outlives_an_attended_one_with_the_history_of_both(resident, double, manager, merge):
    attended, waiting = call_for_help(resident), call_for_help(double)
    attend(alert=attended, actor=manager)
    call_for_help(double, "pain")
    channel = ChannelFactory()
    for alert in (attended, waiting):
        Delivery.objects.create(alert=alert, channel=channel, ring=1)
    steps = AlertEvent.objects.count()
    merge()
    fall = resident.alerts.get(category="fall", resolved_at=None)
    assert (fall.state, fall.next_step_at, fall.raised_at) == ("raised", waiting.next_step_at, attended.raised_at)
    assert (Alert.objects.count(), AlertEvent.objects.count(), fall.deliveries.count()) == (2, steps, 2)


def test_a_disclosure_that_no_lead_has_answered_still_awaits_one(resident, double, merge):
    for record, waiting in ((resident, False), (double, True)):
        Alert.objects.filter(pk=call_for_help(record, "abuse").pk).update(awaits_lead=waiting)
    assert merge().alerts.get().awaits_lead


def test_words_that_a_carer_has_not_yet_saved_are_kept(resident, double, manager, merge):
    theirs, ours = (reverse("notes", args=[record.pk]) for record in (double, resident))
    for number, page in ((double.pk, theirs), (None, "/portal/alerts/")):
        UnsavedForm.objects.create(author=manager, page=page, action=page, values={}, words=[], resident_number=number)
    merge()
    assert set(UnsavedForm.objects.values_list("resident_number", "action")) == {
        (resident.pk, ours),
        (None, "/portal/alerts/"),
    }


def test_two_unanswered_checks_make_the_merge_wait(resident, double, merge):
    for record in (resident, double):
        due = timezone.now() + timedelta(minutes=1)
        Check.objects.create(resident=record, turn=TurnFactory(resident=record), category="fall", due_at=due)
    with pytest.raises(MergeRefusal, match="in a minute"):
        merge()
    assert (double.turns.count(), double.former_records.count()) == (1, 0)


def test_someone_who_lives_here_by_either_record_keeps_their_tablet(resident, double, manager, merge):
    record_leaving(resident=resident, presence="discharged", actor=manager)
    token = add_device(resident=double, name="Tablet")
    merged = merge()
    assert (merged.presence, merged.left_at, merged.unit) == ("here", None, double.unit)
    assert device_for(token).resident == merged


def test_a_return_from_hospital_restores_the_tablets_of_both(resident, double, manager, merge):
    for record in (resident, double):
        add_device(resident=record, name="Tablet")
        record_leaving(resident=record, presence="hospital", actor=manager)
    assert record_return(resident=merge(), actor=manager) == 2


def test_a_death_in_one_record_only_is_settled_first(double, merge):
    Resident.objects.filter(pk=double.pk).update(presence="died")
    with pytest.raises(MergeRefusal, match="died"):
        merge()


def test_a_partly_erased_record_is_not_merged(double, merge):
    Erasure.objects.create(resident_number=double.pk)
    with pytest.raises(MergeRefusal, match="partly erased"):
        merge()


def test_erasing_a_merged_record_keeps_both_of_its_ids_off_the_roster(run, double, manager, merge):
    merged = merge()
    record_leaving(resident=merged, presence="discharged", actor=manager)
    erase_resident(resident=merged, actor=manager)
    result = run(f"Id,First,Last\n{merged.record_id},Margaret,Hale\n{double.record_id},Margaret,Hale\n")
    assert (result["created"], result["skipped"]) == (0, 2)


def test_a_circle_and_a_report_that_hold_both_records_hold_one_person(resident, double, merge):
    theme = Theme.objects.create(key="merging", title="Food")
    circle = Circle.objects.create(conversation=ConversationFactory(resident=None), theme=theme)
    report = Report.objects.create(work={"charter": {"people": [{"id": double.pk, "full_name": "Margaret Hale"}]}})
    for record, state in ((resident, "invited"), (double, "present")):
        member = circle.members.create(resident=record, state=state)
        circle.lines.create(member=member, turn=TurnFactory(resident=record, message_id="sent twice"))
        report.residents.add(record)
    move = Move(Speaker.MODERATOR, Strategy.AFFIRM, next(iter(Phase)), addressee=member.key)
    asking = circle.lines.create(move=move.as_json())
    merge()
    place = circle.members.get()
    assert (place.resident, place.state, place.lines.count()) == (resident, "present", 2)
    assert circle.lines.get(pk=asking.pk).move["addressee"] == place.key
    assert resident.reports.get().work["charter"]["people"][0]["id"] == resident.pk


@pytest.mark.parametrize("rows", ["1,Margaret,Hale,9\n2,Peggy,Hail,9\n", "2,Peggy,Hail,9\n"])
def test_the_dropped_id_does_not_come_back(run, manager, rows):
    run("Id,First,Last,Room\n1,Margaret,Hale,4\n2,Peggy,Hail,4\n")
    kept, dropped = Resident.objects.order_by("record_id")
    merge_residents(kept=kept, dropped=dropped, actor=manager)
    assert run("Id,First,Last,Room\n" + rows)["errors"] == []
    assert Resident.objects.values_list("record_id", "first_name", "room").get() == ("1", "Margaret", "9")


def test_a_manager_finds_compares_and_confirms(client, resident, double, manager):
    stranger = ResidentFactory(first_name="Tom", last_name="Ray")
    page, unlikely = (reverse("merge_residents", args=[resident.pk, other.pk]) for other in (double, stranger))
    offered = client.get(reverse("choose_merge", args=[resident.pk])).text
    assert (page in offered, unlikely in offered) == (True, False)
    assert "do not look like" in client.get(unlikely).text
    assert "Tick this" in client.post(page).text
    assert "now one" in client.post(page, {"same_person": "on"}, follow=True).text
    assert set(Resident.objects.all()) == {resident, stranger}


def test_a_nurse_cannot_merge(client, resident, double):
    client.force_login(StaffFactory(role=Role.NURSE), "django.contrib.auth.backends.ModelBackend")
    page = reverse("merge_residents", args=[resident.pk, double.pk])
    assert client.post(page, {"same_person": "on"}).status_code == 403


def test_a_flag_or_a_verdict_that_gives_way_is_kept_in_the_former_record(resident, double, manager, merge, bank):
    now, counts = timezone.now(), {"count": 9, "days": 1, "usual": 1, "usual_days": 14}
    circle = plan_circle(theme=Theme.objects.first(), residents=[resident, double], actor=manager, companions=1)
    for whose, seen_by, helped in ((resident, manager, False), (double, None, True)):
        seen = {"seen_by": seen_by, "seen_at": seen_by and now}
        whose.baseline_changes.create(kind="night", noticed_at=now, noticed_on=now.date(), **counts, **seen)
        circle.members.get(resident=whose).feedback.create(topic="roses", helped=helped)
    merge()

    assert (BaselineChange.objects.get().seen_by, ComfortFeedback.objects.get().helped) == (None, True)
    flag, verdict = resident.former_records.get().details["set_aside"]
    assert (flag["seen_by"], verdict["comfort_topic"], verdict["helped"]) == (str(manager), "roses", False)
