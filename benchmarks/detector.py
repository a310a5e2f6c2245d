"""Comments a second through `replyguard score`, beside Detoxify's model on the same cores."""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from benchmarks.setups import argument_parser
from replyguard_research.datasets.corpora import read_set
from replyguard_research.datasets.own_sets import written_cases
from replyguard_research.evaluation.baselines import ToxicBert


def loads(data, size):
    """Distinct texts, so that the detector's memory of recent texts gives it no help."""
    if data is None:
        return {"model-written cases": written_cases()[["text"]].sample(frac=1, random_state=0)[:size]}
    popular, news, creators = (
        read_set(data, f"youtube/{name}").drop_duplicates("text")
        for name in ("yt_popular", "yt_news_threads", "yt_creators")
    )
    everything = pd.concat([popular, news, creators])[["text"]]
    long = everything[everything.text.str.split().str.len().between(40, 60)]
    return {
        "yt_popular": popular[["text"]].sample(size, random_state=0),
        "yt_news_threads": whole_threads(news, size),
        "40 to 60 words": long.sample(size // 2, random_state=0),
    }


def whole_threads(comments, size):
    threads = comments.thread_id.unique().tolist()
    chosen = random.Random(0).sample(threads, len(threads) * size // len(comments))
    comments = comments[comments.thread_id.isin(chosen)]
    thread, is_reply = comments.thread_id.astype(str), comments.parent_text != ""
    return pd.DataFrame(
        {"text": comments.text, "id": thread.mask(is_reply), "parent_id": thread.where(is_reply)}
    )


def run_score(comments):
    """Seconds from the command's start to its exit, and its peak memory in MB."""
    with TemporaryDirectory() as folder:
        file, results = Path(folder) / "comments.jsonl", Path(folder) / "verdicts.jsonl"
        comments.to_json(file, orient="records", lines=True)
        command = [sys.executable, "-m", "replyguard", "score", str(file), "--output", str(results)]
        # A child starts with its parent's peak memory, so a small process has to start the command.
        measured = subprocess.run(
            [sys.executable, "-c", MEASURE, *command], stdout=subprocess.PIPE, check=True
        )
        assert results.read_bytes().count(b"\n") == len(comments)
    seconds, peak = json.loads(measured.stdout)
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stderr=subprocess.DEVNULL)
print([time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss])
"""


def baseline_rate(baseline, texts, count):
    """On texts spread evenly over the range of lengths, and with its loading time left out."""
    step = max(1, len(texts) // count)
    sample = sorted(texts, key=len)[step // 2 :: step]
    start = time.perf_counter()
    baseline(sample)
    return len(sample) / (time.perf_counter() - start)


def main():
    options = argument_parser(__doc__).parse_args()
    size, baseline_size = (2000, 32) if options.small else (20_000, 320)

    baseline = ToxicBert()
    baseline(["warm up"] * baseline.BATCH)
    print(f"| Comments ({os.cpu_count()} cores) | Count | Replyguard /s | toxic-bert /s | Ratio | Peak MB |")
    print("| --- | ---: | ---: | ---: | ---: | ---: |")
    for name, comments in loads(options.data, size).items():
        seconds, peak = run_score(comments)
        ours, theirs = len(comments) / seconds, baseline_rate(baseline, comments.text.tolist(), baseline_size)
        print(f"| {name} | {len(comments)} | {ours:.0f} | {theirs:.1f} | {ours / theirs:.0f}x | {peak:.0f} |")
    seconds, peak = min(run_score(pd.DataFrame({"text": ["You are an idiot"]})) for _ in range(3))
    print(f"\nStart to first verdict: {seconds:.2f} s, {peak:.0f} MB. Replyguard's rates include this start.")


if __name__ == "__main__":
    main()
