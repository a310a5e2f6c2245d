"""Rules to start from. None holds anything, since that needs the owner's consent."""

from dataclasses import replace
from typing import NamedTuple

from replyguard_detector.verdict import DEFAULT_SENSITIVITY, Sensitivity, Topic
from replyguard_server.rules.categories import IGNORED_BY_DEFAULT
from replyguard_server.rules.flagging import Rules
from replyguard_server.tables.rules import Category


class Preset(NamedTuple):
    description: str
    ignored: frozenset[Category]
    sensitivity: Sensitivity = DEFAULT_SENSITIVITY

    def applied_to(self, rules: Rules) -> Rules:
        levels = dict.fromkeys(Topic, self.sensitivity)
        return replace(rules, ignored=self.ignored, holds=rules.holds - self.ignored, sensitivities=levels)

    def matches(self, rules: Rules) -> bool:
        return rules.ignored == self.ignored and {*map(rules.sensitivity, Topic)} == {self.sensitivity}


PRESETS = {
    "standard": Preset(
        "Shows you all abuse and spam. Swearing that attacks nobody is fine.", IGNORED_BY_DEFAULT
    ),
    "commentary": Preset(
        "For news, politics, sport and reviews. Lets insults at public figures and groups pass. You "
        "still see insults at you or a commenter, threats, identity attacks, sexual harassment and spam.",
        IGNORED_BY_DEFAULT | {Category.OUTSIDER, Category.GROUP},
    ),
    "family": Preset(
        "For young viewers. Shows you all abuse and spam, any swearing or link, and borderline comments too.",
        frozenset(),
        Sensitivity.HIGH,
    ),
}
