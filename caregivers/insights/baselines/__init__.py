"""Flagging a sudden change from a resident's usual talk."""
