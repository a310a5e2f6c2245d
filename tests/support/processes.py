"""Runs the installed `replyguard` command, as a user would."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import suppress
from pathlib import Path

COMMAND = [sys.executable, "-m", "replyguard"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, timeout=90, interval=0.1):
    """Return the condition's first true value."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"{condition} was still false after {timeout} s")
        time.sleep(interval)
    return value


def environment(home, **settings):
    """The process environment with these settings (`public_url=...`) and none of the developer's own."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("REPLYGUARD_")}
    chosen = {"home": home, **settings}
    return inherited | {f"REPLYGUARD_{name.upper()}": str(value) for name, value in chosen.items() if value}


def run_command(home, *arguments, stdin=None, **settings):
    Path(home).mkdir(parents=True, exist_ok=True)
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        cwd=home,
        env=environment(home, **settings),
    )


class Process:
    """A long-running command such as `worker`, in a process group of its own, with its output in a file."""

    def __init__(self, home, *arguments, **settings):
        Path(home).mkdir(parents=True, exist_ok=True)
        self.log = Path(home) / f"{arguments[0]}-{time.monotonic_ns()}.log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [*COMMAND, *map(str, arguments)],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=home,
                env=environment(home, **settings),
                start_new_session=True,
            )

    @property
    def output(self):
        return self.log.read_text()

    def stop(self, signal_number=signal.SIGTERM):
        """Stop it gracefully, and return the exit status."""
        self.process.send_signal(signal_number)
        return self.process.wait(60)

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()


class Server(Process):
    """`serve`, `web` or `demo` on a free port, returned once /healthz answers."""

    def __init__(self, home, *arguments, port=None, **settings):
        self.port = port or free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        super().__init__(home, *(arguments or ["serve"]), "--port", self.port, **settings)
        try:
            wait_for(self._ready)
        except BaseException:
            self.kill()
            raise

    def _ready(self):
        assert self.process.poll() is None, self.output
        with suppress(OSError), urllib.request.urlopen(f"{self.url}/healthz", timeout=30):
            return True

    @property
    def link(self):
        """The printed link that creates the owner, or that signs in to the demo."""
        return re.search(r"https?://[^/\s]+/\S+", self.output).group()
