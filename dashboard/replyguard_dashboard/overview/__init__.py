"""Figures and charts for a channel and for one video."""
