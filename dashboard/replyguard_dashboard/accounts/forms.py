from flask_wtf import FlaskForm
from wtforms import BooleanField, PasswordField, StringField
from wtforms.validators import DataRequired, EqualTo, InputRequired, Length

from replyguard_server.accounts.credentials import LONGEST_NAME, SHORTEST_PASSWORD

NAME_ATTRIBUTES = {"autocomplete": "username", "autocapitalize": "none", "autofocus": True}


class SignInForm(FlaskForm):  # type: ignore[misc]
    name = StringField("Name", [DataRequired()], render_kw=NAME_ATTRIBUTES)
    password = PasswordField("Password", [InputRequired()], render_kw={"autocomplete": "current-password"})


class NewPasswordForm(FlaskForm):  # type: ignore[misc]
    password = PasswordField(
        "New password",
        [InputRequired(), Length(min=SHORTEST_PASSWORD, message="Use at least %(min)d characters.")],
        description=f"At least {SHORTEST_PASSWORD} characters. A few unrelated words work well.",
        render_kw={"autocomplete": "new-password"},
    )
    repeated = PasswordField(
        "New password again",
        [InputRequired(), EqualTo("password", "The two passwords differ.")],
        render_kw={"autocomplete": "new-password"},
    )


class NewAccountForm(NewPasswordForm):
    name = StringField(
        "Name",
        [DataRequired(), Length(max=LONGEST_NAME)],
        description="You sign in with it, and the audit log shows it.",
        render_kw=NAME_ATTRIBUTES,
    )
    agreed = BooleanField(
        "I accept the privacy policy and YouTube's Terms of Service",
        [InputRequired("Accept the policy and the terms to go on.")],
    )


class ChangePasswordForm(NewPasswordForm):
    current = PasswordField(
        "Current password", [InputRequired()], render_kw={"autocomplete": "current-password"}
    )
