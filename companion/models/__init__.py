from companion.models import knowledge  # noqa: F401 - registers their tables
from companion.models.alerts import Alert, AlertEvent, Check
from companion.models.bank import BankEntry
from companion.models.conversations import Conversation, Turn
from companion.models.devices import Device, PairingCode, PairingFailure
from companion.models.home import Home, TriggerPhrase, Unit
from companion.models.residents import AvoidedTopic, ComfortTopic, KeyPerson, Note, Resident
from companion.models.tallies import Tally

__all__ = [
    "Alert",
    "AlertEvent",
    "AvoidedTopic",
    "BankEntry",
    "Check",
    "ComfortTopic",
    "Conversation",
    "Device",
    "Home",
    "KeyPerson",
    "Note",
    "PairingCode",
    "PairingFailure",
    "Resident",
    "Tally",
    "TriggerPhrase",
    "Turn",
    "Unit",
]
