"""The words that mark out what is said of each target."""

import polars as pl

from voxpop.labels import SENTIMENTS
from voxpop.text.wordlists import FUNCTION_WORDS
from voxpop.text.words import as_words

_TOP_WORDS = 12


def target_words(opinions: pl.DataFrame) -> pl.DataFrame:
    """For each mentioned `aspect` and each `sentiment`, the `words` that two or more of its posts use beside it."""
    word = pl.col("word")
    uses = (
        opinions.select(
            "doc_id", "aspect", "sentiment", word=as_words(opinions["quote"]), own=as_words(opinions["text"])
        )
        .select(pl.exclude("word", "own"), word.list.set_difference("own"))
        .explode("word")
        .filter(word.str.contains(r"^\p{L}{3,}$") & ~word.is_in(FUNCTION_WORDS))
        .unique()
        .group_by("aspect", "sentiment", "word")
        .len("posts")
    )
    posts = pl.col("posts")
    top = (
        uses.with_columns(merit=posts / posts.sum().over("word").sqrt())
        .filter(posts > 1)
        .sort(-pl.col("merit"), "word")
        .group_by("aspect", "sentiment")
        .agg(words=word.head(_TOP_WORDS))
    )
    every = opinions.select(pl.col("aspect").unique().sort()).join(pl.DataFrame({"sentiment": SENTIMENTS}), how="cross")
    return every.join(top, ["aspect", "sentiment"], "left", maintain_order="left").with_columns(
        pl.col("words").fill_null([])
    )
