"""A manager's changes to other people's accounts."""
