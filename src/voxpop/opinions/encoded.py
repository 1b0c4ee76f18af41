"""Opinions about aspects from the default model, with one pass of the encoder over each document."""

from functools import partial
from typing import NamedTuple

import polars as pl

from voxpop.models.encoder.adapters import Adapter
from voxpop.models.encoder.aspects import AspectModel
from voxpop.models.encoder.discovery import discover
from voxpop.models.encoder.evidence import Evidence, Items, of_segments
from voxpop.opinions.aspect_lists import Seeds
from voxpop.opinions.aspects import as_opinions, stream_to_fit
from voxpop.segmenting.segmenter import Segments, split
from voxpop.segmenting.stream import Stream
from voxpop.work import partitions
from voxpop.work.parts import Parts
from voxpop.work.workers import Workers

FITTING_CHARACTERS = 2_500_000  # a larger corpus is fitted on a random sample of this size


class _Read(NamedTuple):
    documents: pl.DataFrame
    segments: Segments
    evidence: Evidence
    items: Items


def fit(
    sample: pl.DataFrame, adapter: Adapter, aspects: int | Seeds | None, pool: Workers
) -> tuple[AspectModel, pl.DataFrame]:
    """The model, and the sample's opinions, which need no second pass."""
    read = _read_all(sample, adapter, pool, "Finding aspects")
    stream, evidence = stream_to_fit([part.segments for part in read]), Evidence.join([part.evidence for part in read])
    if not isinstance(aspects, dict):
        aspects = {name: [] for name in discover(adapter, stream, evidence, aspects, pool)}
    model = AspectModel.fit(adapter, aspects, stream, evidence)
    return model, pl.concat(pool.map(partial(_label, model), read))


def find_opinions(model: AspectModel, documents: pl.DataFrame) -> pl.DataFrame:
    """The opinions of one partition of whole documents."""
    return _label(model, _read(model.adapter, documents))


def read_segments(documents: pl.DataFrame, adapter: Adapter, pool: Workers) -> tuple[pl.DataFrame, Evidence]:
    """Each segment's `start` and `end` in its document's `text`, and what the encoder says of it."""
    read = _read_all(documents, adapter, pool, "Reading segments")
    spans = (
        pl.DataFrame({"text": part["text"].gather(segments.texts), "start": segments.starts, "end": segments.ends})
        for part, segments, _, _ in read
    )
    return pl.concat(spans).cast({"start": pl.Int64, "end": pl.Int64}), Evidence.join([part.evidence for part in read])


def _read_all(documents: pl.DataFrame, adapter: Adapter, pool: Workers, stage: str) -> list[_Read]:
    jobs = partitions.of_documents(Parts([documents.clone]), partitions.FOR_SEGMENTS)
    return list(pool.stream(partial(_read, adapter), jobs, stage, len(documents), len))


def _read(adapter: Adapter, documents: pl.DataFrame) -> _Read:
    texts = documents["text"].to_list()
    segments = split(texts)
    return _Read(documents, segments, *of_segments(adapter, texts, segments))


def _label(model: AspectModel, read: _Read) -> pl.DataFrame:
    return as_opinions(
        read.documents, read.segments, model.apply(Stream.of([read.segments]), read.evidence, read.items)
    )
