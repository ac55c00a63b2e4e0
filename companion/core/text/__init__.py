"""The English of a sentence: its spelling, words and phrases, apart from what they mean."""
