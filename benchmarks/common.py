"""What the benchmarks share: the data folder, and its files."""

import argparse
import gzip
import json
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
