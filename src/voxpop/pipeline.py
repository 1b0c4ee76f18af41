"""The pipeline: read, clean, segment, model, summarise."""

import os
from collections.abc import Iterable, Mapping
from itertools import pairwise
from pathlib import Path

import numpy as np
import polars as pl

from voxpop.cleaning.documents import build_documents, with_own_columns
from voxpop.errors import VoxpopError
from voxpop.labels import ANALYSED, SENTIMENTS
from voxpop.models.lazaridou.fitting import fit
from voxpop.models.lazaridou.model import DiscourseModel
from voxpop.models.lazaridou.settings import PRESETS, Settings
from voxpop.models.lazaridou.stream import Stream
from voxpop.reading.sources import Source, read
from voxpop.result import Result, Run
from voxpop.segmenting.segmenter import split
from voxpop.storage.model import load_model
from voxpop.summary import summarize
from voxpop.work import Progress, Workers

MODELS = ("discourse", "sentasp")
MOST_ASPECTS = 80
FITTING_CHARACTERS = 25_000_000  # a larger corpus is fitted on a random sample of this size
_PARTITION_CHARACTERS = 1_500_000
_OPINION_COLUMNS = ("doc_id", "start", "end", "text", "aspect", "sentiment", *(f"p_{name}" for name in SENTIMENTS))


def analyze(
    source: Source,
    *,
    aspects: int | None = None,
    model: str | os.PathLike[str] | DiscourseModel = "discourse",
    preset: str | Settings | None = None,
    columns: Mapping[str, str] | None = None,
    rating_scale: int | None = None,
    seed: int = 0,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Result:
    """Find what the reviews in `source` say, and about what. docs/reference.md describes each argument."""
    _check_number("--aspects", aspects, 1, MOST_ASPECTS)
    _check_number("--rating-scale", rating_scale, 2, 1000)
    _check_number("--seed", seed, 0, 2**63 - 1)
    _check_number("--workers", workers, 1, 1024)
    fitted = _saved_model(model, aspects, preset)
    settings = _settings(preset)

    with Workers(workers, progress) as pool:
        pool.report("Reading", 0, 2)
        rows = read(source, columns or {}, rating_scale)
        pool.report("Reading", 1, 2)
        documents = build_documents(rows)
        pool.report("Reading", 2, 2)
        wanted = documents.filter(pl.col("status") == ANALYSED)
        if fitted is None:
            stream, stars = fitting_sample(wanted, seed, pool)
            fitted = fit(stream, stars, aspects, model == "discourse", settings, seed, pool)
            del stream
        labelled = pool.map(lambda part: find_opinions(part, fitted), _partitions(wanted), "Labelling")

    opinions = pl.concat(labelled)
    wordless = (pl.col("status") == ANALYSED) & ~pl.col("doc_id").is_in(opinions["doc_id"].unique().implode())
    documents = documents.with_columns(status=pl.when(wordless).then(pl.lit("no_words")).otherwise("status"))
    summary = summarize(opinions, documents.select("doc_id", "author"), fitted.aspects)
    run = Run(seed=int(seed), columns=rows.roles, rating_scale=rows.rating_scale)
    return Result(with_own_columns(documents, rows), opinions, summary, fitted, run)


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
        parts = pool.map(spans, [texts[first:end] for first, end in _partition_bounds(list(map(len, texts)))])
    return [found for part in parts for found in part]


def fitting_sample(documents: pl.DataFrame, seed: int, pool: Workers) -> tuple[Stream, np.ndarray]:
    """The words and stars that a model is fitted on."""
    order = np.random.default_rng(seed).permutation(len(documents))
    room = np.cumsum(documents["text"].str.len_chars().to_numpy()[order], dtype=np.int64) <= FITTING_CHARACTERS
    sample = documents[np.sort(order[room])]
    stream = Stream.of(pool.map(lambda part: split(part["text"].to_list()), _partitions(sample), "Segmenting"))
    if not len(stream.words):
        raise VoxpopError(
            "No row has any words to analyse; check the file, or name its text column with --text-column."
        )
    return stream, sample["stars"].to_numpy()


def find_opinions(documents: pl.DataFrame, model: DiscourseModel) -> pl.DataFrame:
    """The opinions of one partition of whole documents."""
    texts = documents["text"].to_list()
    segments = split(texts)
    places = zip(*(a.tolist() for a in (segments.texts, segments.starts, segments.ends)), strict=True)
    spans = pl.DataFrame(
        {
            "doc_id": documents["doc_id"].gather(segments.texts),
            "start": segments.starts.astype(np.int64),
            "end": segments.ends.astype(np.int64),
            "text": pl.Series([texts[text][start:end] for text, start, end in places], dtype=pl.String),
        }
    )
    labels = model.apply(Stream.of([segments]), documents["stars"].to_numpy())
    return spans[labels["segment"]].hstack(labels).select(*_OPINION_COLUMNS, "p_aspect", "discourse", "cue")


def _partitions(documents: pl.DataFrame) -> list[pl.DataFrame]:
    return [documents[first:end] for first, end in _partition_bounds(documents["text"].str.len_chars().to_list())]


def _partition_bounds(lengths: list[int]) -> list[tuple[int, int]]:
    cuts = np.flatnonzero(np.diff(np.cumsum(lengths) // _PARTITION_CHARACTERS)) + 1
    return list(pairwise([0, *cuts.tolist(), len(lengths)]))


def _check_number(option: str, value: object, lowest: int, highest: int) -> None:
    if value is not None and not (isinstance(value, int | np.integer) and lowest <= value <= highest):
        raise VoxpopError(f"{option} must be a whole number from {lowest} to {highest}, not {value!r}.")


def _settings(preset: str | Settings | None) -> Settings:
    if isinstance(preset, Settings):
        return preset
    if (preset or "default") not in PRESETS:
        raise VoxpopError(f"There is no preset {preset!r}; choose {' or '.join(PRESETS)}.")
    return PRESETS[preset or "default"]


def _saved_model(
    model: str | os.PathLike[str] | DiscourseModel, aspects: int | None, preset: object
) -> DiscourseModel | None:
    if model in MODELS:
        return None
    if not isinstance(model, DiscourseModel):
        if not Path(model).is_dir():
            raise VoxpopError(
                f"There is no model {str(model)!r}; choose {', '.join(MODELS)} or a saved model's folder."
            )
        model = load_model(Path(model))
    if aspects not in (None, len(model.aspects)) or preset is not None:
        raise VoxpopError("A saved model keeps its own aspects and settings; leave out --aspects and --preset.")
    return model
