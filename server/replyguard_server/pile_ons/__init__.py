"""Finds many authors attacking in one place within a short time."""
