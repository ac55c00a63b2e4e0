"""Choosing the period and the unit that the charts cover."""

from typing import Any

from django import forms
from django.http import QueryDict

from caregivers.models import User
from companion.models import Unit

USUAL_DAYS = 14


class PeriodForm(forms.Form):
    days = forms.TypedChoiceField(
        label="Period", choices=[(days, f"Last {days} days") for days in (7, USUAL_DAYS, 30, 90)], coerce=int
    )

    def __init__(self, query: QueryDict) -> None:
        super().__init__({"days": USUAL_DAYS, **query.dict()})


class UnitPeriodForm(PeriodForm):
    unit = forms.ModelChoiceField(Unit.objects.none(), required=False)

    def __init__(self, query: QueryDict, user: User) -> None:
        super().__init__(query)
        units: Any = self.fields["unit"]
        units.empty_label = "The whole home" if user.is_senior else "All my units"
        units.queryset = Unit.objects.all() if user.is_senior else user.units.all()
