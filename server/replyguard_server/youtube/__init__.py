"""The client for the YouTube Data API, and the ledger of its quota."""
