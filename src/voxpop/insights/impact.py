"""How many stars a complaint about each aspect goes with, the other aspects held equal."""

import numpy as np
import polars as pl

from voxpop.compiled import Doubles
from voxpop.labels import OTHER

COLUMNS = pl.Schema(
    {"aspect": pl.String(), "complaints": pl.Int64()}
    | dict.fromkeys(("share", "cost", "cost_low", "cost_high", "gain", "p"), pl.Float64())
)
_FEWEST = 10  # authors who complain
_DOCUMENTS_A_TERM = 3


def of_complaints(cast: pl.DataFrame, documents: pl.DataFrame) -> pl.DataFrame:
    """Least squares of the stars on a complaint and on praise for each aspect, with errors clustered by author.

    `other` stays out: it holds verdicts such as "never again", which restate the rating.
    """
    writer = pl.struct("author", alone=pl.when(pl.col("author").is_null()).then("draw")).rank("dense") - 1
    rated = documents.drop_nulls("stars").select("doc_id", "stars", writer=writer).with_row_index("row")
    polar = cast.filter(pl.col("vote") != 0, pl.col("aspect") != OTHER).select("doc_id", "aspect", "vote")
    polar = polar.join(rated, "doc_id").with_columns(term=pl.struct("aspect", "vote").rank("dense") - 1)
    terms = polar.group_by("term", "aspect", "vote").agg(complaints=pl.len(), writers=pl.col("writer").n_unique())
    terms, shown = terms.sort("term"), (pl.col("vote") < 0) & (pl.col("writers") >= _FEWEST)
    if terms.filter(shown).is_empty() or len(rated) < _DOCUMENTS_A_TERM * len(terms) or rated["stars"].n_unique() < 2:
        return pl.DataFrame(schema=COLUMNS)

    from scipy.special import stdtr, stdtrit

    effects, errors = _regress(rated, polar, len(terms))
    writers = np.maximum(terms["writers"].to_numpy(), 2)
    errors = np.maximum(errors * np.sqrt(writers / (writers - 1)), 1e-9)
    margins = errors * stdtrit(writers - 1, 0.975)
    found = terms.with_columns(
        share=pl.col("complaints") / len(rated),
        cost=pl.Series(-effects),
        cost_low=pl.Series(-effects - margins),
        cost_high=pl.Series(-effects + margins),
        p=pl.Series(2 * stdtr(writers - 1, -np.abs(effects / errors))),
    )
    found = found.filter(shown, pl.col("cost_low").is_not_nan()).with_columns(gain=pl.col("share") * pl.col("cost"))
    return found.select(COLUMNS.names()).cast(COLUMNS).sort(-pl.col("gain"), "aspect")


def _regress(rated: pl.DataFrame, polar: pl.DataFrame, terms: int) -> tuple[Doubles, Doubles]:
    """Each term's effect and standard error. That is NaN for a term that always comes with others."""
    from scipy import sparse

    size, stars = len(rated), rated["stars"].to_numpy()
    marks = sparse.csr_array((np.ones(len(polar)), (polar["row"].to_numpy(), polar["term"].to_numpy())), (size, terms))
    design = sparse.hstack([marks, np.ones((size, 1))], format="csr")
    normal = (design.T @ design).toarray()
    inverse = np.linalg.pinv(normal, rtol=1e-10, hermitian=True)
    effects = inverse @ (design.T @ stars)
    scores = sparse.csr_array((stars - design @ effects, (rated["writer"].to_numpy(), np.arange(size)))) @ design
    variances = np.diag(inverse @ (scores.T @ scores).toarray() @ inverse) * size / (size - terms - 1)
    told_apart = np.diag(inverse @ normal) > 1 - 1e-6
    return effects[:-1], np.where(told_apart, np.sqrt(np.maximum(variances, 0)), np.nan)[:-1]
