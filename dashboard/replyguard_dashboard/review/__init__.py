"""The review queue: listing comments and deciding on them."""
