"""The worker's step for alerts."""

from datetime import timedelta

from replyguard_server.alerts import checkup, pile_ons, sending
from replyguard_server.leases import lease

PATIENCE = timedelta(minutes=3)
# Each finds what is due, and does it.
DUTIES = {
    "alerts": (sending.channel_due, sending.send_waiting),
    "pile-ons": (pile_ons.video_to_search, pile_ons.search_video),
    "checkups": (checkup.channel_to_check, checkup.check),
}


def alert_due() -> bool:
    """Do one short piece of each duty, and return whether more may be waiting."""
    worked = False
    for name, (find, do) in DUTIES.items():
        if find() is not None:
            with lease(name, PATIENCE) as held:
                # Found again, since the last holder may have just done it.
                if held and (due := find()) is not None:
                    do(due)
                    worked = True
    return worked
