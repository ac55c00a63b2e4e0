"""The live board, and the steps that staff take on an alert."""
