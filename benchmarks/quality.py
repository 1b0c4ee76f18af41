"""The thesis's models on Trip-MA's hotel reviews, analysed together with 20,000 others."""

from dataclasses import replace
from functools import partial

import numpy as np
import polars as pl
from aspect_scores import lay_out, score
from common import hotel_reviews, parser, rows
from peer import lda_and_vader

import voxpop
from voxpop.models.lazaridou.settings import PRESETS


def ours(reviews: pl.DataFrame, seed: int, model: str = "discourse", **options: object) -> pl.DataFrame:
    return voxpop.analyze(reviews, aspects=10, model=model, seed=seed, **options).opinions


SYSTEMS = {
    "discourse": ours,
    "sentasp": partial(ours, model="sentasp"),
    "no-stars": partial(ours, columns={"rating": "none"}),
    "no-bigrams": partial(ours, preset=replace(PRESETS["default"], negation_reach=0)),
    "thesis": partial(ours, preset="thesis"),
    "thesis-sentasp": partial(ours, preset="thesis", model="sentasp"),
    "lda-vader": lda_and_vader,
}


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("--splits", nargs="+", default=["train", "test"], help="tune on train alone")
    arguments.add_argument("--systems", nargs="+", choices=SYSTEMS, default=list(SYSTEMS))
    options = arguments.parse_args()
    gold = [row for split in options.splits for row in rows(options.data, f"aspects/tripma-hotels/{split}")]
    labelled, sentences = lay_out(gold)
    reviews = pl.DataFrame(hotel_reviews(options.data, 20_000) + labelled)
    for name in options.systems:
        scores = np.array([score(sentences, SYSTEMS[name](reviews, seed)) for seed in (1, 2, 3)])
        print(
            f"{name}: aspect, sentiment, joint {scores.mean(0).round(1)}; by seed {scores.round(1).tolist()}",
            flush=True,
        )
