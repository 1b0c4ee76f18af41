"""Corpora of any size, made from the real ones. Each text joins halves of two random texts, so few are alike."""

from pathlib import Path

import numpy as np
import polars as pl
from common import FORUMS, rows

_AT_A_TIME = 200_000


def write_reviews(data: Path, name: str, count: int, path: Path) -> Path:
    real, rng = (
        pl.DataFrame(rows(data, name)).select("text", "rating", "item").sort("rating"),
        np.random.default_rng(count),
    )
    mix = _mixer(real["text"])
    with path.open("wb") as file:
        for first in range(0, count, _AT_A_TIME):
            size = min(_AT_A_TIME, count - first)
            drawn = rng.integers(len(real), size=size)
            alike = (drawn + rng.integers(-1000, 1000, size)).clip(0, len(real) - 1)  # in their stars, mostly
            made = {"id": np.arange(first, first + size), "text": mix(drawn, alike), **_by_and_on(rng, size, count)}
            real[drawn].with_columns(**made).write_ndjson(file)
    return path


def write_posts(data: Path, count: int, path: Path) -> Path:
    """Copies of the two forums' reply trees, with their posts scattered through the file."""
    real = pl.concat(
        pl.DataFrame(rows(data, file), infer_schema_length=None).select(
            "text", pl.col("id", "thread_id", "parent_id") + name[0]
        )
        for name, file in FORUMS.items()
    )
    rng, mix = np.random.default_rng(count), _mixer(real["text"])
    with path.open("wb") as file:
        for numbers in np.array_split(rng.permutation(count), count // _AT_A_TIME + 1):
            links = (
                pl.col("id", "thread_id", "parent_id") + "-" + pl.lit(pl.Series(numbers // len(real))).cast(pl.String)
            )
            text = mix(*rng.integers(len(real), size=(2, len(numbers))))
            real[numbers % len(real)].with_columns(
                links, text=text, **_by_and_on(rng, len(numbers), count)
            ).write_ndjson(file)
    return path


def _mixer(texts: pl.Series):
    sentences = pl.first().fill_null("").str.extract_all(r"[^.!?]*[.!?]+\s*|[^.!?]+")
    half = (sentences.list.len() + 1) // 2  # an odd sentence is in both halves, so that neither is empty
    heads, tails = texts.to_frame().select(
        a=sentences.list.head(half).list.join(""), b=sentences.list.tail(half).list.join("")
    )
    return lambda first, second: heads[first].str.strip_chars_end() + " " + tails[second]


def _by_and_on(rng: np.random.Generator, size: int, count: int) -> dict:
    """A few authors write much, and most write little."""
    authors = pl.Series((count / 10 * rng.random(size) ** 3).astype(int)).cast(pl.String)
    seconds = pl.Series(rng.integers(1_400_000_000, 1_700_000_000, size))
    return {"author": "u" + authors, "date": pl.from_epoch(seconds).dt.strftime("%Y-%m-%dT%H:%M:%S")}
