"""Cut a corpus into the pieces that each stage works on, and draw the sample that a model is fitted on."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import polars as pl

# Characters in a partition. The encoder is slow enough that larger ones would leave workers idle.
_CHARACTERS, FOR_SEGMENTS, FOR_MENTIONS = 1_500_000, 20_000, 300_000


def bounds(lengths: Sequence[int], size: int | None = None) -> list[tuple[int, int]]:
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // (size or _CHARACTERS))) + 1
    return list(pairwise([0, *cuts.tolist(), len(lengths)]))


def of_documents(documents: pl.DataFrame, size: int | None = None) -> list[pl.DataFrame]:
    return [documents[first:end] for first, end in bounds(documents["text"].str.len_chars().to_list(), size)]


def of_threads(documents: pl.DataFrame, size: int | None = None) -> list[pl.DataFrame]:
    """Whole threads, each in order."""
    ordered = documents.sort("thread", "place")
    weight = pl.when(pl.col("place") == 0).then(pl.col("text").str.len_chars().sum().over("thread")).otherwise(0)
    return [ordered[first:end] for first, end in bounds(ordered.select(weight).to_series().to_list(), size)]


def sample(documents: pl.DataFrame, characters: int, seed: int) -> pl.DataFrame:
    """Random documents, in their order, up to a total length."""
    order = np.random.default_rng(seed).permutation(len(documents))
    room = np.cumsum(documents["text"].str.len_chars().to_numpy()[order], dtype=np.int64) <= characters
    return documents[np.sort(order[room])]
