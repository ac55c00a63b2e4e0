"""The answers and memories that staff teach Clara."""
