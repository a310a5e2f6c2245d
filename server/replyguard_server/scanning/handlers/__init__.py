"""One handler for each purpose of a sync task."""
