"""What is counted for the metrics. Counts gather in memory, and the server adds them to the database now and then."""

import math
import threading
from collections import defaultdict
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F

from companion.models import Tally

_lock = threading.Lock()
_pending: dict[tuple[str, str], float] = defaultdict(float)


@dataclass(frozen=True)
class Counter:
    name: str
    meaning: str

    def add(self, amount: float = 1, **labels: str) -> None:
        _add(self.name, amount, labels)


@dataclass(frozen=True)
class Histogram:
    name: str
    meaning: str
    bounds: tuple[float, ...]

    def observe(self, value: float, **labels: str) -> None:
        """Only the first bucket that holds it is counted. They are added up when read."""
        bound = next((bound for bound in self.bounds if value <= bound), math.inf)
        _add(self.name, 1, {**labels, "le": str(float(bound))})
        _add(f"{self.name}_sum", value, labels)


REPLY_SECONDS = Histogram(
    "clara_reply_seconds", "From a message's arrival to its reply.", (0.025, 0.05, 0.1, 0.25, 0.5, 1, 2, 4, 8, 16)
)
REPLIES = Counter("clara_replies", "Replies to residents. In a fallback, the model was asked and the bank answered.")
UNSTORED = Counter("clara_unstored_messages", "Times that a resident's message could not be stored.")
MODEL_TOKENS = Counter("clara_model_tokens", "Tokens that the language model read and wrote.")
ALERT_RESPONSE_SECONDS = Histogram(
    "clara_alert_response_seconds", "From an alert's sounding to a person's answer.", (10, 30, 60, 120, 180, 300, 600)
)
NOTIFICATIONS = Counter("clara_notifications", "Attempts to send an alert to an outside channel.")
MEASURES = (REPLY_SECONDS, REPLIES, UNSTORED, MODEL_TOKENS, ALERT_RESPONSE_SECONDS, NOTIFICATIONS)


def store() -> None:
    """If the database will not take them, the counts wait for the next time."""
    with _lock:
        counts = sorted(_pending.items())
        _pending.clear()
    if not counts:
        return
    try:
        # In sorted order, so that two processes cannot deadlock.
        with transaction.atomic():
            Tally.objects.bulk_create(
                [Tally(name=n, labels=labels) for (n, labels), _ in counts], ignore_conflicts=True
            )
            for (name, labels), amount in counts:
                Tally.objects.filter(name=name, labels=labels).update(value=F("value") + amount)
    except Exception:
        with _lock:
            for key, amount in counts:
                _pending[key] += amount
        raise


def labels_of(tally: Tally) -> dict[str, str]:
    return dict(pair.split("=") for pair in tally.labels.split(",") if pair)


def _add(name: str, amount: float, labels: dict[str, str]) -> None:
    key = name, ",".join(f"{label}={value}" for label, value in sorted(labels.items()))
    with _lock:
        _pending[key] += amount
