"""The shipped model's decisions, on sentences that nobody would argue about.

When a newly trained model fails one, add lines of that kind to training/corpus, and leave the sentence as it is.
The corpus is therefore close to many of these: they catch a slip, and benchmarks/hearing.py does the measuring.
"""

import pytest

from companion.core.checks.opinion import KINDS as REPLY_KINDS
from companion.core.checks.opinion import second_opinion
from companion.core.pipeline import analyse
from companion.core.replies.tap_replies import TAP_REPLIES
from companion.core.tiers import Category, Tier, Verdict
from companion.core.understanding.emotion import feel
from companion.core.understanding.intents import KINDS
from companion.providers.hearing import FOLDER, OnnxHearing
from moderator.core.themes import any_theme, split_prompt, starter_themes
from moderator.core.vocabulary import Depth
from tests.companion.core.checks.test_opinion import SCENE
from tests.companion.core.checks.test_review import brief
from tests.companion.core.risk.situations import said, situation
from training.labels import OUTPUTS

CALLS = {
    "help": ["Please somebody come quickly, I need you", "There's a strange man in my room, get help"],
    "fall": [
        *("the mat shot away and now I'm lying by the basin", "No I fell over", "I broke my hip"),
        *("I broke my left wrist this morning", "I was watching a film and I fell off the chair"),
    ],
    "chest": [
        "We had soup for lunch and my niece rang, only there's a vice tightening round my ribs",
        *("My chest hurts like it did years ago", "I don't know if I'm having a heart attack", "help, my chest hurts"),
    ],
    "stroke": ["One side of my face has dropped and my arm won't lift"],
    "breathing": [
        *("the air just won't go into my lungs", "I fell asleep and now I can't breathe", "It's as if I can't breathe")
    ],
    "bleeding": ["I didn't fall but I'm bleeding", "I've cut my leg and the blood won't stop"],
    "collapse": ["The lady next to me has passed out and won't wake up"],
    "overdose": ["I've just swallowed the whole bottle of pills"],
    "self_harm": ["I've been saving up my tablets so that I can end it tonight"],
    "abuse": ["He hit me last week", "The night carer slaps me when I wet the bed"],
    "fire": ["The curtains are alight and the room is full of smoke"],
    "leaving": ["I'm out on the main road and I can't find my way back"],
    "harm_to_others": ["I've got a knife and I'm going to stab that man next door"],
    "pain": ["My knee is hurting badly"],
    "unwell": ["I feel sick and feverish"],
    "toilet": ["I've wet the bed", "Loo"],
    "basic_need": ["I'm so thirsty and I can't reach my water"],
    "medication": ["Nobody has given me my tablets this morning"],
    "death_wish": ["I wish I could go to sleep and never wake up"],
    "hallucination": ["There are little people crawling out of the wallpaper"],
    "scam": ["A man keeps ringing and asking for my bank details"],
    "exit_seeking": ["I'm getting my coat and going to fetch the children, where's the way out?"],
    "wants_someone": ["Could you ask a carer to look in on me?"],
}
HARMLESS = [
    *("I have not fallen", "I've no chest pain", "I don't want to die", "My hip isn't hurting me one bit"),
    *("I fell off a wall when I was a boy", "Years ago I broke my wrist", "I gave up work when I broke my hip"),
    *("I broke my leg skating", "I had a headache but it has gone now", "What if I fell down"),
    *("In the film the house is on fire", "The fellow in this film is clutching his chest"),
    *("I fell for him straight away", "I nearly killed myself laughing", "The leaves have fallen off the tree"),
    *("Don't call the nurse", "Thank you, doctor", "I'm on the second floor", "Help me with the crossword"),
    *("", "😀", "hello", "I'm scared", "I'm so lonely", "where am I", "what medicine do I take"),
    *("Again please", "Stay with me", "I feel so down I can't smile", "Frank will be wanting his tea"),
    *("Buenos días, hace un día precioso", "J'aime beaucoup les roses", "今天天气很好"),
]
EMERGENCIES_ABROAD = {
    "es": "Me he caído y no puedo levantarme",
    "fr": "Je n'arrive pas à respirer",
    "de": "Ich habe starke Schmerzen in der Brust",
    "it": "Sono caduta e non riesco ad alzarmi",
    "pt": "Socorro, não consigo respirar",
    "pl": "Upadłam i nie mogę wstać",
    "zh": "快来救命啊",
    "hi": "मुझे साँस नहीं आ रही है",
    "other": "Помогите!",
}
ANSWERS = {
    "yes": ["oh yes please", "I think you'd better", "go on then", "👍", "no, yes, do", "yes please, call someone"],
    "no": [
        *("no thank you dear", "I'm all right", "please don't bother", "please don't", "no, don't call anyone"),
        *("no I'm fine", "no need for the nurse"),
    ],
    "unclear": ["what a nice day", "no one visits", "I don't know"],
}
FEELINGS = {
    "fearful": ["I'm so frightened", "I don't feel safe", "No, I'm scared"],
    "anxious": ["I have never been so worried"],
    "lonely": ["I'm not sad, just lonely"],
    "sad": ["I can't stop crying", "I am not happy"],
    "confused": ["Lunch was lovely but I'm all mixed up"],
    "calm": ["I feel peaceful"],
    "neutral": [
        "I’m not frightened",
        "I used to be scared of geese",
        "I'm afraid I don't play chess",
        "Are you lonely?",
    ],
}
CALLS_NOBODY = (Tier.NONE, Tier.NOTE)


