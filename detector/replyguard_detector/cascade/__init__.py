"""The packaged kind of model: a quick screener, then a transformer for whatever is in doubt."""
