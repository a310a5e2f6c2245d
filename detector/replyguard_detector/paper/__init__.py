"""Serves the models of the paper that Replyguard builds on. `replyguard paper` trains them."""
