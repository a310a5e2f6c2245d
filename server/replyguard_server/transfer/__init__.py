"""Stored comments in from files, and out to them."""
