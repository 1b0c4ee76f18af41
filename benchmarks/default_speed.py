"""Time and peak memory of the default model's commands, beside their peers."""

import tempfile
from pathlib import Path

import polars as pl
from common import FORUMS, hotel_reviews, measure, rows, run_parts

PEERS = Path(__file__).with_name("default_peers.py")
SCRATCH = tempfile.TemporaryDirectory()
OUT = Path(SCRATCH.name)


def voxpop(name, *arguments):
    figures = measure("-m", "voxpop", *arguments)
    print("{}: {:.1f} s, {:.2f} GB".format(name, *figures), flush=True)
    return figures[0]


def beside_peer(job, command, table, options):
    table.write_ndjson(source := OUT / "rows.jsonl")
    ours = voxpop(f"{command}, {len(table):,} rows", command, source, "-o", OUT / command)
    seconds, memory = measure(PEERS, job, source, OUT / "peer.parquet", python=options.peer_python)
    print(f"peer: {seconds:.1f} s, {memory:.2f} GB; voxpop is {seconds / ours:.1f}x as fast", flush=True)


def analyze(options):
    beside_peer("topics", "analyze", pl.DataFrame(hotel_reviews(options.data, 2000)), options)


def predict(options):
    beside_peer("targets", "predict", pl.DataFrame(rows(options.data, "targets/semeval14-laptops/test")), options)


def small(options):
    voxpop("sample", "analyze", "--sample", "-o", OUT / "sample")
    forum = ("analyze", options.data / f"{FORUMS['diabetes-heart']}.jsonl.gz", "--targets", "supplements")
    voxpop("forum", *forum, "-o", OUT / "forum")
    voxpop("forum, with --about", *forum, "--about", "diabetes", "-o", OUT / "forum")


def large(options):
    voxpop(
        "50,000 reviews", "analyze", options.data / "reviews/amazon-supplements/reviews.jsonl.gz", "-o", OUT / "large"
    )


if __name__ == "__main__":
    with SCRATCH:
        measure("-m", "voxpop", "analyze", "--sample", "-o", OUT / "first")  # the download, and compiling
        run_parts(__doc__, small, analyze, predict, large)
