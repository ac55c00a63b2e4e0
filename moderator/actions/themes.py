from django.db import transaction

from moderator.core.themes import starter_themes
from moderator.models.themes import PROMPT_FIELDS, Theme


@transaction.atomic
def load_starter_themes() -> None:
    """Adds and rewords starter themes, leaving those that the home has edited."""
    stored = {row.key: row for row in Theme.objects.all()}
    for theme in starter_themes():
        wording = {name: "\n".join(getattr(theme, name)) for name in PROMPT_FIELDS}
        wording |= {"title": theme.title, "introduction": theme.introduction}
        row = stored.get(theme.key)
        if row is None:
            Theme.objects.create(key=theme.key, is_starter=True, **wording)
        elif row.is_starter and row.as_theme() != theme:
            Theme.objects.filter(pk=row.pk).update(**wording)
