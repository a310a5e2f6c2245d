"""The scoring API of a real server: one viewer's wait, and 50 viewers beside the detector alone."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import chain, islice
from statistics import median, quantiles

from benchmarks.setups import HANDLE, argument_parser, endless_threads, fill_channel, installation
from replyguard.standin import StandIn
from replyguard_detector import Comment, Detector
from replyguard_research.datasets.corpora import read_set
from replyguard_server.api.perspective.routes import ANALYZE
from replyguard_server.scanning.watching import watch
from tests.support.apps import open_app
from tests.support.processes import Server, wait_for

BATCH = 20
VIEWERS = 50
LONG_WORDS = 50
BACKFILL_COMMENTS = 200_000


def unseen_texts(data):
    """Typical texts and texts of 50 words, none of them twice, so that no cache helps."""
    texts = chain.from_iterable(endless_threads(data))
    words = (word for text in chain.from_iterable(endless_threads(data)) for word in text.split())
    long = (" ".join(islice(words, LONG_WORDS)) for _ in iter(int, 1))
    if data:
        popular = read_set(data, "youtube/yt_popular").text.drop_duplicates().sample(frac=1, random_state=0)
        texts = chain(popular, texts)
    return texts, long


def batches_of(texts, count, size=BATCH):
    return [list(islice(texts, size)) for _ in range(count)]


def own_request(texts):
    return "/api/v1/score", {"comments": [{"text": text, "video_title": "A video"} for text in texts]}


def perspective_request(texts):
    [text] = texts
    wanted = {"requestedAttributes": {"TOXICITY": {}}, "dropUnsupportedAttributes": True}
    return ANALYZE, {"comment": {"text": text}, **wanted}


def ask(server, batches, request=own_request):
    """Milliseconds for each batch, sent one after another on one connection."""
    connection, waits = HTTPConnection("127.0.0.1", server.port), []
    for batch in batches:
        path, body = request(batch)
        start = time.perf_counter()
        connection.request("POST", path, json.dumps(body).encode(), {"Content-Type": "application/json"})
        response = connection.getresponse()
        answer = response.read()
        waits.append(1000 * (time.perf_counter() - start))
        assert response.status == 200, answer
    connection.close()
    return waits


def detector_rate(batches):
    """Comments a second through the library, given them all at once."""
    detector, comments = Detector(), [Comment(text, video_title="A video") for text in chain(*batches)]
    start = time.perf_counter()
    detector.score(comments)
    return len(comments) / (time.perf_counter() - start)


def report(name, server, batches, viewers=1, request=own_request):
    start = time.perf_counter()
    with ThreadPoolExecutor(viewers) as pool:
        waits = list(chain(*pool.map(lambda n: ask(server, batches[n::viewers], request), range(viewers))))
    rate = sum(map(len, batches)) / (time.perf_counter() - start)
    share = f"{rate / detector_rate(batches):.0%}"
    p95 = quantiles(waits, n=20)[-1]
    print(f"| {name} | {len(waits)} | {median(waits):.0f} | {p95:.0f} | {rate:,.0f} | {share} |", flush=True)


def main():
    options = argument_parser(__doc__).parse_args()
    count = 20 if options.small else 200
    typical, long = unseen_texts(options.data)
    name = "yt_popular" if options.data else "sample comments"
    print(f"| {BATCH} unseen comments | requests | median ms | p95 ms | a second | of the detector |")
    print("|---|--:|--:|--:|--:|--:|")
    with (
        StandIn() as standin,
        installation("SQLite", standin, youtube_daily_quota=1_000_000) as (home, settings),
        Server(home, **settings) as server,
    ):
        ask(server, batches_of(typical, 3))
        report(name, server, batches_of(typical, count))
        report(f"{LONG_WORDS} words each", server, batches_of(long, count))
        report(f"{name}, {VIEWERS} viewers", server, batches_of(typical, 5 * count), VIEWERS)
        singles = batches_of(typical, 5 * count, 1)
        report(f"{name}, one a request in Perspective's format", server, singles, 1, perspective_request)

        fill_channel(standin, endless_threads(options.data), 10_000 if options.small else BACKFILL_COMMENTS)
        with open_app(home, **settings) as app, app.app_context():
            watch(HANDLE)
        wait_for(lambda: standin.calls["commentThreads.list"] > 10)
        report(f"{name}, during a backfill", server, batches_of(typical, count))


if __name__ == "__main__":
    main()
