"""Importing a roster of residents."""
