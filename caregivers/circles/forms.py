from typing import Any

from django import forms
from django.db.models import QuerySet

from companion.models import Resident
from moderator.core.state import MAX_COMPANIONS
from moderator.models import Circle, Theme


class ResidentsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, resident: Any) -> str:
        return f"{resident}, room {resident.room}" if resident.room else str(resident)


class CircleForm(forms.Form):
    theme = forms.ModelChoiceField(Theme.objects.filter(in_use=True), empty_label=None)
    residents = ResidentsField(
        Resident.objects.none(), widget=forms.CheckboxSelectMultiple, help_text="From one to eight."
    )
    shared_screen = forms.TypedChoiceField(
        label="Screens",
        choices=[("no", "Each on their own tablet"), ("yes", "Together, at one screen")],
        coerce=lambda chosen: chosen == "yes",
        initial="no",
        widget=forms.RadioSelect,
    )
    place = forms.CharField(
        label="Where it meets",
        max_length=60,
        required=False,
        help_text="A call for help sends staff here. If empty: the lounge for one screen, or their own rooms.",
    )
    companions = forms.IntegerField(
        label="AI companions", min_value=0, max_value=MAX_COMPANIONS, initial=1, help_text="Residents always go first."
    )
    minutes = forms.IntegerField(label="Length in minutes", min_value=5, max_value=60, initial=20)

    def __init__(self, data: Any, residents: QuerySet[Resident]) -> None:
        super().__init__(data)
        self.fields["residents"].queryset = residents  # type: ignore[attr-defined]


class SpokenForm(forms.Form):
    """What the facilitator enters at a shared screen."""

    member = forms.IntegerField(required=False)
    step = forms.ChoiceField(choices=[(step, step) for step in ("say", "pass", "help")])
    text = forms.CharField(required=False, max_length=20000)
    id = forms.CharField(required=False, max_length=64)

    def __init__(self, data: Any, circle: Circle) -> None:
        super().__init__(data)
        self.circle = circle

    def clean_member(self) -> Any:
        """Someone who is no longer in the circle counts as no speaker, so that the words are still screened."""
        return self.circle.members.select_related("resident").filter(pk=self.cleaned_data["member"]).first()

    def clean(self) -> None:
        if self.cleaned_data.get("step") == "say" and not self.cleaned_data.get("text"):
            raise forms.ValidationError("Type what they said.")
