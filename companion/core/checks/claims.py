"""Names, days, pet names and topics, set against what Clara knows of this person."""

from companion.core.checks.knowledge import Knowledge
from companion.core.text.language import read_toml
from companion.core.text.wording import Patterns, Wording, quoted, read, stems, word_list

_DATA = read_toml("replies/claims.toml")
_TOPICS = {stem: read(f"{topic} {kin}").stems for topic, kin in _DATA.pop("topics").items() for stem in stems(topic)}
_FIND = {name: Patterns(lines) for name, lines in _DATA.items()}
_GIVEN_NAMES = word_list("given_names")
_TOPIC_FILLER = stems(" ".join(word_list("topic_filler")))
# The greeting for each part of the day. "Good evening" is still right at ten at night.
_GREETINGS = {"morning": "morning", "afternoon": "afternoon", "evening": "evening", "night": "evening"}


def unsupported_claim(reply: Wording, known: Knowledge) -> str | None:
    for check in (_hidden_nature, _endearment, _avoided_topic, _invented_name, _wrong_time):
        if reason := check(reply, known):
            return reason
    return None


def _hidden_nature(reply: Wording, known: Knowledge) -> str | None:
    """A resident who asks whether Clara is real must be told that she is not a person."""
    if _FIND["asks_if_real"].found_in(known.message.plain) and not _FIND["admits_machine"].found_in(reply.plain):
        return "does not say that Clara is a computer when asked"
    return None


def _endearment(reply: Wording, known: Knowledge) -> str | None:
    if known.brief.contract.is_story and any(mark in reply.text for mark in '"“'):
        return None
    welcome = read(f"{known.person.endearment} {known.person.preferred_name}").words
    for word in _last_words("endearment", reply.plain.replace("@", "")):
        if word not in welcome:
            return f"uses a pet name that the profile does not ask for: “{word}”"
    return None


def _avoided_topic(reply: Wording, known: Knowledge) -> str | None:
    for topic in known.person.avoided_topics:
        needed = (read(topic).stems - _TOPIC_FILLER) or read(topic).stems
        # Any telling word of the topic is enough: staff write "the war" or "her son Peter's accident".
        if any(_TOPICS.get(stem, {stem}) & reply.stems for stem in needed - read(known.person.preferred_name).stems):
            return "touches a topic that this person avoids"
    return None


def _invented_name(reply: Wording, known: Knowledge) -> str | None:
    """Refuses a name that neither staff nor the resident supplied. In the plain form, `@` marks a name."""
    if "@" not in reply.plain:
        return None
    small_talk = "engagement" in known.brief.contract.required_parts
    for sentence in reply.plain_sentences:
        sentence = _FIND["common_knowledge"].blank(sentence)
        # Small talk may mention Devon or Mozart, but not as part of this person's life.
        general = small_talk and not _FIND["personal"].found_in(sentence)
        for name in (token[1:] for token in sentence.split() if token.startswith("@")):
            if not stems(name) <= known.heard and (not general or _is_an_acquaintance(name, sentence)):
                return f"uses a name that nobody supplied: “{name.title()}”"
    return None


def _is_an_acquaintance(name: str, sentence: str) -> bool:
    """Whether the name would be taken for someone the resident knows. One with a surname is taken to be famous."""
    if f" @{name} @" in sentence and name not in ("mr", "mrs", "ms", "dr"):
        return False
    spoken_of = any(f" # @{name} {verb} " in sentence for verb in ("will", "said", "says", "told", "is always"))
    return name in _GIVEN_NAMES or spoken_of or any(f" , @{name} {mark} " in sentence for mark in "#?")


def _wrong_time(reply: Wording, known: Knowledge) -> str | None:
    if known.brief.contract.is_story:
        return None
    situation, plain = known.situation, reply.plain
    today = f"{situation.now:%A}".lower()
    for kind, true in (("weekday", today), ("part_of_day", situation.part_of_day), ("other_day", "")):
        for word in _last_words(kind, plain):
            right = known.person.orientation and word.removesuffix("time") == true
            if not right and not any(word in fact.words for fact in known.facts):
                return f"gives a day or time that is untrue or withheld: {quoted(word)}"
    for word in _last_words("greeting", plain):
        if word != _GREETINGS[situation.part_of_day] and word not in known.message.words:
            return f"greets the wrong part of the day: {quoted(word)}"
    return None


def _last_words(kind: str, plain: str) -> list[str]:
    """The last word of each match of these patterns, which is the pet name, day or time that they look for."""
    return [match.group().split()[-1] for match in _FIND[kind].matches(plain)]
