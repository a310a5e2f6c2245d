"""Turning what was typed into the plain words that a reader sees."""
