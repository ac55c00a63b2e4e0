from typing import Any

from django import forms

from caregivers.assistant.library.documents.formats import SUFFIXES


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ManyFilesField(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> list[Any]:
        clean_one = super().clean
        return [clean_one(file) for file in data or [None]]


class DocumentUploadForm(forms.Form):
    # An empty file is let through, to be refused by name while the others load.
    documents = ManyFilesField(
        allow_empty_file=True,
        widget=ManyFilesInput({"accept": ",".join(SUFFIXES)}),
        help_text=(
            "PDF, Word (.docx), Markdown, HTML or text, each up to 25 MB and 1,000 pages. "
            "Up to 100 files or 500 MB at once."
        ),
        error_messages={"required": "Choose at least one file."},
    )
