"""The whole product on a local stand-in for YouTube."""
