"""What a table's columns mean: from the user's options, a known layout, the usual names, and last their values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import polars as pl

from voxpop.reading.columns import (
    NoText,
    Roles,
    as_text,
    assign_roles,
    column_named,
    find,
    has_threads,
    with_paths,
)
from voxpop.reading.layouts import Layout, layout_of
from voxpop.reading.text_columns import text_columns, unread_texts, with_text
from voxpop.work.parts import Parts


@dataclass(frozen=True)
class Table:
    name: str  # for messages
    parts: Parts  # the user's columns, and any that were made from them for a role
    roles: Roles
    layout: Layout
    notes: list[str]
    copy: bool = False  # of another table

    @cached_property
    def frame(self) -> pl.DataFrame:
        return self.parts.whole()

    def skipped(self, part: pl.DataFrame) -> pl.DataFrame:
        """The status of each row that is no one's opinion."""
        statuses = as_text(part, None)
        for column, pattern, status in self.layout.skip:
            hit = as_text(part, column_named(part, column)).str.contains(f"(?i)^(?:{pattern})$")
            statuses = statuses.set(hit.fill_null(False), status)
        return (statuses.fill_null("repost") if self.copy else statuses).to_frame("skipped")


def understand(parts: Parts, name: str, chosen: Mapping[str, str]) -> Table:
    """Where the values choose the text, those of one part do: the first in which the usual column has any."""
    layout = layout_of((head := parts.first()).columns) or Layout()
    headings, questions = _headings(head, layout)
    if len(head) <= headings and len(parts) == 1:
        raise NoText(f"{name} has no rows; pass at least one text.")
    if headings:
        parts = Parts([head[headings:].clone, *parts.loads[1:]])
    wanted = {role: names.split("|") for role, names in layout.columns.items()}
    given = [part.strip() for path in chosen.values() for part in (path, *path.split(","))]
    paths = [
        *given,
        *(layout.texts if isinstance(layout.texts, list) else ()),
        *(n for ns in wanted.values() for n in ns),
    ]
    parts = parts.map(lambda part: with_paths(_with_derived(part, layout), paths))

    usual = find("text", head.columns, chosen)
    head = next(chain((part for part in parts if usual is None or part[usual].count()), parts))
    free = head.drop(filter(None, (column_named(head, path) for path in chosen.values())))
    named = {role: column for role, names in wanted.items() for n in names[::-1] if (column := column_named(free, n))}
    texts = text_columns(head, name, layout, named | dict(chosen), questions)
    head, text = with_text(head, texts, layout)
    parts = parts.map(lambda part: with_text(part, texts, layout)[0])
    roles = assign_roles(head, named | dict(chosen) | {"text": text}, name)
    notes = _rate_by_score(parts, head, roles) if not (layout.name or "rating" in chosen) else []
    notes += unread_texts(head)
    if layout.parent_is and "parent_id" not in chosen:
        parts = _with_parent_ids(parts, roles, column_named(head, layout.parent_is))
    if layout.total:
        notes += _missing_posts(
            text_parts(parts, thread=roles.get("thread_id"), total=column_named(head, layout.total)), name
        )
    return Table(name, parts, roles, layout, notes)


def text_parts(parts: Parts, **columns: str | None) -> Parts:
    return parts.map(lambda part: pl.DataFrame({name: as_text(part, column) for name, column in columns.items()}))


def _headings(head: pl.DataFrame, layout: Layout) -> tuple[int, dict[str, str]]:
    """The number of further header rows, and what they say of each column."""
    dated = as_text(head, column_named(head, layout.headings)).head(2).str.contains(r"^\d") if layout.headings else ()
    count = [*map(bool, dated), True].index(True)
    return count, {column.name: " ".join(map(str, column)) for column in head[:count]} if count else {}


def _with_derived(part: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    for new, (source, pattern) in layout.derive.items():
        if not column_named(part, new) and (column := column_named(part, source)):
            part = part.with_columns(as_text(part, column).str.extract(pattern).alias(new))
    return part


def _rate_by_score(parts: Parts, head: pl.DataFrame, roles: Roles) -> list[str]:
    """A `score` is stars in a shop and votes in a forum. Only one from 1 to 5, outside threads, is taken as stars."""
    column = column_named(head, "score")
    if "rating" in roles or has_threads(roles) or not column or column in roles.values():
        return []
    if head[column].dtype.is_nested():
        return []
    written = text_parts(parts, score=column).best(pl.DataFrame.unique)["score"].drop_nulls()
    scores = written.str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(-1)
    if len(scores) and scores.is_between(1, 5).all():
        roles["rating"] = column
    elif len(scores) and scores.is_between(0, 10).all():
        return [
            f"{column!r} could be votes or a rating, and is not used; if it is a rating, add --rating-column {column}"
        ]
    return []


def _with_parent_ids(parts: Parts, roles: Roles, number: str | None) -> Parts:
    """For replies that name their parent by its `number` in the thread."""
    if not {"id", "parent_id"} <= roles.keys():
        return parts
    links = text_parts(parts, number=number, **{role: roles.get(role) for role in ("id", "thread_id", "parent_id")})
    keys, name = ["thread_id", "parent_id"], f"{roles['parent_id']} as id"
    links = links.select(pl.all().fill_null(""))
    parents = links.select("thread_id", parent_id="number", parent="id").whole().unique(keys, keep="first")
    found = links.map(
        lambda part: part.join(parents, keys, "left", maintain_order="left").select(pl.col("parent").alias(name))
    )
    roles["parent_id"] = name
    return parts.beside(Parts.kept(found))


def _missing_posts(posts: Parts, name: str) -> list[str]:
    total = pl.col("total").cast(pl.Int32, strict=False).max().cast(pl.Int64)
    missing = posts.whole().group_by("thread").agg(lack=(total - pl.len()).clip(0))["lack"].sum()
    return [f"{name} lacks {missing:,} of its topics' posts; fetch their further pages"] if missing else []
