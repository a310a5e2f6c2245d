"""Form fields that several features use."""

from wtforms import StringField
from wtforms.validators import DataRequired, Length


def pasted_field(kind: type[StringField], label: str, description: str = "") -> StringField:
    """For a key or an address that is pasted in: trimmed, and left alone by the browser's corrections."""
    return kind(
        label,
        [DataRequired(), Length(max=2000)],
        filters=[lambda text: text and text.strip()],
        description=description,
        render_kw={"autocomplete": "off", "autocapitalize": "none", "spellcheck": "false"},
    )
