"""Each command on a small and a large input, from start to exit, beside a baseline. Needs GNU time."""

import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.setups import argument_parser, endless_threads
from replyguard.standin import StandIn
from replyguard_detector import Comment, Detector
from replyguard_detector.files.comment_file import BATCH_COMMENTS
from replyguard_detector.files.writing import WRITERS
from replyguard_research.datasets.own_sets import written_cases
from tests.support.processes import COMMAND, Server, environment

BASELINE_COMMENTS = 20_000
COLUMNS = ["id", "text", "parent_id"]


def comments(data, count):
    rows = (
        {"id": f"t{thread}.{place}", "text": text, "parent_id": f"t{thread}.0" if place else None}
        for thread, texts in enumerate(endless_threads(data))
        for place, text in enumerate(texts)
    )
    return islice(rows, count)


def run(home, *arguments, command=COMMAND, **settings):
    """Seconds and peak megabytes. GNU time's own size is negligible, where this process's would count."""
    start = time.perf_counter()
    result = subprocess.run(
        ["/usr/bin/time", "--format=%M", *command, *map(str, arguments)],
        env=environment(home, **settings),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
    )
    assert result.returncode == 0, result.stderr
    return time.perf_counter() - start, int(result.stderr.split()[-1]) / 1000


def library_seconds(rows, model):
    rows = iter(list(rows))
    detector, start = Detector(model), time.perf_counter()
    while batch := [Comment(**row) for row in islice(rows, BATCH_COMMENTS)]:
        detector.score(batch)
    return time.perf_counter() - start


def report(name, size, measured, baseline_name, baseline):
    seconds, megabytes = measured
    memory = f"{megabytes:.0f}" if megabytes else ""
    print(f"| `{name}` | {size} | {seconds:.2f} | {memory} | {seconds / baseline:.1f} x {baseline_name} |")


def quick_commands(folder):
    home = folder / "quick"
    python = min(run(home, "-c", "pass", command=[sys.executable])[0] for _ in range(5))
    (one := folder / "one.txt").write_text("You are a disgrace\n")
    with StandIn() as standin:
        youtube = {"youtube_api_url": standin.url, "youtube_api_key": standin.api_key}
        for name, *arguments in [
            ["--help"],
            ["score", one],
            ["extension", "--out", folder / "x"],
            ["doctor"],
        ]:
            best = min(run(home, name, *arguments, **youtube) for _ in range(3))
            report(name, "1" if name == "score" else "", best, "Python's start", python)
    for name in ("serve", "demo"):
        start = time.perf_counter()
        with Server(home, name) as server:
            report(name, "until ready", (time.perf_counter() - start, 0), "Python's start", python)
            server.stop()


def file_commands(folder, options, count, formats):
    data, model = options.data, options.model
    home, size = folder / f"home-{count}", f"{count:,}"
    # The library's rate is steady, so a part of a large file is enough to know it.
    part = min(count, BASELINE_COMMENTS)
    library = library_seconds(comments(data, part), model) * count / part
    for file_format in formats:
        with (path := folder / f"comments.{file_format}").open("wb") as file:
            file.writelines(WRITERS[file_format](comments(data, count), COLUMNS))
        scored = run(home, "score", path, "--format", file_format, model=model)
        report(f"score FILE.{file_format}", size, scored, "the library", library)
    if count > part:
        return
    report("import", size, run(home, "import", folder / "comments.csv", model=model), "the library", library)
    for file_format in formats:
        exported = run(home, "export", "--format", file_format)
        report(f"export --format {file_format}", size, exported, "the library", library)
    report("backup", size, run(home, "backup", folder / f"{count}.zip"), "the library", library)
    report(
        "restore",
        size,
        run(folder / f"new-{count}", "restore", folder / f"{count}.zip"),
        "the library",
        library,
    )


def label_commands(folder, count):
    cases = written_cases().dropna(subset="abusive").sample(count, random_state=0)
    cases.assign(label=cases.abusive)[["text", "label"]].to_csv(file := folder / "labels.csv", index=False)
    library = library_seconds(cases[["text"]].to_dict("records"), None)
    for name, *arguments in [["evaluate"], ["train", "--out", folder / "model"]]:
        measured = run(folder / "labels", name, "--labels", file, *arguments)
        report(f"{name} --labels", f"{count:,}", measured, "the library", library)


def main():
    parser = argument_parser(__doc__)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1000, BASELINE_COMMENTS, 1_000_000])
    options = parser.parse_args()
    print("| Command | Comments | Seconds | Peak MB | Time beside its baseline |\n|---|---|---|---|---|")
    with TemporaryDirectory() as folder:
        quick_commands(Path(folder))
        label_commands(Path(folder), 500 if options.small else 5000)
        for size in [1000] if options.small else options.sizes:
            file_commands(Path(folder), options, size, WRITERS if size <= BASELINE_COMMENTS else ["csv"])


if __name__ == "__main__":
    main()
