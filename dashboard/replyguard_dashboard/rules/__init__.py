"""A channel's rules, and how often its people agree with the detector."""
