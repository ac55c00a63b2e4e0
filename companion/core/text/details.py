"""Finding a detail in a resident's words, and turning it into a phrase that can be said back to them.

Every phrase fits after "about": "I baked bread with my mother" gives "baking bread with your mother". Where the words
are doubtful there is no detail. Whether a turn is too private or upset to be quoted is for the caller to judge.
"""

import re
from dataclasses import dataclass
from enum import StrEnum

from companion.core.text.lexicon import lexicon
from companion.core.text.phrasing import GRAMMAR, WORDS, Clause, clauses, noun_sort, person_at, thing_at
from companion.core.text.wording import FUNCTION_WORDS, word_list


class Sort(StrEnum):
    ACTIVITY = "activity"
    # Something that another person did, or that fits no known activity.
    STORY = "story"
    JOB = "job"
    SENSE = "sense"
    PERSON = "person"
    FOOD = "food"
    PLANT = "plant"
    ANIMAL = "animal"
    PLACE = "place"
    MUSIC = "music"
    PASTIME = "pastime"
    THING = "thing"


@dataclass(frozen=True)
class Detail:
    sort: Sort
    # The clause that it came from, exactly as it was said.
    span: str
    phrase: str
    # The bare subject, with nothing personal: "baking", "roses". It may be empty.
    topic: str = ""


Found = tuple[Sort, str, str, int] | None

_VERBS = {
    form: (gerund, kind)
    for kind in ("activities", "doings", "goings")
    for gerund, forms in WORDS[kind].items()
    for form in (gerund, *forms.split(), *(f"{base}s" for base in forms.split()[:1]))
}
_SENSES = {form: sense for sense, forms in WORDS["senses"].items() for form in forms.split()}
_GIVEN_NAMES = word_list("given_names")
_MAX_PHRASE_WORDS = 9
_THEIRS = re.compile(r"\b(?:her|his|their|your)\b", re.IGNORECASE)
_PLAIN_TOPIC = re.compile(r"[^\W_][\w'’-]*(?: [\w'’-]+){0,4}")
_NOTE = re.compile(r"\b(?:s?he|they|i|is|was|has|likes?|loves?|loved|enjoys?|ask|talk\w*|not|no|never)\b", re.I)


def details_in(text: str) -> list[Detail]:
    """In the order that they were said. A person within a longer detail is also given alone."""
    found: dict[str, Detail] = {}
    for clause in clauses(text):
        covered = 0
        for index in range(len(clause.words)):
            readers = (_sense, _job, _activity, _deed, _thing, _person, _named) if index >= covered else (_person,)
            if read := next(filter(None, (reader(clause, index) for reader in readers)), None):
                sort, phrase, topic, end = read
                if not any(sort is Sort.PERSON is old.sort and phrase in old.phrase for old in found.values()):
                    found.setdefault(phrase, Detail(sort, clause.span, phrase, topic))
                covered = max(covered, end)
    return list(found.values())


def as_phrase(noted: str) -> str:
    """A comfort topic or memory, as staff wrote it, made fit to follow "about". Empty if that cannot be done."""
    noted = noted.strip().rstrip(".")
    if _PLAIN_TOPIC.fullmatch(noted) and not _NOTE.search(noted):
        first, *rest = noted.split()
        ordinary = first.lower() in lexicon().words and not any(word[0].isupper() for word in rest[:1])
        common = ordinary and (first.lower() not in lexicon().names or noun_sort(first.lower())[0])
        phrase = " ".join([first.lower() if common else first, *rest])
        sort, bare = noun_sort(phrase)
        return re.sub(r"(?i)\b(?:her|his|their|my|our)\b", "your", f"the {phrase}" if sort and not bare else phrase)
    return next((detail.phrase for detail in details_in(_THEIRS.sub("my", noted))), "")


def _thing(clause: Clause, index: int) -> Found:
    if thing := thing_at(clause, index):
        topic = thing.head if noun_sort(thing.head)[1] else f"the {thing.head}"
        return Sort(thing.sort), thing.text, topic, thing.end
    return None


def _person(clause: Clause, index: int) -> Found:
    if person := person_at(clause, index):
        return Sort.PERSON, person.text, "", person.end
    if clause.at(index - 1) in ("with", "married", "met") and clause.at(index) in _GIVEN_NAMES:
        return (Sort.PERSON, name, "", index + 1) if (name := clause.name_at(index)) else None
    return None


def _named(clause: Clause, index: int) -> Found:
    """A name that was loved, owned or lived in: "Elvis", "your Morris Minor", "Bolton"."""
    before, end = clause.at(index - 1), index + 1 + bool(clause.name_at(index + 1))
    name = " ".join(clause.name_at(at) for at in range(index, end))
    dated = clause.at(index).endswith(("day", "days")) or clause.at(index) in GRAMMAR["calendar"]
    if not clause.name_at(index) or dated or not clause.ends_at(end) or clause.at(index) not in lexicon().names:
        return None
    if before == "in" and clause.at(index) not in _GIVEN_NAMES:
        return Sort.PLACE, name, name, end
    if before in ("my", "love", "loved", "like", "liked", "adored"):
        sort = Sort.PERSON if clause.at(index) in _GIVEN_NAMES and end == index + 1 else Sort.THING
        return sort, f"your {name}" if before == "my" else name, "", end
    return None


