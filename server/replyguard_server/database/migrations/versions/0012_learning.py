"""Store what each channel learns from its decisions, and what that makes of each comment."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

SET_ASIDE = (
    "(flag_reason = 'set_aside' OR flag_reason = 'kept_text') "
    "AND action IS NULL AND visibility = 'published' AND text IS NOT NULL"
)


def upgrade() -> None:
    op.create_table(
        "learning",
        sa.Column(
            "channel_id", sa.Integer(), sa.ForeignKey("channels.id", ondelete="CASCADE"), primary_key=True
        ),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("reset_at_decision", sa.Integer(), nullable=False),
        sa.Column("learnt_to_decision", sa.Integer(), nullable=False),
        sa.Column("learnt_at", sa.DateTime()),
        sa.Column("model_version", sa.Text()),
        sa.Column("interim", sa.Boolean(), nullable=False),
        sa.Column("preferences", sa.LargeBinary()),
        sa.Column("tallies", sa.JSON(), nullable=False),
        sa.Column("applied_to_time", sa.DateTime()),
        sa.Column("applied_to_id", sa.Integer(), nullable=False),
    )
    op.add_column("comments", sa.Column("learnt_score", sa.Double()))
    op.add_column("comments", sa.Column("text_kept", sa.Boolean(), nullable=False, server_default=sa.false()))
    for name, columns, where in [
        ("set_aside", "channel_id published_at id topic kind_bits score video_id language likes", SET_ASIDE),
        ("decided_copies", "channel_id text_hash", "action IS NOT NULL"),
    ]:
        op.create_index(
            f"ix_comments_{name}",
            "comments",
            columns.split(),
            sqlite_where=sa.text(where),
            postgresql_where=sa.text(where),
        )
