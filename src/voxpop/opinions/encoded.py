"""Opinions about aspects from the default model, with one pass of the encoder over each document."""

from typing import NamedTuple

import polars as pl

from voxpop import partitions
from voxpop.models.encoder.adapters import Adapter
from voxpop.models.encoder.aspects import AspectModel
from voxpop.models.encoder.discovery import discover
from voxpop.models.encoder.evidence import Evidence, Items, of_segments
from voxpop.models.encoder.running import encoder_for
from voxpop.models.lazaridou.stream import Stream
from voxpop.opinions.aspect_lists import Seeds
from voxpop.opinions.aspects import as_opinions, stream_to_fit
from voxpop.segmenting.segmenter import Segments, split
from voxpop.work import Workers

FITTING_CHARACTERS = 2_500_000  # a larger corpus is fitted on a random sample of this size


class _Read(NamedTuple):
    documents: pl.DataFrame
    segments: Segments
    evidence: Evidence
    items: Items


def fit_and_apply(
    documents: pl.DataFrame, adapter: Adapter, aspects: int | Seeds | None, seed: int, pool: Workers
) -> tuple[AspectModel, pl.DataFrame]:
    sample = partitions.sample(documents, FITTING_CHARACTERS, seed)
    read = pool.map(lambda part: _read(part, adapter), _parts(sample), "Finding aspects")
    stream, evidence = stream_to_fit([part.segments for part in read]), Evidence.join([part.evidence for part in read])
    if not isinstance(aspects, dict):
        aspects = {name: [] for name in discover(encoder_for(adapter), stream, evidence, aspects, pool)}
    model = AspectModel.fit(adapter, aspects, stream, evidence)

    found = pool.map(lambda part: _label(part, model), read)
    del read, evidence
    if len(sample) < len(documents):
        found.append(apply(documents.join(sample, "doc_id", "anti", maintain_order="left"), model, pool))
    return model, documents.select("doc_id").join(pl.concat(found), "doc_id", maintain_order="left_right")


def apply(documents: pl.DataFrame, model: AspectModel, pool: Workers) -> pl.DataFrame:
    found = pool.map(lambda part: _label(_read(part, model.adapter), model), _parts(documents), "Labelling")
    return pl.concat(found, rechunk=True)


def read_segments(documents: pl.DataFrame, adapter: Adapter, pool: Workers) -> tuple[pl.DataFrame, Evidence]:
    """Each segment's `start` and `end` in its document's `text`, and what the encoder says of it."""
    read = pool.map(lambda part: _read(part, adapter), _parts(documents), "Reading segments")
    spans = (
        pl.DataFrame({"text": part["text"].gather(segments.texts), "start": segments.starts, "end": segments.ends})
        for part, segments, _, _ in read
    )
    return pl.concat(spans).cast({"start": pl.Int64, "end": pl.Int64}), Evidence.join([part.evidence for part in read])


def _parts(documents: pl.DataFrame) -> list[pl.DataFrame]:
    return partitions.of_documents(documents, partitions.FOR_SEGMENTS)


def _read(documents: pl.DataFrame, adapter: Adapter) -> _Read:
    texts = documents["text"].to_list()
    segments = split(texts)
    return _Read(documents, segments, *of_segments(encoder_for(adapter), texts, segments))


def _label(read: _Read, model: AspectModel) -> pl.DataFrame:
    return as_opinions(
        read.documents, read.segments, model.apply(Stream.of([read.segments]), read.evidence, read.items)
    )
