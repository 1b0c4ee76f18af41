"""Opinions about aspects: one for each segment."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from voxpop.errors import VoxpopError
from voxpop.labels import OPINION_COLUMNS
from voxpop.models.lazaridou.model import DiscourseModel
from voxpop.models.lazaridou.settings import Settings
from voxpop.segmenting.segmenter import Segments, split
from voxpop.segmenting.stream import Stream
from voxpop.work import partitions
from voxpop.work.parts import Parts
from voxpop.work.workers import Workers

FITTING_CHARACTERS = 25_000_000  # a larger corpus is fitted on a random sample of this size


def segment(texts: Iterable[str], *, workers: int | None = None) -> list[list[tuple[int, int]]]:
    """For each text, the `(start, end)` of its clauses."""
    texts = [texts] if isinstance(texts, str) else list(texts)

    def spans(part: list[str]) -> list[list[tuple[int, int]]]:
        found: list[list[tuple[int, int]]] = [[] for _ in part]
        segments = split(part)
        for text, start, end in zip(
            *(a.tolist() for a in (segments.texts, segments.starts, segments.ends)), strict=True
        ):
            found[text].append((start, end))
        return found

    with Workers(workers) as pool:
        parts = pool.map(spans, [texts[first:end] for first, end in partitions.bounds(list(map(len, texts)))])
    return [found for part in parts for found in part]


def fit(
    documents: Parts, aspects: int | None, discourse: bool, settings: Settings, seed: int, pool: Workers
) -> DiscourseModel:
    from voxpop.models.lazaridou import fitting  # slow to import, and the default model needs none of it

    sample = partitions.sample(documents, FITTING_CHARACTERS, seed)
    jobs = list(partitions.of_documents(Parts([sample.clone])))
    stream = stream_to_fit(pool.map(lambda part: split(part["text"].to_list()), jobs, "Segmenting"))
    return fitting.fit(stream, sample["stars"].to_numpy(), aspects, discourse, settings, seed, pool)


def stream_to_fit(parts: list[Segments]) -> Stream:
    stream = Stream.of(parts)
    if not len(stream.words):
        raise VoxpopError(
            "No row has any words to analyse; check the file, or name its text column with --text-column."
        )
    return stream


def find_opinions(model: DiscourseModel, documents: pl.DataFrame) -> pl.DataFrame:
    """The opinions of one partition of whole documents."""
    segments = split(documents["text"].to_list())
    return as_opinions(documents, segments, model.apply(Stream.of([segments]), documents["stars"].to_numpy()))


def as_opinions(documents: pl.DataFrame, segments: Segments, labels: pl.DataFrame) -> pl.DataFrame:
    """A model's labels beside the quotes that they are for."""
    texts = documents["text"].to_list()
    places = zip(*(a.tolist() for a in (segments.texts, segments.starts, segments.ends)), strict=True)
    spans = pl.DataFrame(
        {
            "doc_id": documents["doc_id"].gather(segments.texts),
            "start": segments.starts.astype(np.int64),
            "end": segments.ends.astype(np.int64),
            "text": pl.Series([texts[text][start:end] for text, start, end in places], dtype=pl.String),
        }
    )
    return spans[labels["segment"]].hstack(labels).select(*OPINION_COLUMNS, "p_aspect", "discourse", "cue")
