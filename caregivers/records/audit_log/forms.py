from datetime import date, datetime, time
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.utils import timezone

from caregivers.models import AuditEntry, User
from companion.models import Resident


def _day(label: str) -> forms.DateField:
    limits = [MinValueValidator(date(2000, 1, 1)), MaxValueValidator(date(2999, 12, 31))]
    return forms.DateField(label=label, required=False, validators=limits, widget=forms.DateInput({"type": "date"}))


class AuditFilter(forms.Form):
    person = forms.ModelChoiceField(User.objects.all(), required=False, empty_label="Anyone")
    resident = forms.ModelChoiceField(Resident.objects.all(), required=False, empty_label="Any or none")
    kind = forms.ChoiceField(choices=[("", "Any"), *AuditEntry.Kind.choices], required=False)
    since = _day("From")
    until = _day("To")

    def clean(self) -> dict[str, Any]:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "This is before the first day.")
        return self.cleaned_data

    def narrow(self, entries: QuerySet[AuditEntry]) -> QuerySet[AuditEntry]:
        """Both days count in full, by the home's clock."""
        if not self.is_valid():
            return entries.none()
        given, zone = self.cleaned_data, timezone.get_current_timezone()
        wanted = {
            "actor": given["person"],
            "resident": given["resident"],
            "kind": given["kind"],
            "at__gte": given["since"] and datetime.combine(given["since"], time.min, zone),
            "at__lte": given["until"] and datetime.combine(given["until"], time.max, zone),
        }
        return entries.filter(**{lookup: value for lookup, value in wanted.items() if value})
