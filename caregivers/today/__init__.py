"""The day at a glance, and the handover."""
