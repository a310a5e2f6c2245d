"""Pages for owners and moderators.

Each feature is a folder with `views.py` and, as needed, further `*_views.py`, `forms.py`,
`templates/FEATURE/` and `static/`. What several features use is in `shared/`.
"""

from flask import Flask

from replyguard_dashboard.accounts import member_views
from replyguard_dashboard.accounts import views as accounts
from replyguard_dashboard.accounts.views import demo_sign_in_path, owner_setup_path
from replyguard_dashboard.alerts import views as alerts
from replyguard_dashboard.audit import views as audit
from replyguard_dashboard.authors import views as authors
from replyguard_dashboard.channels import connection_views
from replyguard_dashboard.channels import views as channels
from replyguard_dashboard.evidence import views as evidence
from replyguard_dashboard.home import views as home
from replyguard_dashboard.learning import views as learning
from replyguard_dashboard.overview import plotly_views
from replyguard_dashboard.overview import views as overview
from replyguard_dashboard.review import decision_views
from replyguard_dashboard.review import views as review
from replyguard_dashboard.rules import views as rules
from replyguard_dashboard.shared import layout
from replyguard_dashboard.shared.errors import init_errors
from replyguard_dashboard.shared.security import init_security
from replyguard_dashboard.status import views as status
from replyguard_dashboard.transfer import views as transfer
from replyguard_dashboard.viewers import views as viewers

__all__ = ["demo_sign_in_path", "init_dashboard", "owner_setup_path"]

VIEW_MODULES = [
    accounts,
    alerts,
    audit,
    authors,
    channels,
    connection_views,
    decision_views,
    evidence,
    home,
    learning,
    member_views,
    overview,
    plotly_views,
    review,
    rules,
    status,
    transfer,
    viewers,
]


def init_dashboard(app: Flask) -> None:
    init_security(app)
    layout.init_layout(app)
    init_errors(app)
    for module in VIEW_MODULES:
        app.register_blueprint(module.blueprint)
