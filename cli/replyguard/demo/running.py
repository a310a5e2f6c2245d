"""Runs the demo in a home of its own, which is gone afterwards."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event, Thread

import click
from flask import Flask
from sqlalchemy import select

from replyguard.assembly import create_web_app
from replyguard.background import supervised
from replyguard.demo.paper_threads import add_paper_channel
from replyguard.demo.samples import DECISIONS, add_sample_channel, arrivals
from replyguard.standin import StandIn
from replyguard.standin.oauth import connect_channel
from replyguard.web_server import listen, run_web_server
from replyguard_dashboard import demo_sign_in_path
from replyguard_server.audit import Actor
from replyguard_server.database import db
from replyguard_server.decisions.actions import decide
from replyguard_server.logs import configure_logs
from replyguard_server.scanning.watching import scan_now, watch
from replyguard_server.settings import load_settings
from replyguard_server.tables.channels import Channel
from replyguard_server.tables.comments import Action, StoredComment

SECONDS_BETWEEN_ARRIVALS = 12
# A real installation's settings must not reach the demo: it would write to that database.
UNSET = dict.fromkeys(["database_url", "broker_url", "secret_key", "public_url", "heartbeat_url"])


def run_demo(host: str, port: int, data: Path | None) -> None:
    configure_logs()
    with (
        listen(host, port) as listener,
        TemporaryDirectory(prefix="replyguard-demo-") as home,
        StandIn() as standin,
    ):
        youtube_id = add_paper_channel(standin, data) if data else add_sample_channel(standin)
        settings = load_settings(
            home=home,
            demo=True,
            youtube_api_url=standin.url,
            youtube_api_key=standin.api_key,
            youtube_daily_quota=1_000_000,
            **UNSET,
        )
        app = create_web_app(settings, host)
        with app.app_context():
            channel = watch(youtube_id)
            connect_channel(standin.oauth, channel)
            welcome = ("Open this link to sign in to the demo:", demo_sign_in_path())
        click.echo(f"The demo keeps its data in {home} until it stops.", err=True)
        posting = nullcontext() if data else _posting(app, channel.id, arrivals(standin, youtube_id))
        with supervised(settings), posting:
            run_web_server(app, listener, welcome)


def _moderate(channel_id: int) -> bool:
    """Make the samples' decisions once their comments are scored, and return whether that is done."""
    channel = db.session.get(Channel, channel_id)
    if channel is None:
        return True
    scored = select(StoredComment.text, StoredComment.id).filter_by(channel_id=channel_id)
    scored = scored.where(StoredComment.text.in_(DECISIONS), StoredComment.model_version.is_not(None))
    ids = dict(db.session.execute(scored).all())
    if len(ids) < len(DECISIONS):
        return False
    for action in map(Action, dict.fromkeys(DECISIONS.values())):
        chosen = [id for text, id in ids.items() if DECISIONS[text] == action]
        decide(channel, chosen, action, Actor("Demo moderator"))
    return True


@contextmanager
def _posting(app: Flask, channel_id: int, comments: Iterator[str]) -> Iterator[None]:
    stopping = Event()

    def post() -> None:
        while not stopping.wait(1):
            with app.app_context():
                if _moderate(channel_id):
                    break
        while not stopping.wait(SECONDS_BETWEEN_ARRIVALS):
            next(comments)
            # Nobody watching a demo would wait for the next regular poll.
            with app.app_context():
                if channel := db.session.get(Channel, channel_id):
                    scan_now(channel)

    poster = Thread(target=post)
    poster.start()
    try:
        yield
    finally:
        stopping.set()
        poster.join()
