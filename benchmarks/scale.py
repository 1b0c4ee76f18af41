"""Millions of posts, half a million reviews, workers, a cluster, and resuming. It needs about 15 GB of disk."""

import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import corpora
from common import forget_texts, measure, run_parts, scratch

import voxpop

WATCHED = Path(__file__).with_name("watched.py")
SHORT = "reviews/amazon-supplements/reviews"


def analyze(name, source, out, *options, watch=False, warm=False):
    if not warm:
        forget_texts()
    seconds, memory = measure(*([WATCHED] if watch else ["-m", "voxpop"]), "analyze", source, "-o", out, *options)
    sizes = f"input {source.stat().st_size / 1e9:.2f} GB, report {(out / 'report.html').stat().st_size / 1e6:.1f} MB"
    print(f"{name}: {seconds:.1f} s, {memory:.2f} GB; {sizes}", flush=True)
    return seconds


def forum(options):
    with scratch() as folder:
        for count in (650_000, 6_500_000):
            source = corpora.write_posts(options.data, count, folder / "posts.jsonl")
            analyze(f"{count:,} posts", source, folder / "out", "--targets", "supplements", watch=True)
            print(f"  with a mention: {voxpop.load(folder / 'out').opinions['doc_id'].n_unique() / count:.1%}")


def reviews(options):
    with scratch() as folder:
        source = corpora.write_reviews(options.data, SHORT, 500_000, folder / "reviews.jsonl")
        analyze("500,000 reviews", source, folder / "out", watch=True)
        analyze("  with other aspects", source, folder / "out", "--aspects", "price,taste,sleep,delivery", warm=True)
        print(f"  cache: {sum(path.stat().st_size for path in (folder / 'cache').rglob('*')) / 1e9:.1f} GB")


def workers(options):
    with scratch() as folder, ExitStack() as running:
        source = corpora.write_reviews(options.data, SHORT, 40_000, folder / "reviews.jsonl")

        def compared(name, *arguments):
            seconds = analyze(name, source, folder / name, *arguments)
            files = ("opinions.parquet", "documents.parquet", "summary.csv", "report.html")
            same = all((folder / name / file).read_bytes() == (folder / "one" / file).read_bytes() for file in files)
            print(f"  {one / seconds:.2f}x one worker; the same bytes: {same}", flush=True)
            return seconds

        def start(*arguments):
            process = subprocess.Popen([sys.executable, "-m", *map(str, arguments)], stderr=subprocess.DEVNULL)
            running.callback(process.kill)
            return process

        one = analyze("one worker", source, folder / "one", "--workers", 1)
        two = compared("two workers", "--workers", 2)

        forget_texts()
        stopped = start("voxpop", "analyze", source, "-o", folder / "resumed", "--workers", 2)
        time.sleep(0.7 * two)
        stopped.kill()
        compared("resumed", "--workers", 2)  # with no cache, so the sample is read again

        address, private = "tcp://127.0.0.1:18786", ("--host", "127.0.0.1", "--no-dashboard")
        start("dask", "scheduler", "--port", 18786, "--dashboard-address", "127.0.0.1:0", *private)
        started = [start("dask", "worker", address, "--nthreads", 1, "--no-nanny", *private) for _ in range(2)]
        time.sleep(5)
        compared("cluster", "--cluster", address)
        threading.Timer(two / 2, started[0].kill).start()
        compared("cluster, one worker killed", "--cluster", address)


if __name__ == "__main__":
    run_parts(__doc__, workers, reviews, forum)
