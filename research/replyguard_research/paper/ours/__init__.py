"""Our own method on the paper's folds. Needs PyTorch."""
