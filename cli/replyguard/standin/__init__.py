"""A stand-in for the YouTube Data API on loopback, for the demo, the tests and the benchmarks."""

from replyguard.standin.server import StandIn

__all__ = ["StandIn"]
