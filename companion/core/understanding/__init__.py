"""What a resident's message means: its feeling, intent and subject."""
