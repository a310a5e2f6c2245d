"""Store likes, index languages and scores, and keep totals of each channel's comments."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"

OPEN = "action IS NULL AND visibility = 'published' AND text IS NOT NULL"
WAITING = f"(flag = 'abusive' OR flag = 'review') AND {OPEN}"
SPAM = f"flag = 'spam' AND {OPEN}"
HELD = """action = 'hold' AND (visibility = 'published' OR visibility = 'held')
    OR action IS NULL AND visibility = 'held'"""
ABUSE = """flag = 'abusive' AND (action IS NULL OR action = 'hold')
    OR (action = 'reject' OR action = 'ban') AND (spam_reason IS NULL OR flag = 'abusive')"""
FILTERED = "published_at id topic kind_bits score video_id language likes"
INDEXES = {
    "by_video": ("video_id published_at visibility language", None),
    "by_language": ("channel_id language published_at id topic kind_bits score", "language IS NOT NULL"),
    "liked": ("channel_id likes published_at id topic kind_bits score video_id language", "likes > 0"),
    "waiting": (f"channel_id priority text_hash {FILTERED}", WAITING),
    "waiting_by_time": (f"channel_id {FILTERED}", WAITING),
    "waiting_copies": (f"channel_id text_hash priority {FILTERED}", WAITING),
    "spam": (f"channel_id priority text_hash {FILTERED} campaign_id", SPAM),
    "spam_by_time": (f"channel_id {FILTERED}", SPAM),
    "spam_copies": (f"channel_id text_hash priority {FILTERED} campaign_id", SPAM),
    "campaigns": (f"channel_id campaign_id {FILTERED}", f"{SPAM} AND campaign_id IS NOT NULL"),
    "spam_found": (
        "channel_id published_at video_id",
        "flag = 'spam' AND (action IS NULL OR action != 'keep')",
    ),
    "notable": (f"channel_id {FILTERED}", "kind_bits != 0 OR score >= 0.49"),
    "held": (f"channel_id {FILTERED}", HELD),
    "decided": (f"channel_id {FILTERED}", "action IS NOT NULL"),
    "unchecked": (f"channel_id {FILTERED}", "unchecked IS NOT NULL AND action IS NULL"),
    "abuse": (f"channel_id {FILTERED}", ABUSE),
    "abuse_by_topic": ("channel_id topic published_at id kind_bits score language likes", ABUSE),
    "abuse_by_video": ("channel_id video_id published_at id topic kind_bits score language likes", ABUSE),
}

ADD_TOTALS = """INSERT INTO comment_totals (channel_id, opens_at, comments) {rows}
    ON CONFLICT (channel_id, opens_at) DO UPDATE SET comments = comment_totals.comments + excluded.comments"""
SQLITE_QUARTER = "substr({0}, 1, 14) || printf('%02d:00.000000', substr({0}, 15, 2) / 15 * 15)"
POSTGRESQL_QUARTER = "date_bin('15 minutes', published_at, '0001-01-01')"

KNOWN_TAG = "iif({row}.unchecked IS NOT NULL, ' unchecked', '')"
NEW_TAGS = """ || iif({row}.language != 'en', ' foreign l' || hex({row}.language), '')
    || iif({row}.score >= 0.49, ' s' || CAST({row}.score * 10 AS INTEGER), '')
    || iif({row}.flag_reason IN ('set_aside', 'kept_text'), ' set_aside', '')"""


def upgrade() -> None:
    op.add_column("comments", sa.Column("likes", sa.Integer(), nullable=False, server_default="0"))
    for name, (columns, condition) in INDEXES.items():
        op.execute(f"DROP INDEX IF EXISTS ix_comments_{name}")
        keys, where = ", ".join(columns.split()), f"WHERE {condition}" if condition else ""
        op.execute(f"CREATE INDEX ix_comments_{name} ON comments ({keys}) {where}")
    op.create_table(
        "comment_totals",
        sa.Column("channel_id", sa.Integer(), sa.ForeignKey("channels.id", ondelete="CASCADE")),
        sa.Column("opens_at", sa.DateTime()),
        sa.Column("comments", sa.Integer(), nullable=False),
        sa.PrimaryKeyConstraint("channel_id", "opens_at"),
        sqlite_with_rowid=False,
    )
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    for statement in [*_sqlite_totals(), *_sqlite_search_tags()] if is_sqlite else _postgresql_totals():
        op.get_bind().exec_driver_sql(statement)


def _add_totals(quarter: str, table: str) -> str:
    rows = f"SELECT channel_id, {quarter}, count(*) FROM {table} WHERE true GROUP BY 1, 2 ORDER BY 1, 2"
    return ADD_TOTALS.format(rows=rows)


def _sqlite_totals() -> list[str]:
    add = ADD_TOTALS.format(rows=f"VALUES (new.channel_id, {SQLITE_QUARTER.format('new.published_at')}, 1)")
    return [
        _add_totals(SQLITE_QUARTER.format("published_at"), "comments"),
        f"CREATE TRIGGER comment_totals AFTER INSERT ON comments BEGIN {add}; END",
    ]


def _postgresql_totals() -> list[str]:
    return [
        _add_totals(POSTGRESQL_QUARTER, "comments"),
        f"""CREATE FUNCTION add_comment_totals() RETURNS trigger LANGUAGE plpgsql
            AS $$ BEGIN {_add_totals(POSTGRESQL_QUARTER, "added")}; RETURN NULL; END $$""",
        """CREATE TRIGGER comment_totals AFTER INSERT ON comments REFERENCING NEW TABLE AS added
            FOR EACH STATEMENT EXECUTE FUNCTION add_comment_totals()""",
    ]


def _sqlite_search_tags() -> list[str]:
    """Add the tags to the search index's triggers, and fill it again as the trigger for an insert would."""
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'trigger' AND name LIKE 'comment_words%'"
    triggers = {}
    for name, definition in op.get_bind().exec_driver_sql(query).all():
        triggers[name] = definition.replace(
            "unchecked, kind_bits", "unchecked, kind_bits, language, score, flag_reason"
        )
        for row in ("old", "new"):
            known = KNOWN_TAG.format(row=row)
            triggers[name] = triggers[name].replace(known, known + NEW_TAGS.format(row=row))
    insert = triggers["comment_words_insert"].partition(" BEGIN ")[2].partition(" WHERE new.text")[0]
    return [
        *(f"DROP TRIGGER {name}" for name in triggers),
        *triggers.values(),
        "INSERT INTO comment_words (comment_words) VALUES ('delete-all')",
        f"{insert} FROM comments AS new WHERE new.text IS NOT NULL ORDER BY new.published_at, new.id",
    ]
