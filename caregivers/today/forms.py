"""Ticking a note off the handover."""

from django import forms

from companion.models.fields import categories


class TickForm(forms.Form):
    category = forms.ChoiceField(choices=categories, required=False)
    up_to = forms.IntegerField(min_value=1)
