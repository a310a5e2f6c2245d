from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from replyguard_detector.errors import ReplyguardError
from replyguard_server.youtube.targets import lookups, resolve

VIDEO = "dQw4-9Wg_cQ"
CHANNEL = "UCabcdefghijklmnopqrs_-v"


@pytest.mark.parametrize(
    ("pasted", "first"),
    [
        *(
            (address.format(VIDEO), ("video", VIDEO))
            for address in [
                "{}",
                "https://www.youtube.com/watch?v={}&t=42s&list=PL1#top",
                " <https://m.youtube.com/watch?app=desktop&v={}&lc=Ugx>\n",
                "youtu.be/{}?si=abc",
                "HTTPS://YOUTU.BE/{}&t=3",
                "https://youtube.com/shorts/{}?feature=share",
                "www.youtube.com/live/{}/",
                "https://www.youtube-nocookie.com/embed/{}",
                "https://studio.youtube.com/video/{}/comments",
            ]
        ),
        (CHANNEL, ("id", CHANNEL)),
        (f"https://www.youtube.com/channel/{CHANNEL}/videos?view=0", ("id", CHANNEL)),
        ("@Kettle.tv", ("forHandle", "@Kettle.tv")),
        ("“@kettle”", ("forHandle", "@kettle")),
        ("kettle.tv", ("forHandle", "kettle.tv")),
        ("https://www.youtube.com/@caf%C3%A9/shorts?si=x", ("forHandle", "@café")),
        ("youtube.com/c/Kettle", ("forHandle", "Kettle")),
        ("youtube.com/user/kettle", ("forUsername", "kettle")),
    ],
)
def test_a_target_is_understood_as_people_paste_it(pasted, first):
    assert lookups(pasted)[0] == first


@pytest.mark.parametrize(
    "pasted",
    [
        "",
        "@",
        "two words",
        "https://youtube.com/",
        "https://youtube.com/watch",
        "https://youtube.com/playlist?list=PL1",
        f"https://notyoutube.com/watch?v={VIDEO}",
        "https://[broken/",
        "@" + "a" * 3000,
    ],
)
def test_anything_else_is_refused_with_what_would_do(pasted):
    with pytest.raises(ReplyguardError, match="an @handle, or an id"):
        lookups(pasted)


@given(st.sampled_from(["", "@", "youtube.com/", "youtu.be/", "https://"]), st.text())
def test_no_text_causes_another_error(start, rest):
    with suppress(ReplyguardError):
        assert all(value and "," not in value for _, value in lookups(start + rest))


def test_a_handle_without_its_sign_and_a_video_lead_to_the_channel(site, standin):
    standin.fail_next("backendError")
    assert resolve("KETTLE")[0].id == site.youtube_id
    channel, video = resolve(site.video)
    assert (channel.handle, video.id) == ("@kettle", site.video)
