import subprocess
import sys

INSULT = "shut up, you stupid bitch"
TRAINING_LIBRARIES = {"keras", "nltk", "pandas", "scipy", "sklearn", "tensorflow", "torch"}


def libraries_loaded_by(model):
    script = f"""import sys
from replyguard_detector import Comment, Detector
Detector(sys.argv[1]).score([Comment("lovely", id="1"), Comment({INSULT!r}, parent_id="1")])
print(*sys.modules)"""
    return TRAINING_LIBRARIES & set(
        subprocess.check_output([sys.executable, "-c", script, model], text=True).split()
    )
