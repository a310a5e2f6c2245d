"""Where a channel's alerts go, and which ones."""
