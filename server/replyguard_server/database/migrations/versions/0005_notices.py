"""Store what notices and alerts need, and when watching began for channels that are paused."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("channels", sa.Column("setup_problem", sa.Text()))
    op.add_column("heartbeats", sa.Column("failures", sa.Integer(), nullable=False, server_default="0"))
    op.add_column("decisions", sa.Column("alerted", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("alerts", sa.Column("page", sa.Text()))
    op.add_column("alert_settings", sa.Column("dashboard_url", sa.Text()))
    op.execute(
        """
        UPDATE channels SET watched_since = polled_at
        WHERE NOT watched AND id IN (SELECT channel_id FROM audit_entries WHERE summary = 'Paused scanning')
        """
    )
