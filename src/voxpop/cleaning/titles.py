"""Which titles are their writers' own words."""

import polars as pl

DELETED = r"(?i)^\s*\[(?:deleted|removed)(?: by \w+)?\]\s*$"
_RATING_TITLE = r"(?i)^\W*(?:one|two|three|four|five|[1-5])[ -]?stars?\W*$"


def own_title() -> pl.Expr:
    """Forums repeat a thread's title on each reply, where it is not the poster's own words."""
    title = pl.col("title")
    first_use = pl.col("place") == pl.col("place").min().over("thread", "title")
    return pl.when(first_use & ~title.str.contains(r"(?i)^\s*re:")).then(title).otherwise(pl.lit(""))


def joined_text() -> pl.Expr:
    """The title, a blank line and the body. A title is left out if the body repeats it or it spells the rating."""
    title, body = pl.col("title"), pl.col("text")

    def words(text: pl.Expr) -> pl.Expr:
        return " " + text.str.to_lowercase().str.replace_all(r"\W+", " ").str.strip_chars()

    # An excerpt that a site cut short may end in mid-word.
    excerpt = pl.when(title.str.contains(r"(?:\.\.\.|…)\s*$")).then(words(title)).otherwise(words(title) + " ")
    opening = pl.when(title != "").then(body).otherwise(pl.lit(""))
    repeated = (words(opening) + " ").str.starts_with(excerpt) | (
        (excerpt.str.count_matches(" ") > 3) & (words(opening) + " ").str.contains(excerpt, literal=True)
    )
    return (
        pl.when(
            (title.str.strip_chars() == "") | title.str.contains(_RATING_TITLE) | (repeated & (words(title) != " "))
        )
        .then(body)
        .when((body.str.strip_chars() == "") | body.str.contains(DELETED))
        .then(title)
        .otherwise(title + "\n\n" + body)
    )
