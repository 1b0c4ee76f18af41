"""`train` and `predict`."""

import os
from dataclasses import dataclass, replace
from typing import Any

import polars as pl

from voxpop.errors import VoxpopError
from voxpop.extras import require_train_extra
from voxpop.labels import CLASSES
from voxpop.learning import splits
from voxpop.learning.rows import read_examples
from voxpop.models.catalog import TRAINED_MODELS
from voxpop.models.examples import Examples, TargetModel, predictions
from voxpop.models.fogh.settings import LEXICONS, LSTMS, PRESETS, Settings, preset_settings
from voxpop.opinions.targets import LexiconSource, target_model
from voxpop.options import check_choice, check_seed
from voxpop.reading.sources import Source
from voxpop.storage.model import ModelSource, name_or_model
from voxpop.work import Progress, silent

_DEV_SHARE, _FEWEST_DEV_ROWS = 0.1, 10


def train(
    source: Source,
    *,
    model: str = "td-lstm",
    dev: Source | None = None,
    preset: str | None = None,
    lexicon: LexiconSource = None,
    seed: int = 0,
    progress: Progress = silent,
    **settings: Any,
) -> TargetModel:
    """Learn from labelled rows. docs/training.md describes each argument."""
    check_choice("model", model, (*LEXICONS, *TRAINED_MODELS))
    check_choice("preset", preset, PRESETS)
    examples = read_examples(source, labels=True)
    if model in LEXICONS:
        return target_model(model, preset, lexicon)
    return Trainer.of(model, examples, dev, preset, seed, progress, settings).fit(examples)


def predict(
    source: Source,
    *,
    model: ModelSource = "lexicon",
    preset: str | None = None,
    lexicon: LexiconSource = None,
    columns: dict[str, str] | None = None,
) -> pl.DataFrame:
    """For each row in turn, `sentiment` and its three probabilities, or `relevant` and its one."""
    check_choice("preset", preset, PRESETS)
    judge = target_model(name_or_model(model, LEXICONS), preset, lexicon)
    return predictions(judge, read_examples(source, labels=False, columns=columns))


@dataclass(frozen=True)
class Trainer:
    name: str
    settings: Settings
    dev: Examples | None
    seed: int
    progress: Progress

    @classmethod
    def of(
        cls,
        name: str,
        examples: Examples,
        dev: Source | None,
        preset: str | None,
        seed: int,
        progress: Progress,
        chosen: dict[str, Any],
    ) -> "Trainer":
        require_train_extra(f"The model {name}")
        check_seed(seed)
        chosen = {option: value for option, value in chosen.items() if value is not None}
        if isinstance(chosen.get("vectors"), os.PathLike):
            chosen["vectors"] = os.fspath(chosen["vectors"])
        present = next(
            (label for label in ("sentiment", "relevant", "general") if len(examples.labelled(label))), "sentiment"
        )
        settings = replace(preset_settings(preset, name), **{"label": present, **chosen})
        if name == "ml-split-lstm" and settings.label == "relevant":
            raise VoxpopError("ml-split-lstm adds general sentiment to sentiment; for relatedness, choose split-lstm.")
        checks = None if dev is None else labelled(read_examples(dev, labels=True), settings.label, "of the dev file")
        return cls(name, settings, checks, seed, progress)

    def fit(self, examples: Examples) -> TargetModel:
        """Rows without the label still serve as context, and to learn vectors from."""
        from voxpop.learning.vectors import starting_vectors

        label = self.settings.label
        known = labelled(examples, label, "to train on")
        if known.rows[label].n_unique() < 2:
            only = CLASSES[label][known.rows[label][0]]
            raise VoxpopError(f"Every row to train on is {only}; label some rows of another class.")
        embeddings = starting_vectors(self.settings.vectors, examples.own_posts(), self.seed, self.progress)
        settings = replace(self.settings, vectors=None)  # the model holds its vectors, and needs no path of the user's
        if self.name not in LSTMS:
            from voxpop.models.fogh.paragraph_models import ParagraphModel

            return ParagraphModel.fit(self.name, known, embeddings, settings, self.seed)
        from voxpop.models.fogh.training import train_lstm

        rest, dev = self._hold_out(known) if self.dev is None else (known, self.dev)
        return train_lstm(self.name, rest, dev, embeddings, settings, self.seed, self.progress)

    def _hold_out(self, known: Examples) -> tuple[Examples, Examples]:
        """Too few rows for a fair check, or rows whose loss would cost a class, stay in training."""
        label = self.settings.label
        held = splits.positions(known, label, self.seed) >= 1 - _DEV_SHARE
        if held.sum() < _FEWEST_DEV_ROWS or known.where(~held).rows[label].n_unique() < known.rows[label].n_unique():
            held = held & False
        return known.where(~held), known.where(held)


def labelled(examples: Examples, label: str, role: str) -> Examples:
    if not len(known := examples.labelled(label)):
        raise VoxpopError(f"No row {role} has a label in a column named {label}; add one, or choose another --label.")
    return known
