import json
import os
import subprocess
from importlib.metadata import version
from zipfile import ZipFile

from replyguard_detector.model import find_folder
from replyguard_extension.bundles import Browser, files, write_zip
from tests.extension.markup import Post
from tests.extension.samples import INSULT
from tests.extension.viewer import open_viewer


def test_the_written_folder_marks_comments_offline_with_no_set_up_and_can_be_written_again(
    replyguard, playwright, tmp_path
):
    folder = tmp_path / "new folder" / "extension"

    runs = [replyguard("extension", "--out", folder) for _ in range(2)]

    assert [(run.returncode, run.stdout) for run in runs] == [(0, f"{folder}\n")] * 2
    with open_viewer(playwright, folder=folder) as viewer:
        viewer.watch([post := Post(INSULT)])
        viewer.expect_mark(post, "abusive")
    assert all(archive.stat().st_size <= 55_000_000 for archive in (folder / "store").iterdir())
    with ZipFile(folder / "store/replyguard-chrome.zip") as archive:
        manifest = json.loads(archive.read("manifest.json"))
    assert manifest["version"] == version("replyguard")
    assert list(manifest["background"]) == ["service_worker", "type"]
    assert (manifest["permissions"], manifest["host_permissions"]) == (["storage"], ["http://127.0.0.1/*"])


def test_someone_elses_files_are_not_overwritten(replyguard, tmp_path):
    theirs = tmp_path / "manifest.json"
    theirs.write_text('{"name": "My project"}')

    run = replyguard("extension", "--out", tmp_path)

    assert run.returncode == 1
    assert "Give --out a new folder" in run.stderr
    assert theirs.read_text() == '{"name": "My project"}'


def test_web_ext_finds_nothing_to_say_about_our_own_files_in_the_firefox_zip(tmp_path, pytestconfig):
    archive = tmp_path / Browser.FIREFOX.zip_name
    write_zip(files(find_folder(None)), Browser.FIREFOX, archive)

    lint = subprocess.run(
        [
            pytestconfig.rootpath / "node_modules/.bin/web-ext",
            "lint",
            "--source-dir",
            archive,
            "--output",
            "json",
        ],
        capture_output=True,
        env=os.environ | {"NO_UPDATE_NOTIFIER": "1"},
    )

    report = json.loads(lint.stdout)
    findings = report["errors"] + report["warnings"] + report["notices"]
    assert [(finding["file"], finding["code"]) for finding in findings] == [
        ("libraries/ort.wasm.bundle.min.mjs", "UNSAFE_VAR_ASSIGNMENT")
    ]
