"""Sending alerts to pagers, phones and chat rooms."""
