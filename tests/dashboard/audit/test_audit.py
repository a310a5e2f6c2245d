from replyguard_server.audit import record
from tests.server.scene import OLIVE


def test_the_audit_log_pages_back_and_keeps_to_its_channel(owner, scene, channel):
    ids = [record(scene.channel.id, OLIVE, f"Event {number}.").id for number in range(60)]
    scene.post()
    newest = owner.get(f"/channels/{scene.channel.id}/audit").text
    older = owner.get(f"/channels/{scene.channel.id}/audit/before/{ids[10]}").text
    assert (newest.count("Event "), older.count("Event ")) == (50, 10)
    assert f"/before/{ids[10]}" in newest
    assert owner.get(f"/channels/{channel.id}/audit/{ids[0]}").status_code == 404
