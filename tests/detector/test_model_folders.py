import json
import os
import shutil
import subprocess
import sys

import pytest

from replyguard_detector import Comment, Detector, verdict
from replyguard_detector.errors import ReplyguardError
from replyguard_detector.model import MANIFEST, PACKAGED, find_folder, read_manifest


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(find_folder(None), tmp_path / "model")


def test_a_folder_scores_like_the_packaged_model_and_its_version_follows_its_files(packaged, copy):
    same = Detector(copy)
    assert same.score([Comment("you idiot")]) == packaged.score([Comment("you idiot")])
    assert same.version == packaged.version
    with (copy / MANIFEST).open("a") as manifest:
        manifest.write("\n")
    assert Detector(copy).version != packaged.version


@pytest.mark.parametrize("name", [MANIFEST, "screener.onnx", "tokenizer.json"])
@pytest.mark.parametrize("damage", [lambda file: file.unlink(), lambda file: file.write_text("[]")])
def test_a_damaged_folder_gives_one_line_that_names_it(copy, name, damage):
    damage(copy / name)
    with pytest.raises(ReplyguardError) as caught:
        Detector(copy)
    assert str(copy) in str(caught.value)
    assert "\n" not in str(caught.value)


def test_a_missing_file_is_named(copy):
    (copy / "tokenizer.json").unlink()
    with pytest.raises(ReplyguardError, match=r"tokenizer\.json"):
        Detector(copy)


@pytest.mark.parametrize(
    "edit",
    [{"kind_thresholds": None}, {"encoders": ["english.onnx"]}, {"context": {}}, {"hold_threshold": -1}],
)
def test_a_manifest_that_would_fail_later_is_refused_at_once(copy, edit):
    (copy / MANIFEST).write_text(json.dumps(read_manifest(copy) | edit))
    with pytest.raises(ReplyguardError, match="cannot be loaded"):
        Detector(copy)


def test_a_folder_of_release_0_1_is_refused_with_the_upgrade_step(tmp_path):
    (tmp_path / MANIFEST).write_text('{"format": "cascade", "hold_threshold": 0.959}')
    with pytest.raises(ReplyguardError, match=f"replyguard train --english {tmp_path}"):
        Detector(tmp_path)


def test_the_version_follows_the_code_that_makes_verdicts(packaged, tmp_path):
    package = shutil.copytree(PACKAGED.parent, tmp_path / "replyguard_detector")
    script = [sys.executable, "-c", "from replyguard_detector import Detector; print(Detector().version)"]
    assert subprocess.check_output(script, cwd=tmp_path, text=True).strip() == packaged.version
    rules = package / "verdict.py"
    rules.write_text(rules.read_text().replace("SPAM_THRESHOLD = 0.5", "SPAM_THRESHOLD = 0.6"))
    assert subprocess.check_output(script, cwd=tmp_path, text=True).strip() != packaged.version


def test_scoring_leaves_no_telemetry_behind(tmp_path):
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_", "CI"))
    }
    script = "from replyguard_detector import Comment, Detector; Detector().score([Comment('you idiot')])"
    subprocess.run([sys.executable, "-c", script], env=environment | {"HOME": str(tmp_path)}, check=True)
    assert list(tmp_path.rglob("*")) == []


def test_the_packaged_models_are_small_and_hold_no_pickles():
    files = [file for file in PACKAGED.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 50e6
    assert not any(file.read_bytes().startswith(b"\x80") for file in files)


def test_importing_is_light_and_scoring_needs_no_training_framework():
    script = """
import sys
from replyguard_detector import Comment, Detector
assert not {"numpy", "onnxruntime"} & set(sys.modules)
Detector().score([Comment("you idiot")])
assert not {"pandas", "sklearn", "tensorflow", "torch"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_no_verdict_depends_on_the_order_or_number_of_kinds_and_topics():
    script = """
import enum, importlib.util, sys

# The enums are replaced before any other module of the package can import them.
spec = importlib.util.spec_from_file_location("replyguard_detector.verdict", sys.argv[1])
verdict = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(verdict)
for name in sys.argv[2:]:
    setattr(verdict, name, enum.StrEnum(name, ["NEW", *reversed(getattr(verdict, name).__members__)]))

from replyguard_detector import Comment, Detector

texts = ["", "I will kill you, you idiot", "Trump won the debate", "The Bible speaks of God", "so wrong"]
for model in (None, "paper"):
    print(Detector(model).score([Comment(text, video_title="The senate election") for text in texts]))
"""
    usual, shuffled = (
        subprocess.check_output([sys.executable, "-c", script, verdict.__file__, *enums], text=True)
        for enums in ([], ["Kind", "Topic"])
    )
    assert "threat" in usual
    assert shuffled == usual
