"""Hand-made beliefs, so that a test of what Clara does with them outlives any one trained model."""

from training.labels import OUTPUTS

_OTHERWISE = {
    "standing": "chat",
    "about": "help",
    "feels": "neutral",
    "strength": "mild",
    "tone": "neutral",
    "kind": "small_talk",
    "safeguarding": "none",
    "language": "en",
    "answer": "unclear",
    "reply": "fit",
}


def believing(**outputs):
    """Give an output a label, or shares by label. Whatever belief is left over goes to its most ordinary label."""
    beliefs = {output: dict.fromkeys(labels, 0.0) for output, labels in OUTPUTS.items()}
    for output, given in outputs.items():
        for label, share in ({given: 1.0} if isinstance(given, str) else given).items():
            beliefs[output][label] += share
    for output, shares in beliefs.items():
        shares[_OTHERWISE[output]] += max(0.0, 1 - sum(shares.values()))
    return beliefs


def a_call(about, **outputs):
    return believing(**{"standing": "now", "about": about, **outputs})


def a_doubt(about, **outputs):
    return believing(standing="unsure", about=about, **outputs)


class Hears:
    """A model that believes the same of every text, and keeps what it was asked."""

    def __init__(self, beliefs=None):
        self.beliefs, self.asked = beliefs or believing(), []

    def read(self, text, before=""):
        self.asked.append((text, before))
        return (self.beliefs,)

    def glance(self, text):
        return -1.0


class Deaf:
    def read(self, text, before=""):
        raise RuntimeError(text)

    glance = read
