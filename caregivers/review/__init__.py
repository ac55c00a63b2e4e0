"""Reading what Clara said and decided, and correcting it."""
