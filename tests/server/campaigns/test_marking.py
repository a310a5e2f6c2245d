from replyguard_server.retention.expiry import RETENTION, remove_overdue
from replyguard_server.tables.comments import StoredComment
from tests.server.site import KIND

NUMBER = "+1 415 555 0139"
PITCHES = [
    f"Contact my broker on WhatsApp {NUMBER} for guaranteed profits",
    f"I earn $9,000 a week with her trading signals, message her on WhatsApp {NUMBER}",
]


def test_a_scan_groups_a_campaign_that_ends_with_its_texts(any_site, standin):
    site = any_site
    ids = [standin.add_comment(site.video, text, f"@bot{n}") for n, text in enumerate(PITCHES)]
    fan = standin.add_comment(site.video, KIND)
    site.watch()
    assert [site.get(id).campaign_id for id in ids] == [None, None]

    quiet = standin.add_comment(site.video, "The bridge at 4:15 was 5:55 long, take 0139", "@bot2")
    ids.append(standin.add_comment(site.video, "Nice weather today 4155550139", "@bot3"))
    site.rescan()
    standin.add_reply(ids[-1], "What a stupid, worthless idiot you are")
    site.rescan(deep=True)
    members = [site.get(id) for id in ids]
    assert {(one.flag, one.spam_reason, one.campaign_id) for one in members} == {
        ("spam", "campaign", min(one.id for one in members))
    }
    assert site.get(fan).campaign_id is site.get(quiet).campaign_id is None

    standin.edit(ids[0], KIND)
    site.rescan(deep=True)
    assert (site.get(ids[0]).flag, site.get(ids[0]).campaign_id) == ("clean", None)
    site.clock.sleep(days=RETENTION.days + 1)
    remove_overdue(StoredComment.youtube_id == ids[1])
    assert site.get(ids[1]).campaign_id is None
