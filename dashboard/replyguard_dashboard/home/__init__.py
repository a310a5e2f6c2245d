"""The front page and the privacy policy."""
