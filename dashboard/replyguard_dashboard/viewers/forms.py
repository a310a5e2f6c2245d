from flask_wtf import FlaskForm
from wtforms import StringField
from wtforms.validators import DataRequired, Length


class LinkForm(FlaskForm):  # type: ignore[misc]
    name = StringField(
        "Who is it for?",
        [DataRequired("Give the link a name."), Length(max=80)],
        description="Only you see this name. One link can serve many viewers.",
        render_kw={"placeholder": "Newsletter readers", "autocomplete": "off"},
    )
