"""Let rules treat each category of comment in its own way, and keep spam apart from abuse."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"

ABUSE_CATEGORIES = ("threat", "identity_attack", "sexual", "participant", "outsider", "group")
ABUSE = """flag = 'abusive' AND (action IS NULL OR action = 'hold')
    OR (action = 'reject' OR action = 'ban') AND (spam_reason IS NULL OR flag = 'abusive')"""
SPAM = "flag = 'spam' AND action IS NULL AND visibility = 'published' AND text_hash IS NOT NULL"
FILTERED = "published_at id topic kind_bits score"
INDEXES = {
    "abuse": (f"channel_id {FILTERED}", ABUSE),
    "abuse_by_topic": ("channel_id topic published_at id kind_bits score", ABUSE),
    "abuse_by_video": (f"channel_id video_id {FILTERED}", ABUSE),
    "abuse_by_author": ("channel_id author_id published_at", ABUSE),
    "spam": (f"channel_id priority text_hash {FILTERED} video_id", SPAM),
    "spam_by_time": (f"channel_id {FILTERED} video_id", SPAM),
    "spam_copies": (f"channel_id text_hash priority {FILTERED} video_id", SPAM),
}


def upgrade() -> None:
    for name, default in [("ignored", '["profanity"]'), ("owner_names", "[]")]:
        op.add_column("channel_rules", sa.Column(name, sa.JSON(), nullable=False, server_default=default))
    # A consent to holding clear abuse covered every category of it.
    for category in ABUSE_CATEGORIES:
        op.execute(
            f"""INSERT INTO hold_consents (channel_id, rule, given_by, given_at)
            SELECT channel_id, '{category}', given_by, given_at FROM hold_consents WHERE rule = 'abuse'"""
        )
    op.execute("DELETE FROM hold_consents WHERE rule = 'abuse'")

    op.add_column("comments", sa.Column("spam_reason", sa.String(32)))
    for name, (columns, condition) in INDEXES.items():
        op.execute(f"DROP INDEX IF EXISTS ix_comments_{name}")
        keys = ", ".join(columns.split())
        op.execute(f"CREATE INDEX ix_comments_{name} ON comments ({keys}) WHERE {condition}")
    if op.get_bind().dialect.name == "sqlite":
        _tag_spam_for_search()


def _tag_spam_for_search() -> None:
    """No stored comment has this flag yet, so the search index needs no rebuilding."""
    run = op.get_bind().exec_driver_sql
    triggers = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND name LIKE 'comment_words%'"
    for name, definition in run(triggers).all():
        tagged = definition
        for row in ("old", "new"):
            decided = f"iif({row}.action IS NOT NULL, ' decided', '')"
            spam = f"iif({row}.flag = 'spam' AND {row}.action IS NULL, ' spam', '')"
            tagged = tagged.replace(decided, f"{decided} || {spam}")
        run(f"DROP TRIGGER {name}")
        run(tagged)
