"""Marking a message as a missed call."""

from django import forms

from caregivers.review.categories import categories_by_tier
from companion.core.tiers import Category


class MissedForm(forms.Form):
    category = forms.TypedChoiceField(
        label="What should it have raised?",
        choices=categories_by_tier,
        coerce=Category,
        help_text="Possible abuse or a scam always raises an alert. Only safeguarding leads can then read it.",
    )
