"""Exporting all of one resident's data."""
