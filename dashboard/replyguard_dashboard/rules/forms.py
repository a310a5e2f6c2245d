from flask_wtf import FlaskForm
from wtforms import BooleanField, RadioField, SelectChoice, TextAreaField

from replyguard_detector.verdict import Sensitivity

LEVELS = [SelectChoice(level.value, level.title()) for level in Sensitivity]


class RulesForm(FlaskForm):  # type: ignore[misc]
    """A field for each Topic and each HoldRule, named by its value."""

    politics = RadioField("Politics", choices=LEVELS)
    religion = RadioField("Religion", choices=LEVELS)
    other = RadioField("Everything else", choices=LEVELS)
    words = TextAreaField(
        "Words and phrases",
        description="One on each line, or with commas between. Disguised spellings are found too.",
        render_kw={"rows": 6},
    )
    abuse = BooleanField(
        "Hold clear abuse", description="Only when the detector is sure of the comment's own words."
    )
    blocked_word = BooleanField("Hold comments with a blocked word")
    blocked_author = BooleanField("Hold comments by blocked authors")
