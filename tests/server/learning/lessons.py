"""An owner who keeps jabs at public figures and removes insults at commenters."""

from replyguard_detector.verdict import Kind, Target
from replyguard_server.learning.jobs import learn_due

FIGURES = ["senator", "mayor", "president", "minister", "governor", "judge"]
NAMES = ["idiot", "moron", "imbecile", "clown"]


def jab(scene, text="That chancellor is a total idiot", own=0.9, **options):
    return scene.post(text, own, **{"kinds": [Kind.INSULT], "target": Target.OUTSIDER} | options)


def insult(scene, text="Shut up, you ugly loser", own=0.9, **options):
    return scene.post(text, own, kinds=[Kind.INSULT], target=Target.PARTICIPANT, **options)


def teach(scene):
    """Return the 24 comments that were kept and the 8 that were removed."""
    kept = [jab(scene, f"The {who} is a stupid {name}", 0.99) for who in FIGURES for name in NAMES]
    removed = [
        insult(scene, f"{word}, you fat {name}", 0.6) for word in ("Get lost", "Shut up") for name in NAMES
    ]
    scene.decide("keep", *kept)
    scene.decide("hold", *removed)
    learn_due()
    return kept, removed
