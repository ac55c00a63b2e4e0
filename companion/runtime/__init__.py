"""What the sockets and loops run on: threads, nudges, metrics and the configured models."""
