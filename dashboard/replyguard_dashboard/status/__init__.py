"""Whether scanning and sending work, and the buttons for when they do not."""
