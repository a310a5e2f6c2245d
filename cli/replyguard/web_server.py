"""The production web server."""

import errno
import gc
import os
import signal
import socket
from typing import Any
from urllib.parse import urlsplit

import click
from flask import Flask

from replyguard import connections
from replyguard_detector.errors import ReplyguardError
from replyguard_server.detection import current_detector
from replyguard_server.settings import current_settings

THREADS = 8
# Above the dashboard's limit for uploads, so that its own message comes first.
MAX_BODY_BYTES = 128 * 2**20


def listen(host: str, port: int) -> socket.socket:
    """Take the port before anything else starts, so that a clash leaves nothing behind."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ReplyguardError(
                f"Port {port} is already in use. Stop the program that has it, or choose another with --port."
            ) from None
        raise ReplyguardError(
            f"Cannot listen on {host}, port {port}: {os.strerror(error.errno or 0)}. Check --host and --port."
        ) from None


def run_web_server(app: Flask, listener: socket.socket, welcome: tuple[str, str] | None) -> None:
    """Serve until Ctrl-C or SIGTERM. `welcome` is a sentence, and the path of the link that it introduces."""
    with app.app_context():
        public_url = current_settings().public_url
        # Loaded now, so that a ready server answers its first request quickly.
        current_detector()

    # Otherwise the garbage collector scans all that was loaded, which can stall a request for 90 ms.
    gc.freeze()
    address = public_url or _local_address(listener)
    click.echo(f"Replyguard is running at {address} (Ctrl-C stops it).")
    if welcome:
        click.echo(f"{welcome[0]}\n\n    {address}{welcome[1]}\n")

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    connections.serve(
        app,
        sockets=[listener],
        threads=THREADS,
        max_request_body_size=MAX_BODY_BYTES,
        # The API must see them, to tell a proxied request from direct use on loopback.
        clear_untrusted_proxy_headers=False,
        **_proxy_options(public_url),
    )


def _local_address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    reachable = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def _proxy_options(public_url: str | None) -> dict[str, Any]:
    if public_url is None:
        return {}
    return {
        "url_scheme": urlsplit(public_url).scheme,
        "trusted_proxy": "*",
        "trusted_proxy_count": 1,
        "trusted_proxy_headers": {"x-forwarded-for", "x-forwarded-proto"},
    }
