"""Time and peak memory of the default model's commands, beside their peers."""

import sys
import tempfile
from pathlib import Path

import polars as pl
from common import FORUMS, HOTELS, hotel_reviews, measure, parser, rows

PEERS = Path(__file__).with_name("default_peers.py")


def voxpop(name, *arguments):
    figures = measure("-m", "voxpop", *arguments)
    print("{}: {:.1f} s, {:.2f} GB".format(name, *figures), flush=True)
    return figures[0]


def beside_peer(job, command, table, options, scratch):
    table.write_ndjson(source := scratch / "rows.jsonl")
    ours = voxpop(f"{command}, {len(table):,} rows", command, source, "-o", scratch / command)
    seconds, memory = measure(PEERS, job, source, scratch / "peer.parquet", python=options.peer_python)
    print(f"peer: {seconds:.1f} s, {memory:.2f} GB; voxpop is {seconds / ours:.1f}x as fast", flush=True)


def analyze(options, scratch):
    beside_peer("topics", "analyze", pl.DataFrame(hotel_reviews(options.data, 2000)), options, scratch)


def predict(options, scratch):
    sets = (rows(options.data, f"targets/semeval14-{name}/test") for name in ("restaurants", "laptops"))
    beside_peer("targets", "predict", pl.concat(map(pl.DataFrame, sets)), options, scratch)


def small(options, scratch):
    voxpop("sample", "analyze", "--sample", "-o", scratch / "sample")
    forum = ("analyze", options.data / f"{FORUMS['diabetes-heart']}.jsonl.gz", "--targets", "supplements")
    voxpop("forum", *forum, "-o", scratch / "forum")
    voxpop("forum, with --about", *forum, "--about", "diabetes", "-o", scratch / "forum")


def large(options, scratch):
    voxpop("all hotel reviews", "analyze", options.data / f"{HOTELS}.jsonl.gz", "-o", scratch / "hotels")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (small, analyze, predict, large)}
    arguments = parser(__doc__)
    arguments.add_argument("--part", choices=parts, action="append", help="the default is all of them")
    arguments.add_argument("--peer-python", default=sys.executable, help="an interpreter that has the peers")
    chosen = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        measure("-m", "voxpop", "analyze", "--sample", "-o", Path(folder, "first"))  # the download, and compiling
        for part in chosen.part or parts:
            parts[part](chosen, Path(folder))
