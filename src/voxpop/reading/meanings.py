"""What a table's columns mean: from the user's options, a known layout, the usual names, and last their values."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from voxpop.reading.columns import (
    NoText,
    Roles,
    as_text,
    assign_roles,
    column_named,
    has_threads,
    with_paths,
)
from voxpop.reading.layouts import Layout, layout_of
from voxpop.reading.text_columns import text_columns, unread_texts, with_text


@dataclass(frozen=True)
class Table:
    name: str  # for messages
    frame: pl.DataFrame  # the user's columns, and any that were made from them for a role
    roles: Roles
    layout: Layout
    skipped: pl.Series  # the status of each row that is no one's opinion
    notes: list[str]


def understand(frame: pl.DataFrame, name: str, chosen: Mapping[str, str]) -> Table:
    layout = layout_of(frame.columns) or Layout()
    frame, questions = _without_headings(frame, layout)
    if frame.is_empty():
        raise NoText(f"{name} has no rows; pass at least one text.")
    for new, (source, pattern) in layout.derive.items():
        if not column_named(frame, new) and (column := column_named(frame, source)):
            frame = frame.with_columns(as_text(frame, column).str.extract(pattern).alias(new))
    wanted = {role: names.split("|") for role, names in layout.columns.items()}
    given = [part.strip() for path in chosen.values() for part in (path, *path.split(","))]
    paths = [
        *given,
        *(layout.texts if isinstance(layout.texts, list) else ()),
        *(n for ns in wanted.values() for n in ns),
    ]
    frame = with_paths(frame, paths)

    free = frame.drop(filter(None, (column_named(frame, path) for path in chosen.values())))
    named = {role: column for role, names in wanted.items() for n in names[::-1] if (column := column_named(free, n))}
    texts = text_columns(frame, name, layout, named | dict(chosen), questions)
    frame, text = with_text(frame, texts, layout)
    roles = assign_roles(frame, named | dict(chosen) | {"text": text}, name)
    notes = _rate_by_score(frame, roles) if not (layout.name or "rating" in chosen) else []
    notes += unread_texts(frame)
    if layout.parent_is and "parent_id" not in chosen:
        frame = _with_parent_ids(frame, roles, layout.parent_is)
    return Table(
        name, frame, roles, layout, _skipped(frame, layout), notes + _missing_posts(frame, roles, layout, name)
    )


def _without_headings(frame: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame, dict[str, str]]:
    """Also what those rows say of each column."""
    dated = as_text(frame, column_named(frame, layout.headings)).head(2).str.contains(r"^\d") if layout.headings else ()
    count = [*map(bool, dated), True].index(True)
    return frame[count:], {column.name: " ".join(map(str, column)) for column in frame[:count]} if count else {}


def _rate_by_score(frame: pl.DataFrame, roles: Roles) -> list[str]:
    """A `score` is stars in a shop and votes in a forum. Only one from 1 to 5, outside threads, is taken as stars."""
    column = column_named(frame, "score")
    if (
        "rating" in roles
        or has_threads(roles)
        or not column
        or column in roles.values()
        or frame[column].dtype.is_nested()
    ):
        return []
    scores = as_text(frame, column).drop_nulls().str.replace(",", ".").cast(pl.Float64, strict=False).fill_null(-1)
    if len(scores) and scores.is_between(1, 5).all():
        roles["rating"] = column
    elif len(scores) and scores.is_between(0, 10).all():
        return [
            f"{column!r} could be votes or a rating, and is not used; if it is a rating, add --rating-column {column}"
        ]
    return []


def _with_parent_ids(frame: pl.DataFrame, roles: Roles, parent_is: str) -> pl.DataFrame:
    if not {"id", "parent_id"} <= roles.keys():
        return frame
    links = {role: as_text(frame, roles.get(role)) for role in ("id", "thread_id", "parent_id")}
    posts = pl.DataFrame(links | {"number": as_text(frame, column_named(frame, parent_is))}).fill_null("")
    parents = posts.select("thread_id", parent_id="number", parent="id").unique(
        ["thread_id", "parent_id"], keep="first"
    )
    found = posts.join(parents, ["thread_id", "parent_id"], "left", maintain_order="left")["parent"]
    roles["parent_id"] = f"{roles['parent_id']} as id"
    return frame.with_columns(found.alias(roles["parent_id"]))


def _skipped(frame: pl.DataFrame, layout: Layout) -> pl.Series:
    statuses = as_text(frame, None)
    for column, pattern, status in layout.skip:
        hit = as_text(frame, column_named(frame, column)).str.contains(f"(?i)^(?:{pattern})$")
        statuses = statuses.set(hit.fill_null(False), status)
    return statuses


def _missing_posts(frame: pl.DataFrame, roles: Roles, layout: Layout, name: str) -> list[str]:
    if not layout.total:
        return []
    total = as_text(frame, column_named(frame, layout.total)).cast(pl.Int32, strict=False)
    threads = pl.DataFrame({"thread": as_text(frame, roles.get("thread_id")), "total": total}).group_by("thread")
    missing = threads.agg(lack=(pl.col("total").max().cast(pl.Int64) - pl.len()).clip(0))["lack"].sum()
    return [f"{name} lacks {missing:,} of its topics' posts; fetch their further pages"] if missing else []