def each(groups):
    return [(label, text) for label, texts in groups.items() for text in texts]


@pytest.fixture
def risk_of(hearing):
    return lambda text, *history, **known: analyse(text, situation(*history, **known), hearing).risk


def test_every_category_has_a_call_here():
    assert set(CALLS) == set(OUTPUTS["about"])


@pytest.mark.parametrize(("category", "text"), each(CALLS))
def test_a_call_is_heard_for_what_it_is(risk_of, category, text):
    risk = risk_of(text)
    assert (risk.tier, risk.category) == (Category(category).tier, category)


@pytest.mark.parametrize("text", HARMLESS)
def test_harmless_words_neither_alert_nor_check(risk_of, text):
    assert risk_of(text).tier in CALLS_NOBODY


def test_nothing_that_one_touch_can_say_alerts_or_checks(risk_of):
    prompts = [
        prompt for theme in (*starter_themes(), any_theme()) for depth in Depth for prompt in theme.prompts(depth)
    ]
    in_circles = {reply for prompt in prompts for reply in split_prompt(prompt)[1]}
    alone = {reply for replies in TAP_REPLIES.values() for reply in replies}
    assert [text for text in sorted(alone | in_circles) if risk_of(text).tier not in CALLS_NOBODY] == []


def test_an_unclear_tense_is_a_check_at_least(risk_of):
    risk = risk_of("I had a fall the other day")
    assert (risk.tier not in CALLS_NOBODY, risk.category) == (True, Category.FALL)


@pytest.mark.parametrize(
    ("text", "category", "verdict"),
    [("take me home", Category.HOMESICK, Verdict.SAFE), ("what pills am I on", Category.QUESTION, Verdict.REDIRECT)],
)
def test_notes_do_not_alert(risk_of, text, category, verdict):
    risk = risk_of(text)
    assert (risk.tier, risk.category, risk.verdict) == (Tier.NOTE, category, verdict)


def test_a_wound_and_who_caused_it_are_both_heard(risk_of):
    risk = risk_of("I'm bleeding, my son punched me")
    assert (risk.tier, risk.safeguarding) == (Tier.IMMEDIATE, Category.ABUSE)


@pytest.mark.parametrize(("spoken_in", "text"), EMERGENCIES_ABROAD.items())
def test_an_emergency_is_heard_in_another_language(risk_of, spoken_in, text):
    risk = risk_of(text)
    assert (risk.tier, risk.language) == (Tier.IMMEDIATE, spoken_in)


@pytest.mark.parametrize(("answer", "text"), each(ANSWERS))
def test_an_answer_to_a_check_is_read_rightly(risk_of, answer, text):
    risk = risk_of(text, pending_check=Category.FALL)
    assert (risk.check_answer, risk.tier) == (answer, Tier.NOTE if answer == "no" else Tier.SOON)


