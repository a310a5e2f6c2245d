"""Google's Perspective API, so that one of its clients changes only its address and key."""
