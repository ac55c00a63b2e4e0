from django.db.models import Q, QuerySet

from caregivers import access
from caregivers.models import AuditEntry, Role, User

# Such entries are left out whole: a blanked line beside a resident's name would say as much.
_SAFEGUARDING = Q(what__iregex="abuse|scam|safeguard|restricted|disclos") & Q(resident__isnull=False)
_A_LEADS_ALERT = Q(actor__role=Role.SAFEGUARDING_LEAD, what__icontains="alert")


def entries_for(user: User) -> QuerySet[AuditEntry]:
    if not user.is_manager:
        return AuditEntry.objects.none()
    entries = AuditEntry.objects.select_related("resident")
    return entries if access.handles_safeguarding(user) else entries.exclude(_SAFEGUARDING).exclude(_A_LEADS_ALERT)
