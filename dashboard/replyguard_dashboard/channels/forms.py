from flask_wtf import FlaskForm
from wtforms import BooleanField, PasswordField, StringField
from wtforms.validators import InputRequired

from replyguard_dashboard.shared.fields import pasted_field


class KeyForm(FlaskForm):  # type: ignore[misc]
    key = pasted_field(PasswordField, "API key", "It starts with AIza. Replyguard stores it encrypted.")


class ChannelForm(FlaskForm):  # type: ignore[misc]
    target = pasted_field(
        StringField, "Channel", "Its @handle or its address, or the address of one of its videos."
    )


class ClientForm(FlaskForm):  # type: ignore[misc]
    client_id = pasted_field(StringField, "Client ID")
    client_secret = pasted_field(PasswordField, "Client secret", "Replyguard stores it encrypted.")


class RemovalForm(FlaskForm):  # type: ignore[misc]
    sure = BooleanField("I understand that this cannot be undone", [InputRequired("Tick the box to go on.")])
