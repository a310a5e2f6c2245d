from flask_wtf import FlaskForm
from wtforms import BooleanField, PasswordField, RadioField, SelectChoice, StringField, TextAreaField
from wtforms.validators import DataRequired, InputRequired, Length

from replyguard_detector.verdict import Sensitivity

PASTED = {"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"}
LEVELS = [SelectChoice(level.value, level.title()) for level in Sensitivity]


def _pasted(kind: type[StringField], label: str, description: str = "") -> StringField:
    return kind(
        label,
        [DataRequired(), Length(max=2000)],
        filters=[lambda text: text and text.strip()],
        description=description,
        render_kw=PASTED,
    )


class KeyForm(FlaskForm):  # type: ignore[misc]
    key = _pasted(PasswordField, "API key", "It starts with AIza. Replyguard stores it encrypted.")


class ChannelForm(FlaskForm):  # type: ignore[misc]
    target = _pasted(
        StringField, "Channel", "Its @handle or its address, or the address of one of its videos."
    )


class ClientForm(FlaskForm):  # type: ignore[misc]
    client_id = _pasted(StringField, "Client ID")
    client_secret = _pasted(PasswordField, "Client secret", "Replyguard stores it encrypted.")


class RemovalForm(FlaskForm):  # type: ignore[misc]
    sure = BooleanField("I understand that this cannot be undone", [InputRequired("Tick the box to go on.")])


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


class AddressForm(FlaskForm):  # type: ignore[misc]
    address = _pasted(StringField, "New address", "It is stored encrypted, and not shown again.")


class AlertsForm(FlaskForm):  # type: ignore[misc]
    """A field for each AlertKind, named by its value."""

    threat = BooleanField("A threat is posted")
    pile_on = BooleanField("A pile-on starts")
    stopped = BooleanField("Scanning stops, or a decision cannot be carried out")
    expiry = BooleanField("Evidence or held comments are about to expire")
    digest = BooleanField("Once a day, a summary")
    quote_text = BooleanField(
        "Quote threats in the alert",
        description="Their words then reach you unasked, and pass through the service that you chose.",
    )
