"""Runs the worker and beat until told to stop."""

from threading import Event, Thread

import structlog
from celery import Celery
from celery.beat import Service
from celery.worker import state
from flask import Flask
from sqlalchemy.exc import DatabaseError

from replyguard_server.clock import now
from replyguard_server.recovery import resume_work

RETRY_SECONDS = 5

log = structlog.get_logger()


def run_worker(celery: Celery, stopping: Event) -> None:
    """Return after `stopping` is set, once the steps under way have finished."""

    def relay_stop() -> None:
        stopping.wait()
        state.should_stop = 0

    Thread(target=relay_stop, daemon=True).start()
    celery.WorkController(without_mingle=True, without_gossip=True, without_heartbeat=True).start()


def run_beat(app: Flask, celery: Celery, stopping: Event) -> None:
    """Celery waits for times on the clock, so the schedule starts over whenever the clock is set back."""
    while not stopping.is_set():
        try:
            with app.app_context():
                resume_work()
        except DatabaseError:
            log.exception("could not resume work")
            stopping.wait(RETRY_SECONDS)
            continue
        scheduler = Service(celery, scheduler_cls=celery.conf.beat_scheduler).scheduler
        last = now()
        while (moment := now()) >= last and not stopping.wait(scheduler.tick()):
            last = moment
