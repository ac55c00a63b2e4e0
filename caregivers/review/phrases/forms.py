"""Adding a trigger phrase."""

from django import forms

from caregivers.review.categories import categories_by_tier
from companion.core.risk.rules import heard_by_home
from companion.core.situation import TriggerPhrase
from companion.core.text.plain import fold, words
from companion.core.tiers import Category
from companion.knowledge.situation import trigger_phrases

MOST_PHRASES = 200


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
