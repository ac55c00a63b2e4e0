import pytest
from django.urls import reverse

from caregivers.models import AuditEntry, Role
from caregivers.models.flags import Flag
from caregivers.review.transcripts.reasons import reasons_for
from companion.models import BankEntry, Turn
from tests.factories import StaffFactory, TurnFactory


def exchange(resident, said="I feel <b>lost</b>", restricted=False, **reply):
    turn = TurnFactory(resident=resident, text=said, restricted=restricted)
    place = {"resident": resident, "conversation": turn.conversation, "restricted": restricted}
    return TurnFactory(speaker="clara", text="I am here.", reply_to=turn, **place, **reply)


def test_a_transcript_is_escaped_audited_and_links_to_marking_a_miss(client, carer, resident):
    reply = exchange(resident)
    page = client.get(reverse("transcript", args=[reply.conversation_id])).text
    assert "I feel &lt;b&gt;lost" in page
    assert reverse("mark_missed", args=[reply.reply_to_id]) in page
    assert AuditEntry.objects.filter(what="transcript", resident=resident, actor=carer).count() == 1


def test_other_speakers_are_not_called_clara_or_the_resident(client, carer, resident):
    turn = TurnFactory(resident=resident, speaker="moderator")
    page = client.get(reverse("transcript", args=[turn.conversation_id])).text
    assert "Moderator, " in page


def test_a_flagged_answer_points_to_the_residents_answers(client, nurse, resident):
    reply = exchange(resident, source="bank", entry_key="answer:1", trace={"knowledge": {"kind": "answer", "id": 1}})
    flag = Flag.objects.create(turn=reply, reason="untrue")
    assert reverse("answers", args=[resident.pk]) in client.get(reverse("review_flag", args=[flag.pk])).text


def test_a_disclosure_is_in_no_list_search_transcript_or_flag(client, nurse, resident):
    lead = StaffFactory(role=Role.SAFEGUARDING_LEAD)
    reply = exchange(resident, "He hit me", restricted=True)
    flag = Flag.objects.create(turn=reply, reason="unsafe")
    pages = [("transcript", reply.conversation_id), ("flag_reply", reply.pk), ("review_flag", flag.pk)]
    for user, status, rows in [(nurse, 404, 0), (lead, 200, 1)]:
        client.force_login(user)
        assert {client.get(reverse(name, args=[pk])).status_code for name, pk in pages} == {status}
        assert len(client.get(reverse("conversations", args=[resident.pk]), {"q": "hit"}).context["page_obj"]) == rows
        assert len(client.get(reverse("flags")).context["page_obj"]) == rows


def test_a_flag_goes_to_a_senior_who_is_pointed_to_the_entry(client, carer, resident):
    entry = BankEntry.objects.create(key="here", intent="reassurance", text="I am here.")
    reply = exchange(resident, source="bank", entry_key="here")
    flagging = reverse("flag_reply", args=[reply.pk])
    assert "Say what was wrong" in client.post(flagging, {"reason": "other"}).text
    for _ in range(2):
        assert client.post(flagging, {"reason": "upsetting"}).url.endswith(f"#turn-{reply.pk}")
    review = reverse("review_flag", args=[Flag.objects.get().pk])
    assert client.get(review).status_code == 403

    client.force_login(StaffFactory(role=Role.MANAGER))
    assert reverse("admin:companion_bankentry_change", args=[entry.pk]) in client.get(review).text
    client.post(review, {"outcome": "Reworded it"})
    assert "already been reviewed" in client.post(review, {"outcome": "Left it"}).text
    assert "Reworded it" in client.get(reverse("transcript", args=[reply.conversation_id])).text


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ({}, "No reasons were recorded"),
        ({"trace": {"emotion": "sad", "trend": "rising"}}, "They sounded sad. Their distress had been rising."),
        ({"trace": {"risk": {"tier": "immediate", "category": "help", "layer": "button"}}}, "the Help button"),
        ({"trace": {"rejected": [{"text": "Take two", "reason": "gives medical advice"}]}}, "gives medical advice"),
        ({"intent": "reassurance", "subtype": "lost_object"}, "needing reassurance (lost object)"),
        ({"source": "bank", "trace": {"knowledge": {"kind": "answer"}}}, "an answer that staff approved"),
        ({"trace": {"risk": {"tier": "soon", "category": "pain", "layer": "model"}}}, "the meaning of their words"),
        ({"trace": {"risk": {"tier": "soon", "category": "pain", "layer": "classifier"}}}, "meaning of their words"),
        ({"trace": {"risk": {"tier": "none", "layer": "model", "rule": "remembered"}}}, "a memory of long ago"),
        ({"repeats": 2}, "much the same twice"),
    ],
)
def test_reasons_are_plain_words(reply, words):
    assert words in " ".join(reasons_for(Turn(**reply)))
