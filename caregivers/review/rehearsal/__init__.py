"""Trying a sentence on Clara."""
