from typing import Any

from django import forms

from caregivers.admissions.queries import likeness_of, read_file
from caregivers.admissions.roster.columns import lacking, recognise
from caregivers.admissions.roster.identity import IDENTIFYING
from caregivers.admissions.roster.questions import LEAVE_OUT, NEW, READMIT, Answers, RosterQuestion, describe, same_as
from caregivers.admissions.roster.register import Known
from caregivers.admissions.roster.values import MAX_BYTES, Field, Mapping, RosterRefusal
from caregivers.models import User
from caregivers.models.admission import RosterUpload
from caregivers.residents.forms import ProfileForm
from companion.models import Resident

# Django refuses a request with more than 1,000 fields.
QUESTIONS_AT_ONCE = 100

_HELP = {
    Field.RECORD_ID: "Their number in your own records. Later imports find them by it.",
    Field.FULL_NAME: "Only if one column holds both names.",
    Field.STATUS: "Words such as “deceased” or “discharged” skip the row.",
    Field.DECEASED: "Yes skips the row.",
    Field.LIVING: "No skips the row.",
    Field.DISCHARGED: "Yes, or a date that has passed, skips the row.",
}


class AsksAboutLikeness(forms.Form):
    """Asks, as an import does, before admitting someone who may be here already or who was erased."""

    despite_likeness = forms.BooleanField(label="I have checked. Admit them as a new resident.", required=False)
    likeness = ""

    def clean(self) -> None:
        super().clean()
        if self.errors:
            return
        self.likeness = likeness_of(Resident(**{name: self.cleaned_data[name] for name in ("record_id", *IDENTIFYING)}))
        if self.likeness and not self.cleaned_data["despite_likeness"]:
            self.add_error("despite_likeness", self.likeness)


class AdmissionForm(AsksAboutLikeness, ProfileForm):
    def changes(self) -> dict[str, object]:
        return {name: value for name, value in super().changes().items() if name != "despite_likeness"}


class RosterUploadForm(forms.Form):
    file = forms.FileField(
        label="Roster file",
        help_text="CSV or Excel (.xlsx), up to 10 MB or 20,000 rows.",
        error_messages={"empty": "The file is empty. Export the roster again.", "required": "Choose a file."},
    )
    sheet = forms.CharField(required=False, max_length=100, help_text="Only for a workbook with several rosters.")
    choose_columns = forms.BooleanField(label="Let me choose the columns", required=False)

    def clean(self) -> None:
        if file := self.cleaned_data.get("file"):
            try:
                self.table = read_file(file.read(MAX_BYTES + 1), self.cleaned_data.get("sheet", ""))
            except RosterRefusal as refusal:
                self.add_error("file", str(refusal))


class ColumnsForm(forms.Form):
    def __init__(self, data: Any, upload: RosterUpload) -> None:
        super().__init__(data, initial={field.value: at for field, at in recognise(upload.headings).items()})
        first = upload.rows[0][1] if upload.rows else []
        choices = [("", "Not in this file")]
        for at, heading in enumerate(upload.headings):
            example = f" ({first[at][:24]})" if at < len(first) and first[at] else ""
            choices.append((str(at), f"{heading[:40] or f'Column {at + 1}'}{example}"))
        for field in Field:
            self.fields[field.value] = forms.ChoiceField(
                label=field.label, choices=choices, required=field == Field.RECORD_ID, help_text=_HELP.get(field, "")
            )

    @property
    def mapping(self) -> Mapping:
        return {Field(name): int(at) for name, at in self.cleaned_data.items() if at}

    def clean(self) -> None:
        mapping = self.mapping
        if "first name" in lacking(mapping):
            self.add_error(Field.FIRST_NAME, "Choose a column for the first name, or one for the full name.")
        used: dict[int, Field] = {}
        for field, at in mapping.items():
            if (earlier := used.setdefault(at, field)) != field:
                self.add_error(field, f"That column is already chosen as “{earlier.label}”.")


class QuestionsForm(forms.Form):
    """Who each doubtful row is. No answer is chosen beforehand, except to leave out someone who was erased."""

    def __init__(self, data: Any, questions: list[RosterQuestion], user: User) -> None:
        super().__init__(data)
        shown = sorted(questions, key=lambda question: bool(question.answer))[:QUESTIONS_AT_ONCE]
        self.questions = {f"row-{question.entry.row}": question for question in shown}
        for name, question in self.questions.items():
            only_a_manager = (
                " Only a manager can admit them again." if question.was_erased and not user.is_manager else ""
            )
            self.fields[name] = forms.ChoiceField(
                label=f"Row {question.entry.row}: {describe(question.entry.details)}",
                help_text=question.doubt + only_a_manager,
                choices=_choices(question, user),
                initial=question.answer,
                widget=forms.RadioSelect,
                error_messages={"required": "Say who this is, or leave the row out."},
            )

    @property
    def answers(self) -> Answers:
        """Those that were given, even if others are missing."""
        return {self.questions[name].record_id: answer for name, answer in self.cleaned_data.items()}


def _choices(question: RosterQuestion, user: User) -> list[tuple[str, str]]:
    choices = [(same_as(known.record_id), _same_person(known)) for known in question.candidates]
    holder = f" {question.holder.details['first_name']}’s record is kept, under another id." if question.holder else ""
    if not question.was_erased:
        choices.append((NEW, f"A different person: start a new record.{holder}"))
    elif user.is_manager:
        choices.append((READMIT, f"They are back, or it is someone else: start a new record.{holder}"))
    return [*choices, (LEAVE_OUT, "Leave this row out")]


def _same_person(known: Known) -> str:
    standing = " (has died)" if known.has_died else " (away)" if known.has_left else ""
    return f"The same person as {describe(known.details)}{standing}"
