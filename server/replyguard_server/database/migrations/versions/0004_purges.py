"""Delete channels in the background, and purge what earlier deletions left in the database's files."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("channels", sa.Column("removed", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.create_table(
        "purge_requests",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("due_at", sa.DateTime(), nullable=False),
    )
    op.execute(
        """INSERT INTO purge_requests (due_at) SELECT '2000-01-01 00:00:00.000000'
        WHERE EXISTS (SELECT 1 FROM accounts) OR EXISTS (SELECT 1 FROM channels)"""
    )
