#!/usr/bin/env python3
"""Sets up what is missing, then runs Replyguard or its checks. Needs only Python and pip.

python3 run.py demo            or any other replyguard command
python3 run.py test            linters, type checks and all tests that need no PyTorch
python3 run.py test ARGS       only pytest, with these arguments
python3 run.py test-training   the tests of research/, with PyTorch (a 3 GB install)
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
TOOLS = ROOT / ".tools"
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
DEBIAN_PACKAGES = {
    "chromium": "chromium",
    "firefox-esr": "firefox-esr",
    "initdb": "postgresql",
    "npm": "npm",
    "redis-server": "redis-server",
}


def call(*command, **options):
    # Set-up talks on standard error, so that a command's results can be piped.
    options.setdefault("stdout", sys.stderr)
    status = subprocess.call([str(part) for part in command], cwd=ROOT, stdin=subprocess.DEVNULL, **options)
    if status:
        sys.exit(status)


def find_program(name):
    postgres = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*os.get_exec_path(), *TOOLS.glob("*/bin"), *postgres]
    return shutil.which(name, path=os.pathsep.join(map(str, folders)))


def install_python_packages(*options):
    if not find_program("uv"):
        call(sys.executable, "-m", "pip", "install", "--quiet", "--target", TOOLS / "uv", "uv")
    quiet = ["--quiet"] if SCRIPTS.exists() else []
    environment = {**os.environ, "UV_PROJECT_ENVIRONMENT": str(VENV)}
    call(find_program("uv"), "sync", "--frozen", "--inexact", *quiet, *options, env=environment)


def install_test_programs():
    missing = [package for program, package in DEBIAN_PACKAGES.items() if not find_program(program)]
    if missing and not find_program("apt-get"):
        sys.exit(f"The tests need these on PATH: {', '.join(missing)}. Install them and run this again.")
    if missing:
        apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get"]
        call(*apt, "update", "-qq")
        call(*apt, "install", "-y", "-qq", *missing)
    # Debian has neither. Without them, the Firefox and Compose tests are skipped.
    for program in ("geckodriver", "docker-compose"):
        if not find_program(program) and find_program("micromamba"):
            call("micromamba", "create", "-qy", "-p", TOOLS / program, "-c", "conda-forge", program)
    # This fails if a package is missing or has another version.
    if subprocess.run(["npm", "ls"], cwd=ROOT, capture_output=True).returncode:
        call("npm", "ci", "--no-audit", "--no-fund", "--loglevel=error")


def test(arguments):
    install_python_packages("--group", "test", "--extra", "paper")
    install_test_programs()
    if not arguments:
        call(SCRIPTS / "ruff", "check")
        call(SCRIPTS / "ruff", "format", "--check")
        call(SCRIPTS / "mypy")
        call(SCRIPTS / "lint-imports")
        call("npm", "run", "--silent", "lint")
    call(SCRIPTS / "pytest", *(arguments or ["--numprocesses=2", "--dist=loadfile"]), stdout=None)


def test_training(arguments):
    install_python_packages("--group", "test", "--extra", "paper", "--extra", "train")
    install_test_programs()
    call(SCRIPTS / "pytest", "tests/research", *arguments, stdout=None)


def extra_for(command, *arguments):
    """An extra is a large download, so only a command that will use one gets it."""
    options = {argument.partition("=")[0] for argument in arguments}
    if options & {"-h", "--help", "--labels"}:
        return None
    if command in ("train", "evaluate") and "--data" in options:
        return "train"
    return "paper" if command == "paper" else None


def replyguard(arguments):
    extra = extra_for(*arguments)
    install_python_packages(*(["--extra", extra] if extra else []))
    command = [str(SCRIPTS / "replyguard"), *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    if sys.argv[1:2] == ["test"]:
        test(sys.argv[2:])
    elif sys.argv[1:2] == ["test-training"]:
        test_training(sys.argv[2:])
    else:
        replyguard(sys.argv[1:] or ["--help"])
