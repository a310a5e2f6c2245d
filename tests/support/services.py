"""Real PostgreSQL and Redis servers on free loopback ports."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from uuid import uuid4

import psycopg

import run
from tests.support.processes import free_port, wait_for


def find_program(name):
    program = run.find_program(name)
    assert program, f"{name} is not installed. Run `python3 run.py test`, which installs it."
    return program


def _listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Redis:
    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--port", str(self.port), "--bind", "127.0.0.1", "--save", ""]
        self.process = subprocess.Popen([find_program("redis-server"), *options], stdout=subprocess.DEVNULL)
        wait_for(lambda: _listening(self.port))

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()


@contextmanager
def postgres():
    """Yield a function that makes an empty database and returns its URL."""
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    port = free_port()
    root_url = f"postgresql://postgres@127.0.0.1:{port}"

    def create_database():
        name = f"test_{uuid4().hex}"
        with psycopg.connect(f"{root_url}/postgres", autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return f"{root_url}/{name}"

    with tempfile.TemporaryDirectory() as folder:

        def call(program, *arguments):
            command = [find_program(program), "-D", folder, *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        call(
            "initdb",
            "--username=postgres",
            "--auth=trust",
            "--encoding=UTF8",
            "--locale=C.UTF-8",
            "--no-sync",
        )
        options = f"-p {port} -h 127.0.0.1 -k {folder} -c fsync=off"
        call("pg_ctl", "start", "--log", f"{folder}/server.log", "-o", options)
        try:
            yield create_database
        finally:
            call("pg_ctl", "stop", "--mode=immediate")
