"""Recording that a resident has left, and confirming their erasure."""

from typing import Any

from django import forms

from caregivers.admissions.roster.words import key
from companion.models import Resident


class LeavingForm(forms.Form):
    presence = forms.ChoiceField(
        label="What has happened?",
        widget=forms.RadioSelect,
        choices=[
            (Resident.Presence.HOSPITAL.value, "Gone to hospital"),
            (Resident.Presence.DISCHARGED.value, "Discharged or moved away"),
            (Resident.Presence.DIED.value, "Died"),
        ],
        error_messages={"required": "Choose what has happened."},
    )


class ErasureForm(forms.Form):
    name = forms.CharField(max_length=200, widget=forms.TextInput({"autocomplete": "off"}))

    def __init__(self, data: Any, resident: Resident) -> None:
        super().__init__(data)
        self.resident = resident
        self.fields["name"].label = f"Type “{resident}” to confirm"

    def clean_name(self) -> str:
        if key(self.cleaned_data["name"]) != key(str(self.resident)):
            raise forms.ValidationError("That is not their name, so nothing was erased.")
        return self.cleaned_data["name"]
