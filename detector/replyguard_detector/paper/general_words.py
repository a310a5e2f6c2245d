"""Everyday English words that belong to no subject."""

from pathlib import Path

GENERAL_WORDS = frozenset(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split())
