"""Writes the fixtures with the code of a release, as README.md shows. The comments are model-written."""

import json
import re
import shutil
import sys
from datetime import UTC, datetime, timedelta
from html import unescape
from pathlib import Path
from tempfile import TemporaryDirectory

import requests
import time_machine

from replyguard.standin import StandIn
from replyguard_dashboard import owner_setup_path
from tests.support import services
from tests.support.apps import SECRET_KEY, open_app
from tests.upgrade.installation import ALERT_ADDRESS, Browser, Worker, command, webhook

START = datetime(2026, 1, 5, 17, tzinfo=UTC)
# By id, less its "Ug". The id says what becomes of the comment.
COMMENTS = {
    "praise": "The crust on that sourdough is beautiful",
    "accents": "Lovely crème brûlée, I will make it on Sunday 🍮",
    "japanese": "とても美味しそうですね、今度作ってみます",
    "politics": "Only a stupid idiot would vote for that senator and his government",
    "edited": "You are a worthless fucking idiot",
    "deleted": "Get lost, you ugly moron",
    "erased": "You disgusting pig, go choke on your marmalade",
    "kept": "You absolute idiot, now I am hungry again",
    "held": "What a pathetic loser you are",
    "rejected": "Shut up, you stupid cow, and take your teapot with you",
    "banned": "You are human garbage and everyone hates you",
    "failed": "Only a moron would knead like you do",
    "dismissed": "You bake like a brainless clown",
    "undone-unsent": "Are you dumb? That is far too much salt",
    "undone-sent": "You fool, you burnt it again",
    "pending-hold": "Nobody likes you, you fat slob",
    "pending-publish": "You silly old idiot, I love these videos",
    "pending-reject": "You are a disgusting waste of space",
    "pending-ban": "Fuck off, you talentless bitch",
}
COLLECTION = """id,text,parent_id,author
a,The lighthouse episode was my favourite,,@gull
b,"Shut up, you stupid idiot",a,@crab
"""


class Scenario:
    """Five weeks in the life of an installation."""

    def __init__(self, youtube, app, clock):
        self.youtube, self.app, self.clock = youtube, app, clock
        self.owner, self.worker = Browser(app), Worker(app, clock)
        self.channel = youtube.add_channel("Kettle and Crumb", "@kettle")
        self.video = youtube.add_video(self.channel, "Sourdough, slowly")

    def post(self, name, text, **options):
        self.clock.shift(1)
        return self.youtube.add_comment(self.video, text, f"@{name}", id=f"Ug{name}", **options)

    def set_up(self):
        for name, text in COMMENTS.items():
            self.post(name, text, legacy=name in ("failed", "dismissed"))
        self.youtube.add_reply("Ugpraise", "Agreed, and the crumb too", "@otter")
        self.clock.shift(60)
        with self.app.app_context():
            self.owner.create_account(owner_setup_path(), "Olive")
        self.owner.post("/start/key", key=self.youtube.api_key)
        self.owner.post("/channels/add", target="@kettle")
        google = self.youtube.oauth
        self.owner.post("/start/oauth", client_id=google.client_id, client_secret=google.client_secret)
        consent = requests.get(self.owner.client.post("/channels/1/connect").location).text
        self.owner.get(unescape(re.search(r'href="http://localhost(.*?)"', consent)[1]))
        self.worker.run(3)
        self.owner.decide("reject", "Ugerased")
        self.worker.run(3)
        self.clock.shift(timedelta(days=35))
        self.owner.sign_in("Olive")
        self.worker.run(3)

    def add_people(self):
        def invite(**rights):
            return re.search(r"/join\?token=[\w-]+", self.owner.post("/channels/1/moderators", **rights))[0]

        def connect_link(name):
            return re.search(r"#token=([\w-]+)", self.owner.post("/viewers/links", name=name))[1]

        Browser(self.app).create_account(invite(can_reject="y"), "Mo")
        Browser(self.app).create_account(invite(), "Nia")
        tokens = {"revoked_token": connect_link("Old forum"), "token": connect_link("Newsletter readers")}
        self.owner.post("/viewers/links/1/revoke")
        return tokens | {"invitation": invite(), "cookie": self.owner.client.get_cookie("replyguard").value}

    def add_rules_and_alerts(self):
        levels = {"politics": "high", "religion": "low", "other": "medium"}
        holds = {"blocked_word": "y", "blocked_author": "y"}
        self.owner.post("/channels/1/rules", words="margarine, hot sauce", save="", **levels, **holds)
        for author, standing in [("@otter", "trusted"), ("@deleted", "blocked")]:
            path = f"/channels/1/author/standing?author_id={self.youtube.author_id(author)}"
            self.owner.post(path, standing=standing)
        self.owner.post("/channels/1/alerts", address=ALERT_ADDRESS)
        self.owner.post("/channels/1/alerts/choose", threat="y", pile_on="y", quote_text="y")

    def take_comments(self):
        self.post("held-by-rule", "I would use margarine for this")
        self.post("threat", "I will find you and kill you")
        target = self.post("target", "I prefer rye, myself")
        for number, insult in enumerate(["idiot", "moron", "loser", "clown", "asshole"]):
            self.youtube.add_reply(target, f"Shut up, you stupid {insult}", f"@mob{number}")
        self.youtube.edit("Ugedited", "Sorry, I was rude. Nice loaf")
        self.youtube.delete("Ugdeleted")
        self.worker.run(12)

    def decide(self):
        self.owner.decide("hold", "Ugdismissed")
        self.worker.run(3)
        self.owner.post("/channels/1/status/dismiss")
        self.owner.decide("hold", "Ugfailed")
        self.worker.run(3)
        self.owner.decide("keep", "Ugkept")
        for name in ("held", "undone-sent", "pending-publish", "undone-unsent"):
            self.owner.decide("hold", f"Ug{name}")
        self.owner.undo("Ugundone-unsent")
        Browser(self.app).sign_in("Mo").decide("reject", "Ugrejected")
        self.owner.decide("ban", "Ugbanned")
        self.worker.run(6)
        self.owner.undo("Ugundone-sent")
        self.worker.run(6)

    def leave_work_unfinished(self):
        """A second channel is half read, and four decisions are still to be sent."""
        other = self.youtube.add_channel("Harbour Walks", "@harbour")
        video = self.youtube.add_video(other, "The north pier")
        for number in range(1, 10):
            self.clock.shift(1)
            self.youtube.add_comment(video, f"Watched this {number} times now", f"@walker{number}")
        self.youtube.traps.short_pages, self.youtube.traps.broken_from = 97, {other: 3, video: 3}
        self.clock.shift(60)
        self.owner.post("/channels/add", target="@harbour")
        self.worker.run(1)
        for name in ("hold", "publish", "reject", "ban"):
            self.owner.decide("keep" if name == "publish" else name, f"Ugpending-{name}")


