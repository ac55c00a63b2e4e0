"""Listening and speaking on this machine, when the voice extra is installed."""
