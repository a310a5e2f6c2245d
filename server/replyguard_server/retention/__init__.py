"""Erases text under YouTube's 30-day rule, warns before, and purges what is deleted from the files."""
