"""Give tables and columns ordinary names, and tag every bit of kind_bits in SQLite's search index."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

KEY = "(max(0, min(strftime('%s', substr({row}.published_at, 1, 19)) + 0, 4294967295)) << 31) | {row}.id"
BITS = [1 << place for place in range(31)]
# For the bits that exist so far these are the tags of revision 0002, so the index needs no rebuilding.
TAGS = f"""
    'c' || {{row}}.channel_id || ' v' || ifnull({{row}}.video_id, '') || ' a' || hex({{row}}.author_id)
    || ' n' || hex(lower(ltrim({{row}}.author_name, '@')))
    || iif({{row}}.flag IN ('abusive', 'review') AND {{row}}.action IS NULL, ' review', '')
    || iif({{row}}.action = 'hold' OR {{row}}.visibility = 'held', ' held', '')
    || iif({{row}}.action IS NOT NULL, ' decided', '')
    || iif({{row}}.unchecked IS NOT NULL, ' unchecked', '')
    || iif({{row}}.flag = 'abusive' OR {{row}}.action IN ('reject', 'ban'), ' abusive', '')
    || iif({{row}}.kind_bits,
        (SELECT group_concat(' k' || value, '') FROM json_each('{BITS}') WHERE {{row}}.kind_bits & value), '')
"""
ENTRY = f"{KEY}, {{row}}.text, {TAGS}"


def upgrade() -> None:
    op.execute("ALTER TABLE comments RENAME COLUMN news TO live")
    op.execute("ALTER TABLE channels RENAME COLUMN resting_until TO backoff_until")
    _rename_tables()
    if op.get_bind().dialect.name == "sqlite":
        _replace_search_triggers()


def _rename_tables() -> None:
    """Tables are copied, since SQLite cannot rename their constraints."""
    _replace_table(
        "pulses",
        "heartbeats",
        sa.Column("job", sa.Text(), primary_key=True),
        sa.Column("finished_at", sa.DateTime(), nullable=False),
    )
    _replace_table(
        "vault_entries",
        "stored_secrets",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("ciphertext", sa.Text(), nullable=False),
    )
    _replace_table(
        "checkups",
        "channel_checks",
        sa.Column("channel_id", sa.Integer(), _reference("channels"), primary_key=True),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.Column("expiring_evidence", sa.Integer(), nullable=False),
        sa.Column("expiring_holds", sa.Integer(), nullable=False),
        sa.Column("expiry_hidden_until", sa.DateTime()),
        sa.Column("silent_since", sa.DateTime()),
    )
    _replace_table(
        "errands",
        "sync_tasks",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("channel_id", sa.Integer(), _reference("channels"), nullable=False),
        sa.Column("video_id", sa.Integer(), _reference("videos")),
        sa.Column("purpose", sa.String(32), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime()),
        sa.Column("state", sa.JSON(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text()),
        sa.Column("restarts", sa.Integer(), nullable=False),
        sa.UniqueConstraint(
            "channel_id", "purpose", "subject", name="uq_sync_tasks_channel_id_purpose_subject"
        ),
    )
    for columns in (["channel_id", "rank", "due_at"], ["due_at"], ["video_id"]):
        op.create_index(f"ix_sync_tasks_{'_'.join(columns)}", "sync_tasks", columns)


def _reference(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")


def _replace_table(old: str, new: str, *parts: sa.schema.SchemaItem) -> None:
    table = op.create_table(new, *parts)
    # Nothing refers to these ids, and leaving them out keeps PostgreSQL's sequence right.
    columns = ", ".join(column.name for column in table.columns if column.name != "id")
    order = ", ".join(column.name for column in table.primary_key)
    op.execute(f"INSERT INTO {new} ({columns}) SELECT {columns} FROM {old} ORDER BY {order}")
    op.drop_table(old)


def _replace_search_triggers() -> None:
    old, new = ENTRY.format(row="old"), ENTRY.format(row="new")
    add = f"INSERT INTO comment_words (rowid, words, tags) SELECT {new} WHERE new.text IS NOT NULL;"
    remove = f"""INSERT INTO comment_words (comment_words, rowid, words, tags)
        SELECT 'delete', {old} WHERE old.text IS NOT NULL;"""
    triggers = {
        "comment_words_insert": f"AFTER INSERT ON comments BEGIN {add} END",
        "comment_words_delete": f"AFTER DELETE ON comments BEGIN {remove} END",
        "comment_words_update": f"""AFTER UPDATE OF
            text, published_at, channel_id, video_id, author_id, author_name,
            flag, action, visibility, unchecked, kind_bits
            ON comments WHEN ({old}) IS NOT ({new}) BEGIN {remove} {add} END""",
    }
    for name, definition in triggers.items():
        op.get_bind().exec_driver_sql(f"DROP TRIGGER {name}")
        op.get_bind().exec_driver_sql(f"CREATE TRIGGER {name} {definition}")
