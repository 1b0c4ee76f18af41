"""Apply a fitted model to every document, a partition at a time."""

from collections.abc import Callable, Iterator
from functools import partial
from importlib.metadata import version
from pathlib import Path

import polars as pl

from voxpop.labels import DEFAULT
from voxpop.models import catalog
from voxpop.models.encoder.aspects import AspectModel
from voxpop.models.encoder.running import runner
from voxpop.models.examples import ModelWithTargets
from voxpop.opinions import aspects, encoded, targets
from voxpop.targets.matching import Matcher
from voxpop.work import partitions
from voxpop.work.checkpoints import Checkpoints
from voxpop.work.parts import Parts
from voxpop.work.regrouping import ORIGIN, regrouped
from voxpop.work.workers import Workers


def apply(
    model: catalog.AnalysisModel, documents: Parts, rows: int, pool: Workers, resume: Path | None
) -> Iterator[pl.DataFrame]:
    """Opinions with the `ORIGIN` of their documents, in no order. Finished partitions are kept in `resume`.

    For targets, `documents` are all the `rows`, since any post may be another's context.
    """
    if isinstance(model, ModelWithTargets):
        find = partial(targets.find_opinions, model, Matcher(model.targets))
        documents = regrouped(documents, pl.col("thread"), len(documents))
        jobs = partitions.of_threads(documents, partitions.FOR_MENTIONS if model.name == DEFAULT else None)
    elif isinstance(model, AspectModel):
        find, jobs = partial(encoded.find_opinions, model), partitions.of_documents(documents, partitions.FOR_SEGMENTS)
    else:
        find, jobs = partial(aspects.find_opinions, model), partitions.of_documents(documents)
    checkpoints = Checkpoints(resume, f"{version('voxpop')} {catalog.digest(model)} {runner()}") if resume else None
    return pool.stream(partial(_traced, find), jobs, "Labelling", rows, len, checkpoints)


def with_origin(opinions: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    return opinions.join(documents.select("doc_id", *ORIGIN), "doc_id", maintain_order="left")


def _traced(find: Callable[[pl.DataFrame], pl.DataFrame], documents: pl.DataFrame) -> pl.DataFrame:
    return with_origin(find(documents), documents)
