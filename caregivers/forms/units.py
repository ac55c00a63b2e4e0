from typing import Any

from django import forms

from caregivers.actions.units import needs_successor
from caregivers.forms.merging import EditForm
from companion.models import Unit


class UnitForm(EditForm):
    class Meta:
        model = Unit
        fields = ["name"]
        labels = {"name": "Name of the unit"}

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if Unit.objects.filter(name__iexact=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("There is already a unit with that name.")
        return name


class UnitRemovalForm(forms.Form):
    def __init__(self, data: Any, unit: Unit) -> None:
        super().__init__(data)
        reason = needs_successor(unit)
        self.fields["successor"] = forms.ModelChoiceField(
            Unit.objects.exclude(pk=unit.pk),
            label="The unit that takes its place",
            empty_label="Choose a unit" if reason else "None",
            required=bool(reason),
            help_text=f"Its residents and alert channels move there, and so does anyone whom a roster puts in {unit}.",
            error_messages={"required": reason},
        )
