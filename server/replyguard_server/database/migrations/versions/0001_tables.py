"""Create the tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "accounts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("name_key", sa.Text(), nullable=False),
        sa.Column("password_hash", sa.Text(), nullable=False),
        sa.Column("is_owner", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_accounts")),
        sa.UniqueConstraint("name_key", name=op.f("uq_accounts_name_key")),
    )
    op.create_index(
        op.f("ix_accounts_is_owner"),
        "accounts",
        ["is_owner"],
        unique=True,
        sqlite_where=sa.text("is_owner"),
        postgresql_where=sa.text("is_owner"),
    )
    op.create_table(
        "channels",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("youtube_id", sa.Text(), nullable=True),
        sa.Column("title", sa.Text(), nullable=False),
        sa.Column("handle", sa.Text(), nullable=True),
        sa.Column("watched", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("watched_since", sa.DateTime(), nullable=True),
        sa.Column("polled_at", sa.DateTime(), nullable=True),
        sa.Column("newest_at", sa.DateTime(), nullable=True),
        sa.Column("hurried_until", sa.DateTime(), nullable=True),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("resting_until", sa.DateTime(), nullable=True),
        sa.Column("spent_on", sa.Date(), nullable=True),
        sa.Column("spent", sa.Integer(), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=True),
        sa.Column("rescored_to", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_channels")),
        sa.UniqueConstraint("youtube_id", name=op.f("uq_channels_youtube_id")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "connect_links",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_connect_links")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_connect_links_token_hash")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "leases",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("holder", sa.Text(), nullable=False),
        sa.Column("renewed_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_leases")),
    )
    op.create_table(
        "pulses",
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("finished_at", sa.DateTime(), nullable=False),
        sa.PrimaryKeyConstraint("job", name=op.f("pk_pulses")),
    )
    op.create_table(
        "quota_days",
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("reading", sa.Integer(), nullable=False),
        sa.Column("moderating", sa.Integer(), nullable=False),
        sa.Column("paused_until", sa.DateTime(), nullable=True),
        sa.PrimaryKeyConstraint("day", name=op.f("pk_quota_days")),
    )
    op.create_table(
        "vault_entries",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("ciphertext", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("name", name=op.f("pk_vault_entries")),
    )
    op.create_table(
        "alert_settings",
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("ciphertext", sa.Text(), nullable=True),
        sa.Column("kinds", sa.JSON(), nullable=False),
        sa.Column("quote_text", sa.Boolean(), nullable=False),
        sa.Column("last_tried_at", sa.DateTime(), nullable=True),
        sa.Column("failed_services", sa.Text(), nullable=True),
        sa.Column("digested_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_alert_settings_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", name=op.f("pk_alert_settings")),
    )
    op.create_table(
        "audit_entries",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("actor_name", sa.Text(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=True),
        sa.Column("summary", sa.Text(), nullable=False),
        sa.Column("author_id", sa.Text(), nullable=True),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("fk_audit_entries_account_id"), ondelete="SET NULL"
        ),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_audit_entries_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit_entries")),
        sqlite_autoincrement=True,
    )
    op.create_index(
        op.f("ix_audit_entries_channel_id_id"), "audit_entries", ["channel_id", "id"], unique=False
    )
    op.create_table(
        "author_standings",
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("author_id", sa.Text(), nullable=False),
        sa.Column("standing", sa.String(32), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_author_standings_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", "author_id", name=op.f("pk_author_standings")),
    )
    op.create_table(
        "channel_rules",
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("sensitivities", sa.JSON(), nullable=False),
        sa.Column("blocked_words", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_channel_rules_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", name=op.f("pk_channel_rules")),
    )
    op.create_table(
        "checkups",
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("checked_at", sa.DateTime(), nullable=False),
        sa.Column("expiring_evidence", sa.Integer(), nullable=False),
        sa.Column("expiring_holds", sa.Integer(), nullable=False),
        sa.Column("expiry_hidden_until", sa.DateTime(), nullable=True),
        sa.Column("silent_since", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_checkups_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", name=op.f("pk_checkups")),
    )
    op.create_table(
        "connections",
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("ciphertext", sa.Text(), nullable=False),
        sa.Column("connected_at", sa.DateTime(), nullable=False),
        sa.Column("died_at", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_connections_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", name=op.f("pk_connections")),
    )
    op.create_table(
        "hold_consents",
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("rule", sa.String(32), nullable=False),
        sa.Column("given_by", sa.Text(), nullable=False),
        sa.Column("given_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_hold_consents_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", "rule", name=op.f("pk_hold_consents")),
    )
    op.create_table(
        "invitations",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("can_reject", sa.Boolean(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_invitations_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_invitations")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_invitations_token_hash")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "memberships",
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("can_reject", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("fk_memberships_account_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_memberships_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("channel_id", "account_id", name=op.f("pk_memberships")),
    )
    op.create_table(
        "reapplications",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("highest_comment_id", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_reapplications_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_reapplications")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "sign_ins",
        sa.Column("token_hash", sa.Text(), nullable=False),
        sa.Column("account_id", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["account_id"], ["accounts.id"], name=op.f("fk_sign_ins_account_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("token_hash", name=op.f("pk_sign_ins")),
    )
    op.create_table(
        "videos",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("youtube_id", sa.Text(), nullable=False),
        sa.Column("title", sa.Text(), nullable=True),
        sa.Column("published_at", sa.DateTime(), nullable=True),
        sa.Column("described_at", sa.DateTime(), nullable=True),
        sa.Column("comment_count", sa.Integer(), nullable=True),
        sa.Column("counted_at", sa.DateTime(), nullable=True),
        sa.Column("count_surplus", sa.Integer(), nullable=False),
        sa.Column("read_at", sa.DateTime(), nullable=True),
        sa.Column("closed", sa.Boolean(), nullable=False),
        sa.Column("hurried_until", sa.DateTime(), nullable=True),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_videos_channel_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_videos")),
        sa.UniqueConstraint("channel_id", "youtube_id", name=op.f("uq_videos_channel_id_youtube_id")),
    )
    op.create_table(
        "comments",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=True),
        sa.Column("youtube_id", sa.Text(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=False),
        sa.Column("author_id", sa.Text(), nullable=True),
        sa.Column("author_name", sa.Text(), nullable=True),
        sa.Column("text", sa.Text(), nullable=True),
        sa.Column("text_hash", sa.BigInteger(), nullable=True),
        sa.Column("published_at", sa.DateTime(), nullable=False),
        sa.Column("refreshed_at", sa.DateTime(), nullable=False),
        sa.Column("visibility", sa.String(32), nullable=False),
        sa.Column("reply_surplus", sa.Integer(), nullable=True),
        sa.Column("news", sa.Boolean(), nullable=False),
        sa.Column("model_version", sa.Text(), nullable=True),
        sa.Column("score", sa.Double(), nullable=True),
        sa.Column("own_score", sa.Double(), nullable=True),
        sa.Column("topic", sa.String(32), nullable=True),
        sa.Column("kind_bits", sa.Integer(), nullable=False),
        sa.Column("spans", sa.JSON(none_as_null=True), nullable=True),
        sa.Column("unchecked", sa.Text(), nullable=True),
        sa.Column("flag", sa.String(32), nullable=False),
        sa.Column("flag_reason", sa.Text(), nullable=True),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("action", sa.String(32), nullable=True),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_comments_channel_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["video_id"], ["videos.id"], name=op.f("fk_comments_video_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_comments")),
    )
    op.create_index("comments_by_youtube_id", "comments", ["channel_id", "youtube_id"], unique=True)
    op.create_index(
        "ix_comments_abuse",
        "comments",
        ["channel_id", "published_at", "id", "topic", "kind_bits", "score"],
        unique=False,
        sqlite_where=sa.text(
            "flag = 'abusive' AND (action IS NULL OR action = 'hold') OR action = 'reject' OR action = 'ban'"
        ),
        postgresql_where=sa.text(
            "flag = 'abusive' AND (action IS NULL OR action = 'hold') OR action = 'reject' OR action = 'ban'"
        ),
    )
    op.create_index(
        "ix_comments_abuse_by_author",
        "comments",
        ["channel_id", "author_id", "published_at"],
        unique=False,
        sqlite_where=sa.text(
            "flag = 'abusive' AND (action IS NULL OR action = 'hold') OR action = 'reject' OR action = 'ban'"
        ),
        postgresql_where=sa.text(
            "flag = 'abusive' AND (action IS NULL OR action = 'hold') OR action = 'reject' OR action = 'ban'"
        ),
    )
    op.create_index(
        "ix_comments_abuse_by_topic",
        "comments",
        ["channel_id", "topic", "published_at", "id", "kind_bits", "score"],
        unique=False,
        sqlite_where=sa.text(
            "flag = 'abusive' AND (action IS NULL OR action = 'hold') OR action = 'reject' OR action = 'ban'"
        ),
        postgresql_where=sa.text(
            "flag = 'abusive' AND (action IS NULL OR action = 'hold') OR action = 'reject' OR action = 'ban'"
        ),
    )
    op.create_index(
        "ix_comments_abuse_by_video",
        "comments",
        ["channel_id", "video_id", "published_at", "id", "topic", "kind_bits", "score"],
        unique=False,
        sqlite_where=sa.text(
            "flag = 'abusive' AND (action IS NULL OR action = 'hold') OR action = 'reject' OR action = 'ban'"
        ),
        postgresql_where=sa.text(
            "flag = 'abusive' AND (action IS NULL OR action = 'hold') OR action = 'reject' OR action = 'ban'"
        ),
    )
    op.create_index(
        "ix_comments_ageing",
        "comments",
        ["channel_id", "visibility", "refreshed_at"],
        unique=False,
        sqlite_where=sa.text("text IS NOT NULL"),
        postgresql_where=sa.text("text IS NOT NULL"),
    )
    op.create_index(
        "ix_comments_by_author", "comments", ["channel_id", "author_id", "published_at"], unique=False
    )
    op.create_index(
        "ix_comments_by_time",
        "comments",
        ["channel_id", "published_at", "id", "topic", "kind_bits", "score"],
        unique=False,
    )
    op.create_index(
        "ix_comments_by_video", "comments", ["video_id", "published_at", "visibility"], unique=False
    )
    op.create_index(
        op.f("ix_comments_channel_id_thread_id"), "comments", ["channel_id", "thread_id"], unique=False
    )
    op.create_index(
        "ix_comments_decided",
        "comments",
        ["channel_id", "published_at", "id", "topic", "kind_bits", "score", "video_id"],
        unique=False,
        sqlite_where=sa.text("action IS NOT NULL"),
        postgresql_where=sa.text("action IS NOT NULL"),
    )
    op.create_index(
        "ix_comments_held",
        "comments",
        ["channel_id", "published_at", "id", "topic", "kind_bits", "score", "video_id"],
        unique=False,
        sqlite_where=sa.text(
            "action = 'hold' AND (visibility = 'published' OR visibility = 'held') OR action IS NULL AND visibility = 'held'"
        ),
        postgresql_where=sa.text(
            "action = 'hold' AND (visibility = 'published' OR visibility = 'held') OR action IS NULL AND visibility = 'held'"
        ),
    )
    op.create_index(
        "ix_comments_notable",
        "comments",
        ["channel_id", "published_at", "id", "topic", "kind_bits", "score", "video_id"],
        unique=False,
        sqlite_where=sa.text("kind_bits != 0 OR score >= 0.49"),
        postgresql_where=sa.text("kind_bits != 0 OR score >= 0.49"),
    )
    op.create_index(
        "ix_comments_unchecked",
        "comments",
        ["channel_id", "published_at", "id", "topic", "kind_bits", "score", "video_id"],
        unique=False,
        sqlite_where=sa.text("unchecked IS NOT NULL AND action IS NULL"),
        postgresql_where=sa.text("unchecked IS NOT NULL AND action IS NULL"),
    )
    op.create_index(
        "ix_comments_unscored",
        "comments",
        ["channel_id", "news", "id"],
        unique=False,
        sqlite_where=sa.text("model_version IS NULL"),
        postgresql_where=sa.text("model_version IS NULL"),
    )
    op.create_index(
        "ix_comments_waiting",
        "comments",
        [
            "channel_id",
            "priority",
            "text_hash",
            "published_at",
            "id",
            "topic",
            "kind_bits",
            "score",
            "video_id",
        ],
        unique=False,
        sqlite_where=sa.text(
            "(flag = 'abusive' OR flag = 'review') AND action IS NULL AND visibility = 'published' AND text_hash IS NOT NULL"
        ),
        postgresql_where=sa.text(
            "(flag = 'abusive' OR flag = 'review') AND action IS NULL AND visibility = 'published' AND text_hash IS NOT NULL"
        ),
    )
    op.create_index(
        "ix_comments_waiting_by_time",
        "comments",
        ["channel_id", "published_at", "id", "topic", "kind_bits", "score", "video_id"],
        unique=False,
        sqlite_where=sa.text(
            "(flag = 'abusive' OR flag = 'review') AND action IS NULL AND visibility = 'published' AND text_hash IS NOT NULL"
        ),
        postgresql_where=sa.text(
            "(flag = 'abusive' OR flag = 'review') AND action IS NULL AND visibility = 'published' AND text_hash IS NOT NULL"
        ),
    )
    op.create_index(
        "ix_comments_waiting_copies",
        "comments",
        [
            "channel_id",
            "text_hash",
            "priority",
            "published_at",
            "id",
            "topic",
            "kind_bits",
            "score",
            "video_id",
        ],
        unique=False,
        sqlite_where=sa.text(
            "(flag = 'abusive' OR flag = 'review') AND action IS NULL AND visibility = 'published' AND text_hash IS NOT NULL"
        ),
        postgresql_where=sa.text(
            "(flag = 'abusive' OR flag = 'review') AND action IS NULL AND visibility = 'published' AND text_hash IS NOT NULL"
        ),
    )
    op.create_table(
        "errands",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=True),
        sa.Column("purpose", sa.String(32), nullable=False),
        sa.Column("subject", sa.Text(), nullable=False),
        sa.Column("rank", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=True),
        sa.Column("state", sa.JSON(), nullable=False),
        sa.Column("failures", sa.Integer(), nullable=False),
        sa.Column("problem", sa.Text(), nullable=True),
        sa.Column("restarts", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_errands_channel_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["video_id"], ["videos.id"], name=op.f("fk_errands_video_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_errands")),
        sa.UniqueConstraint(
            "channel_id", "purpose", "subject", name=op.f("uq_errands_channel_id_purpose_subject")
        ),
    )
    op.create_index(
        op.f("ix_errands_channel_id_rank_due_at"), "errands", ["channel_id", "rank", "due_at"], unique=False
    )
    op.create_index(op.f("ix_errands_due_at"), "errands", ["due_at"], unique=False)
    op.create_index(op.f("ix_errands_video_id"), "errands", ["video_id"], unique=False)
    op.create_table(
        "pile_on_searches",
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("live", sa.Boolean(), nullable=False),
        sa.Column("due_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["video_id"], ["videos.id"], name=op.f("fk_pile_on_searches_video_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("video_id", "live", name=op.f("pk_pile_on_searches")),
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("kind", sa.String(32), nullable=False),
        sa.Column("key", sa.Text(), nullable=False),
        sa.Column("message", sa.Text(), nullable=False),
        sa.Column("comment_id", sa.Integer(), nullable=True),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("waiting", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_alerts_channel_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["comment_id"], ["comments.id"], name=op.f("fk_alerts_comment_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_alerts")),
        sa.UniqueConstraint("channel_id", "key", name=op.f("uq_alerts_channel_id_key")),
    )
    op.create_index(op.f("ix_alerts_comment_id"), "alerts", ["comment_id"], unique=False)
    op.create_index(op.f("ix_alerts_waiting_channel_id"), "alerts", ["waiting", "channel_id"], unique=False)
    op.create_table(
        "decisions",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("comment_id", sa.Integer(), nullable=False),
        sa.Column("batch_id", sa.Integer(), nullable=False),
        sa.Column("actor_name", sa.Text(), nullable=False),
        sa.Column("automatic", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(), nullable=False),
        sa.Column("action", sa.String(32), nullable=True),
        sa.Column("earlier_action", sa.String(32), nullable=True),
        sa.Column("undecided_visibility", sa.String(32), nullable=False),
        sa.Column("wanted", sa.String(32), nullable=False),
        sa.Column("urgent", sa.Boolean(), nullable=False),
        sa.Column("not_before", sa.DateTime(), nullable=False),
        sa.Column("state", sa.String(32), nullable=False),
        sa.Column("note", sa.Text(), nullable=True),
        sa.Column("may_have_arrived", sa.Boolean(), nullable=False),
        sa.Column("in_doubt", sa.Boolean(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("lot", sa.Integer(), nullable=False),
        sa.Column("sent_at", sa.DateTime(), nullable=True),
        sa.Column("check_at", sa.DateTime(), nullable=True),
        sa.Column("dismissed", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["batch_id"], ["audit_entries.id"], name=op.f("fk_decisions_batch_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_decisions_channel_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["comment_id"], ["comments.id"], name=op.f("fk_decisions_comment_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_decisions")),
    )
    op.create_index(op.f("ix_decisions_batch_id_state"), "decisions", ["batch_id", "state"], unique=False)
    op.create_index(op.f("ix_decisions_channel_id_id"), "decisions", ["channel_id", "id"], unique=False)
    op.create_index(op.f("ix_decisions_check_at"), "decisions", ["check_at"], unique=False)
    op.create_index(op.f("ix_decisions_comment_id_id"), "decisions", ["comment_id", "id"], unique=False)
    op.create_index(
        op.f("ix_decisions_state_channel_id_id"), "decisions", ["state", "channel_id", "id"], unique=False
    )
    op.create_table(
        "earlier_texts",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("comment_id", sa.Integer(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.Column("own_score", sa.Double(), nullable=True),
        sa.Column("flag", sa.String(32), nullable=False),
        sa.Column("replaced_at", sa.DateTime(), nullable=False),
        sa.Column("refreshed_at", sa.DateTime(), nullable=False),
        sa.ForeignKeyConstraint(
            ["comment_id"], ["comments.id"], name=op.f("fk_earlier_texts_comment_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_earlier_texts")),
    )
    op.create_index(op.f("ix_earlier_texts_comment_id"), "earlier_texts", ["comment_id"], unique=False)
    op.create_index(op.f("ix_earlier_texts_refreshed_at"), "earlier_texts", ["refreshed_at"], unique=False)
    op.create_table(
        "pile_ons",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("channel_id", sa.Integer(), nullable=False),
        sa.Column("video_id", sa.Integer(), nullable=False),
        sa.Column("thread_id", sa.Text(), nullable=True),
        sa.Column("target_comment_id", sa.Integer(), nullable=True),
        sa.Column("started_at", sa.DateTime(), nullable=False),
        sa.Column("last_at", sa.DateTime(), nullable=False),
        sa.Column("authors", sa.Integer(), nullable=False),
        sa.Column("comments", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["channel_id"], ["channels.id"], name=op.f("fk_pile_ons_channel_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["target_comment_id"],
            ["comments.id"],
            name=op.f("fk_pile_ons_target_comment_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["video_id"], ["videos.id"], name=op.f("fk_pile_ons_video_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_pile_ons")),
    )
    op.create_index(
        op.f("ix_pile_ons_channel_id_last_at"), "pile_ons", ["channel_id", "last_at"], unique=False
    )
    op.create_index(op.f("ix_pile_ons_target_comment_id"), "pile_ons", ["target_comment_id"], unique=False)
    op.create_index(op.f("ix_pile_ons_video_id"), "pile_ons", ["video_id"], unique=False)
