import os
import signal
import socket
import subprocess

import pytest
import requests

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


def test_a_port_in_use_gets_one_line(replyguard):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in failure(replyguard("serve", "--port", taken.getsockname()[1]))


def test_beat_without_a_broker_says_so(replyguard):
    assert "REPLYGUARD_BROKER_URL" in failure(replyguard("beat"))
