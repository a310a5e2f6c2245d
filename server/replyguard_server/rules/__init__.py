"""What each channel ignores, flags and holds: by category, sensitivity, word and author."""
