from typing import Any

from django import forms

from caregivers import access
from caregivers.assistant.library.core.answering import LONGEST_QUESTION
from caregivers.models import User
from companion.models import Resident


class ResidentChoice(forms.ModelChoiceField):
    def label_from_instance(self, obj: Resident) -> str:
        return f"{obj}, room {obj.room}" if obj.room else str(obj)


class QuestionForm(forms.Form):
    question = forms.CharField(
        label="Your question",
        max_length=LONGEST_QUESTION,
        widget=forms.TextInput({"autocomplete": "off", "enterkeyhint": "send"}),
        error_messages={"required": "Type a question."},
    )
    resident = ResidentChoice(
        Resident.objects.none(),
        label="About a resident",
        required=False,
        empty_label="No one in particular",
        error_messages={"invalid_choice": "Choose one of your residents."},
    )

    def __init__(self, *args: Any, user: User, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["resident"].queryset = access.residents_for(user)  # type: ignore[attr-defined]
