"""Asking for a report, answering its questions, and editing its draft."""

from typing import Any

from django import forms

from caregivers import access
from caregivers.assistant.reports.core.artifacts import Charter, Kind, Request, Work
from caregivers.assistant.reports.core.charter import MOST_CHARACTERS, MOST_DAYS
from caregivers.assistant.reports.core.phrases import KINDS
from caregivers.models import User
from caregivers.portal.forms import OPENED_WITH, MergesEdits, fingerprint
from companion.models import Resident

LONGEST_SENTENCE = 4000
# Each sentence is posted with its fingerprint, and both count towards DATA_UPLOAD_MAX_NUMBER_FIELDS.
MOST_EDITABLE = 900
ADD_IT_AGAIN = "Nothing is saved yet. To keep it, add it as your own words."


class _ResidentField(forms.ModelChoiceField):
    def label_from_instance(self, resident: Resident) -> str:
        return f"{resident}, room {resident.room}" if resident.room else str(resident)


class ReportForm(forms.Form):
    text = forms.CharField(
        label="What do you need?",
        required=False,
        max_length=MOST_CHARACTERS,
        help_text="Such as “How has Margaret been sleeping?” or “Falls this month”.",
    )
    kind = forms.ChoiceField(required=False, choices=[(kind.value, KINDS[kind]["name"]) for kind in Kind])
    resident = _ResidentField(Resident.objects.none(), required=False, empty_label="Choose a resident")
    unit = forms.ChoiceField(required=False)
    days = forms.IntegerField(label="Days to look back", required=False, min_value=1, max_value=MOST_DAYS)

    def __init__(self, user: User, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        residents = access.residents_for(user)
        self.fields["resident"].queryset = residents.defer("imported")  # type: ignore[attr-defined]
        names = residents.exclude(unit=None).order_by("unit__name").values_list("unit__name", flat=True).distinct()
        self.units = list(names)
        self.fields["unit"].choices = [("", "Choose a unit"), *zip(self.units, self.units, strict=True)]  # type: ignore[attr-defined]
        # The page is three forms in one, and each needs its own field.
        kind = self.data.get("kind", "")
        self.fields["text"].required = not kind
        self.fields["resident"].required = not self.is_bound or kind in (Kind.REVIEW, Kind.FAMILY, Kind.INCIDENT)

    def request(self) -> Request:
        given = self.cleaned_data
        kind, resident = Kind(given["kind"]) if given["kind"] else None, given["resident"]
        return Request(given["text"], kind, resident.pk if resident else None, given["unit"], given["days"])


class AnswersForm(ReportForm):
    """A field for each of the charter's questions."""

    def __init__(self, user: User, charter: Charter, *args: Any) -> None:
        super().__init__(user, *args)
        self.fields = {question.about: self.fields[question.about] for question in charter.questions}
        for place, question in enumerate(charter.questions):
            field = self.fields[question.about]
            field.label, field.help_text, field.required = question.text, "", place == 0
        self.label_suffix = ""


class DraftForm(MergesEdits, forms.Form):
    version = forms.IntegerField(widget=forms.HiddenInput, min_value=0, max_value=2**30)
    addition = forms.CharField(
        label="Add your own words", required=False, max_length=LONGEST_SENTENCE, widget=forms.Textarea({"rows": 3})
    )

    def __init__(self, work: Work, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.claims = work.claims[:MOST_EDITABLE]
        for number, claim in enumerate(self.claims, 1):
            self.fields[f"claim-{claim.key}"] = forms.CharField(
                label=f"Sentence {number}",
                initial=claim.text,
                required=False,
                max_length=max(LONGEST_SENTENCE, len(claim.text)),
                widget=forms.Textarea({"rows": 2}),
            )

    def clean(self) -> None:
        for name, text in self.data.items():
            was_removed = name.startswith("claim-") and name not in self.fields
            if was_removed and text.strip() and self.data.get(OPENED_WITH + name) not in (None, fingerprint(text)):
                self.add_error(None, f"Someone else removed the sentence that you changed to “{text}”. {ADD_IT_AGAIN}")

    def sentences(self) -> list[tuple[str, forms.BoundField]]:
        return [(claim.heading, self[f"claim-{claim.key}"]) for claim in self.claims]

    def texts(self) -> dict[str, str]:
        """A sentence that was not sent is left alone."""
        sent = [claim.key for claim in self.claims if f"claim-{claim.key}" in self.data]
        return {key: self.cleaned_data[f"claim-{key}"] for key in sent}
