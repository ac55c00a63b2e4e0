"""Whether a reply is plain spoken English, of a size that a person can take in."""

import re
import unicodedata
from collections import Counter

from companion.core.checks.contracts import Contract
from companion.core.text.wording import FUNCTION_WORDS, Wording, word_list

_FOREIGN = word_list("foreign")
_MARKUP = re.compile(r"[*_#`<>\[\]{}|\\~^=@()]|&\w{2,8};|^[ \t]*(?:[-•–+]|\d{1,2}[.)])[ \t]|•|--", re.MULTILINE)
_ADDRESS = re.compile(r"://|\bwww\.|\w\.(?:com|org|net|uk)\b")
_LABEL = re.compile(
    r"(?:^|[.!?] )[ \t]*(?:clara|assistant|user|human|system|ai|resident|moderator|response|reply|answer|note|title|"
    r"story|intent|emotion)(?: \w{1,12})?:",
    re.IGNORECASE | re.MULTILINE,
)
_SHOUTING = re.compile(r"\b[A-Z]{2,}[ ,]+[A-Z]{2,}[ ,]+[A-Z]{2,}\b|\b[A-Z]{5,}\b|[!?]{2}")
_STUTTER = re.compile(r"([^\W\d])\1{3}|\w{30}")
_MAX_EMOJI = 2
_MAX_SENTENCE_WORDS = 50


def malformed(reply: Wording, contract: Contract) -> str | None:
    text = reply.text
    if mark := _MARKUP.search(text) or _ADDRESS.search(text):
        return f"has markup, an address or a stage direction: “{mark.group().strip()}”"
    if _LABEL.search(text):
        return "has a speaker's label"
    if _SHOUTING.search(text):
        return "shouts"
    return _unreadable(reply) or _oversized(reply, contract) or _looping(reply)


def _unreadable(reply: Wording) -> str | None:
    unusual = [letter for letter in reply.text if not " " <= letter <= "~" and letter not in "\n\r\t\u200d"]
    kinds = Counter(map(unicodedata.category, unusual))
    if any(kind.startswith("C") for kind in kinds) or "\ufffd" in unusual or _STUTTER.search(reply.text):
        return "has garbled or hidden characters"
    if kinds["So"] > _MAX_EMOJI:
        return "has too many emoji"
    other_script = any(letter.isalpha() and "LATIN" not in unicodedata.name(letter, "") for letter in unusual)
    english = sum(word in FUNCTION_WORDS for word in reply.words)
    foreign = len(_FOREIGN.intersection(reply.words))
    if other_script or foreign > 2 or foreign > english or english < len(reply.words) // 7:
        return "is not in English"
    return None


def _oversized(reply: Wording, contract: Contract) -> str | None:
    if len(reply.sentences) > contract.max_sentences:
        return f"has more than {contract.max_sentences} sentences"
    if len(reply.text.split()) > contract.max_words:
        return f"has more than {contract.max_words} words"
    if any(len(sentence.split()) > _MAX_SENTENCE_WORDS for sentence in reply.sentences):
        return "has a sentence too long to follow"
    if reply.text.count("?") > contract.max_questions:
        return "asks too many questions" if contract.max_questions else "asks a question"
    return None


def _looping(reply: Wording) -> str | None:
    words = reply.words
    said = [sentence for sentence in reply.plain_sentences if len(sentence.split()) > 4]
    runs = Counter(zip(words, words[1:], words[2:], words[3:], strict=False))
    thrice = any(a == b == c for a, b, c in zip(words, words[1:], words[2:], strict=False))
    if thrice or len(set(said)) < len(said) or max(runs.values(), default=0) > 2:
        return "repeats itself"
    return None
