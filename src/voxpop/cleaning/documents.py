"""One document for each row: its id, its text and whether it is analysed."""

import re
from collections import Counter

import polars as pl

from voxpop.cleaning.signatures import without_signatures
from voxpop.cleaning.texts import readable
from voxpop.errors import VoxpopError
from voxpop.labels import ANALYSED
from voxpop.reading.columns import Roles, has_threads
from voxpop.reading.sources import Rows
from voxpop.threads.ordering import LINKS, arrange

LONGEST_DOCUMENT = 2_000_000  # characters

_NOBODY = ("", "[deleted]", "[removed]", "deleted", "anonymous", "anon", "guest", "unknown", "n/a", "none", "null", "-")
_STAND_IN_NAME = r"^(?:an? )?(?:\w+ )?(?:customer|user|member|travell?er|reviewer)$"  # "Amazon Customer"
DELETED = r"(?i)^\s*\[(?:deleted|removed)(?: by \w+)?\]\s*$"
_RATING_TITLE = r"(?i)^\W*(?:one|two|three|four|five|[1-5])[ -]?stars?\W*$"


def build_documents(rows: Rows, forum: bool = False) -> tuple[pl.DataFrame, dict[str, int]]:
    """The documents, and how much of each kind was removed from them. Rows in threads are always a `forum`.

    Each has `doc_id`, `text`, `status`, `quoted`, `stars`, the known `author`, and the columns of `arrange`.
    """
    check_lengths(rows.fields.select(pl.sum_horizontal(pl.col("title", "text").str.len_chars())).to_series())
    forum, removed = forum or rows.threaded or rows.forum, Counter[str]()
    places = arrange(rows.fields.select(LINKS))
    title, _ = readable(rows.fields["title"].fill_null(""), False, removed)
    body, quoted = readable(rows.fields["text"].fill_null(""), forum, removed)
    fields = rows.fields.with_columns(*places, title=title, text=body, quoted=quoted)
    fields = fields.with_columns(pl.col("id", "item", "author").str.strip_chars().replace("", None))
    fields = fields.with_columns(author=known_author(), title=_own_title() if forum else "title")
    if forum:
        fields = fields.with_columns(without_signatures(fields.select("text", "item", "author"), removed))
    fields = fields.with_columns(text=_joined_text())

    text = pl.col("text")
    repeated_row = pl.col("id").is_not_null() & _repeated_whole(rows)
    repost = pl.col("author").is_not_null() & ~pl.struct("author", "item", "text").is_first_distinct()
    status = (
        pl.when(pl.col("skipped").is_not_null())
        .then("skipped")
        .when(text.str.strip_chars() == "")
        .then(pl.when(pl.col("quoted").is_null()).then(pl.lit("empty")).otherwise(pl.lit("only_quotes")))
        .when(text.str.contains(DELETED))
        .then(pl.lit("deleted"))
        .when(repeated_row | repost)
        .then(pl.lit("repost"))
        .otherwise(pl.lit(ANALYSED))
    )
    ids = _unique_ids(fields["id"])
    documents = fields.select(ids, text, status.alias("status"), "quoted", "stars", "author", *places.columns)
    removed["reposts"] = len(documents.filter(status="repost"))
    return documents, dict(sorted((+removed).items()))


def check_lengths(lengths: pl.Series) -> None:
    if len(too_long := (lengths > LONGEST_DOCUMENT).arg_true()):
        raise VoxpopError(
            f"Row {too_long[0] + 1} has over {LONGEST_DOCUMENT:,} characters; split it into several rows."
        )


def with_own_columns(documents: pl.DataFrame, rows: Rows) -> pl.DataFrame:
    """The columns that users see, then their own. One whose name is taken gets the prefix `input_`."""
    quoted = ["quoted"] if rows.threaded or documents["quoted"].is_not_null().any() else []
    table = documents.select("doc_id", "text", "status", *quoted, *(["thread", "place"] if rows.threaded else []))
    for column in rows.own.drop(rows.roles["text"]):
        name = column.name
        while name in (*table.columns, "quoted") or (name != column.name and name in rows.own.columns):
            name = f"input_{name}"
        table = table.with_columns(column.alias(name))
    return table


def own_columns(documents: pl.DataFrame, roles: Roles) -> pl.DataFrame:
    """The user's columns under their own names, from what `with_own_columns` gave."""
    ours = ["doc_id", "text", "status", "quoted", *(["thread", "place"] if has_threads(roles) else [])]
    # The longest is the one that was moved. It keeps its present name too, in case that is what the user called it.
    stems = {column: re.sub("^(?:input_)+", "", column) for column in sorted(documents.columns, key=len)}
    moved = {stem: documents[column] for column, stem in stems.items() if stem in ours and stem != column}
    return documents.drop(ours, strict=False).with_columns(**moved)


def _own_title() -> pl.Expr:
    """Forums repeat a thread's title on each reply, where it is not the poster's own words."""
    title = pl.col("title")
    first_use = pl.col("place") == pl.col("place").min().over("thread", "title")
    return pl.when(first_use & ~title.str.contains(r"(?i)^\s*re:")).then(title).otherwise(pl.lit(""))


def _joined_text() -> pl.Expr:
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


def known_author() -> pl.Expr:
    name = pl.col("author").str.to_lowercase()
    return pl.when(~name.is_in(_NOBODY) & ~name.str.contains(_STAND_IN_NAME)).then("author")


def _repeated_whole(rows: Rows) -> pl.Series:
    if not rows.fields["id"].drop_nulls().is_duplicated().any():
        return pl.repeat(False, len(rows.own), eager=True)
    return ~rows.own.select(pl.struct(pl.all()).struct.json_encode()).to_series().is_first_distinct()


def _unique_ids(given: pl.Series) -> pl.Series:
    """The user's id, or else the row number. One that is taken gets the row number after a `#`."""
    ids, reserved = [], set(given)
    used: set[str] = set()
    for row, name in enumerate(given, 1):
        doc_id = name or str(row)
        while doc_id in used or (doc_id != name and doc_id in reserved):
            doc_id += f"#{row}"
        used.add(doc_id)
        ids.append(doc_id)
    return pl.Series("doc_id", ids, pl.String)
