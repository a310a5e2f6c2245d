"""Runs waitress so that stalled connections cannot keep others out."""

import os
import time
from contextlib import suppress
from typing import Any

import waitress
from flask import Flask
from waitress import wasyncore

# Windows can watch only 512 sockets.
MOST_CONNECTIONS = 500
# The time that a connection always has to send its request, or to take more of its answer.
GRACE_SECONDS = 1


def serve(app: Flask, **options: Any) -> None:
    """Until KeyboardInterrupt. By itself, a full waitress accepts nobody until a connection times out."""
    limit, sockets = _connection_limit(), dict[int, Any]()
    server = waitress.create_server(app, sockets, connection_limit=limit, **options)
    with suppress(KeyboardInterrupt):
        while True:
            wasyncore.loop(timeout=GRACE_SECONDS, use_poll=True, map=sockets, count=1)
            if len(sockets) >= limit:
                _close_idlest(server)
    server.task_dispatcher.shutdown()


def _connection_limit() -> int:
    """macOS gives a process 256 open files, and the database needs some of them."""
    files = os.sysconf("SC_OPEN_MAX") if hasattr(os, "sysconf") else -1
    return min(MOST_CONNECTIONS, files // 2) if files > 0 else MOST_CONNECTIONS


def _close_idlest(server: Any) -> None:
    cutoff = time.time() - GRACE_SECONDS
    waiting = [
        channel
        for channel in server.active_channels.values()
        # Sending a request byte by byte earns no more time.
        if not channel.requests
        and (channel.last_activity if channel.total_outbufs_len else channel.creation_time) < cutoff
    ]
    if waiting:
        min(waiting, key=lambda channel: channel.last_activity).handle_close()
