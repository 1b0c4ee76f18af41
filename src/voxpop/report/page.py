"""Fill the report's template."""

from collections.abc import Mapping

import polars as pl

from voxpop.cleaning.language import FOREIGN
from voxpop.labels import ANALYSED, OTHER, SENTIMENTS
from voxpop.models.catalog import ASPECT_MODELS
from voxpop.models.fogh.settings import LEXICONS
from voxpop.report.quotes import choose_quotes
from voxpop.report.templates import fill

_HEADLINES, _SHRINKAGE = 3, 10
_STATUSES = {
    ANALYSED: "analysed",
    "empty": "had no text",
    "no_words": "had no words",
    "only_quotes": "only quoted others",
    FOREIGN: "were not in English",
    "deleted": "were deleted",
    "repost": "repeated an earlier row",
}
_CLASSES = {
    "NoClass": "Same aspect, same sentiment",
    "altSame": "Same aspect, sentiment turns",
    "sameAlt": "New aspect, same sentiment",
    "altAlt": "New aspect, sentiment turns",
}


def render(
    documents: pl.DataFrame,
    opinions: pl.DataFrame,
    summary: pl.DataFrame,
    words: pl.DataFrame,
    cues: pl.DataFrame,
    roles: Mapping[str, str],
    nouns: tuple[str, str],
    facts: Mapping[str, str],
) -> str:
    aspects = summary.filter(pl.col("documents") > 0).with_row_index("number", 1)
    named = aspects.filter(pl.col("aspect") != OTHER)

    def leaders(sentiment: str) -> list[dict[str, object]]:
        # By share, since the largest aspect would lead both counts; shrunk, so that 1 of 1 does not lead either.
        share = pl.col(sentiment) / (pl.col("documents") + _SHRINKAGE)
        return named.filter(share > 0).sort(-share, "number").head(_HEADLINES).to_dicts()

    statuses = dict(documents["status"].value_counts().rows())
    return fill(
        "report.html",
        noun=nouns[0],
        subject=nouns[1],
        mentioning=opinions["doc_id"].n_unique(),
        counts_words=facts["Model"] in LEXICONS,
        unmentioned=summary.filter(documents=0)["aspect"].to_list(),
        sentiments=SENTIMENTS,
        aspects=aspects.to_dicts(),
        praised=leaders("positive"),
        blamed=leaders("negative"),
        quotes=choose_quotes(documents, opinions, words, roles).rows_by_key(["aspect", "bar"], named=True),
        words={(aspect, sentiment): found for aspect, sentiment, found in words.rows()},
        cues=[
            (name, meaning, cues.filter(discourse=name)["cue"].to_list())
            for name, meaning in _CLASSES.items()
            if len(cues)
        ],
        analysed=statuses.get(ANALYSED, 0),
        rows=len(documents),
        statuses=[(statuses[status], meaning) for status, meaning in _STATUSES.items() if status in statuses],
        rated="rating" in roles and facts["Model"] in ASPECT_MODELS,
        unrelated=summary["unrelated"].sum() if "About" in facts else None,
        facts=facts,
    )
