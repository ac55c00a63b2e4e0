"""Deleting conversations that are older than the home keeps."""
