"""One archive of the whole home. `taking` and `restoring` have the steps."""
