"""Who sees what. Pages, sockets, the API and the admin all reach residents' data through these queries."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from caregivers.models import Role, User
from companion.models import Alert, Conversation, Resident, Turn
from moderator.models import Circle, Member


def residents_for(user: User) -> QuerySet[Resident]:
    if not user.gives_care:
        return Resident.objects.none()
    return Resident.objects.all() if user.is_senior else Resident.objects.filter(unit__staff=user)


def handles_safeguarding(user: User) -> bool:
    """The safeguarding leads or, in a home with none, the managers."""
    if user.is_manager:
        return not User.objects.filter(role=Role.SAFEGUARDING_LEAD, is_active=True).exists()
    return user.is_active and user.role == Role.SAFEGUARDING_LEAD


def conversations_for(user: User) -> QuerySet[Conversation]:
    return Conversation.objects.filter(resident__in=residents_for(user))


def turns_for(user: User) -> QuerySet[Turn]:
    turns = Turn.objects.filter(resident__in=residents_for(user))
    return turns if handles_safeguarding(user) else turns.filter(restricted=False)


def has_readable_turn(user: User) -> Exists:
    """For rows with a `turn`. With `turn__in`, SQLite would first list every turn in the home."""
    return Exists(turns_for(user).filter(pk=OuterRef("turn")))


def circles_for(user: User) -> QuerySet[Circle]:
    """Those in which they may see every member."""
    if not user.gives_care:
        return Circle.objects.none()
    others = Member.objects.filter(circle=OuterRef("pk")).exclude(resident__in=residents_for(user))
    return Circle.objects.filter(~Exists(others))


def alerts_for(user: User) -> QuerySet[Alert]:
    """Their residents' alerts, and any open one that is everyone's or that they have answered."""
    if not user.gives_care:
        return Alert.objects.none()
    theirs = Q(resident__in=residents_for(user))
    return Alert.objects.filter(theirs | (Q(resolved_at=None) & (is_everyones() | Q(responder=user))))


def is_everyones() -> Q:
    """An alert that went unanswered, or whose unit has no carer."""
    carers = User.objects.filter(is_active=True, role=Role.CARER, units=OuterRef("resident__unit"))
    return Q(reach=Alert.Reach.EVERYONE) | Q(~Exists(carers))


def may_resolve(user: User, alert: Alert) -> bool:
    return not alert.is_safeguarding or handles_safeguarding(user)
