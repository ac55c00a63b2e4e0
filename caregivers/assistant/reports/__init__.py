"""Handovers, family updates and other reports, drafted from the records."""
