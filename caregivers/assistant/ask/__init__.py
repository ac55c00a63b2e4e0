"""Answering staff's questions, from the library or from a resident's records."""
