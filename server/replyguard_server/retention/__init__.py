"""YouTube's 30-day rule: erases text that cannot be refreshed, and warns before."""
