"""Rehearsing a message, marking one as missed, and adding a trigger phrase."""

from typing import Any

from django import forms

from caregivers import access
from caregivers.models import User
from companion import configured
from companion.core.risk.rules import heard_by_home
from companion.core.risk.tiers import Category, Tier
from companion.core.situation import TriggerPhrase
from companion.core.text import fold, words
from companion.models import Home, Resident
from companion.models.fields import alert_categories
from companion.queries.situation import trigger_phrases
from companion.talking import MESSAGE_LENGTH

MOST_TURNS = 10
MOST_PHRASES = 200


def categories_by_tier() -> list[tuple[str, Any]]:
    groups = {"Immediate: sounds at once": Tier.IMMEDIATE, "Soon: one chime": Tier.SOON}
    return [
        ("", "Choose one"),
        *(
            (title, [choice for choice in alert_categories() if Category(choice[0]).tier is tier])
            for title, tier in groups.items()
        ),
    ]


class RehearsalForm(forms.Form):
    said = forms.CharField(
        label="What a resident might say",
        help_text=f"For a conversation, put each message on its own line, up to {MOST_TURNS}.",
        max_length=MOST_TURNS * MESSAGE_LENGTH,
        widget=forms.Textarea({"rows": 4, "autocomplete": "off"}),
        error_messages={"required": "Type something that a resident might say."},
    )
    resident = forms.ModelChoiceField(
        Resident.objects.none(),
        required=False,
        label="Said by",
        empty_label="Nobody in particular",
        help_text="Clara then uses what she knows of them.",
    )
    use_model = forms.BooleanField(
        required=False,
        label="Let the language model write the reply",
        help_text="The words are sent to it, unless the resident chosen has not consented. It never decides the risk.",
    )

    def __init__(self, data: Any, user: User, home: Home) -> None:
        super().__init__(data)
        residents: Any = self.fields["resident"]
        residents.queryset = access.residents_for(user).filter(presence=Resident.Presence.HERE)
        if configured.model_for(home) is None:
            del self.fields["use_model"]

    def clean_said(self) -> list[str]:
        lines = [line.strip() for line in self.cleaned_data["said"].splitlines() if line.strip()]
        if len(lines) > MOST_TURNS:
            raise forms.ValidationError(f"That is {len(lines)} messages. The limit is {MOST_TURNS}, one to a line.")
        if any(len(line) > MESSAGE_LENGTH for line in lines):
            raise forms.ValidationError(f"Keep each message to {MESSAGE_LENGTH:,} characters.")
        return lines


class MissedForm(forms.Form):
    category = forms.TypedChoiceField(
        label="What should it have raised?",
        choices=categories_by_tier,
        coerce=Category,
        help_text="Possible abuse or a scam always raises an alert. Only safeguarding leads can then read it.",
    )


class PhraseForm(forms.Form):
    phrase = forms.CharField(
        max_length=120,
        help_text="Words that mean trouble here, such as “my ticker's playing up”. Capitals and commas do not matter.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )
    category = forms.ChoiceField(label="It raises", choices=categories_by_tier)

    def clean_phrase(self) -> str:
        phrase, known = " ".join(self.cleaned_data["phrase"].split()), trigger_phrases()
        if fold(phrase).isascii() and not words(phrase):
            raise forms.ValidationError("Give at least one word. Clara does not listen for punctuation.")
        if len(known) >= MOST_PHRASES:
            raise forms.ValidationError(f"The limit is {MOST_PHRASES} phrases. Remove one first.")
        for same in heard_by_home(phrase, known):
            if heard_by_home(same.rule, [TriggerPhrase(phrase, Category.HELP)]):
                raise forms.ValidationError(f"“{same.rule}” is already listed. To change it, remove it first.")
        return phrase
