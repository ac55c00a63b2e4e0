"""Work that starts and stops with the server."""
