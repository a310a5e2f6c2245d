"""A printable report of abusive comments."""
