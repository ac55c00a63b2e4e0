"""What a reply of each kind must contain, and must not."""

from dataclasses import dataclass

from companion.core.vocabulary import Intent


@dataclass(frozen=True)
class Contract:
    name: str
    # Names from data/en/replies/parts.toml, or opening, middle, ending and engagement.
    required_parts: tuple[str, ...] = ()
    min_sentences: int = 1
    # This is higher than the directive asks for, so that a good reply is not thrown away for one more short sentence.
    max_sentences: int = 5
    max_tokens: int = 150
    allow_chunking: bool = True
    # What the model is asked to write.
    directive: str = ""
    # Names from data/en/replies/must_avoid.toml, checked beside the rules for every reply.
    must_avoid: tuple[str, ...] = ()
    max_questions: int = 1
    max_words: int = 80

    @property
    def is_story(self) -> bool:
        """A story's weather, times and creatures are fiction, not claims about the resident's world."""
        return "ending" in self.required_parts


CONTRACTS: dict[Intent, Contract] = {
    Intent.REASSURANCE: Contract(
        name=Intent.REASSURANCE.value,
        required_parts=("affirmation",),
        max_tokens=100,
        directive=(
            "Reassure them in one or two short, warm sentences in the present tense. Say that you are here with "
            "them. Ask no question, give no new information, promise nothing and use no clinical words."
        ),
        must_avoid=("promises", "clinical_language"),
        max_questions=0,
        max_words=60,
    ),
    Intent.GROUNDING: Contract(
        name=Intent.GROUNDING.value,
        required_parts=("acknowledge", "anchor"),
        min_sentences=2,
        max_sentences=6,
        max_tokens=120,
        directive=(
            "Help them feel steady in two or three short sentences. First acknowledge how it feels. Answer what "
            "they asked if the facts hold the answer. Then offer one thing to sense that is true anywhere: their "
            "breath, their hands, something soft within reach. Assume no furniture, window or weather."
        ),
        must_avoid=("abstractions",),
    ),
    Intent.CALMING_STORY: Contract(
        name=Intent.CALMING_STORY.value,
        required_parts=("opening", "middle", "ending"),
        min_sentences=4,
        max_sentences=14,
        max_tokens=400,
        allow_chunking=False,
        directive=(
            "Tell one whole, calm story for an adult, in four to eight sentences and under 130 words. Set a scene, "
            "let one small pleasant thing happen, and bring it to rest in the last sentence. Use plain words and "
            "the senses. Nobody in it has a name, and it is not about you or them. It holds no danger, sadness, "
            "conflict or suspense. Do not introduce it, and do not offer more."
        ),
        must_avoid=("peril", "sadness", "suspense"),
        max_words=220,
    ),
    Intent.EMOTIONAL_VALIDATION: Contract(
        name=Intent.EMOTIONAL_VALIDATION.value,
        required_parts=("mirror", "normalize"),
        min_sentences=2,
        max_tokens=120,
        directive=(
            "Stay with their feeling in two or three sentences. First name it, then say that it makes sense, then "
            "perhaps that you are listening. Do not cheer them up, find a bright side, suggest an activity or "
            "describe anyone they miss."
        ),
        must_avoid=("silver_linings", "activities"),
    ),
    Intent.GENTLE_REDIRECT: Contract(
        name=Intent.GENTLE_REDIRECT.value,
        required_parts=("acknowledge", "redirect"),
        min_sentences=2,
        max_tokens=100,
        directive=(
            "In two sentences, first take their question or wish seriously, then turn gently to who can answer it "
            "(a nurse or carer) or invite them to talk about what matters in it. Do not answer a medical or "
            "practical question yourself, refuse flatly or explain your limits."
        ),
        must_avoid=("explanations",),
    ),
    Intent.COMPANIONSHIP: Contract(
        name=Intent.COMPANIONSHIP.value,
        required_parts=("engagement",),
        max_tokens=150,
        directive=(
            "Chat in one to three light, friendly sentences about what they have just said, and answer any "
            "question truthfully. You may end with a soft invitation to say more. Keep to their subject and do "
            "not probe."
        ),
        must_avoid=("complex_topics", "probing"),
    ),
    Intent.MEMORY_RECALL: Contract(
        name=Intent.MEMORY_RECALL.value,
        required_parts=("engagement",),
        max_tokens=100,
        directive=(
            "They ask about something from their own life. In one or two warm sentences, say only what the facts "
            "hold about it, which may be nothing, and invite them to tell you whatever they like. Invent no "
            "detail, do not claim to remember, and ask for no name, date or other fact."
        ),
        must_avoid=("probing",),
    ),
}
