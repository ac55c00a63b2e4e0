"""Which reply from the bank answers a message. `planning` is the way in."""
