"""The page for viewers, and the owner's page of connect links."""
