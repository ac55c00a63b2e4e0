"""Pairing and revoking residents' tablets."""
