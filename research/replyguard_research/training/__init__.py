"""Builds the packaged model. Needs the `train` extra."""
