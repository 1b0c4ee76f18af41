"""Every command and its Python call, on 10, 2,000 and 50,000 documents, beside the usual peer for each job."""

import subprocess
import sys
import time
from pathlib import Path

import corpora
import numpy as np
import polars as pl
from common import forget_texts, parser, scratch

PEERS = Path(__file__).with_name("peers.py")
SIZES = (10, 2000, 50_000)
WITH_TORCH = ("topics", "targets")  # the peers that --peer-python runs
FORUM = "--targets supplements", "targets='supplements'"

# The command, the Python call, and the peer's job and file. Each runs in the folder of its size.
JOBS = {
    "analyze": ("analyze reviews.jsonl -o out", "analyze('reviews.jsonl').summary", "topics reviews.jsonl"),
    "analyze --model discourse": ("analyze reviews.jsonl --model discourse -o quick", "analyze('reviews.jsonl', model='discourse').summary", "lda reviews.jsonl"),
    "analyze --targets": (f"analyze posts.jsonl {FORUM[0]} -o forum", f"analyze('posts.jsonl', {FORUM[1]}).summary", None),
    "analyze --targets --model lexicon": (f"analyze posts.jsonl {FORUM[0]} --model lexicon -o forum", f"analyze('posts.jsonl', {FORUM[1]}, model='lexicon').summary", "mentions posts.jsonl"),
    "mentions": ("mentions posts.jsonl", "mentions('posts.jsonl')", "mentions posts.jsonl"),
    "report": ("report out", "load('out').save('out')", None),
    "segment": ("segment reviews.jsonl -o segments.jsonl", "segment(polars.read_ndjson('reviews.jsonl')['text'])", None),
    "predict": ("predict rows.jsonl -o predicted.jsonl", "predict('rows.jsonl')", "targets rows.jsonl"),
    "predict --model lexicon": ("predict rows.jsonl --model lexicon -o predicted.jsonl", "predict('rows.jsonl', model='lexicon')", "vader rows.jsonl"),
    "evaluate": ("evaluate rows.jsonl", "evaluate('rows.jsonl')", "targets rows.jsonl"),
    "train --epochs 1": ("train rows.jsonl --epochs 1 -o model", "train('rows.jsonl', epochs=1)", None),
    "label --import": ("label quick --import labels.jsonl", "import_labels('forum', 'labels.jsonl')", None),
    "agreement": ("agreement labels.jsonl", "agreement('labels.jsonl')", "kappa labels.jsonl"),
    "embed": ("embed posts.jsonl -o vectors", "embed('posts.jsonl')", "vectors posts.jsonl"),
}  # fmt: skip
# The call is timed after its imports, and its first use of the encoder and the kernels.
CALL = """
import os, time, polars
from voxpop import *
os.chdir("../first"); {call}; os.chdir("../{size}"); os.environ["VOXPOP_CACHE_GB"] = "0"
began = time.perf_counter(); {call}; print(time.perf_counter() - began)
"""


def write_inputs(data, size, folder):
    """The labels are random, which costs the same."""
    folder.mkdir()
    corpora.write_posts(data, size, folder / "posts.jsonl")
    reviews = pl.read_ndjson(
        corpora.write_reviews(data, "reviews/amazon-tablets/reviews", size, folder / "reviews.jsonl")
    )
    sides = np.random.default_rng(0).choice(["negative", "neutral", "positive"], (2, size))
    target = pl.col("text").str.extract(r"(\w{4,})").fill_null("it")
    rows = reviews.select("id", "text", target=target)
    rows.with_columns(sentiment=sides[0]).write_ndjson(folder / "rows.jsonl")
    labels = (
        rows.drop("target").with_columns(labeller=pl.lit(who), sentiment=own)
        for who, own in zip("ab", sides, strict=True)
    )
    pl.concat(labels).write_ndjson(folder / "labels.jsonl")


def timed(arguments, folder, limit, own_clock=False):
    """Seconds, or why there are none."""
    began = time.perf_counter()
    try:
        run = subprocess.run(arguments, cwd=folder, capture_output=True, text=True, timeout=limit)
    except subprocess.TimeoutExpired:
        return f"over {limit}"
    if run.returncode:
        print(run.stderr[-300:], file=sys.stderr)
        return "fails"
    return float(run.stdout.split()[-1]) if own_clock else time.perf_counter() - began


def series(run, limit):
    """At each size. The largest is left out where the other two show that it would pass the limit."""
    small, middle = map(run, SIZES[:2])
    hopeless = (
        isinstance(middle, str) or (middle - (0 if isinstance(small, str) else small)) * SIZES[2] / SIZES[1] > 2 * limit
    )
    return " / ".join(
        each if isinstance(each, str) else f"{each:.3g}" for each in (small, middle, "–" if hopeless else run(SIZES[2]))
    )


def row(name, folder, options):
    command, call, peer = JOBS[name]

    def ours(size):
        forget_texts()
        return timed([sys.executable, "-m", "voxpop", *command.split()], folder / str(size), options.limit)

    def in_python(size):
        return timed([sys.executable, "-c", CALL.format(call=call, size=size)], folder / str(size), options.limit, True)

    def theirs(size):
        python = options.peer_python if peer.split()[0] in WITH_TORCH else sys.executable
        return timed([python, PEERS, *peer.split(), "peer.parquet"], folder / str(size), options.limit)

    timed([sys.executable, "-m", "voxpop", *command.split()], folder / "first", options.limit)  # compiles
    return [series(run, options.limit) for run in (ours, in_python)], theirs if peer else None


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--peer-python", default=sys.executable, help="an interpreter that has BERTopic")
    arguments.add_argument("--limit", type=int, default=120, help="seconds for any one run")
    arguments.add_argument("--job", choices=JOBS, action="append", help="the default is all of them")
    options, peers = arguments.parse_args(), {None: ""}
    with scratch() as folder:
        for name, size in {"first": 12, **{str(size): size for size in SIZES}}.items():
            write_inputs(options.data, size, folder / name)
        print("| Seconds for 10 / 2,000 / 50,000 | Command | Python | Peer |")
        for name in options.job or JOBS:
            ours, theirs = row(name, folder, options)
            if (peer := JOBS[name][2]) not in peers:
                peers[peer] = series(theirs, options.limit)
            print(f"| `{name}` | {' | '.join(ours)} | {peers[peer]} |", flush=True)
