from datetime import timedelta
from queue import Queue
from threading import Event, Thread

import pytest
import time_machine
from celery.signals import before_task_publish

from replyguard_server.clock import now
from replyguard_worker import tasks
from replyguard_worker.running import run_beat
from replyguard_worker.schedule import JOBS, Job


def test_every_job_is_triggered_at_the_start_and_again_when_the_clock_is_set_back(app, cleanup):
    triggered, stopping = Queue(), Event()

    def note(sender, **_):
        triggered.put(sender)

    def wait_for_every_job():
        missing = {job.name for job in JOBS}
        while missing:
            missing.discard(triggered.get(timeout=30))

    before_task_publish.connect(note)
    cleanup.callback(before_task_publish.disconnect, note)
    # The clock stands still, so nothing is triggered by the passing of time.
    clock = cleanup.enter_context(time_machine.travel(now(), tick=False))
    beat = Thread(target=run_beat, args=(app, tasks.create_celery(app, stopping), stopping))
    beat.start()
    cleanup.callback(beat.join)
    cleanup.callback(stopping.set)
    wait_for_every_job()
    clock.shift(timedelta(hours=-8))
    wait_for_every_job()


def test_a_job_that_has_never_succeeded_is_not_healthy(any_app, monkeypatch):
    def idle():
        return False

    def crashing():
        raise OSError("no model")

    def run(name):
        celery.tasks[name]()
        return any_app.test_client().get("/healthz/worker").status_code

    monkeypatch.setattr(tasks, "JOBS", [Job(idle, 1), Job(crashing, 1)])
    celery = tasks.create_celery(any_app, Event())
    assert run("idle") == 200
    with time_machine.travel(now() + timedelta(minutes=6)):
        assert run("idle") == 503
    assert run("idle") == 200
    for _ in range(3):
        with pytest.raises(OSError, match="no model"):
            run("crashing")
    assert run("idle") == 503
