"""A home with two units, one of every role, and everyone else who might come to the door."""

from types import SimpleNamespace

from django.test import Client
from django.utils.http import urlsafe_base64_encode

from caregivers.accounts.actions import link_tokens, make_api_token, open_station
from caregivers.accounts.queries import STATION_COOKIE
from caregivers.assistant.models.library import Document
from caregivers.assistant.models.questions import UnansweredQuestion
from caregivers.models import Role
from caregivers.models.admission import RosterUpload
from companion.devices.actions import add_device
from companion.devices.queries import COOKIE
from companion.models import BankEntry, TriggerPhrase
from tests.access.records import OURS, SECRET, THEIRS, resident_with_everything, with_a_disclosure
from tests.factories import ChannelFactory, StaffFactory, UnitFactory

HIDDEN_FROM = {
    "nobody": [OURS, THEIRS, SECRET],
    "station": [OURS, THEIRS, SECRET],
    "tablet": [THEIRS, SECRET],
    "curator": [OURS, THEIRS, SECRET],
    "carer": [THEIRS, SECRET],
    "nurse": [SECRET],
    "manager": [SECRET],
    "safeguarding_lead": [],
}


class World:
    def __init__(self):
        our_unit, self.their_unit = UnitFactory(), UnitFactory()
        self.staff = {role: StaffFactory(role=role, units=[our_unit]) for role in Role.values}
        # With no carer of its own, the other unit's alerts would be everyone's.
        self.colleague = StaffFactory(units=[self.their_unit])
        make_api_token(user=self.colleague)
        open_station(user=self.colleague)
        self.ours = resident_with_everything(our_unit, OURS)
        self.theirs = resident_with_everything(self.their_unit, THEIRS)
        self.secret = with_a_disclosure(self.ours)
        common = {
            "colleague": self.colleague,
            "link": (
                urlsafe_base64_encode(str(self.colleague.pk).encode()),
                link_tokens.make_token(self.colleague),
            ),
            "channel": ChannelFactory(is_active=False),
            "entry": BankEntry.objects.first(),
            "phrase": TriggerPhrase.objects.create(phrase="the blue door", category="leaving"),
            "passage": Document.objects.create(name="a.md", title="Falls", state="ready").passages.create(
                position=0, text="Call the nurse."
            ),
            "unanswered": UnansweredQuestion.objects.create(text="Where are the spare batteries?"),
            "upload": RosterUpload.objects.create(
                user=self.colleague, expires_at="2999-01-01T00:00Z", headings=["Name"], rows=[[2, [THEIRS]]]
            ),
        }
        for records in (self.ours, self.theirs, self.secret):
            vars(records).update(common)
        # Another resident's rows, asked for under the address of one's own.
        self.mixed = SimpleNamespace(**vars(self.theirs) | {"resident": self.ours.resident})

    def client(self, visitor):
        client = Client()
        if visitor in self.staff:
            client.force_login(self.staff[visitor])
        elif visitor == "station":
            client.cookies[STATION_COOKIE] = open_station(user=self.staff["safeguarding_lead"])
        elif visitor == "tablet":
            client.cookies[COOKIE] = add_device(resident=self.ours.resident, name="Tablet")
        return client
