"""The default model on real hotel reviews and laptop rows, beside its peers, and its start beside BERTopic's import."""

import statistics
from pathlib import Path

import polars as pl
from common import forget_texts, hotel_reviews, measure, rows, run_parts, scratch

PEERS = Path(__file__).with_name("peers.py")


def beside_peer(job, command, table, options):
    with scratch() as folder:
        table.write_ndjson(source := folder / "rows.jsonl")
        forget_texts()
        ours, memory = measure("-m", "voxpop", command, source, "-o", folder / command)
        print(f"{command}, {len(table):,} rows: {ours:.1f} s, {memory:.2f} GB", flush=True)
        theirs, memory = measure(PEERS, job, source, folder / "peer.parquet", python=options.peer_python)
        print(f"peer: {theirs:.1f} s, {memory:.2f} GB; voxpop is {theirs / ours:.1f}x as fast", flush=True)


def analyze(options):
    beside_peer("topics", "analyze", pl.DataFrame(hotel_reviews(options.data, 2000)), options)


def predict(options):
    beside_peer("targets", "predict", pl.DataFrame(rows(options.data, "targets/semeval14-laptops/test")), options)


def small(options):
    """Other reviews each time, so that none is in the cache."""
    with scratch() as folder:
        reviews, times = pl.DataFrame(rows(options.data, "reviews/yelp-10k/reviews")), []
        for ten in reviews.head(70).iter_slices(10):
            ten.write_ndjson(folder / "ten.jsonl")
            ours, _ = measure("-m", "voxpop", "analyze", folder / "ten.jsonl", "-o", folder / "out")
            times.append((ours, measure("-c", "import bertopic", python=options.peer_python)[0]))
        ours, theirs = map(statistics.median, zip(*times, strict=True))
        print(f"ten reviews: {ours:.2f} s; import bertopic: {theirs:.2f} s; {theirs / ours:.1f}x", flush=True)


if __name__ == "__main__":
    run_parts(__doc__, small, analyze, predict)
