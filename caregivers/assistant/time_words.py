"""The words for lengths of time, days and months, which questions and report requests share."""

from datetime import datetime

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
HOURS_IN = {
    "hour": 1,
    "day": 24,
    "night": 24,
    "week": 168,
    "fortnight": 336,
    "month": 720,
    "quarter": 2160,
    "year": 8760,
}
_SPELT = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
COUNTS = {"few": 3, "couple of": 2} | {word: number for number, word in enumerate(_SPELT, 1)}


def hours_in(count: str, unit: str) -> int:
    """`count` is digits or a key of COUNTS."""
    return (COUNTS.get(count) or int(count)) * HOURS_IN[unit]


def midnight(moment: datetime) -> datetime:
    return moment.replace(hour=0, minute=0, second=0, microsecond=0)
