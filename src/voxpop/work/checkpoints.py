"""Keep each finished partition's outcome, so that an interrupted run need not find it again."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from voxpop.files.staging import replacing
from voxpop.work.workers import Start


@dataclass(frozen=True)
class Checkpoints:
    """A file is named by all that decides it, so no change of the input or the model can meet a stale one."""

    folder: Path
    model: str  # its digest

    def around(self, start: Start) -> Start:
        def resume(partition: pl.DataFrame) -> Callable[[], pl.DataFrame]:
            digest = hashlib.sha256(self.model.encode() + partition.hash_rows().to_numpy().tobytes())
            path = self.folder / f"{digest.hexdigest()[:32]}.parquet"
            with suppress(OSError, pl.exceptions.PolarsError, pl.exceptions.PanicException):  # missing, or damaged
                return pl.read_parquet(path.read_bytes()).clone
            wait = start(partition)
            return lambda: _kept(wait(), path)

        return resume


def _kept(outcome: pl.DataFrame, path: Path) -> pl.DataFrame:
    with replacing(path) as scratch:
        outcome.write_parquet(scratch)
    return outcome
