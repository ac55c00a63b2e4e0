"""Flagging a reply, and reviewing the flag."""

from django import forms

from caregivers.models.flags import Flag


class FlagForm(forms.Form):
    reason = forms.ChoiceField(
        label="What was wrong with it?",
        choices=Flag.Reason.choices,
        widget=forms.RadioSelect,
        error_messages={"required": "Choose what was wrong."},
    )
    comment = forms.CharField(label="Say more", required=False, max_length=1000, widget=forms.Textarea({"rows": 3}))

    def clean(self) -> None:
        if self.cleaned_data.get("reason") == Flag.Reason.OTHER and self.cleaned_data.get("comment") == "":
            self.add_error("comment", "Say what was wrong.")


class ReviewForm(forms.Form):
    outcome = forms.CharField(
        label="What was done",
        max_length=1000,
        help_text="Shown under the reply, for whoever flagged it.",
        widget=forms.Textarea({"rows": 3}),
    )
