"""Flagging one of Clara's replies, and a senior's review of it."""
