"""A channel's life: adding, scanning once, pausing, monitoring and removing it."""
