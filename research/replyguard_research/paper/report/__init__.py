"""The benchmark's tables and figures."""
