"""What the benchmarks share: the data folder, its files, and the timing of a process."""

import argparse
import gzip
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

HOTELS = "reviews/tripadvisor-lara/reviews"
FORUMS = {name: f"threads/raw-reddit-{name}/posts" for name in ("diabetes-heart", "nutrition")}


def parser(description: str) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the data folder that docs/benchmarks.md describes")
    return arguments


def rows(data: Path, name: str) -> list[dict]:
    with gzip.open(data / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def hotel_reviews(data: Path, count: int) -> list[dict]:
    """Reviews spread evenly over the file, which is sorted by hotel."""
    everything = rows(data, HOTELS)
    chosen = (everything[number * len(everything) // count] for number in range(count))
    return [{"id": row["id"], "text": row["text"], "rating": row["rating"]} for row in chosen]


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder with a cache of its own, which has the encoder ready and voxpop's kernels compiled."""
    with tempfile.TemporaryDirectory() as folder:
        os.environ["VOXPOP_CACHE"] = str(Path(folder, "cache"))
        measure("-m", "voxpop", "analyze", "--sample", "-o", Path(folder, "sample"))
        yield Path(folder)


def forget_texts() -> None:
    """So that the next run pays for the encoder."""
    shutil.rmtree(Path(os.environ["VOXPOP_CACHE"], "encoded"), ignore_errors=True)


def measure(*arguments: object, python: str = sys.executable) -> tuple[float, float]:
    """Seconds, and peak resident gigabytes on Linux."""
    began = time.perf_counter()
    process = subprocess.Popen([python, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{arguments} failed")
    return time.perf_counter() - began, usage.ru_maxrss / 2**20


def run_parts(description: str, *parts: Callable[[argparse.Namespace], None]) -> None:
    """Run the parts that --part names, or all of them."""
    named = {part.__name__: part for part in parts}
    arguments = parser(description)
    arguments.add_argument("--part", choices=named, action="append", help="the default is all of them")
    arguments.add_argument("--peer-python", default=sys.executable, help="an interpreter that has the peers")
    options = arguments.parse_args()
    for name in options.part or named:
        print(f"# {name}", flush=True)
        named[name](options)
