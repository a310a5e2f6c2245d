"""Batches decisions and sends them to YouTube."""
