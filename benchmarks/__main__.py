"""Runs every benchmark and prints one Markdown page: `python -m benchmarks [--data DIR] [--small]`."""

import subprocess
import sys

BENCHMARKS = [
    "detector",
    "commands",
    "api",
    "extension",
    "extension_model",
    "live_chat",
    "pages",
    "scan",
    "spam",
    "learning",
    "fault_run",
    "simulated_day",
]

failed = []
for name in BENCHMARKS:
    print(f"\n## {name}\n", flush=True)
    if subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *sys.argv[1:]]):
        failed.append(name)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
