"""Reading stored comments: filters, search and statistics."""
