"""Measures a model beside its baselines on data left out of training. Needs the `train` extra."""
