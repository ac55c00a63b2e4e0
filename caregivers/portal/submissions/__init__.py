"""Sending a staff form: it is confirmed if it destroys something, acted on once, and kept if it cannot be saved."""
