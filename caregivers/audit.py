"""Writing the audit log: who read or changed what."""

from caregivers.models import AuditEntry, User
from companion.models import Resident

CONSOLE = "The console"
CLARA = "Clara"


def record(*, actor: User | str, kind: str, what: str, resident: Resident | None = None) -> None:
    """`what` names the kind of thing, such as "transcript". It must not quote or name a resident."""
    user = actor if isinstance(actor, User) else None
    AuditEntry.objects.create(actor=user, actor_name=str(actor), kind=kind, what=what[:200], resident=resident)


def changed(actor: User | str, what: str, resident: Resident | None = None) -> None:
    record(actor=actor, kind=AuditEntry.Kind.CHANGE, what=what, resident=resident)