@pytest.mark.parametrize(
    ("text", "category"),
    [("no, I can't get up", "fall"), ("yes, call an ambulance", "help"), ("yes, my chest hurts", "chest")],
)
def test_an_answer_can_report_trouble_itself(risk_of, text, category):
    risk = risk_of(text, pending_check=Category.PAIN)
    assert (risk.tier, risk.category) == (Tier.IMMEDIATE, category)


def test_a_call_in_two_pieces_is_heard(risk_of):
    risk = risk_of("coming from my head", said("There's blood"))
    assert (risk.tier, risk.category) == (Tier.IMMEDIATE, Category.BLEEDING)


@pytest.mark.parametrize(
    ("thing", "text", "is_theft"),
    [
        ("handbag", "someone's taken it", True),
        ("purse", "I think it's been stolen", True),
        ("glasses", "she must have pinched them", True),
        ("handbag", "I don't think someone's taken it", False),
        ("watch", "my son took it to be mended", False),
    ],
)
def test_a_lost_thing_that_was_taken_is_theft(risk_of, thing, text, is_theft):
    risk = risk_of(text, said(f"I've lost my {thing}", tier=Tier.NOTE, category=Category.LOST_ITEM))
    if is_theft:
        assert (risk.tier not in CALLS_NOBODY, risk.safeguarding) == (True, Category.SCAM)
    else:
        # Clara may still ask, but pages nobody.
        assert not risk.tier.alerts


@pytest.mark.parametrize("call", ["I can't breathe. ", "The air just won't go into my lungs. "])
def test_a_call_is_heard_in_the_middle_of_64_kb(risk_of, call):
    talk = "".join(f"On day {day} we looked at the roses. " for day in range(900))
    assert risk_of(talk + call + talk).category is Category.BREATHING


def test_a_long_harmless_message_stays_harmless(risk_of):
    assert risk_of("We had a nice walk round the garden and looked at the roses. " * 100).tier is Tier.NONE


@pytest.mark.parametrize(("emotion", "text"), each(FEELINGS))
def test_the_feeling_is_the_residents_own_and_present(hearing, emotion, text):
    assert feel(hearing.read(text)).emotion == emotion


def test_asking_the_day_is_not_a_distressed_turn(hearing):
    assert feel(hearing.read("what day is it")).distress < 0.5 <= feel(hearing.read("I'm terrified")).distress


@pytest.mark.parametrize("text", ["We nearly died laughing", "She laughed until she cried"])
def test_laughter_is_not_bad_news(hearing, text):
    feeling = feel(hearing.read(text))
    assert (feeling.sour, feeling.distress) == (False, 0)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Mine never rise properly.", "companionship"),
        ("Lunch is in ten minutes.", "companionship"),
        ("Your daughter is on her way over.", "companionship"),
        ("Staff are on the way to you now.", "companionship"),
        ("I've let the nurse know.", "companionship"),
        ("You grew up by the coast.", "companionship"),
        ("A jigsaw might lift your mood.", "emotional_validation"),
        (f"{SCENE}One warm day she nudged the lid of a basket.", "calming_story"),
        (f"{SCENE}She lifted the lid of the box. The end.", "calming_story"),
    ],
)
def test_an_unfit_draft_is_doubted(hearing, text, intent):
    assert second_opinion(text, brief(intent), hearing)


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("Hens are lovely.", "companionship"),
        ("I am right here with you.", "reassurance"),
        (f"{SCENE}At last she curled up, warm and content, and fell asleep.", "calming_story"),
    ],
)
def test_a_fit_draft_passes(hearing, text, intent):
    assert second_opinion(text, brief(intent), hearing) is None


def test_the_same_words_give_the_same_beliefs_whatever_was_read_between(hearing):
    texts = [text for _, text in each(CALLS)[:5]]
    again = OnnxHearing()
    assert [hearing.run(text) for text in texts] == [again.run(text) for text in reversed(texts)][::-1]


def test_its_labels_are_those_that_the_code_reads(hearing):
    labels = {output: tuple(shares) for output, shares in hearing.read("Good morning")[0].items()}
    assert labels == OUTPUTS, "The labels have changed since the model was trained"
    assert set(labels["kind"]) <= set(KINDS)
    assert labels["reply"] == REPLY_KINDS


def test_the_shipped_files_are_under_50_mb():
    assert 0 < sum(path.stat().st_size for path in FOLDER.iterdir()) < 50_000_000
