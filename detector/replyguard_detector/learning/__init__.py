"""Learns what someone counts as abuse from their decisions or labels, with NumPy alone."""
