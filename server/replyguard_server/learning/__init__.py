"""Each channel learns from its people's decisions which comments they want in the queue."""
