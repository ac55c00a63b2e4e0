"""A message from socket to reply: read `sockets`, `messages`, `turns`, `companion.core.pipeline` and `actions`."""