def youtube_state(youtube):
    return {
        "api_key": youtube.api_key,
        "oauth_client": [youtube.oauth.client_id, youtube.oauth.client_secret],
        "refresh_tokens": youtube.oauth.refresh_tokens,
        "channels": [[channel.title, channel.handle, channel.id] for channel in youtube.channels.values()],
        "videos": [
            [video.channel.id, video.title, video.published_at.timestamp(), video.id]
            for video in youtube.videos.values()
        ],
        "comments": [
            [(one.parent or one.video).id, one.text, one.author, one.position[0], one.id, one.status]
            for one in youtube.comments.values()
        ],
    }


def write(out, **settings):
    out.mkdir(parents=True)
    with (
        time_machine.travel(START) as clock,
        TemporaryDirectory() as folder,
        StandIn() as youtube,
        webhook(youtube),
    ):
        home, collection = Path(folder, "home"), Path(folder, "podcast.csv")
        with open_app(home, youtube_api_url=youtube.url, **settings) as app:
            scenario = Scenario(youtube, app, clock)
            scenario.set_up()
            facts = scenario.add_people()
            scenario.add_rules_and_alerts()
            scenario.take_comments()
            scenario.decide()
            collection.write_text(COLLECTION)
            command(home, "import", collection, **settings)
            scenario.leave_work_unfinished()
            facts["exports"] = {channel: scenario.owner.exported(channel) for channel in (1, 2, 3)}
            command(home, "backup", out / "backup.zip", **settings)
        if not settings:
            shutil.make_archive(out / "home", "zip", home)
        facts |= {"youtube": youtube_state(youtube), "written_at": datetime.now(UTC).isoformat()}
    (out / "facts.json").write_text(json.dumps(facts) + "\n")


if __name__ == "__main__":
    fixtures = Path(sys.argv[1]).resolve()
    write(fixtures / "sqlite")
    with services.postgres() as create_database:
        write(fixtures / "postgresql", database_url=create_database(), secret_key=SECRET_KEY)
