"""Group spam into campaigns, and add a rule for links that existing channels ignore."""

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

IN_CAMPAIGN = """flag = 'spam' AND action IS NULL AND visibility = 'published' AND text_hash IS NOT NULL
    AND campaign_id IS NOT NULL"""


def upgrade() -> None:
    op.add_column("comments", sa.Column("campaign_id", sa.Integer()))
    keys = "channel_id, campaign_id, published_at, id, topic, kind_bits, score, video_id"
    op.execute(f"CREATE INDEX ix_comments_campaigns ON comments ({keys}) WHERE {IN_CAMPAIGN}")

    rules = sa.table("channel_rules", sa.column("channel_id"), sa.column("ignored", sa.JSON()))
    for channel_id, ignored in op.get_bind().execute(sa.select(rules)).all():
        change = rules.update().where(rules.c.channel_id == channel_id).values(ignored=[*ignored, "link"])
        op.get_bind().execute(change)
