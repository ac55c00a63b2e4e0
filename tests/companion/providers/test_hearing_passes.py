from companion.providers.hearing import END, LONGEST, LONGEST_BEFORE, OVERLAP, START, passes


def cut(message, before=()):
    """Each number stands for a word, and is its own token."""
    text, earlier = (" ".join(map(str, numbers)) for numbers in (message, before))
    return list(passes(text, earlier, lambda words: [int(word) for word in words.split()]))


def judged(one):
    return one.tokens[one.message_at : -1]


def test_the_end_of_the_message_before_is_context_and_is_not_judged():
    (one,) = cut([7, 8], before=range(100, 200))
    assert one.tokens == [START, *range(200 - LONGEST_BEFORE, 200), END, 7, 8, END]
    assert judged(one) == [7, 8]


def test_every_phrase_of_a_message_is_whole_in_some_pass():
    for length in (0, 1, OVERLAP, LONGEST, LONGEST + 1, 2 * LONGEST - OVERLAP + 1, 1000):
        message = range(10, 10 + length)
        parts = [set(judged(one)) for one in cut(message)]
        assert max(map(len, parts)) <= LONGEST
        assert all(any(part.issuperset(message[at : at + OVERLAP]) for part in parts) for at in range(length))
