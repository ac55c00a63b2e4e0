"""A resident's profile, consent, key people, topics and notes."""
