"""The worker's job for alerts."""

from datetime import timedelta

from replyguard_server.alerts import pile_ons, sending
from replyguard_server.database.leases import do_if_due

LEASE_TIMEOUT = timedelta(minutes=3)


def alert_due() -> bool:
    sent = do_if_due("alerts", LEASE_TIMEOUT, sending.channel_due, sending.send_waiting)
    searched = do_if_due("pile-ons", LEASE_TIMEOUT, pile_ons.video_to_search, pile_ons.search_video)
    return sent or searched
