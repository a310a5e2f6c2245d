"""Index the comments' words. See review/search.py for how each database is asked."""

from alembic import op

revision = "0002"
down_revision = "0001"

# SQLite's tokenizer knows Unicode 6.1, and would take newer emoji for letters.
EMOJI = "".join(map(chr, range(0x1F300, 0x1FB00)))

KEY = "(max(0, min(strftime('%s', substr({row}.published_at, 1, 19)) + 0, 4294967295)) << 31) | {row}.id"
TAGS = """
    'c' || {row}.channel_id || ' v' || ifnull({row}.video_id, '') || ' a' || hex({row}.author_id)
    || ' n' || hex(lower(ltrim({row}.author_name, '@')))
    || iif({row}.flag IN ('abusive', 'review') AND {row}.action IS NULL, ' review', '')
    || iif({row}.action = 'hold' OR {row}.visibility = 'held', ' held', '')
    || iif({row}.action IS NOT NULL, ' decided', '')
    || iif({row}.unchecked IS NOT NULL, ' unchecked', '')
    || iif({row}.flag = 'abusive' OR {row}.action IN ('reject', 'ban'), ' abusive', '')
    || iif({row}.kind_bits & 1, ' k1', '') || iif({row}.kind_bits & 2, ' k2', '')
    || iif({row}.kind_bits & 4, ' k4', '') || iif({row}.kind_bits & 8, ' k8', '')
"""
ENTRY = f"{KEY}, {{row}}.text, {TAGS}"


def upgrade() -> None:
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    for statement in _sqlite_statements() if is_sqlite else _postgresql_statements():
        op.get_bind().exec_driver_sql(statement)


def _sqlite_statements() -> list[str]:
    old, new = ENTRY.format(row="old"), ENTRY.format(row="new")
    add = f"INSERT INTO comment_words (rowid, words, tags) SELECT {new} WHERE new.text IS NOT NULL;"
    remove = f"""INSERT INTO comment_words (comment_words, rowid, words, tags)
        SELECT 'delete', {old} WHERE old.text IS NOT NULL;"""
    return [
        f"""CREATE VIRTUAL TABLE comment_words USING fts5(
            words, tags, content='', columnsize=0, tokenize="porter unicode61 separators '{EMOJI}'")""",
        f"CREATE TRIGGER comment_words_insert AFTER INSERT ON comments BEGIN {add} END",
        f"CREATE TRIGGER comment_words_delete AFTER DELETE ON comments BEGIN {remove} END",
        f"""CREATE TRIGGER comment_words_update AFTER UPDATE OF
            text, published_at, channel_id, video_id, author_id, author_name,
            flag, action, visibility, unchecked, kind_bits
            ON comments WHEN ({old}) IS NOT ({new}) BEGIN {remove} {add} END""",
    ]


def _postgresql_statements() -> list[str]:
    return [
        # The built-in English configuration drops words such as "you" and "yourself".
        "CREATE TEXT SEARCH DICTIONARY comment_stems (TEMPLATE = snowball, LANGUAGE = english)",
        "CREATE TEXT SEARCH CONFIGURATION comment_words (COPY = simple)",
        "ALTER TEXT SEARCH CONFIGURATION comment_words ALTER MAPPING REPLACE simple WITH comment_stems",
        # Without punctuation, "idiot.you" is two words rather than a host name. Accents go too.
        r"""CREATE FUNCTION plain_words(text) RETURNS text LANGUAGE sql IMMUTABLE PARALLEL SAFE
            RETURN regexp_replace(regexp_replace(normalize($1, NFD), '[\u0300-\u036f]', '', 'g'),
                '[!-/:-@[-`{-~]', ' ', 'g')""",
        """ALTER TABLE comments ADD words tsvector
            GENERATED ALWAYS AS (to_tsvector('comment_words', plain_words(text))) STORED""",
        "CREATE INDEX comment_words ON comments USING gin (words) WITH (gin_pending_list_limit = 512)",
        "CREATE INDEX comment_authors ON comments (channel_id, lower(ltrim(author_name, '@')))",
        # Index-only scans need a recent vacuum, which by default waits for a fifth of the table to change.
        """ALTER TABLE comments SET (autovacuum_vacuum_scale_factor = 0.02,
            autovacuum_vacuum_insert_scale_factor = 0.02, autovacuum_analyze_scale_factor = 0.02)""",
    ]
