"""Whisper and Piper, with their files and audio. No Django."""
