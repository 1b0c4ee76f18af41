"""One document for each row: its id, its text and whether it is analysed."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import polars as pl

from voxpop.cleaning.language import with_language_status
from voxpop.cleaning.signatures import without_signatures
from voxpop.cleaning.texts import readable
from voxpop.errors import VoxpopError
from voxpop.labels import ANALYSED
from voxpop.reading.sources import Rows
from voxpop.threads import scattered
from voxpop.threads.ordering import LINKS, arrange, orders_of
from voxpop.work.parts import Parts
from voxpop.work.regrouping import ORIGIN, across
from voxpop.work.scratch import Scratch
from voxpop.work.workers import Workers

LONGEST_DOCUMENT = 2_000_000  # characters

_NOBODY = ("", "[deleted]", "[removed]", "deleted", "anonymous", "anon", "guest", "unknown", "n/a", "none", "null", "-")
_STAND_IN_NAME = r"^(?:an? )?(?:\w+ )?(?:customer|user|member|travell?er|reviewer)$"  # "Amazon Customer"
DELETED = r"(?i)^\s*\[(?:deleted|removed)(?: by \w+)?\]\s*$"
_RATING_TITLE = r"(?i)^\W*(?:one|two|three|four|five|[1-5])[ -]?stars?\W*$"


def build_documents(
    rows: Rows, pool: Workers, forum: bool = False, english: bool = False
) -> tuple[Parts, dict[str, int]]:
    """The documents, and how much of each kind was removed from them. Rows in threads are always a `forum`.

    Each has `doc_id`, `text`, `status`, `quoted`, `stars`, the columns of `arrange`, and its `ORIGIN`. With `english`,
    other languages are set aside. Each step sees together only the rows that bear on one another.
    """
    forum, removed = forum or rows.threaded or rows.forum, Counter[str]()
    facts, texts = _cleaned(rows, forum, removed, pool)

    # Ids that could clash begin alike.
    stem = pl.coalesce("id", (pl.col("row") + 1).cast(pl.String)).str.extract("^([^#]*)")
    ids = across(facts.select(*ORIGIN, "id", "whole"), stem if "id" in rows.roles else None, _ids, pool, "Checking ids")

    links = facts.select(*ORIGIN, *LINKS, "title")
    place = partial(_placed, orders_of(links) if rows.threaded else [], forum)
    links, thread = (scattered.with_thread_keys(links), pl.col("key")) if rows.threaded else (links, None)
    places = scattered.numbered(across(links, thread, place, pool, "Ordering"))

    written = facts.select(*ORIGIN, "item", "author", "skipped").beside(
        texts, ids.select("repeated"), places.select("title")
    )
    writer = (
        pl.struct("author", "item", pl.when(pl.col("author").is_null()).then("row")) if "author" in rows.roles else None
    )
    settled = across(written, writer, partial(_settled, forum, english), pool, "Finding repeats")
    signed, reposts = settled.select(pl.col("signed").sum(), (pl.col("status") == "repost").sum()).whole().sum().row(0)
    removed.update(signatures=signed, reposts=reposts)

    documents = facts.select(*ORIGIN, "stars").beside(
        ids.select("doc_id"), places.select("thread", "place", "follows"), settled.select("text", "status", "quoted")
    )
    return documents, dict(sorted((+removed).items()))


def _cleaned(rows: Rows, forum: bool, removed: Counter[str], pool: Workers) -> tuple[Parts, Parts]:
    """The short fields, and apart from them the readable `text` and what it `quoted`."""

    def numbered() -> Iterator[pl.DataFrame]:
        first = 0
        for number, (fields, own) in enumerate(zip(rows.fields, rows.own, strict=True)):
            check_lengths(fields.select(pl.sum_horizontal(pl.col("title", "text").str.len_chars())).to_series(), first)
            yield fields.with_row_index("row", first).with_columns(
                part=pl.lit(number, pl.UInt32), whole=own.hash_rows()
            )
            first += len(fields)

    scratch, kept = Scratch(), []
    for part, counts in pool.stream(partial(_readable, forum), numbered(), "Cleaning", len(rows.fields)):
        removed.update(counts)
        kept.append((scratch.keep(part.drop("text", "quoted")), scratch.keep(part.select("text", "quoted"))))
    return Parts([facts for facts, _ in kept]), Parts([texts for _, texts in kept])


def _readable(forum: bool, fields: pl.DataFrame) -> tuple[pl.DataFrame, Counter[str]]:
    removed = Counter[str]()
    title, _ = readable(fields["title"].fill_null(""), False, removed)
    body, quoted = readable(fields["text"].fill_null(""), forum, removed)
    fields = fields.with_columns(pl.col("id", "item", "author").str.strip_chars().replace("", None))
    return fields.with_columns(title=title, text=body, quoted=quoted, author=known_author()), removed


def _ids(rows: pl.DataFrame) -> pl.DataFrame:
    """`doc_id` is the user's id, or else the row number. One that is taken gets the row number after a `#`."""
    ids = rows.select(doc_id=pl.coalesce("id", (pl.col("row") + 1).cast(pl.String))).to_series()
    if ids.n_unique() < len(ids):
        reserved, used = set(rows["id"]), dict[str, None]()
        for doc_id, name, row in zip(ids, rows["id"], rows["row"], strict=True):
            while doc_id in used or (doc_id != name and doc_id in reserved):
                doc_id += f"#{row + 1}"
            used[doc_id] = None
        ids = pl.Series("doc_id", list(used), pl.String)
    return rows.select(ids, repeated=pl.col("id").is_not_null() & ~pl.struct("id", "whole").is_first_distinct())


def _placed(orders: list[bool], forum: bool, posts: pl.DataFrame) -> pl.DataFrame:
    places = arrange(posts, orders).with_columns(posts["row"], posts["title"])
    return places.select(
        "place", "follows", thread=pl.col("row").min().over("thread"), title=_own_title() if forum else "title"
    )


def _settled(forum: bool, english: bool, fields: pl.DataFrame) -> pl.DataFrame:
    """The final text and status, which depend on what else its author wrote."""
    text = pl.col("text")
    unsigned = without_signatures(fields.select("text", "item", "author")) if forum else text
    fields = fields.with_columns(text=unsigned, signed=text != unsigned).with_columns(text=_joined_text())
    repost = pl.col("author").is_not_null() & ~pl.struct("author", "item", "text").is_first_distinct()
    status = (
        pl.when(pl.col("skipped").is_not_null())
        .then("skipped")
        .when(text.str.strip_chars() == "")
        .then(pl.when(pl.col("quoted").is_null()).then(pl.lit("empty")).otherwise(pl.lit("only_quotes")))
        .when(text.str.contains(DELETED))
        .then(pl.lit("deleted"))
        .when(pl.col("repeated") | repost)
        .then(pl.lit("repost"))
        .otherwise(pl.lit(ANALYSED))
    )
    documents = fields.select(text, "quoted", "signed", status=status)
    return with_language_status(documents) if english else documents


def check_lengths(lengths: pl.Series, first: int = 0) -> None:
    if len(too_long := (lengths > LONGEST_DOCUMENT).arg_true()):
        raise VoxpopError(
            f"Row {first + too_long[0] + 1} has over {LONGEST_DOCUMENT:,} characters; split it into several rows."
        )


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
