import shutil
import subprocess
import sys

import pytest

from replyguard_detector import Comment, Detector
from replyguard_detector.errors import ReplyguardError
from replyguard_detector.model import MANIFEST, PACKAGED, find_folder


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


def test_the_packaged_models_are_small_and_hold_no_pickles():
    files = [file for file in PACKAGED.rglob("*") if file.is_file()]
    assert sum(file.stat().st_size for file in files) < 40e6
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
