"""The kind of model that training makes. Its rules are in its files, so that a browser can run it too."""
