"""Messages to the owner, sent through Apprise."""