def _sense(clause: Clause, index: int) -> Found:
    """ "The smell of bread", or "the bread smelled"."""
    if clause.at(index) in _SENSES and clause.at(index + 1) == "of":
        sense, thing = _SENSES[clause.at(index)], thing_at(clause, index + 2)
        end = thing.end if thing else 0
    elif (thing := thing_at(clause, index)) and clause.at(thing.end) != "like":
        end = thing.end + (clause.at(thing.end) in ("always", "all", "would"))
        sense = _SENSES.get(clause.at(end), "") if clause.at(end).startswith(("smel", "tast", "sound")) else ""
    else:
        return None
    if not (thing and sense):
        return None
    return Sort.SENSE, f"the {sense} of {thing.text}", thing.head if noun_sort(thing.head)[1] else "", end


def _job(clause: Clause, index: int) -> Found:
    for opening in (("i", "was"), ("i", "worked", "as"), ("i", "used", "to", "be"), ("i", "trained", "as")):
        end = index + len(opening)
        if clause.words[index:end] == opening and clause.at(end) in ("a", "an"):
            size = next((size for size in (1, 2) if clause.at(end + size) in GRAMMAR["jobs"]), 0)
            if size and clause.ends_at(end + size + 1):
                job = clause.at(end + size)
                return Sort.JOB, f"being {'an' if job[0] in 'aeio' else 'a'} {job}", "", end + size + 1
    return None


def _activity(clause: Clause, start: int) -> Found:
    """A known verb with its doer, and as much of what, where and with whom as fits."""
    doer = person_at(clause, start)
    index = doer.end if doer else start + (clause.at(start) in ("i", "we"))
    shared = doer and clause.words[index : index + 2] == ("and", "i")
    index += 2 * bool(shared)
    spoken_for = index > start
    while spoken_for and clause.at(index) in GRAMMAR["helpers"] and not _goes_somewhere(clause, index):
        index += 1
    gerund, kind = _VERBS.get(clause.at(index), ("", ""))
    if clause.at(index) in ("grew", "growing") and clause.at(index + 1) == "up":
        gerund, kind, index = "growing up", "goings", index + 1
    named_alone = clause.at(index) == gerund and clause.at(start - 1) in GRAMMAR["before_pastimes"] | {""}
    if not gerund or not (spoken_for or named_alone):
        return None
    parts, end = [gerund], index + 1
    thing = thing_at(clause, end + (clause.words[end : end + 2] == ("all", "the"))) if kind != "goings" else None
    if thing:
        parts, end = [gerund, thing.after_verb], thing.end
    topic = gerund if kind == "activities" else thing.head if thing and noun_sort(thing.head)[1] else ""
    while (more := _circumstance(clause, end)) and len(" ".join([*parts, more[0]]).split()) <= _MAX_PHRASE_WORDS:
        parts, end = [*parts, more[0]], more[1]
    placed = len(parts) > 1 and parts[1].split()[0] in GRAMMAR["prepositions"] and not parts[1].endswith("days")
    if not (kind == "activities" or thing or (placed and (kind == "goings" or gerund in ("playing", "driving")))):
        return None
    if doer and shared:
        parts.append("" if any(part.startswith("with ") for part in parts) else f"with {doer.text}")
    elif doer:
        return Sort.STORY, " ".join([doer.text, *parts]), topic, end
    return (
        Sort.JOB if gerund in ("working", "teaching", "nursing") else Sort.ACTIVITY,
        " ".join(parts).strip(),
        topic,
        end,
    )


def _goes_somewhere(clause: Clause, index: int) -> bool:
    return clause.at(index) in ("go", "went") and clause.at(index + 1) == "to"


def _circumstance(clause: Clause, index: int) -> tuple[str, int] | None:
    word = clause.at(index)
    for time in WORDS["grammar"]["times"]:
        if clause.words[index : (end := index + len(time.split()))] == tuple(time.split()) and clause.ends_at(end):
            return re.sub(r"\w+days|christmas|easter", lambda day: day[0].title(), time), end
    if word == "with" and (person := _person(clause, index + 1)):
        return f"with {person[1]}", person[3]
    if word not in GRAMMAR["prepositions"]:
        return None
    if thing := thing_at(clause, index + 1):
        return f"{word} {thing.after_verb}", thing.end
    first = index + 1 + (clause.at(index + 1) == "the")
    end = first + 1 + bool(clause.name_at(first + 1))
    place = [clause.name_at(at) for at in range(first, end)]
    if all(place) and clause.ends_at(end) and not place[0].endswith("day") and clause.at(end) != "of":
        return " ".join([*clause.words[index:first], *place]), end
    return None


def _deed(clause: Clause, start: int) -> Found:
    """A verb that is not listed, and a plain object: "I polished the brasses" gives "how you polished the brasses"."""
    habit = clause.words[start + 1 : start + 3] == ("used", "to")
    verb = clause.at(index := start + 1 + 2 * habit)
    if clause.at(start) not in ("i", "we") or verb in GRAMMAR["plain_verbs"] or not (habit or verb.endswith("ed")):
        return None
    article = clause.at(index + 1) if clause.at(index + 1) in ("a", "an", "the") else ""
    noun = clause.at(end := index + 1 + bool(article))
    content = all(word in lexicon().words and word not in FUNCTION_WORDS | GRAMMAR["vague"] for word in (verb, noun))
    nounlike = (article and noun_sort(noun)[0]) or (noun.endswith("s") and {noun[:-1], noun[:-2]} & lexicon().words)
    if (
        content
        and nounlike
        and not noun.endswith("ss")
        and noun not in GRAMMAR["followers"]
        and clause.at(end + 1) in ("", "for", "in", "at")
    ):
        return Sort.STORY, " ".join(["how you", *clause.words[start + 1 : end + 1]]), "", end + 1
    return None
