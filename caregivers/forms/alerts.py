from django import forms

from companion.models import Alert


class ResolutionForm(forms.Form):
    outcome = forms.ChoiceField(choices=Alert.Outcome.choices, widget=forms.RadioSelect)
    note = forms.CharField(label="What happened", max_length=2000, required=False, widget=forms.Textarea({"rows": 3}))
