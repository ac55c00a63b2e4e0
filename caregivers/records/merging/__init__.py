"""Making one record of two that are the same person."""
