"""The home's own trigger phrases."""
