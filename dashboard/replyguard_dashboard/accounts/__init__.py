"""Signing in, passwords, and a channel's moderators."""
