"""Finds accounts that advertise together, so that their comments come as one card."""
