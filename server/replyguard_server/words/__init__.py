"""Finds words in any script and through disguises, as the extension does."""
