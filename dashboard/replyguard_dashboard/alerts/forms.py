from flask_wtf import FlaskForm
from wtforms import BooleanField, StringField
from wtforms.validators import Length

from replyguard_dashboard.shared.fields import pasted_field


class AddressForm(FlaskForm):  # type: ignore[misc]
    address = pasted_field(StringField, "New address", "It is stored encrypted, and not shown again.")
    name = StringField(
        "Name (optional)", [Length(max=40)], description="To tell it from your other addresses."
    )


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
