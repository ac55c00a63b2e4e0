"""What other apps may react to."""

from django.dispatch import Signal

# Sent inside the transaction, with `resident` and `actor`, when someone goes to hospital, is discharged or dies.
resident_left = Signal()

# Sent inside the transaction, with `turns`, a list of ids, when turns that were open to staff become restricted.
turns_restricted = Signal()

# Sent inside a transaction, by one process only, with `by`, a timedelta.
clock_set_back = Signal()
