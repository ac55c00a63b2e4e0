"""What other apps may react to."""

from django.dispatch import Signal

# Sent inside the transaction, with `resident` and `actor`, when someone goes to hospital, is discharged or dies.
resident_left = Signal()
