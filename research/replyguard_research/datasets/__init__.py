"""Reads the public data sets, the paper's dataset and the project's own data."""
