"""Scores what is stored, then applies the rules, automatic holds and alerts."""
