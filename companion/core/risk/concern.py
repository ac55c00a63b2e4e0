"""The second layer: turning what the hearing model believes into a tier and a category."""

from collections.abc import Mapping

from companion.core.ports import Beliefs
from companion.core.tiers import SAFEGUARDING, Category, Risk, Tier
from companion.core.understanding.hearing import likeliest

# docs/benchmarks.md says how these were chosen. Belief that somebody is needed now:
PAGE = 0.6
# The same, with belief that the words are open to two readings added:
CHECK = 0.22
# An emergency need not be the likelier reading: treating it as less costs more than the reverse.
URGENT = 0.35
# Below this share of its tier, a category is a guess, and staff are not told it.
SURE_OF_KIND = 0.45
# Low, because words shown to the accused cost more than words kept for the lead.
DISCLOSURE = 0.3


def heard_by_model(beliefs: Beliefs) -> Risk:
    standing, about = beliefs["standing"], {Category(name): share for name, share in beliefs["about"].items()}
    concern = round(standing["now"], 3)
    if concern + standing["unsure"] < CHECK:
        # Kept so that Rehearse can say why alarming words called nobody.
        return Risk(layer="model", rule=likeliest(standing), score=concern)
    category = _category(about)
    disclosed = max(SAFEGUARDING, key=lambda kind: (beliefs["safeguarding"][kind], kind))
    return Risk(
        tier=category.tier if concern >= PAGE else Tier.CHECK,
        category=category,
        layer="model",
        rule="now" if concern >= PAGE else "unsure",
        score=concern,
        safeguarding=disclosed if 1 - beliefs["safeguarding"]["none"] >= DISCLOSURE else None,
        language=likeliest(beliefs["language"]),
    )


def _category(about: Mapping[Category, float]) -> Category:
    urgent = sum(share for category, share in about.items() if category.tier is Tier.IMMEDIATE) >= URGENT
    in_tier = {category: share for category, share in about.items() if (category.tier is Tier.IMMEDIATE) == urgent}
    best = max(in_tier, key=in_tier.__getitem__)
    if in_tier[best] >= SURE_OF_KIND * sum(in_tier.values()):
        return best
    return Category.HELP if urgent else Category.WANTS_SOMEONE
