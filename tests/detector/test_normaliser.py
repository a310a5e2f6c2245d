import pytest
from hypothesis import given
from hypothesis import strategies as st

from replyguard_detector.cascade.networks import TOKENIZER
from replyguard_detector.model import find_folder
from replyguard_detector.text.tokens import Tokens


@pytest.fixture(scope="module")
def normalise():
    return Tokens(find_folder(None) / TOKENIZER).normalise


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("Y0u 4r3 s0 dum8", "you are so dumb"),
        ("f**k off b!tch, a$$hole", "fuck off bitch, asshole"),
        ("k i l l y o u r s e l f", "kill yourself"),
        ("stuuuupid, sooo goood", "stupid, soo good"),
        ("@someone_dumb see https://example.com/a", "@ see link"),
        ("fvck, phuck, killyourself", "fuck, fuck, kill yourself"),
        ("id" + "i" * 300 + "ot", "idiot"),
        ("you @sshole", "you asshole"),
        ("it&#39;s<br>fine", "it's fine"),
        ("ok🐷🐷🐷", "ok :pig "),
    ],
)
def test_disguises_are_undone(normalise, typed, plain):
    assert normalise(typed) == plain


@pytest.mark.parametrize(
    "text",
    [
        "это просто сор, а не новости",  # noqa: RUF001
        "مَرْحَبًا بِكُمْ",
        "שָׁלוֹם עֲלֵיכֶם",
        "he'll pay $5 for the 1st ps5 at 10:30",
        "pros and cons, plzz, 45% of an f16, badass baddie",
        "therapists from scunthorpe",
        "i *really* like rapping and shiitake",
    ],
)
def test_real_words_stay_intact(normalise, text):
    assert normalise(text) == text


@given(st.text(st.sampled_from("aid1ot @*.&;İ\u0430\u202e\u200b\u1d05🖕\0") | st.characters(), max_size=30))
def test_every_normalised_character_is_traced_to_the_original(normalise, text):
    plain, origins = normalise.trace(text)
    assert plain == normalise(text)
    assert len(origins) == len(plain)
    assert origins == sorted(origins)
    assert all(0 <= start < end <= len(text) for start, end in origins)
