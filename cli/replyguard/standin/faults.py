from dataclasses import dataclass, field


@dataclass
class Faults:
    """Ways in which YouTube is known to misbehave. All are off at first."""

    # The share of calls that fail with a transient error.
    failure_rate: float = 0.0
    # Pages hold this many items fewer than were asked for.
    short_pages: int = 0
    # This many of the next requests with a page token get an empty last page.
    false_ends: int = 0
    # Methods, such as "comments.list", that answer every token with the first page.
    ignored_tokens: set[str] = field(default_factory=set)
    # Videos, channels or threads whose listing fails with processingFailure from the given item on.
    # A request by id that names one of them fails too.
    broken_from: dict[str, int] = field(default_factory=dict)
    # Comment counts, by video, reported in listed of the true ones. None reports no count.
    counts: dict[str, int | None] = field(default_factory=dict)
    # Added to totalReplyCount, by thread.
    extra_reply_counts: dict[str, int] = field(default_factory=dict)
    # Comments whose resource lacks its dates and text.
    malformed: set[str] = field(default_factory=set)
    no_batch_stats: bool = False
    no_text_original: bool = False
    no_uploads_playlist: bool = False
