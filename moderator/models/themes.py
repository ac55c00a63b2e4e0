from django.core.exceptions import ValidationError
from django.db import models

from moderator.core import state
from moderator.core.themes import theme_faults

PROMPT_FIELDS = ("concrete", "grounded", "reflective", "remarks")
_ONE_A_LINE = "One a line, with any tap replies after bars: Tea or coffee? | Tea | Coffee"


class Theme(models.Model):
    """What a circle is about, with its prompts at three depths."""

    key = models.SlugField(max_length=40, unique=True)
    title = models.CharField(max_length=60)
    introduction = models.CharField(max_length=300, help_text="A sentence that opens the circle.")
    concrete = models.TextField("simple prompts", max_length=4000, help_text=_ONE_A_LINE)
    grounded = models.TextField("open prompts", max_length=4000, help_text=_ONE_A_LINE)
    reflective = models.TextField("reflective prompts", max_length=4000, help_text=_ONE_A_LINE)
    remarks = models.TextField(max_length=4000, blank=True, help_text="Opinions for an AI companion, one a line.")
    in_use = models.BooleanField(default=True)
    # Untouched starter text, which an upgrade may reword.
    is_starter = models.BooleanField(default=False, editable=False)

    class Meta:
        ordering = ["title"]

    def __str__(self) -> str:
        return self.title

    def clean(self) -> None:
        if faults := theme_faults(self.as_theme()):
            raise ValidationError(list(faults))

    def as_theme(self) -> state.Theme:
        prompts = (tuple(filter(None, map(str.strip, getattr(self, name).splitlines()))) for name in PROMPT_FIELDS)
        return state.Theme(self.key, self.title, self.introduction, *prompts)
