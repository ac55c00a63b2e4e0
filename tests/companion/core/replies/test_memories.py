from dataclasses import replace

import pytest

from companion.core.replies.suggestions import fond_topic, in_claras_words, is_happy_to_keep, tells_a_memory
from companion.core.situation import KeyPerson, Memory, Person
from companion.core.vocabulary import Intent
from tests.companion.core.talk import Talk

BESS = Memory(1, "You had a spaniel called Bess, who slept by the stove.", "Bess")
WEDDING = Memory(2, "You married Frank in June, in a dress that you made yourself.", "Your wedding")
MILL = Memory(3, "You worked in the office at the woollen mill.", "The mill")
EDITH = Person("Edith", key_people=(KeyPerson("Frank", "husband", False),), memories=(BESS, WEDDING, MILL))


@pytest.fixture(params=["meaning", "words"])
def model(request):
    return request.getfixturevalue("embedder") if request.param == "meaning" else None


def test_a_memory_is_told_in_staffs_words(model):
    asked = {
        BESS: ["Tell me about my dog", "Do you remember my old dog?", "Who was Bess?", "What was my dog called?"],
        WEDDING: ["Can you tell me about our wedding day please", "Tell me about Frank", "When did I get married?"],
        MILL: ["What did I do for a living?", "Tell me about my job", "Where did I work?"],
    }
    made = {text: (Talk(model, EDITH).say(text), memory) for memory, texts in asked.items() for text in texts}
    wrong = [text for text, (plan, memory) in made.items() if memory.text not in plan.text]
    assert wrong == []
    assert {plan.intent for plan, _ in made.values()} == {Intent.MEMORY_RECALL}


@pytest.mark.parametrize("subject", ["cat", "sister", "garden", "school days"])
def test_with_no_memory_she_invites_the_telling(model, subject):
    made = Talk(model, EDITH).say(f"Tell me about my {subject}")
    assert (made.intent, made.analysis.meaning.known) == (Intent.MEMORY_RECALL, None)
    assert f"your {subject}" in made.text
    assert "?" not in made.text


def test_other_needs_are_not_taken_for_memories(model):
    others = ["Tell me about my tablets", "Tell me a story about a dog", "I miss my dog", "Tell me about yourself"]
    others += ["I can't remember my dog", "Did I have lunch?"]
    assert [text for text in others if Talk(model, EDITH).say(text).intent is Intent.MEMORY_RECALL] == []


def test_another_memory_is_a_different_one():
    talk = Talk(None, EDITH)
    keys = [talk.say(text).entry_key for text in ("Tell me about my dog", "Another memory", "Tell me more")]
    assert keys == [BESS.key, WEDDING.key, MILL.key]


def test_a_model_knows_the_memory_just_told():
    talk = Talk(None, EDITH)
    talk.say("Tell me about my dog")
    assert BESS.text in talk.say("She was a good girl").brief.facts


def test_a_topic_avoided_since_silences_the_memory():
    made = Talk(None, replace(EDITH, avoided_topics=("dogs",))).say("Tell me about my dog")
    assert "Bess" not in made.text
    assert "dog" not in made.text


def test_what_is_worth_suggesting():
    assert tells_a_memory("I used to keep hens behind the house")
    assert not tells_a_memory("Did I used to keep hens?")
    assert fond_topic("I have always loved dancing", None) == "dancing"
    assert fond_topic("There is dancing on the television", None) == ""
    assert not is_happy_to_keep("We had a dog but he was killed", Person(), None)
    assert not is_happy_to_keep("We used to have a spaniel", Person(avoided_topics=("dogs",)), None)
    assert in_claras_words("when I was ten my dad took us fishing") == "When you were ten your dad took you fishing."
