"""Builds tokenizer.json, which holds every text rule of the model."""
