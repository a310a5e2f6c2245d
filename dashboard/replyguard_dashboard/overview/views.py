from datetime import UTC, datetime, timedelta
from typing import Any

from flask import abort, render_template, request

from replyguard_dashboard.review.filter_links import queue_url
from replyguard_dashboard.shared.access import channel_member
from replyguard_dashboard.shared.routing import feature_blueprint
from replyguard_dashboard.shared.time_zone import reader_zone
from replyguard_detector.verdict import Kind
from replyguard_server.database.planning import plan_for_quick_answers
from replyguard_server.pile_ons.search import pile_ons
from replyguard_server.review import statistics, timeline
from replyguard_server.review.filters import LARGEST_ID, CommentFilter, Tab
from replyguard_server.review.selection import Selection
from replyguard_server.review.videos import find_video
from replyguard_server.tables.channels import Channel

blueprint = feature_blueprint("overview")

PERIODS = {7: "7 days", 30: "30 days", 90: "90 days", 365: "Year", 0: "All time"}
DEFAULT_DAYS = 30
PILE_ONS_LOOKED_AT = 50


def _abuse_in(channel: Channel, **narrowing: Any) -> Selection:
    plan_for_quick_answers()
    return Selection(channel.id, CommentFilter(tab=Tab.ABUSIVE, zone=reader_zone(), **narrowing))


def _summary_of(abuse: Selection) -> dict[str, Any]:
    """What the templates' figures and charts need."""
    periods = timeline.timeline(abuse)
    before = timeline.period_before(abuse)
    whole = timeline.whole(periods) if periods else None
    return {
        "wanted": abuse.wanted,
        "bars": [_bar(abuse.wanted, period) for period in periods],
        "whole": whole,
        "rate_before": before and before.abuse_rate,
        "abusive": sum(whole.abusive.values()) + statistics.rejected_unscored(abuse) if whole else 0,
        "threats": abuse.changed(kind=Kind.THREAT).count(),
        "spam": statistics.spam_found(abuse),
        "waiting_spam": abuse.changed(tab=Tab.SPAM).count(),
        "waiting": abuse.changed(tab=Tab.REVIEW).count(),
    }


def _bar(wanted: CommentFilter, period: timeline.Period) -> dict[str, Any]:
    first, last = (
        end.astimezone(wanted.zone) for end in (period.opens, period.closes - timedelta.resolution)
    )
    if period.closes - period.opens == timeline.HOUR:
        place, label = f"{first:%Y-%m-%d %H:%M}", f"{first:%d %b %Y, %H:%M} to {last:%H:%M}"
        url = queue_url(wanted, days=0, first_at=first.isoformat(), last_at=last.isoformat())
    else:
        place, label = (
            str(first.date()),
            " to ".join(dict.fromkeys(f"{end:%d %b %Y}" for end in (first, last))),
        )
        url = queue_url(wanted, days=0, since=first.date(), until=last.date())
    return {
        "first": place,
        "label": label,
        "comments": period.comments,
        "counts": period.abusive,
        "rate": period.abuse_rate,
        "url": url,
    }


def _requested_days(channel: Channel) -> int:
    days = request.args.get("days", type=int)
    if days is None or days not in PERIODS:
        return 0 if channel.imported else DEFAULT_DAYS
    return days


@blueprint.get("/channels/<int:channel_id>/overview")
@channel_member
def index(channel: Channel) -> str:
    days = _requested_days(channel)
    abuse = _abuse_in(channel, days=days)
    since = abuse.wanted.start or datetime.fromtimestamp(0, UTC)
    recent = list(map(statistics.count_attacks, pile_ons(channel.id, since, PILE_ONS_LOOKED_AT)))
    return render_template(
        "overview/overview.html",
        periods=PERIODS,
        days=days,
        summary=_summary_of(abuse),
        pile_ons=recent[: statistics.RANKED],
        targets=statistics.people_under_attack(recent),
    )


@blueprint.get("/channels/<int:channel_id>/overview/rankings")
@channel_member
def rankings(channel: Channel) -> dict[str, str]:
    abuse = _abuse_in(channel, days=_requested_days(channel))
    html = render_template(
        "overview/rankings.html",
        wanted=abuse.wanted,
        videos=statistics.worst_videos(abuse),
        offenders=statistics.repeat_offenders(abuse),
    )
    return {"html": html}


@blueprint.get(f"/channels/<int:channel_id>/videos/<int(max={LARGEST_ID}):video_id>")
@channel_member
def video(channel: Channel, video_id: int) -> str:
    video = find_video(channel.id, video_id) or abort(404)
    abuse = _abuse_in(channel, video=video.id)
    return render_template(
        "overview/video.html",
        video=video,
        summary=_summary_of(abuse),
        offenders=statistics.repeat_offenders(abuse),
        pile_ons=list(map(statistics.count_attacks, statistics.pile_ons_under(video))),
    )
