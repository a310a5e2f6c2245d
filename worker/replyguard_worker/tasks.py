"""The Celery app: one task for each job."""

from datetime import UTC, datetime
from threading import Event, Lock

from celery import Celery
from flask import Flask

from replyguard_server.health import record_heartbeat
from replyguard_server.settings import Settings
from replyguard_worker.schedule import JOBS, Job

NEVER = datetime.fromtimestamp(0, UTC)


def create_celery(app: Flask, stopping: Event) -> Celery:
    settings: Settings = app.config["SETTINGS"]
    celery = Celery("replyguard")
    # The pool's threads look tasks up in the default app.
    celery.set_default()
    celery.conf.update(
        broker_url=settings.broker_url.get_secret_value() if settings.broker_url else "memory://localhost/",
        broker_transport_options={} if settings.broker_url else {"polling_interval": 0.2},
        broker_connection_max_retries=None,
        broker_connection_retry_on_startup=True,
        task_ignore_result=True,
        worker_enable_remote_control=False,
        worker_pool="threads",
        # The spare thread takes the messages for jobs that are running already.
        worker_concurrency=len(JOBS) + 1,
        # Every job is triggered at the start, so the schedule needs no memory between runs.
        beat_scheduler="celery.beat:Scheduler",
        beat_max_loop_interval=1,
        beat_schedule={
            job.name: {"task": job.name, "schedule": job.every_seconds, "last_run_at": NEVER} for job in JOBS
        },
    )
    for job in JOBS:
        _register(celery, app, job, stopping)
    return celery


def _register(celery: Celery, app: Flask, job: Job, stopping: Event) -> None:
    # One thread a job in each process: a long backfill can then never take the thread of a decision.
    running = Lock()
    names = [each.name for each in JOBS]

    def run_job() -> None:
        if not running.acquire(blocking=False):
            return
        try:
            more = True
            while more and not stopping.is_set():
                with app.app_context():
                    more = job.step()
                    record_heartbeat(job.name, names)
        except Exception:
            with app.app_context():
                record_heartbeat(job.name, names, failed=True)
            raise
        finally:
            running.release()

    celery.task(run_job, name=job.name, shared=False)
