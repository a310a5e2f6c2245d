"""What a channel has learnt from its decisions."""
