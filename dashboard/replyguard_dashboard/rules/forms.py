from flask_wtf import FlaskForm
from wtforms import RadioField, SelectChoice, TextAreaField

from replyguard_detector.verdict import Sensitivity
from replyguard_server.rules.categories import Treatment
from replyguard_server.rules.presets import PRESETS

LEVELS = [SelectChoice(level.value, level.title()) for level in Sensitivity]


def _treatments(label: str, description: str, can_ignore: bool = True) -> RadioField:
    offered = [one for one in Treatment if can_ignore or one is not Treatment.IGNORE]
    choices = [SelectChoice(one.value, one.title()) for one in offered]
    return RadioField(label, choices=choices, description=description)


class NamesForm(FlaskForm):  # type: ignore[misc]
    names = TextAreaField(
        "Names that you go by",
        description="Abuse that uses one of them counts as aimed at you. One on each line.",
        render_kw={"rows": 3},
    )


class PresetForm(NamesForm):
    preset = RadioField(
        "What suits this channel?", choices=[SelectChoice(name, name.title()) for name in PRESETS]
    )


class RulesForm(NamesForm):
    """A field for each Category and each Topic, named by its value."""

    participant = _treatments("Insults at you or a commenter", "“You are a clown”")
    outsider = _treatments("Insults at someone talked about", "“The minister is a clown”")
    group = _treatments("Insults at a group", "“Their fans are all clowns”")
    threat = _treatments("Threats", "Also urging self-harm, or posting an address", can_ignore=False)
    identity_attack = _treatments("Identity attacks", "Over race, faith, sex, disability and the like")
    sexual = _treatments("Sexual harassment", "Whoever it is aimed at")
    profanity = _treatments("Swearing", "Even when it is friendly")
    spam = _treatments("Spam and scams", "With campaigns and impersonators")
    link = _treatments("Links", "Any web address, shown as spam")
    blocked_word = _treatments("Blocked words", "From your list below", can_ignore=False)
    blocked_author = _treatments("Authors on the watchlist", "Whatever they write", can_ignore=False)

    politics = RadioField("Politics", choices=LEVELS)
    religion = RadioField("Religion", choices=LEVELS)
    other = RadioField("Everything else", choices=LEVELS)
    words = TextAreaField(
        "Words and phrases",
        description="One on each line, or with commas between. Disguised spellings are found too. "
        "crypto* also blocks cryptocurrency.",
        render_kw={"rows": 6},
    )
    allowed_phrases = TextAreaField(
        "Allowed phrases",
        description="A blocked word inside one of these does not count, such as “hot” in “hot dog”.",
        render_kw={"rows": 2},
    )
    blocked_names = TextAreaField(
        "Handles, or words in a name",
        description="They join the watchlist. “whatsapp” finds @WhatsAppMe24. One on each line.",
        render_kw={"rows": 3},
    )
