"""Adding a channel, connecting it with Google, and removing it."""
