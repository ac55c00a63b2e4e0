from typing import Any

from django import forms

from caregivers.core.roster.columns import lacking, recognise
from caregivers.core.roster.table import read_table
from caregivers.core.roster.values import MAX_BYTES, Field, Mapping, RosterRefusal
from caregivers.models.admission import RosterUpload

_HELP = {
    Field.RECORD_ID: "Their number in your own records. Later imports find them by it.",
    Field.FULL_NAME: "Only if one column holds both names.",
    Field.STATUS: "Words such as “deceased” or “discharged” skip the row.",
    Field.DECEASED: "Yes skips the row.",
    Field.LIVING: "No skips the row.",
    Field.DISCHARGED: "Yes, or a date that has passed, skips the row.",
}


class UploadForm(forms.Form):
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
                self.table = read_table(file.read(MAX_BYTES + 1), self.cleaned_data.get("sheet", ""))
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
