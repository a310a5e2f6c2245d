"""Runs the worker and beat until told to stop."""

from threading import Event, Thread

from celery import Celery
from celery.beat import Service
from celery.worker import state


def run_worker(celery: Celery, stopping: Event) -> None:
    """Return after `stopping` is set, once the steps under way have finished."""

    def relay_stop() -> None:
        stopping.wait()
        state.should_stop = 0

    Thread(target=relay_stop, daemon=True).start()
    celery.WorkController(without_mingle=True, without_gossip=True, without_heartbeat=True).start()


def run_beat(celery: Celery, stopping: Event) -> None:
    scheduler = Service(celery, scheduler_cls=celery.conf.beat_scheduler).scheduler
    while not stopping.wait(scheduler.tick()):
        pass
