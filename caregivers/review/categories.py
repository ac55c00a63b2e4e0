"""The risk screen's categories, grouped for a form's list."""

from typing import Any

from companion.core.tiers import Category, Tier
from companion.models.fields import alert_categories


def categories_by_tier() -> list[tuple[str, Any]]:
    groups = {"Immediate: sounds at once": Tier.IMMEDIATE, "Soon: one chime": Tier.SOON}
    return [
        ("", "Choose one"),
        *(
            (title, [choice for choice in alert_categories() if Category(choice[0]).tier is tier])
            for title, tier in groups.items()
        ),
    ]
