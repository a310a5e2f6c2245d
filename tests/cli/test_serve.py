import os
import signal
import socket
import subprocess
from itertools import cycle

import pytest
import requests

from replyguard.connections import MOST_CONNECTIONS
from tests.cli.outcomes import failure
from tests.support.processes import wait_for


def group_is_gone(server):
    return not running_in_group(server.process.pid)


def running_in_group(group):
    listing = subprocess.check_output(["ps", "-Aww", "-o", "pgid=,pid=,stat=,args="], text=True).splitlines()
    rows = [line.split(maxsplit=3) for line in listing]
    return {
        int(pid): command for pgid, pid, state, command in rows if int(pgid) == group and "Z" not in state
    }


def worker_of(server):
    processes = running_in_group(server.process.pid)
    return next((pid for pid, command in processes.items() if "spawn_main" in command), None)


@pytest.mark.parametrize("stop", ["Ctrl-C", "SIGTERM"])
def test_serve_starts_with_a_link_and_stops_cleanly(serve, stop):
    server = serve()
    assert 'type="password"' in requests.get(server.link).text
    wait_for(lambda: requests.get(f"{server.url}/healthz/worker").ok)
    if stop == "Ctrl-C":
        os.killpg(server.process.pid, signal.SIGINT)
    else:
        server.process.terminate()
    assert server.process.wait(60) == 0
    wait_for(lambda: group_is_gone(server))
    assert "Traceback" not in server.output


def test_a_dead_worker_is_replaced_and_none_outlives_the_server(serve):
    server = serve()
    first = wait_for(lambda: worker_of(server))
    os.kill(first, signal.SIGKILL)
    wait_for(lambda: worker_of(server) not in (None, first))
    server.process.kill()
    assert wait_for(lambda: group_is_gone(server))


def test_stalled_connections_keep_nobody_out(serve, cleanup):
    server = serve("web")
    openings = [
        b"",
        b"GET /healthz HTTP/1.1\r\n",
        b"POST /api/v1/score HTTP/1.1\r\nContent-Length: 9\r\n\r\n{",
    ]
    stalled = [
        cleanup.enter_context(socket.create_connection(("127.0.0.1", server.port), timeout=60))
        for _ in range(MOST_CONNECTIONS + 20)
    ]
    for connection, opening in zip(stalled[100:-1], cycle(openings)):
        connection.sendall(opening)

    assert requests.get(f"{server.url}/healthz", timeout=60).ok
    assert stalled[0].recv(1) == b""
    stalled[-1].sendall(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")
    assert b"200 OK" in stalled[-1].recv(100)


def test_a_port_in_use_gets_one_line(replyguard):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in failure(replyguard("serve", "--port", taken.getsockname()[1]))


def test_beat_without_a_broker_says_so(replyguard):
    assert "REPLYGUARD_BROKER_URL" in failure(replyguard("beat"))
