"""One row of a roster, read as a person."""

import re
import unicodedata

from nameparser import parse

from caregivers.admissions.roster.dates import DateStyle, is_no_date, readings
from caregivers.admissions.roster.values import STORED, Details
from caregivers.admissions.roster.words import is_blank, is_blank_name, means, mentions

DIED = "has died"
LEFT = "has left"
_LONGEST_NAME = 200


class RowFault(ValueError):
    pass


def absence(values: dict[str, str], dates: DateStyle) -> str:
    """Why this person is not to be admitted, if there is a reason."""
    for field in ("date_of_death", "deceased"):
        cell = values.get(field, "")
        if is_no_date(cell) or means(cell, "no", "here"):
            continue
        if means(cell, "yes") or mentions(cell, "died") or readings(cell) or re.search(r"\b(19|20)\d\d\b", cell):
            return DIED
        raise RowFault(f"{quoted(cell)} does not say whether they have died. Write a date, yes or no.")
    for cell in (values.get("status", ""), values.get("living", "")):
        if cell and mentions(cell, "died") and not means(cell, "here"):
            return DIED
        if cell and mentions(cell, "left") and not mentions(cell, "still_here"):
            return LEFT
    living, discharged = values.get("living", ""), values.get("discharged", "")
    if not is_blank(living) and means(living, "no"):
        return LEFT
    return LEFT if discharged and (means(discharged, "yes") or dates.has_passed(discharged)) else ""


def record_id(values: dict[str, str]) -> str:
    """Undoes what a spreadsheet's number formats add, where no digit was lost."""
    cell = unicodedata.normalize("NFKC", values["record_id"])
    if re.fullmatch(r"[1-9]\d{0,2}(,\d{3}){1,6}(\.00?)?|[1-9]\d?( \d{3}){1,2}", cell):
        cell = re.sub("[, ]", "", cell)
    if (power := re.fullmatch(r"([1-9])[.,](\d{1,14})[eE]\+(\d\d?)", cell)) and len(power[2]) == int(power[3]):
        cell = power[1] + power[2]
    return "" if is_blank(cell) else _whole(cell)


def details(values: dict[str, str], dates: DateStyle) -> Details:
    found = {"record_id": record_id(values), **_names(values)}
    if not found["record_id"]:
        raise RowFault("The record id is missing.")
    if re.fullmatch(r"\d[.,]\d+[eE]\+?\d+|\d[eE]\+\d+", found["record_id"][:40]):
        raise RowFault(f"A spreadsheet has shortened the record id to {quoted(found['record_id'])}. Export it as text.")
    if not found["first_name"]:
        raise RowFault("The first name is missing.")
    for field in ("room", "unit"):
        found[field] = "" if is_blank(cell := values.get(field, "")) else _whole(cell)
    for field, value in found.items():
        what = field.replace("_", " ")
        if len(value) > STORED[field]:
            raise RowFault(f"The {what} is longer than {STORED[field]} characters.")
        if "\ufffd" in value:
            raise RowFault(f"The {what} {quoted(value)} has a damaged letter. Retype it, and save as CSV UTF-8.")
    born = values.get("date_of_birth", "")
    return found | {"date_of_birth": "" if is_no_date(born) else dates.birth(born).isoformat()}


def quoted(cell: str) -> str:
    return f"“{cell[:40]}”"


def _whole(cell: str) -> str:
    """1001.0 is 1001 after a trip through a spreadsheet."""
    number = re.fullmatch(r"(\d{1,20})[.,]00?", cell)
    return number[1] if number else cell


def _names(values: dict[str, str]) -> Details:
    first, last, preferred, full = (
        "" if is_blank_name(cell := values.get(field, "")) else cell
        for field in ("first_name", "last_name", "preferred_name", "full_name")
    )
    if len(full) > _LONGEST_NAME:
        raise RowFault(f"The name is longer than {_LONGEST_NAME} characters.")
    if full:
        given, family, nickname = _split(full)
        first, last, preferred = first or given, last or family, preferred or nickname
    # A column headed "Name" beside "Surname" may hold the whole name after all.
    first = first.removesuffix(f" {last}").removeprefix(f"{last}, ") if last else first
    last = last.removeprefix(f"{first} ").removesuffix(f", {first}") if first else last
    return {"first_name": first, "last_name": last, "preferred_name": preferred}


def _split(full: str) -> tuple[str, str, str]:
    name = parse(full)
    # "Mrs Hale", or a name written without spaces: Clara calls them by all of it.
    if not name.given and "," not in full:
        return full, "", ""
    # "HALE Margaret": capitals mark the surname.
    if "," not in full and len(name.given) > 2 and name.given.isupper() and name.family and not name.family.isupper():
        words = [*name.given.split(), *name.middle.split(), *name.family.split()]
        family = [word for word in words if word.isupper() and len(word.strip(".")) > 1]
        return next(word for word in words if word not in family), " ".join(family), name.nickname
    return name.given, name.family, name.nickname
