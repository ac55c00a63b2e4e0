import factory
from django.utils import timezone
from factory.django import DjangoModelFactory, Password

from caregivers.models import Channel, Role, User
from companion.alerts.actions import raise_alert
from companion.core.tiers import SAFEGUARDING, Category, Tier
from companion.models import Conversation, Home, Resident, Turn, Unit

PASSWORD = "a long enough password"


class HomeFactory(DjangoModelFactory):
    class Meta:
        model = Home

    id = 1
    name = "Birch House"
    time_zone = "Europe/London"
    emergency_instruction = "Call the nurse in charge."
    crisis_line = "Samaritans on 116 123"


class UnitFactory(DjangoModelFactory):
    class Meta:
        model = Unit

    name = factory.Sequence(lambda n: f"Unit {n}")


class ResidentFactory(DjangoModelFactory):
    class Meta:
        model = Resident

    record_id = factory.Sequence(lambda n: f"r-{n}")
    first_name = "Margaret"
    last_name = "Hale"
    room = "4"
    consent = Resident.Consent.GIVEN
    outside_model_consent = True
    unit = factory.SubFactory(UnitFactory)


class StaffFactory(DjangoModelFactory):
    class Meta:
        model = User
        skip_postgeneration_save = True

    username = factory.Sequence(lambda n: f"staff{n}")
    name = "Sam Okafor"
    role = Role.CARER
    password = Password(PASSWORD)

    @factory.post_generation
    def units(self, create, units):
        self.units.set(units or [])


class ConversationFactory(DjangoModelFactory):
    class Meta:
        model = Conversation

    resident = factory.SubFactory(ResidentFactory)


class TurnFactory(DjangoModelFactory):
    class Meta:
        model = Turn

    resident = factory.SubFactory(ResidentFactory)
    conversation = factory.SubFactory(ConversationFactory, resident=factory.SelfAttribute("..resident"))
    speaker = Turn.Speaker.RESIDENT
    text = "Good morning"


class ChannelFactory(DjangoModelFactory):
    class Meta:
        model = Channel

    name = factory.Sequence(lambda n: f"Pager {n}")
    address = "json://127.0.0.1:9/"


def call_for_help(resident, category="fall", text="I have fallen", now=None, tier=None):
    """An alert with the turn that raised it."""
    category, now = Category(category), now or timezone.now()
    tier = Tier(tier or category.tier)
    turn = TurnFactory(
        resident=resident, text=text, at=now, tier=tier, category=category, restricted=category in SAFEGUARDING
    )
    return raise_alert(resident=resident, category=category, tier=tier, turn=turn, now=now)
