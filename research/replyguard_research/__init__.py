"""Training, evaluation and the paper's benchmark. Only the commands import this, and it needs extras."""
