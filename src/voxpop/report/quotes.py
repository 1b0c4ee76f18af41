"""Choose the quotes that stand behind each bar."""

from collections.abc import Mapping

import polars as pl

from voxpop.labels import SENTIMENTS
from voxpop.summary import SIDE, votes
from voxpop.text.wordlists import POLARITY

QUOTES_A_BAR = 40
_SHORTEST, _LONGEST = 25, 160  # characters that read well alone


def choose_quotes(
    documents: pl.DataFrame, opinions: pl.DataFrame, words: pl.DataFrame, roles: Mapping[str, str]
) -> pl.DataFrame:
    """For each aspect and vote, quotes from different documents that cast it, with their `rating`, `item` and `date`.

    Readable, confident quotes come first, above all those with the bar's top words and a polar word of its side.
    Among them the order is random: the very surest are all alike.
    """
    if "quote" in opinions.columns:  # a mention is shown in its sentence
        marks = {f"mark_{edge}": pl.col(edge) - pl.col("quote_start") for edge in ("start", "end")}
        opinions = opinions.with_columns(text="quote", p_aspect=1.0, **marks)
    else:
        opinions = opinions.with_columns(mark_start=None, mark_end=None)
    length, text = pl.col("text").str.len_chars(), pl.col("text")
    sureness = pl.max_horizontal(f"p_{name}" for name in SENTIMENTS) * pl.col("p_aspect").fill_null(1)
    top_tenth = sureness.quantile(0.9).over("aspect", "sentiment")
    used = text.str.to_lowercase().str.extract_all(r"[\w'-]+")
    on_topic = used.list.set_intersection("words").list.len().clip(upper_bound=2).fill_null(0)
    takes_side = used.list.eval(pl.element().replace_strict(POLARITY, default=0)).list.sum().sign() == SIDE
    ranked = (
        opinions.join(votes(opinions), on=["doc_id", "aspect"], maintain_order="left")
        # A neutral vote can also be a tie between praise and complaint.
        .with_columns(agrees=pl.col("vote") == SIDE, bar=pl.lit(pl.Series(SENTIMENTS)).gather(pl.col("vote") + 1))
        .filter(pl.col("agrees") | (pl.col("vote") == 0))
        .with_columns(
            readable=length.is_between(_SHORTEST, _LONGEST) & ~text.str.contains(r"[\p{Han}\x{fffd}]"),
            sureness=pl.min_horizontal(sureness, top_tenth),
            shuffle=pl.int_range(pl.len()).shuffle(seed=0),
        )
        .sort("agrees", "readable", "sureness", "shuffle", descending=True)
        .group_by("aspect", "bar", maintain_order=True)
        .head(QUOTES_A_BAR * 20)
        .join(words, on=["aspect", "sentiment"], how="left", maintain_order="left")
        .sort("agrees", "readable", on_topic + takes_side, descending=True, maintain_order=True)
        .filter(pl.struct("aspect", "doc_id").is_first_distinct())
        .filter(pl.struct("aspect", "bar", text.str.to_lowercase()).is_first_distinct())
        .group_by("aspect", "bar", maintain_order=True)
        .head(QUOTES_A_BAR)
    )
    shown = [documents[roles[role]].cast(pl.String).alias(role) for role in ("rating", "item", "date") if role in roles]
    return ranked.select("doc_id", "aspect", "bar", "text", "mark_start", "mark_end").join(
        pl.DataFrame([documents["doc_id"], *shown]), on="doc_id", maintain_order="left"
    )
