"""The whole way of a comment: from YouTube through the scheduled worker to the dashboard, and to a viewer."""

import os
import shutil
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest
import requests
import yaml
from sqlalchemy import func, select

import run
from replyguard.demo.paper_threads import add_paper_channel
from replyguard.demo.samples import add_sample_channel
from replyguard_detector import Topic
from replyguard_server.database import db
from replyguard_server.tables.comments import StoredComment
from tests.cli.outcomes import json_lines
from tests.dashboard.browsing import watched_page
from tests.extension.markup import Post
from tests.extension.viewer import open_viewer
from tests.support.apps import SECRET_KEY
from tests.support.processes import Process, wait_for

COMPOSE_FILE = Path(__file__).parents[1] / "docker-compose.yml"


@pytest.fixture
def start_scaled_out(home, settings, serve, cleanup, request):
    """The commands of the Compose file as processes, all at once on an empty database."""

    def start():
        url, redis = request.getfixturevalue("postgres_url"), request.getfixturevalue("redis_url")
        settings.update(database_url=url, broker_url=redis, secret_key=SECRET_KEY)
        services = yaml.safe_load(COMPOSE_FILE.read_text())["services"]
        for name in ("worker", "worker", "beat"):
            cleanup.enter_context(Process(home, *services[name]["command"], **settings))
        return serve(*services["web"]["command"], "--host", "127.0.0.1")

    return start


def create_owner_and_add_channel(page, link, channel):
    page.goto(link)
    page.fill("[name=name]", "owner")
    for field in ("password", "repeated"):
        page.fill(f"[name={field}]", "a long test password")
    page.check("[name=agreed]")
    page.get_by_role("button", name="Create account").click()
    page.fill("[name=target]", f"https://www.youtube.com/channel/{channel}?si=shared")
    page.get_by_role("button", name="Add the channel").click()
    page.get_by_text("is now reading").wait_for()


def scored_count(app):
    with app.app_context():
        return db.session.scalar(select(func.count(StoredComment.model_version)))


def as_posts(rows):
    replies = defaultdict(list)
    for row in rows:
        post = Post(row["text"], row["id"], replies[row["id"]], row["author"] or "@someone")
        replies[row["parent_id"]].append(post)
    return replies[None]


@pytest.mark.timeout(600)
@pytest.mark.parametrize("case", ["samples, embedded", "samples, scaled out", "the paper's threads"])
def test_comments_reach_the_dashboard_and_the_viewer(
    case, standin, settings, serve, start_scaled_out, make_app, replyguard, browser, playwright, request
):
    if case.startswith("samples"):
        channel = add_sample_channel(standin)
    else:
        channel = add_paper_channel(standin, request.getfixturevalue("data_folder"))
    # A large quota shortens the polling interval.
    settings.update(youtube_daily_quota=1_000_000)
    server = start_scaled_out() if case.endswith("scaled out") else serve()
    app = make_app()

    with watched_page(browser, server.url) as page:
        create_owner_and_add_channel(page, server.link, channel)
        wait_for(lambda: scored_count(app) == len(standin.comments), timeout=400, interval=0.5)
        late = standin.add_comment(next(iter(standin.videos)), "You are a worthless fucking idiot", "@late")
        wait_for(lambda: scored_count(app) == len(standin.comments), interval=0.5)

        rows = json_lines(replyguard("export"))
        assert sorted((row["id"], row["text"]) for row in rows) == sorted(
            (comment.id, comment.text) for comment in standin.comments.values()
        )
        assert next(row for row in rows if row["id"] == late)["abusive"]
        for topic in Topic:
            page.goto(f"/channels/1/review?days=0&topic={topic}")
            badges = page.locator("article.comment .badge.topic").all_inner_texts()
            assert page.locator("article.comment").count()
            assert {badge.strip().lower() for badge in badges} == {topic} - {Topic.OTHER}
        page.goto("/channels/1/overview")
        page.locator(".js-plotly-plot .bars .point").first.wait_for(state="attached")

    with open_viewer(playwright, server.url) as viewer:
        for title in {row["video_title"] for row in rows}:
            shown = [row for row in rows if row["video_title"] == title]
            viewer.watch(as_posts(shown), title=title)
            marked = {id for id, (state, _) in viewer.marks().items() if state == "abusive"}
            assert marked == {row["id"] for row in shown if row["abusive"]}
    assert "Traceback" not in server.output


def test_the_demo_signs_in_by_its_link_keeps_posting_and_touches_no_real_installation(serve, home):
    server = serve("demo", database_url="postgresql://127.0.0.1:1/real", secret_key=SECRET_KEY)
    session = requests.Session()
    assert "This is a demo" in session.get(server.link).text

    def exported():
        return session.get(f"{server.url}/channels/1/export?format=jsonl").text.count("\n")

    wait_for(lambda: exported() > 300, interval=1)
    spam = f"{server.url}/channels/1/review?tab=spam&days=0"
    wait_for(lambda: "it is another account" in session.get(spam).text, interval=1)
    set_aside = f"{server.url}/channels/1/review?tab=set_aside"
    wait_for(lambda: "like comments that were kept" in session.get(set_aside).text, interval=1)
    assert "Agrees with you" in session.get(f"{server.url}/channels/1/learning").text
    assert "cannot tell" not in session.get(f"{server.url}/channels/1/rules").text
    assert 'class="muted likes"' in session.get(f"{server.url}/channels/1/review?tab=all&sort=likes").text
    assert server.stop() == 0
    assert [path.suffix for path in home.iterdir()] == [".log"]


@pytest.mark.skipif(not run.find_program("docker-compose"), reason="needs docker-compose")
def test_the_compose_file_is_valid_and_has_no_default_secret(tmp_path):
    def config(**secrets):
        file = shutil.copy(COMPOSE_FILE, tmp_path)
        command = [
            run.find_program("docker-compose"),
            "--file",
            file,
            "--profile",
            "https",
            "config",
            "--quiet",
        ]
        environment = {"PATH": os.environ["PATH"], **secrets}
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    assert config(POSTGRES_PASSWORD="p", REPLYGUARD_SECRET_KEY="k").returncode == 0
    assert "REPLYGUARD_SECRET_KEY" in config(POSTGRES_PASSWORD="p").stderr
    assert "POSTGRES_PASSWORD" in config(REPLYGUARD_SECRET_KEY="k").stderr
