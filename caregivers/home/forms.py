"""The home's settings, its first manager and its units."""

from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from caregivers.home.actions import needs_successor
from caregivers.models import User
from caregivers.portal.forms import EditForm
from companion.models import Home, Unit


class HomeForm(EditForm):
    class Meta:
        model = Home
        fields = ["name", "time_zone", "emergency_instruction", "crisis_line"]
        widgets = {"emergency_instruction": forms.Textarea({"rows": 2})}


class HomeSettingsForm(HomeForm):
    class Meta(HomeForm.Meta):
        fields = [*HomeForm.Meta.fields, "approved_only", "idle_minutes"]


class FirstManagerForm(BaseUserCreationForm):
    code = forms.CharField(
        label="Set-up code", max_length=30, help_text="Clara printed it on the console when it started."
    )

    class Meta:
        model = User
        fields = ["name", "username"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].widget.attrs.pop("autofocus", None)
        self.fields["password1"].help_text = "At least 10 characters, and not a common password."
        self.fields["password2"].help_text = ""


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
