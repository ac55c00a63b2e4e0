"""Removing a resident for good."""
