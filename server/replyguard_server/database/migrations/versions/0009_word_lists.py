"""Add allowed phrases and blocked author names to the rules."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for name in ("allowed_phrases", "blocked_names"):
        op.add_column("channel_rules", sa.Column(name, sa.JSON(), nullable=False, server_default="[]"))
