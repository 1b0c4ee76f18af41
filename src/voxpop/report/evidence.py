"""The quotes, their documents and the full counts, as web/scripts/evidence.js reads them.

Only the columns that are named here reach the page.
"""

from typing import Any

import polars as pl

from voxpop.insights.facets import written
from voxpop.insights.tables import Insights
from voxpop.labels import SENTIMENTS
from voxpop.reading.columns import Roles, has_threads
from voxpop.report import sampling
from voxpop.report.quotes import best_first
from voxpop.report.sampling import PART, PASSAGE, Shown
from voxpop.summary import SIDE

_FACTS = ("item", "rating", "date")  # shown after a document's id
_LONGEST_FACT = 200


def gather(
    insights: Insights, documents: pl.DataFrame, roles: Roles, opinions: pl.DataFrame, shown: Shown
) -> dict[str, Any]:
    """`opinions` are `with_quotes`."""
    facts = [pl.col("doc_id"), *(pl.lit(written(documents, roles, roles.get(role))) for role in _FACTS)]
    listed = pl.concat_list(fact.str.head(_LONGEST_FACT) for fact in facts)
    threads = ("thread", "place") if has_threads(roles) else ()
    documents = documents.select("doc_id", "text", "status", *threads, facts=listed)
    opinions = opinions.with_columns(part=pl.col("quote_start") // PART).join(
        insights.votes.select("doc_id", "aspect", "vote"), ["doc_id", "aspect"], maintain_order="left"
    )

    passages = sampling.passages(insights, documents, opinions, shown)
    for grid in shown.grids:
        passages = passages.join(grid.places.rename({"place": grid.key}), "doc_id", "left", maintain_order="left")
    passages = passages.sort(*threads, "doc_id", "part").with_row_index("passage")
    passages = passages.with_columns(document=pl.col("doc_id").rle_id())
    kept = best_first(opinions.join(passages.select(*PASSAGE, "passage"), PASSAGE, maintain_order="left"))
    aspects, first = insights.summary["aspect"].to_list(), pl.col("part") * PART
    columns = kept.select(
        "passage",
        "vote",
        pl.col("start", "end") - first,
        pl.col("aspect").replace_strict(aspects, range(len(aspects)), return_dtype=pl.Int32),
        side=SIDE,
        quoteStart=pl.col("quote_start") - first,
        quoteEnd=pl.col("quote_start") + pl.col("quote").str.len_chars() - first,
        cue=_cue_length(),
    )
    made = shown.points.explode("rows").join(kept.select(rows="row").with_row_index("kept"), "rows")
    made = (
        made.group_by("aspect", "sentiment", "point", "documents")
        .agg(pl.col("kept").sort())
        .sort("aspect", "sentiment", "point")
    )
    lengths = (
        documents.join(passages, "thread", "semi").group_by("thread").len().sort("thread").rows() if threads else ()
    )
    return {
        "noun": insights.noun,
        "complete": len(kept) == len(opinions),
        "aspects": aspects,
        "leading": shown.leading,
        "grids": [{"key": grid.key, "name": grid.name, "labels": grid.labels} for grid in shown.grids],
        "passages": passages.select(
            "document", "text", "facts", "part", "whole", *threads, *(grid.key for grid in shown.grids)
        ).to_dict(as_series=False),
        "threadLengths": dict(lengths),
        "opinions": columns.to_dict(as_series=False),
        "points": made.rows(),
        "counts": {"all": insights.summary.select("aspect", pl.lit(0), *SENTIMENTS).rows()}
        | {
            grid.key: grid.cells.filter(pl.col("aspect").is_in(shown.leading))
            .select("aspect", "place", *SENTIMENTS)
            .rows()
            for grid in shown.grids
        },
    }


def _cue_length() -> pl.Expr:
    """The characters from a segment's start to the end of its cue."""
    words, cue = pl.col("text").str.head(60).str.to_lowercase(), pl.col("cue")
    before = words.str.split(cue).list.first().str.len_chars()
    return pl.when(words.str.contains(cue, literal=True)).then(before + cue.str.len_chars()).otherwise(0)
