"""The paper's classifiers."""
