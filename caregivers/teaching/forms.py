from datetime import datetime, time, timedelta
from typing import Any

from django import forms
from django.utils import timezone

from caregivers.portal.forms import EditForm
from companion.core.replies.staff_words import fleeting_word
from companion.core.text.plain import words
from companion.knowledge.actions import Unfit, check_words
from companion.models.knowledge import Answer, Memory
from companion.providers.photos import LIMITS, UnfitPhoto, as_plain_jpeg

MOST_WORDINGS = 8


def _fit_to_say(text: str, owner: Answer | Memory) -> str:
    text = " ".join(text.split())
    try:
        check_words(text, owner.resident)
    except Unfit as unfit:
        hint = " End it with a full stop." if text[-1].isalnum() else ""
        hint += " Start it with a capital letter." if text[0].islower() else ""
        raise forms.ValidationError(f"{unfit}{hint}") from unfit
    return text


class AnswerForm(EditForm):
    class Meta:
        model = Answer
        fields = ["question", "text", "expires_at", "other_wordings"]
        labels = {
            "question": "What they ask",
            "text": "What Clara says",
            "expires_at": "Stop saying it at",
            "other_wordings": "Other ways they ask it",
        }
        help_texts = {
            "question": "In their words, such as “When is my daughter coming?”",
            "text": "Whole sentences, spoken to them: “Susan comes on Sundays.” It must be true. Up to 400 characters.",
            "expires_at": "Leave empty if it will stay true.",
            "other_wordings": "One a line. Clara already allows for everyday rewording and for key people's names.",
        }
        widgets = {
            "text": forms.Textarea({"rows": 3}),
            "other_wordings": forms.Textarea({"rows": 2}),
            "expires_at": forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        }

    def clean_question(self) -> str:
        if not words(question := self.cleaned_data["question"]):
            raise forms.ValidationError("Write the question in words.")
        return str(question)

    def clean_text(self) -> str:
        return _fit_to_say(self.cleaned_data["text"], self.instance)

    def clean_other_wordings(self) -> str:
        lines = [line.strip() for line in self.cleaned_data["other_wordings"].splitlines() if words(line)]
        if len(lines) > MOST_WORDINGS:
            raise forms.ValidationError(f"Give up to {MOST_WORDINGS} other wordings.")
        return "\n".join(lines)

    def clean_expires_at(self) -> datetime | None:
        expires: datetime | None = self.cleaned_data["expires_at"]
        if expires and expires <= timezone.now():
            raise forms.ValidationError("That time has passed. Choose a later one, or leave it empty.")
        midnight = timezone.make_aware(datetime.combine(timezone.localdate() + timedelta(days=1), time.min))
        if (word := fleeting_word(self.cleaned_data.get("text", ""))) and (not expires or expires > midnight):
            raise forms.ValidationError(
                f"“{word}” will be untrue after midnight. Choose a time today, or name the day."
            )
        return expires


class MemoryForm(EditForm):
    picture = forms.FileField(
        label="Photo",
        required=False,
        help_text=f"{LIMITS}. The place and date hidden in the file are removed.",
        widget=forms.FileInput({"accept": "image/jpeg,image/png,image/webp"}),
    )
    remove_photo = forms.BooleanField(label="Remove the photo", required=False)
    # A file field cannot tell which photo it was opened with.
    present_photo = forms.CharField(required=False, widget=forms.HiddenInput)
    field_order = ["title", "text", "picture", "remove_photo", "fit_for_group"]

    class Meta:
        model = Memory
        fields = ["title", "text", "fit_for_group"]
        labels = {"title": "What it is about", "text": "What Clara says"}
        help_texts = {
            "title": "Use the words that they would ask with, such as “Your dog Bess”.",
            "text": "Spoken to them: “You had a spaniel called Bess.” Up to 600 characters.",
            "fit_for_group": "Otherwise it is for them alone.",
        }
        widgets = {"text": forms.Textarea({"rows": 4})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["present_photo"] = self.instance.photo.name or ""
        if not self.instance.photo:
            del self.fields["remove_photo"]

    def clean(self) -> None:
        super().clean()
        changes_photo = self.cleaned_data.get("picture") or self.cleaned_data.get("remove_photo")
        if changes_photo and "present_photo" in self.changed_by_colleague:
            self.add_error(None, "Someone else changed the photo while you had this open. Save again to replace it.")

    def clean_text(self) -> str:
        return _fit_to_say(self.cleaned_data["text"], self.instance)

    def clean_picture(self) -> bytes | None:
        upload = self.cleaned_data["picture"]
        try:
            return as_plain_jpeg(upload) if upload else None
        except UnfitPhoto as unfit:
            raise forms.ValidationError(str(unfit)) from unfit
