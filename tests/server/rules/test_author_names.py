import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replyguard_server.rules.author_names import BlockedNames, is_impersonator

# Model-written: channels, each with names that pass for it and names that only resemble it.
CHANNELS = json.loads(Path(__file__).with_name("impersonators.json").read_bytes())
NAMES = st.text("aImn1 @$_-.|é\u0430\u0301\u200bﷺゆ✔", max_size=16)


def passes_for(name, *channel_names):
    return is_impersonator(name, "UCother", channel_id="UCown", channel_names=channel_names)


@pytest.mark.parametrize("channel", CHANNELS, ids=lambda channel: channel["handle"])
def test_disguised_names_are_impersonators_and_namesakes_and_fans_are_not(channel):
    names = channel["impersonators"] + channel["innocents"]

    caught = [name for name in names if passes_for(name, channel["title"], channel["handle"])]

    assert caught == channel["impersonators"]


@pytest.mark.parametrize(
    ("name", "author_id", "channel_id"),
    [
        ("@kip", "UCown", "UCown"),
        ("@kip", None, "UCown"),
        ("@kip", "UCother", None),
        (None, "UCother", "UCown"),
    ],
)
def test_only_a_named_account_that_is_known_to_be_another_impersonates(name, author_id, channel_id):
    assert not is_impersonator(name, author_id, channel_id=channel_id, channel_names=("@kip",))


@given(NAMES, NAMES)
def test_any_title_is_impersonated_by_its_copy_and_never_by_an_unrelated_name(start, end):
    title = f"{start}x{end}"

    assert passes_for(title, title)
    assert not passes_for("@zzz", title, start)


@pytest.mark.parametrize(
    ("entry", "blocked", "allowed"),
    [
        ("crypto", ["@CryptoKing99", "@cr\u0443pt0_tips", "Crypto Tips"], ["@cryptography"]),
        ("*whatsapp*", ["@textmeonwhatsapp12", "W•h•a•t•s•A•p•p"], ["@whatsup"]),
        ("whatsapp", ["@WhatsAppMe24"], ["@WhatsApple"]),
        ("john smith", ["@JohnSmith", "@john_smith2", "@johnsmith"], ["@john", "@johnsmithers"]),
        ("@john", ["@John", "@j0hn"], ["@john_smith", "@JohnDoe", "@johnny"]),
        ("@promo*", ["@promotions", "@promo_deals"], ["@nopromo"]),
        ("副業", ["@簡単副業ナビ"], ["@本業"]),
    ],
)
def test_blocked_names_are_found_among_the_words_of_a_handle(entry, blocked, allowed):
    assert list(filter(BlockedNames([entry]).matches, blocked + allowed)) == blocked
