"""The pages on which someone looks after their own account."""
