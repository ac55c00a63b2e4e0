"""The messages to rehearse, and whom they come from."""

from typing import Any

from django import forms

from caregivers import access
from caregivers.models import User
from companion.chat.turns import MESSAGE_LENGTH
from companion.models import Home, Resident
from companion.runtime import configured

MOST_TURNS = 10


class RehearsalForm(forms.Form):
    said = forms.CharField(
        label="What a resident might say",
        help_text=f"For a conversation, put each message on its own line, up to {MOST_TURNS}.",
        max_length=MOST_TURNS * MESSAGE_LENGTH,
        widget=forms.Textarea({"rows": 4, "autocomplete": "off"}),
        error_messages={"required": "Type something that a resident might say."},
    )
    resident = forms.ModelChoiceField(
        Resident.objects.none(),
        required=False,
        label="Said by",
        empty_label="Nobody in particular",
        help_text="Clara then uses what she knows of them.",
    )
    use_model = forms.BooleanField(
        required=False,
        label="Let the language model write the reply",
        help_text="The words are sent to it, unless the resident chosen has not consented. It never decides the risk.",
    )

    def __init__(self, data: Any, user: User, home: Home) -> None:
        super().__init__(data)
        residents: Any = self.fields["resident"]
        residents.queryset = access.residents_for(user).filter(presence=Resident.Presence.HERE)
        if configured.model_for(home) is None:
            del self.fields["use_model"]

    def clean_said(self) -> list[str]:
        lines = [line.strip() for line in self.cleaned_data["said"].splitlines() if line.strip()]
        if len(lines) > MOST_TURNS:
            raise forms.ValidationError(f"That is {len(lines)} messages. The limit is {MOST_TURNS}, one to a line.")
        if any(len(line) > MESSAGE_LENGTH for line in lines):
            raise forms.ValidationError(f"Keep each message to {MESSAGE_LENGTH:,} characters.")
        return lines
