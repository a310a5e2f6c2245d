"""Measures a model beside its peers on data left out of training. Needs the `train` extra."""
