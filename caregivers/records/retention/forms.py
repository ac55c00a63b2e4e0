"""Choosing how long conversations are kept, and confirming the date after the clock has jumped."""

from django import forms

from caregivers.portal.forms import EditForm
from companion.models import Home


class RetentionForm(EditForm):
    class Meta:
        model = Home
        fields = ["retention_days"]


class DateConfirmationForm(forms.Form):
    today = forms.DateField(
        label="What is today's date?",
        help_text="Take it from your phone or a calendar, and not from this computer.",
        widget=forms.DateInput({"type": "date"}),
    )
