from django import forms

from caregivers.alerts.actions import LARGEST_ID
from caregivers.portal.forms import MergesEdits
from companion.models import Alert
from companion.models.fields import alert_categories


class AlertStepForm(forms.Form):
    """The page draws `seen` itself and never from the posted data, so that it always matches the words beside it."""

    seen = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)


class ResolutionForm(AlertStepForm):
    seen_turn = forms.IntegerField(required=False, min_value=0, max_value=LARGEST_ID)
    outcome = forms.ChoiceField(
        choices=Alert.Outcome.choices, widget=forms.RadioSelect, error_messages={"required": "Choose an outcome."}
    )
    note = forms.CharField(label="What happened", max_length=2000, required=False, widget=forms.Textarea({"rows": 3}))


class CorrectionForm(MergesEdits, forms.Form):
    signed_for = ["category"]

    category = forms.ChoiceField(
        label="What it was really about",
        choices=alert_categories,
        help_text="A more urgent category sounds the alert again. Abuse or a scam goes to the safeguarding lead, "
        "who alone can then read the words or change this back.",
    )
