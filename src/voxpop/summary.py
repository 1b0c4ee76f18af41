"""From opinions to one row for each aspect."""

from collections.abc import Sequence

import polars as pl

from voxpop.labels import OTHER, SENTIMENTS

# An opinion's sentiment as 1, 0 or -1
SIDE = (pl.col("sentiment") == "positive").cast(pl.Int32) - (pl.col("sentiment") == "negative").cast(pl.Int32)
_Z = 1.959964  # 95% intervals


def counted(opinions: pl.DataFrame) -> pl.DataFrame:
    """All but the mentions that `--about` found unrelated."""
    return opinions.filter("relevant") if "relevant" in opinions.columns else opinions


def votes(opinions: pl.DataFrame) -> pl.DataFrame:
    """A document's one `vote` on each aspect: 1 or -1 for the side that most of its polar opinions take, else 0."""
    return opinions.group_by("doc_id", "aspect", maintain_order=True).agg(vote=SIDE.sum().sign())


def summarize(opinions: pl.DataFrame, authors: pl.DataFrame, aspects: Sequence[str]) -> pl.DataFrame:
    """`authors` has each `doc_id` and its known `author`, or null."""
    cast = votes(counted(opinions)).join(authors, on="doc_id")
    written = pl.when(pl.col("author").is_null()).then(1).otherwise(pl.len().over("aspect", "author")).cast(pl.Int64)
    counts = (
        cast.with_columns(written=written)
        .group_by("aspect")
        .agg(
            pl.len().alias("documents"),
            *((pl.col("vote") == vote).sum().alias(name) for vote, name in enumerate(SENTIMENTS, -1)),
            pl.col("written").sum(),
        )
    )
    table = pl.DataFrame({"aspect": [*aspects, OTHER]}).join(counts, on="aspect", how="left")
    table = table.with_columns(pl.exclude("aspect").fill_null(0).cast(pl.Int64))

    # Kish's effective size, as if an author's documents all agreed; then Bonett and Price's interval.
    documents = pl.col("documents")
    size = documents**2 / pl.col("written")
    positive, negative = ((pl.col(name) / documents * size + 1) / (size + 2) for name in ("positive", "negative"))
    margin = _Z * ((positive + negative - (positive - negative) ** 2) / (size + 2)).sqrt()
    table = (
        table.with_columns(
            net=(pl.col("positive") - pl.col("negative")) / documents,
            net_low=(positive - negative - margin).clip(-1, 1),
            net_high=(positive - negative + margin).clip(-1, 1),
        )
        .with_columns(pl.col("net", "net_low", "net_high").fill_nan(None).round(4))
        .filter((pl.col("aspect") != OTHER) | (documents > 0))
        .sort(pl.col("aspect") == OTHER, -documents, "aspect")
        .drop("written")
    )
    if "relevant" not in opinions.columns:
        return table
    apart = opinions.filter(relevant=False).group_by("aspect").agg(unrelated=pl.len().cast(pl.Int64))
    return table.join(apart, "aspect", "left", maintain_order="left").with_columns(pl.col("unrelated").fill_null(0))
