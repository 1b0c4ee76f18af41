"""Evaluations and vectors on the model-labelled forums, each kept in a folder so that it is made only once."""

import json
import sys
from functools import cached_property
from pathlib import Path

import polars as pl

import voxpop

sys.path.append(str(Path(__file__).parents[1] / "benchmarks"))

from common import FORUMS
from forum_labels import labelled_rows

FOLDS = 3  # two of them hold about as many labels as the thesis trained on
_EMBEDDING_EPOCHS = 5


class Runs:
    def __init__(self, data: Path, out: Path) -> None:
        self.data, self.out = data, out
        out.mkdir(parents=True, exist_ok=True)

    @cached_property
    def rows(self) -> pl.DataFrame:
        return labelled_rows(self.data)

    def evaluate(self, model: str, only_target: str | None = None, **options) -> dict:
        """What `voxpop evaluate -o` saves. With `only_target`, the other rows are just context."""
        named = sorted((options | {"only_target": only_target}).items())
        words = [
            f"{option}={value.name if isinstance(value, Path) else value}"
            for option, value in named
            if value is not None
        ]
        path = self.out / f"{','.join([model, *words])}.json"
        if not path.exists():
            rows = self.rows
            if only_target:
                rows = rows.with_columns(pl.when(target=only_target).then("sentiment"))
            path.write_text(json.dumps(voxpop.evaluate(rows, model=model, **options).to_dict()))
        return json.loads(path.read_text())

    def folded(self, model: str, **options) -> dict:
        """The seed is always the same, so all runs share their folds."""
        return self.evaluate(model, folds=FOLDS, **options)

    def vectors(self, dimensions: int) -> Path:
        """From the whole forums' text, without labels."""
        folder = self.out / f"vectors-{dimensions}"
        if not folder.exists():
            forums = [self.data / f"{name}.jsonl.gz" for name in FORUMS.values()]
            voxpop.embed(forums, dimensions=dimensions, epochs=_EMBEDDING_EPOCHS).save(folder)
        return folder
