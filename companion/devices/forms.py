from django import forms


class PairingForm(forms.Form):
    code = forms.CharField(
        label="Pairing code",
        max_length=20,
        widget=forms.TextInput({"autocomplete": "off", "autocapitalize": "characters", "spellcheck": "false"}),
    )
