"""The packaged kind of model. Its rules are in its files, so that a browser can run it too."""
