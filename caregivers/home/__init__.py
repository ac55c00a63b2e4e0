"""The care home itself: its first manager, its settings and its units."""
