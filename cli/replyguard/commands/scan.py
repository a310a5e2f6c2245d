import gc
import logging
import re
import sys
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from replyguard_server.channels.one_scan import Scan


class TakesDashedIds(click.Command):
    """A video's id can begin with a dash, and would pass for an option."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        dashed = re.compile(r"-[\w-]{10}")
        return super().parse_args(ctx, [f"youtu.be/{arg}" if dashed.fullmatch(arg) else arg for arg in args])


@click.command(cls=TakesDashedIds)
@click.argument("target")
@click.option(
    "--watch", is_flag=True, help="Have `replyguard serve` keep the channel up to date from now on."
)
@click.option("--full", is_flag=True, help="Read every comment again, which also finds edits to old ones.")
def command(target: str, watch: bool, full: bool) -> None:
    """Read, score and store a channel or video once.

    TARGET is an address, an @handle or an id. A repeated scan reads only what has changed,
    and an interrupted one goes on where it stopped.
    """
    from replyguard.console import progress_bar
    from replyguard_server.app import create_app
    from replyguard_server.channels import one_scan
    from replyguard_server.channels.scan_summary import count_stored
    from replyguard_server.detection import current_detector
    from replyguard_server.logs import configure_logs
    from replyguard_server.scanning import failures
    from replyguard_server.scanning.watching import start_watching
    from replyguard_server.settings import load_settings
    from replyguard_server.youtube import quota

    configure_logs()
    # Read failures are reported together at the end, so they are not logged as they happen.
    logging.getLogger(failures.__name__).setLevel(logging.ERROR)
    with create_app(load_settings()).app_context():
        # A wrong model must fail before any quota is spent.
        current_detector()
        # What has been loaded is never garbage.
        gc.freeze()
        # The model's threads need Python briefly between calls, and by default wait 5 ms for their turn.
        sys.setswitchinterval(0.0005)
        units_before = quota.usage().reading
        scan = one_scan.prepare(target, full)
        stored_before = count_stored(scan)
        if watch:
            start_watching(scan.channel, full)
        try:
            with progress_bar(desc="Scanning") as bar:
                one_scan.run(scan, bar.update)
        finally:
            usage = quota.usage()
            _report(scan, stored_before)
            spent = max(0, usage.reading - units_before)
            click.echo(f"Quota: {spent:,} units spent, {usage.left_for_reading:,} left for reading today")


def _report(scan: "Scan", stored_before: int) -> None:
    from replyguard_detector.verdict import Topic
    from replyguard_server.channels.scan_summary import summarise
    from replyguard_server.tables.comments import Flag

    summary = summarise(scan)
    flags = summary.flags
    title = f"{scan.video.title} ({scan.channel.title})" if scan.video else scan.channel.title
    topics = ", ".join(f"{topic} {summary.abusive_topics[topic]:,}" for topic in Topic)
    # A title is a stranger's text, and could hold codes that a terminal obeys.
    click.echo("".join(filter(str.isprintable, title)))
    click.echo(
        f"Videos: {summary.videos:,}"
        + (f" ({summary.closed_videos:,} with comments off or unavailable)" if summary.closed_videos else "")
    )
    click.echo(
        f"Comments: {summary.comments:,} stored, of which {summary.comments - stored_before:,} new, "
        f"{summary.replies:,} replies and {summary.gone:,} no longer on YouTube"
    )
    click.echo(f"Abusive: {flags[Flag.ABUSIVE]:,} ({topics})")
    click.echo(f"Worth a look: {flags[Flag.REVIEW]:,}")
    if flags[Flag.SPAM]:
        click.echo(f"Spam: {flags[Flag.SPAM]:,}")
    click.echo(f"Unchecked: {flags[Flag.UNCHECKED]:,}")
