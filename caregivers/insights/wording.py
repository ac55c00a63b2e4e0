"""Numbers as a finding says them."""

from datetime import timedelta


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def share(part: int, whole: int) -> int:
    return round(100 * part / whole) if whole else 0


def duration(time: timedelta) -> str:
    minutes, seconds = divmod(round(time.total_seconds()), 60)
    hours, minutes = divmod(minutes, 60)
    parts = ((hours, "h"), (minutes, "min"), (0 if hours else seconds, "s"))
    return " ".join(f"{number}\u00a0{unit}" for number, unit in parts if number) or "0\u00a0s"
