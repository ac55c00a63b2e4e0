"""Who sees what. Pages, sockets, the API and the admin all reach residents' data through these queries."""

from django.db.models import Exists, OuterRef, Q, QuerySet

from caregivers.models import Role, User
from companion.alerts.queries import answers_to
from companion.core.tiers import SAFEGUARDING
from companion.models import Alert, AlertEvent, Conversation, Resident, Turn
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
    """Their residents' and circles' alerts, and the whole of any open episode that is everyone's or their own."""
    if not user.gives_care:
        return Alert.objects.none()
    if user.is_senior:
        return Alert.objects.all()
    theirs = Q(resident__in=residents_for(user)) | _in_their_circles(user)
    called_to = Q(resolved_at=None) & (is_everyones() | Q(was_answered_by(user)))
    episodes = Alert.objects.filter(called_to).exclude(is_left_for_lead()).values("resident")
    return Alert.objects.filter(theirs | called_to | Q(resolved_at=None, resident__in=episodes))


def was_answered_by(user: User) -> Exists:
    """An alert forgets its responder when it sounds again, but that person may be on the way or in the room."""
    return Exists(answers_to(OuterRef("pk")).filter(actor=user))


def has_readable_call(user: User) -> Exists:
    """For an alert's events: as `has_readable_turn`, but with what guests said in this person's circles."""
    turns = Turn.objects.filter(Q(resident__in=residents_for(user)) | _in_their_circles(user), pk=OuterRef("turn"))
    return Exists(turns if handles_safeguarding(user) else turns.filter(restricted=False))


def is_left_for_lead() -> Q:
    """A safeguarding alert that has been attended. It is no longer anyone else's business."""
    return Q(category__in=SAFEGUARDING, state=Alert.State.ATTENDED)


def is_everyones() -> Q:
    """An alert that went unanswered, whose unit has no carer, or that is no resident's."""
    carers = User.objects.filter(is_active=True, role=Role.CARER, units=OuterRef("resident__unit"))
    return Q(reach=Alert.Reach.EVERYONE) | Q(~Exists(carers))


def may_resolve(user: User, alert: Alert) -> bool:
    """Or correct its category, which could otherwise turn a disclosure into something that anyone may close."""
    return not alert.is_safeguarding or handles_safeguarding(user)


def alerts_to_undo_for(user: User) -> QuerySet[Alert]:
    """Someone who helped on another unit loses sight of the alert by resolving it, but may still take that back."""
    stepped = AlertEvent.objects.filter(alert=OuterRef("pk"), actor=user, kind=AlertEvent.Kind.RESOLVED)
    return alerts_for(user) | Alert.objects.filter(Exists(stepped))


def _in_their_circles(user: User) -> Q:
    """For alerts and turns that are no resident's."""
    return Q(resident=None, conversation__in=circles_for(user).values("conversation"))
