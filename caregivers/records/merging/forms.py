from django import forms


class MergeForm(forms.Form):
    same_person = forms.BooleanField(
        label="I have checked that these two records are the same person",
        error_messages={"required": "Tick this to merge them."},
    )
