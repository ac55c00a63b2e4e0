"""Finding and admitting residents, and editing what Clara is told of them."""

from typing import Any

from django import forms
from django.db.models import Q, QuerySet

from caregivers.models import User
from caregivers.portal.forms import EditForm, MergesEdits
from caregivers.residents.actions import CARE_FIELDS, RECORDABLE_CONSENTS, SENIOR_FIELDS
from companion.chat.queries import VOICE_FIELDS
from companion.models import AvoidedTopic, ComfortTopic, KeyPerson, Note, Resident, Unit

_SEARCHED = ("first_name", "last_name", "preferred_name", "room", "record_id")


class ResidentSearch(forms.Form):
    q = forms.CharField(label="Name or room", required=False, max_length=100, widget=forms.SearchInput)
    unit = forms.ModelChoiceField(Unit.objects.none(), required=False, empty_label="All units")

    def __init__(self, data: Any, user: User) -> None:
        super().__init__(data)
        self.fields["unit"].queryset = Unit.objects.all() if user.is_senior else user.units.all()  # type: ignore[attr-defined]
        self.is_valid()

    @property
    def is_narrowed(self) -> bool:
        return any(self.cleaned_data.values())

    def narrow(self, residents: QuerySet[Resident]) -> QuerySet[Resident]:
        if unit := self.cleaned_data.get("unit"):
            residents = residents.filter(unit=unit)
        typed = self.cleaned_data.get("q", "").replace(",", " ").replace("’", "'").split()
        if len(typed) == 2 and typed[0].lower() == "room":
            return residents.filter(room__iexact=typed[1])
        for word in typed:
            # SQLite ignores case in ASCII only, so "émile" would not find "Émile".
            spellings = {word, word.capitalize(), word.replace("'", "’")}
            matches = [(f"{column}__icontains", spelling) for column in _SEARCHED for spelling in spellings]
            residents = residents.filter(Q(*matches, _connector=Q.OR))
        return residents


class TodaySearch(ResidentSearch):
    show = forms.ChoiceField(
        required=False, choices=[("", "Everyone"), ("unsettled", "Unsettled"), ("offline", "Tablet offline")]
    )


class RosterSearch(ResidentSearch):
    show = forms.ChoiceField(
        required=False,
        choices=[("", "Living here"), ("consent", "Consent to record or review"), ("left", "In hospital or left")],
    )


class ProfileForm(EditForm):
    new_unit = forms.CharField(label="Or a new unit", required=False, max_length=60)

    class Meta:
        model = Resident
        fields = [*SENIOR_FIELDS, *CARE_FIELDS]
        widgets = {"date_of_birth": forms.DateInput({"type": "date"}, format="%Y-%m-%d")}
        error_messages = {"record_id": {"unique": "Another resident has this record id. They may have left."}}

    def __init__(self, data: Any, user: User, instance: Resident | None = None) -> None:
        super().__init__(data, instance=instance)
        if not user.is_senior:
            for name in (*SENIOR_FIELDS, "new_unit"):
                del self.fields[name]
        else:
            self.fields["unit"].empty_label = "No unit yet"  # type: ignore[attr-defined]

    def clean(self) -> None:
        super().clean()
        if self.cleaned_data.get("new_unit") and self.cleaned_data.get("unit") and "unit" in self.changed_data:
            self.add_error("new_unit", "Choose a unit or name a new one, not both.")
        elif self.cleaned_data.get("new_unit") and "unit" in self.changed_by_colleague:
            self.add_error(
                "new_unit", "Someone else changed the unit while you had this open. Save again to move them."
            )

    def changes(self) -> dict[str, object]:
        """Creates the new unit, if one was named."""
        changes = {name: self.cleaned_data[name] for name in self.changed_data if name != "new_unit"}
        if name := self.cleaned_data.get("new_unit"):
            changes["unit"] = Unit.objects.filter(name__iexact=name).first() or Unit.objects.create(name=name)
        return changes


class VoiceForm(EditForm):
    class Meta:
        model = Resident
        fields = VOICE_FIELDS


class ConsentForm(MergesEdits, forms.Form):
    signed_for = ["consent"]

    consent = forms.ChoiceField(
        label="May Clara talk with them, and keep what is said for staff to read?",
        choices=[(consent.value, consent.label) for consent in RECORDABLE_CONSENTS],
        widget=forms.RadioSelect,
        error_messages={"required": "Choose what was decided."},
    )
    outside_model_consent = forms.BooleanField(
        label="Their words may also go to a language model outside the home",
        required=False,
        help_text="A separate decision. Without it Clara still talks with them, and nothing is sent to that model.",
    )
    note = forms.CharField(
        label="Who decided, and who was consulted",
        required=False,
        max_length=500,
        help_text="Needed for a best-interests decision.",
        widget=forms.Textarea({"rows": 3}),
    )


class KeyPersonForm(EditForm):
    class Meta:
        model = KeyPerson
        fields = ["name", "relation", "living"]
        labels = {"living": "Still living"}
        help_texts = {"living": "Clara neither announces nor denies a death, and promises no visit."}


class ComfortTopicForm(EditForm):
    class Meta:
        model = ComfortTopic
        fields = ["topic", "fit_for_group"]
        labels = {"topic": "Comfort topic"}
        help_texts = {"fit_for_group": "Otherwise it is private, and never raised in front of others."}


class AvoidedTopicForm(EditForm):
    class Meta:
        model = AvoidedTopic
        fields = ["topic"]
        labels = {"topic": "Topic to avoid"}
        help_texts = {"topic": "A word or two, such as “the war”."}


class NoteForm(EditForm):
    class Meta:
        model = Note
        fields = ["text", "for_clara", "for_family"]
        labels = {"text": "Note"}
        widgets = {"text": forms.Textarea({"rows": 5})}
