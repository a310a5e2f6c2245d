"""The client for the YouTube Data API, OAuth, and the quota."""
