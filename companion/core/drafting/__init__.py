"""Asking a language model for a reply."""
