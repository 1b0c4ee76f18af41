"""Results whose votes are drawn from a known truth, with no model's mistakes in between."""

from datetime import date, timedelta
from functools import cache

import numpy as np
import polars as pl

import voxpop

ASPECTS = ["room", "staff", "pool", "price"]
SIDES = np.array(["negative", "neutral", "positive"])


@cache
def _template():
    row = {"text": "room", "item": "a", "date": "2024-01-01", "author": "a", "rating": 3, "country": "x"}
    return voxpop.analyze([row], targets=ASPECTS, model="lexicon", by="country")


def draw_votes(rng, nets):
    """-1, 0 or 1, with each of `nets` as its mean."""
    chance, positive = rng.random(np.shape(nets)), (0.9 + np.asarray(nets)) / 2
    return np.where(chance < positive, 1, np.where(chance < positive + 0.1, 0, -1))


def result_of(votes, *, days=None, **columns):
    """`votes` is [document, aspect], with NaN where there is no mention."""
    template, (rows, aspects) = _template(), np.nonzero(~np.isnan(votes))
    if days is not None:
        columns["date"] = [str(date(2023, 1, 1) + timedelta(int(day))) for day in days]
    documents = pl.DataFrame({"doc_id": np.arange(len(votes)).astype(str), **columns}).with_columns(
        *(pl.lit(None).alias(name) for name in ("item", "date", "author", "rating", "country") if name not in columns),
        text=pl.lit("room"),
        status=pl.lit("ok"),
    )
    opinions = template.opinions[[0] * len(rows)].with_columns(
        doc_id=pl.Series(rows.astype(str)),
        aspect=pl.Series(np.array(ASPECTS)[aspects]),
        sentiment=pl.Series(SIDES[votes[rows, aspects].astype(int) + 1]),
    )
    return voxpop.Result.of(documents, opinions, template.model, template.run)


def sparse(rng, votes, share=0.5):
    return np.where(rng.random(votes.shape) < share, votes, np.nan)
