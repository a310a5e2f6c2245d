"""What a channel has learnt, how often it agrees with its people, and the switch and reset."""

from flask import abort, render_template, request
from flask.typing import ResponseReturnValue

from replyguard_dashboard.shared.access import channel_owner, current_actor
from replyguard_dashboard.shared.routing import feature_blueprint, redirect_to
from replyguard_detector.learning.head import FEWEST_EXAMPLES
from replyguard_detector.learning.preferences import FOLDS
from replyguard_server.database.planning import plan_for_quick_answers
from replyguard_server.learning.agreement import ALL, SORTS, Tally
from replyguard_server.learning.state import has_new_decisions, learning_of, reset_learning, switch_learning
from replyguard_server.review.filters import CommentFilter, Tab
from replyguard_server.review.selection import Selection
from replyguard_server.tables.channels import Channel

blueprint = feature_blueprint("learning")


@blueprint.get("/channels/<int:channel_id>/learning")
@channel_owner
def index(channel: Channel) -> ResponseReturnValue:
    plan_for_quick_answers()
    learning = learning_of(channel.id)
    tallies = {sort: Tally(*counts) for sort, counts in learning.tallies.items()}
    return render_template(
        "learning/learning.html",
        learning=learning,
        is_behind=learning.applied_to_time or has_new_decisions(learning),
        total=tallies.get(ALL, Tally()),
        sorts=[(name, tallies[sort]) for sort, name in SORTS.items() if sort in tallies],
        set_aside=Selection(channel.id, CommentFilter(tab=Tab.SET_ASIDE)).count(),
        needed=FEWEST_EXAMPLES,
        # Agreement is measured with one fold held out, and the rest must be enough to learn from.
        needed_to_measure=FEWEST_EXAMPLES * FOLDS / (FOLDS - 1),
    )


@blueprint.post("/channels/<int:channel_id>/learning")
@channel_owner
def change(channel: Channel) -> ResponseReturnValue:
    wanted = request.form.get("change")
    if wanted == "reset":
        reset_learning(channel.id, current_actor())
        return redirect_to(".index", "What was learnt is forgotten. Your decisions stand.")
    if wanted not in ("on", "off"):
        abort(400, "Choose whether to turn learning on or off, or to reset it.")
    switch_learning(channel.id, wanted == "on", current_actor())
    return redirect_to(".index", f"Learning is {wanted}.")
