"""The replies and stories that Clara may use without a language model."""

from django.core.exceptions import ValidationError
from django.db import models

from companion.core import entry
from companion.core.replies import bank
from companion.core.subtypes import SUBTYPES, Subtype
from companion.core.vocabulary import Intent
from companion.models.fields import staff_member


def intents() -> list[tuple[str, str]]:
    return [(intent.value, intent.replace("_", " ").capitalize()) for intent in Intent]


class BankEntry(models.Model):
    key = models.SlugField(max_length=80, unique=True, editable=False)
    intent = models.CharField(max_length=30, choices=intents)
    subtype = models.CharField(max_length=30, default="general")
    text = models.TextField(max_length=1500)
    theme = models.CharField(max_length=40, blank=True, help_text="What a story or small talk is about, such as “sea”.")
    mood = models.CharField(max_length=20, blank=True)
    tags = models.CharField(max_length=200, blank=True, help_text="Your own labels, separated by commas.")
    approved_by = staff_member(editable=False)
    approved_at = models.DateTimeField(null=True, editable=False)
    withdrawn = models.BooleanField(default=False, editable=False)
    # Untouched starter text, which an upgrade may reword.
    is_starter = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["intent", "subtype", "key"]
        verbose_name = "bank entry"
        verbose_name_plural = "bank entries"

    def __str__(self) -> str:
        return self.key

    def clean(self) -> None:
        if self.intent not in SUBTYPES or not self.text:
            return
        subtypes = SUBTYPES[Intent(self.intent)]
        if self.subtype not in subtypes:
            raise ValidationError({"subtype": f"For this intent, choose one of: {', '.join(subtypes)}."})
        if fault := bank.fault(self.as_entry()):
            raise ValidationError({"text": f"Clara cannot say this: {fault}"})

    @property
    def tag_list(self) -> list[str]:
        return [tag.strip().lower() for tag in self.tags.split(",") if tag.strip()]

    def as_entry(self) -> entry.Entry:
        return entry.Entry(
            key=self.key,
            intent=Intent(self.intent),
            subtype=Subtype.from_stored(self.subtype),
            text=self.text,
            theme=self.theme,
            mood=self.mood,
        )
