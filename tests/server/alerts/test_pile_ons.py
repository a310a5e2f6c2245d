from datetime import timedelta

from hypothesis import given
from hypothesis import strategies as st

from replyguard_server.alerts.settings import add_address
from replyguard_server.clock import now
from replyguard_server.database import db
from replyguard_server.pile_ons.search import WINDOW, Attack, bursts, pile_ons
from replyguard_server.scanning.watching import start_watching
from tests.server.scene import OLIVE, PACIFIC_NOON


def found(scene):
    return pile_ons(scene.channel.id, now() - timedelta(days=30))


def attack(scene, authors, **options):
    return [scene.post(author=f"@troll{number}", **options) for number in range(authors)]


def test_a_pile_on_names_its_victim_alerts_once_and_speeds_up_scanning(any_scene, inbox, wait):
    scene = any_scene
    add_address(scene.channel.id, inbox.address, OLIVE)
    start_watching(scene.channel)
    victim = scene.post(own=0.02, author="@victim")
    attack(scene, 4, under=victim, live=True)
    wait(seconds=5)
    attack(scene, 6, under=victim, live=True)
    wait(minutes=20)
    [pile_on] = found(scene)
    assert (pile_on.target_name, pile_on.authors, pile_on.comments) == ("@victim", 6, 10)
    assert inbox == ["A pile-on: 4 people are posting abuse in one thread under “Bread”."]
    assert scene.fresh(victim).flag == "clean"
    db.session.refresh(scene.video)
    assert scene.video.hurried_until > now()


def test_a_second_pile_on_on_the_same_day_alerts_again(scene, inbox, wait):
    add_address(scene.channel.id, inbox.address, OLIVE)
    for _ in range(2):
        attack(scene, 8, live=True)
        wait(minutes=1)
        wait(minutes=80)
    assert inbox == ["A pile-on: 8 people are posting abuse under “Bread”."] * 2


def test_a_past_pile_on_is_listed_without_an_alert_and_goes_when_its_comments_are_kept(scene, inbox, wait):
    add_address(scene.channel.id, inbox.address, OLIVE)
    comments = attack(scene, 8)
    wait(minutes=1)
    assert ([(pile_on.thread_id, pile_on.authors) for pile_on in found(scene)], inbox) == ([(None, 8)], [])
    scene.decide("keep", comments[0])
    wait(minutes=1)
    assert found(scene) == []


def test_one_angry_author_a_slow_trickle_and_tipped_comments_are_no_pile_on(scene, wait):
    top = scene.post(own=0)
    for hours in range(1, 6):
        scene.post(under=top)
        scene.post(under=top, author=f"@slow{hours}", published_at=now() - timedelta(hours=2 * hours))
    attack(scene, 5, own=0.3, score=0.9, under=top)
    wait(minutes=1)
    assert found(scene) == []


def test_the_usual_share_of_abuse_on_a_busy_video_is_no_pile_on(scene, wait):
    attack(scene, 8)
    attack(scene, 60, own=0)
    wait(minutes=1)
    assert found(scene) == []


def test_whoever_started_with_abuse_is_not_listed_as_under_attack(scene, wait):
    attack(scene, 4, under=scene.post())
    wait(minutes=1)
    assert [pile_on.target_name for pile_on in found(scene)] == [None]


@given(st.lists(st.tuples(st.integers(0, 300), st.sampled_from("abcde")), unique_by=lambda pair: pair[0]))
def test_bursts_hold_exactly_the_attacks_that_fall_in_a_crowded_hour(pairs):
    attacks = sorted(
        Attack(PACIFIC_NOON + timedelta(minutes=minute), author, "t") for minute, author in pairs
    )
    hours = [[other for other in attacks if last.at - WINDOW <= other.at <= last.at] for last in attacks]
    crowded = {other for hour in hours if len({other.author_id for other in hour}) >= 3 for other in hour}
    assert [member for run in bursts(attacks, lambda *_: 3) for member in run] == sorted(crowded)
