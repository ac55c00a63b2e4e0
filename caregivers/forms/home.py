from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from caregivers.forms.merging import EditForm
from caregivers.models import User
from companion.models import Home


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
