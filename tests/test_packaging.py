"""What the two distributions need, and that the lock file holds a wheel of each for every platform."""

import ast
import sys
import tomllib
from itertools import product
from pathlib import Path

import pytest
from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.tags import compatible_tags, cpython_tags, mac_platforms
from packaging.utils import parse_wheel_filename

import run

ROOT = Path(__file__).parents[1]
PRODUCT, DETECTOR, LOCK = (
    tomllib.loads((ROOT / name).read_text("utf-8"))
    for name in ("pyproject.toml", "detector/pyproject.toml", "uv.lock")
)
SYSTEMS = {"linux": "Linux", "win32": "Windows", "darwin": "Darwin"}
PLATFORMS = {
    **{
        ("linux", machine): [f"manylinux_2_{glibc}_{machine}" for glibc in range(5, 29)]
        + [f"manylinux2014_{machine}"]
        for machine in ("x86_64", "aarch64")
    },
    **{("win32", machine): [f"win_{machine.lower()}"] for machine in ("AMD64", "ARM64")},
    **{("darwin", machine): list(mac_platforms((13, 0), machine)) for machine in ("x86_64", "arm64")},
}
# PyYAML has no wheel for it.
LEFT_OUT = ("win32", "ARM64"), 11
TARGETS = [target for target in product(PLATFORMS, (11, 12, 13)) if target != LEFT_OUT]


def locked_packages(environment):
    """Those that an install of the product without extras takes from the lock file."""
    waiting, taken = [{"name": "replyguard"}], []
    while waiting:
        wanted = waiting.pop()
        if wanted in taken or ("marker" in wanted and not Marker(wanted["marker"]).evaluate(environment)):
            continue
        taken.append(wanted)
        [package] = (
            package
            for package in LOCK["package"]
            if package["name"] == wanted["name"] and wanted.get("version") in (None, package["version"])
        )
        waiting += package.get("dependencies", [])
        for extra in wanted.get("extra", []):
            waiting += package["optional-dependencies"][extra]
        yield package


@pytest.mark.parametrize(("platform", "minor"), TARGETS, ids=str)
def test_the_lock_file_installs_from_wheels_alone(platform, minor):
    system, machine = platform
    environment = {
        "sys_platform": system,
        "platform_system": SYSTEMS[system],
        "os_name": "nt" if system == "win32" else "posix",
        "platform_machine": machine,
        "python_version": f"3.{minor}",
        "python_full_version": f"3.{minor}.9",
    }
    python, abi, names = (3, minor), f"cp3{minor}", PLATFORMS[platform]
    tags = {*cpython_tags(python, [abi], names), *compatible_tags(python, abi, names)}

    def has_wheel(package):
        files = (wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", []))
        return any(tags & parse_wheel_filename(file)[3] for file in files)

    fitting = {package["name"]: has_wheel(package) for package in locked_packages(environment)}

    assert fitting["onnxruntime"]
    assert [name for name, fits in fitting.items() if not fits] == ["replyguard"]


def test_the_detector_alone_is_the_products_own_and_asks_for_just_what_it_imports():
    alone, whole = DETECTOR["project"], PRODUCT["project"]
    assert [alone[key] for key in ("version", "requires-python")] == [
        whole["version"],
        whole["requires-python"],
    ]
    assert set(alone["dependencies"]) <= set(whole["dependencies"])

    folder, left_out = ROOT / "detector", DETECTOR["tool"]["hatch"]["build"]["targets"]["wheel"]["exclude"]
    imported = set()
    for file in folder.glob("replyguard_detector/**/*.py"):
        if not any(file.is_relative_to(folder / path) for path in left_out):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    imported.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom):
                    imported.add(node.module)

    libraries = {name.partition(".")[0] for name in imported} - sys.stdlib_module_names
    assert libraries == {"replyguard_detector", *(Requirement(line).name for line in alone["dependencies"])}
    absent = tuple(path.removesuffix(".py").replace("/", ".") for path in left_out)
    assert [name for name in imported if name.startswith(absent)] == []


@pytest.mark.parametrize(
    ("command", "extra"),
    [
        ("train --labels mine.csv --out model", None),
        ("evaluate --labels=mine.csv", None),
        ("evaluate", None),
        ("paper --help", None),
        ("demo --data sets", None),
        ("evaluate --data=sets", "train"),
        ("paper --data sets", "paper"),
    ],
)
def test_run_py_installs_an_extra_only_for_a_command_that_uses_it(command, extra, monkeypatch):
    installed = []
    monkeypatch.setattr(run, "install_python_packages", lambda *options: installed.extend(options))
    monkeypatch.setattr(run.os, "execv", lambda *_: None)
    run.replyguard(command.split())
    assert installed == (["--extra", extra] if extra else [])
