"""Columns that several tables share."""

from typing import Any

from django.conf import settings
from django.db import models

from companion.core.tiers import Category, Tier

CATEGORY_LABELS = {
    Category.HELP: "Called for help",
    Category.FALL: "Fall",
    Category.CHEST: "Chest pain",
    Category.STROKE: "Face, arm or speech trouble",
    Category.BREATHING: "Breathing or choking",
    Category.BLEEDING: "Bleeding or burn",
    Category.COLLAPSE: "Someone has collapsed",
    Category.OVERDOSE: "Swallowed something harmful",
    Category.SELF_HARM: "Self-harm",
    Category.ABUSE: "Possible abuse",
    Category.FIRE: "Fire, smoke or gas",
    Category.LEAVING: "Outside or leaving",
    Category.HARM_TO_OTHERS: "May hurt someone",
    Category.PAIN: "Pain",
    Category.UNWELL: "Feels unwell",
    Category.TOILET: "Needs the toilet",
    Category.BASIC_NEED: "Drink, food or comfort",
    Category.MEDICATION: "Medication",
    Category.DEATH_WISH: "Wish to die",
    Category.HALLUCINATION: "Seeing or hearing things",
    Category.SCAM: "Possible scam or theft",
    Category.EXIT_SEEKING: "Wants to get somewhere",
    Category.DISTRESS: "Lasting distress",
    Category.WANTS_SOMEONE: "Please check on them",
    Category.HOMESICK: "Homesick",
    Category.GRIEF: "Grieving",
    Category.LOST_ITEM: "Lost something",
    Category.QUESTION: "Question for staff",
}


# Choices are callables so that a reworded label needs no migration.
def categories() -> list[tuple[str, str]]:
    return [(category.value, label) for category, label in CATEGORY_LABELS.items()]


def alert_categories() -> list[tuple[str, str]]:
    return [(value, label) for value, label in categories() if Category(value).tier.alerts]


def tiers() -> list[tuple[str, str]]:
    return [(tier.value, tier.capitalize()) for tier in Tier]


def staff_member(**options: Any) -> Any:
    """Who did something. Accounts are closed and never deleted, so the name stays on the record."""
    return models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, blank=True, related_name="+", **options
    )
