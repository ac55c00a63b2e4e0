"""Reading a resident's conversations."""
