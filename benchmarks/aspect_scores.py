"""Score opinions against reviews whose sentences or clauses are labelled."""

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment
from sklearn.metrics import f1_score

from voxpop.labels import OTHER, SENTIMENTS

FOLDS, SMALLEST_CLASS = 10, 10
CATCH_ALL = {"notrelated", "none", "hotel", "restaurant"}  # gold aspects that mean the thing as a whole, or nothing


def lay_out(gold: list[dict]) -> tuple[list[dict], pl.DataFrame]:
    """Each labelled review as running text, and each labelled sentence with its place in it."""
    reviews, sentences = [], []
    for number, review in enumerate(gold):
        parts = [" ".join(sentence["text"].split()) for sentence in review["segments"]]
        reviews.append({"id": f"gold-{number}", "text": " ".join(parts), "rating": review["rating"]})
        ends = np.cumsum([len(part) + 1 for part in parts]) - 1
        for part, end, sentence in zip(parts, ends.tolist(), review["segments"], strict=True):
            coarse = {name.partition("#")[0].lower() for name in sentence["aspects"]}
            aspects = {OTHER if name in CATCH_ALL else name for name in coarse}
            aspect = min(aspects) if len(aspects) == 1 else None
            sentiment = sentence["sentiment"] if sentence["sentiment"] in SENTIMENTS else None
            sentences.append((f"gold-{number}", number % FOLDS, end - len(part), end, aspect, sentiment))
    names = ["doc_id", "fold", "first", "last", "gold_aspect", "gold_sentiment"]
    return reviews, pl.DataFrame(sentences, names, orient="row", infer_schema_length=None).with_row_index("sentence")


def predictions(sentences: pl.DataFrame, opinions: pl.DataFrame) -> pl.DataFrame:
    """Give each sentence the aspect, and the sentiment, that cover most of its characters."""
    covered = pl.min_horizontal("end", "last") - pl.max_horizontal("start", "first")
    touching = sentences.join(opinions, on="doc_id", maintain_order="left_right").filter(covered > 0)
    for label in ("aspect", "sentiment"):
        sizes = touching.group_by("sentence", label, maintain_order=True).agg(size=covered.sum())
        winners = sizes.group_by("sentence").agg(pl.col(label).get(pl.col("size").arg_max()))
        sentences = sentences.join(winners, on="sentence", how="left")
    return sentences


def renamed_by_other_folds(table: pl.DataFrame, fold: int) -> pl.DataFrame:
    """One fold, with its aspects matched one to one to gold aspects on the rest."""
    rest = table.filter(pl.col("fold") != fold).drop_nulls(["aspect", "gold_aspect"])
    (found, row), (gold, column) = (
        np.unique(rest[c].to_list(), return_inverse=True) for c in ("aspect", "gold_aspect")
    )
    counts = np.zeros((len(found), len(gold)))
    np.add.at(counts, (row, column), 1)
    names = {found[a].item(): gold[b].item() for a, b in zip(*linear_sum_assignment(-counts), strict=True)}
    return table.filter(fold=fold).with_columns(pl.col("aspect").replace_strict(names, default="unmatched"))


def macro_f1(table: pl.DataFrame, *labels: str) -> float:
    truth = pl.concat_str(f"gold_{label}" for label in labels)
    scored = table.select(truth=truth, guess=pl.concat_str(labels).fill_null("none")).drop_nulls()
    classes = scored["truth"].value_counts().filter(pl.col("count") >= SMALLEST_CLASS)["truth"].to_list()
    if not classes:
        return np.nan
    return 100 * f1_score(scored["truth"], scored["guess"], labels=classes, average="macro", zero_division=0)


def score(sentences: pl.DataFrame, opinions: pl.DataFrame, named: bool = False) -> list[float]:
    table = predictions(sentences, opinions)
    if not named:
        table = pl.concat(renamed_by_other_folds(table, fold) for fold in range(FOLDS))
    return [macro_f1(table, "aspect"), macro_f1(table, "sentiment"), macro_f1(table, "aspect", "sentiment")]
