"""The log of who did what on a channel."""
