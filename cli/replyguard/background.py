"""The worker and beat as processes: on their own, or kept alive beside the web server."""

import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

import structlog

from replyguard_server.app import create_app
from replyguard_server.detection import current_detector
from replyguard_server.logs import configure_logs
from replyguard_server.settings import Settings
from replyguard_worker.running import run_beat, run_worker
from replyguard_worker.tasks import create_celery

RESTART_AFTER_SECONDS = 2
GRACE_SECONDS = 8

log = structlog.get_logger()


def run_background(settings: Settings, *, worker: bool, beat: bool) -> None:
    """Run until Ctrl-C or SIGTERM."""
    stopping = Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stopping.set())
    configure_logs()
    app = create_app(settings)
    celery = create_celery(app, stopping)
    if beat:
        Thread(target=run_beat, args=(app, celery, stopping), daemon=True).start()
    if worker:
        # A backfill then yields to pages and to the extension's requests.
        if sys.platform != "win32":
            os.nice(5)
        with app.app_context():
            current_detector()
        run_worker(celery, stopping)
    else:
        stopping.wait()


@contextmanager
def supervised(settings: Settings) -> Iterator[None]:
    """Keep a worker and its beat running in a child process, and start it again if it dies."""
    stopping = Event()

    def keep_alive() -> None:
        while not stopping.is_set():
            child = multiprocessing.get_context("spawn").Process(target=_run_child, args=(settings,))
            child.start()
            while child.is_alive() and not stopping.wait(0.2):
                pass
            child.terminate()
            child.join(GRACE_SECONDS)
            # Safe at any point: an unfinished step is taken up again when its lease ends.
            child.kill()
            if not stopping.wait(RESTART_AFTER_SECONDS):
                log.error("restarting the worker", exit_code=child.exitcode)

    supervisor = Thread(target=keep_alive)
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _run_child(settings: Settings) -> None:
    def exit_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=exit_with_parent, daemon=True).start()
    run_background(settings, worker=True, beat=True)
