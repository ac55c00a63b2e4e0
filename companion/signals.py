"""What other apps may react to."""

from django.dispatch import Signal

# Sent inside the transaction, with `resident` and `actor`, when someone goes to hospital, is discharged or dies.
resident_left = Signal()

# Sent inside a transaction, by one process only, with `by`, a timedelta.
clock_set_back = Signal()
