"""How tests and benchmarks launch the system's Chromium, cut off from everything but loopback."""

import os

from tests.support.services import find_program

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def launch_options(*arguments):
    """Keyword arguments for Playwright's launch and launch_persistent_context."""
    program = os.environ.get("CHROMIUM") or find_program("chromium")
    return {"executable_path": program, "headless": True, "args": [*OFFLINE, *arguments]}
