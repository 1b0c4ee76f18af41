"""What a table's columns mean: from the user's options, a known layout, the usual names, and last their values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from voxpop.errors import VoxpopError
from voxpop.reading.columns import (
    USUAL_NAMES,
    NoText,
    Roles,
    as_text,
    assign_roles,
    find,
    has_threads,
    is_reply,
    simplify,
)
from voxpop.reading.layouts import Layout, layout_of

_SURE_TEXTS = ("text", "reviewtext", "reviewbody", "reviewcontent", "posttext", "postbody", "postcontent", "selftext")
_CONTACT = re.compile(r"(?i)your (?:\w+ )?(?:name|address)\b|e.?mail|phone number|(?:address|name|url|link|tags)$")
_PROSE = 3  # words in the mean value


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
        if not _column(frame, new) and (column := _column(frame, source)):
            frame = frame.with_columns(as_text(frame, column).str.extract(pattern).alias(new))
    wanted = {role: names.split("|") for role, names in layout.columns.items()}
    given = [part.strip() for path in chosen.values() for part in (path, *path.split(","))]
    paths = [
        *given,
        *(layout.texts if isinstance(layout.texts, list) else ()),
        *(n for ns in wanted.values() for n in ns),
    ]
    frame = _with_paths(frame, paths)

    free = frame.drop(filter(None, (_column(frame, path) for path in chosen.values())))
    named = {role: column for role, names in wanted.items() for n in names[::-1] if (column := _column(free, n))}
    texts = _texts(frame, name, layout, named | dict(chosen), questions)
    frame, text = _with_text(frame, texts, layout)
    roles = assign_roles(frame, named | dict(chosen) | {"text": text}, name)
    notes = _rate_by_score(frame, roles) if not (layout.name or "rating" in chosen) else []
    notes += _nested_texts(frame)
    if layout.parent_is and "parent_id" not in chosen:
        frame = _with_parent_ids(frame, roles, layout.parent_is)
    return Table(
        name, frame, roles, layout, _skipped(frame, layout), notes + _missing_posts(frame, roles, layout, name)
    )


def _column(frame: pl.DataFrame, name: str) -> str | None:
    return find("text", frame.columns, {"text": name})


def _without_headings(frame: pl.DataFrame, layout: Layout) -> tuple[pl.DataFrame, dict[str, str]]:
    """Also what those rows say of each column."""
    dated = as_text(frame, _column(frame, layout.headings)).head(2).str.contains(r"^\d") if layout.headings else ()
    count = [*map(bool, dated), True].index(True)
    return frame[count:], {column.name: " ".join(map(str, column)) for column in frame[:count]} if count else {}


def _with_paths(frame: pl.DataFrame, paths: list[str]) -> pl.DataFrame:
    """A column for each name, such as `consumer.displayName`, that leads into an object."""
    for path in paths:
        first, *steps = path.split(".")
        if steps and path not in frame.columns and first in frame.columns:
            values: pl.Series | None = frame[first]
            for step in steps:
                inside = values is not None and values.dtype == pl.Struct and step in values.struct.fields
                values = values.struct.field(step) if values is not None and inside else None
            frame = frame if values is None else frame.with_columns(values.alias(path))
    return frame


def _texts(frame: pl.DataFrame, name: str, layout: Layout, chosen: Roles, questions: dict[str, str]) -> list[str]:
    if "text" in chosen:
        parts = [chosen["text"]] if _column(frame, chosen["text"]) else chosen["text"].split(",")
        return list(dict.fromkeys(assign_roles(frame, {"text": part.strip()}, name)["text"] for part in parts))
    if isinstance(layout.texts, str):
        # A survey's choices can be sentences too. Its own mark of a typed answer, where there is one, tells them apart.
        said = {column: questions.get(column, "") for column in frame.columns}
        typed = [c for c in said if ("_TEXT" in said[c] if "ImportId" in said[c] else re.search(layout.texts, c))]
        if found := [c for c in typed if _is_prose(frame[c]) and not _CONTACT.search(said[c])]:
            return found
    elif found := [column for text in layout.texts if (column := _column(frame, text))]:
        return found
    elif len(layout.texts) == 1:
        return layout.texts  # a page on which no one wrote anything
    return [_likeliest_text(frame, name, [column for column in frame.columns if column not in chosen.values()])]


def _likeliest_text(frame: pl.DataFrame, name: str, free: list[str]) -> str:
    known = [column for usual in USUAL_NAMES["text"].split() if (column := find("text", free, {"text": usual}))]
    if known and simplify(known[0]) in _SURE_TEXTS:
        return known[0]
    roles = {role: column for role in USUAL_NAMES if (column := find(role, free, {}))}
    answers = ("response", "responses") if "rating" in roles else ()
    others = [
        column
        for column in free
        if column not in (*known, *roles.values())
        and not (is_reply(column) or _CONTACT.search(column) or simplify(column) in answers)
        and _is_prose(frame[column])
    ]
    # A usual name counts for little if its column holds counts, or is nearly empty.
    fullest = max((_worded(frame[column]) for column in known), default=0)
    prose = [column for column in known if _is_prose(frame[column])] or known[: fullest > 0]
    prose += [column for column in others if _worded(frame[column]) > 2 * fullest]
    if len(prose) > 1:
        options = " or ".join(repr(column[:60]) for column in prose[:10])
        raise VoxpopError(
            f"The text of {name} could be {options}; name one with --text-column, or several between commas."
        )
    # A long name that asks nothing may be the first row of a table with no header.
    if prose and (roles or len(prose[0].split()) < _PROSE or prose[0].endswith(("?", ":"))):
        return prose[0]
    only_title = not known and "title" in roles and _is_prose(frame[roles["title"]])
    return roles["title"] if only_title else assign_roles(frame, {}, name)["text"]


def _worded(values: pl.Series) -> int:
    return int(values.str.contains(r"\p{L}").sum()) if values.dtype == pl.String else 0


def _is_prose(values: pl.Series) -> bool:
    if values.dtype != pl.String or not len(typed := values.drop_nulls().head(1000)):
        return False
    return bool(typed.str.count_matches(r"\p{L}{2,}(?:\s|[.!?,]+(?:\s|$)|$)").sum() >= _PROSE * len(typed)) and (
        typed.n_unique() > min(len(typed) / 3, 12)
    )


def _with_text(frame: pl.DataFrame, texts: list[str], layout: Layout) -> tuple[pl.DataFrame, str]:
    """Several texts make one more column, with a blank line between them. One that repeats another counts once."""
    rules = {simplify(column): rule for column, rule in layout.replace.items()}
    if len(texts) == 1 and texts[0] in frame.columns and simplify(texts[0]) not in rules:
        if inside := _text_field(frame.schema[texts[0]]):
            return _with_paths(frame, [path := f"{texts[0]}.{inside}"]), path
        return frame, texts[0]
    parts: list[pl.Series] = []
    for text in texts:
        values = as_text(frame, text if text in frame.columns else None)
        values = values.str.replace_all(*rules[simplify(text)]) if simplify(text) in rules else values
        for earlier in parts:
            values = values.set((values.str.strip_chars() == earlier).fill_null(False), None)
        parts.append(values.str.strip_chars().replace("", None).alias(str(len(parts))))
    joined = pl.select(pl.concat_str(parts, separator="\n\n", ignore_nulls=True)).to_series()
    return frame.with_columns(joined.alias(name := " + ".join(texts))), name


def _text_field(kind: object) -> str | None:
    return find("text", [field.name for field in kind.fields], {}) if isinstance(kind, pl.Struct) else None


def _nested_texts(frame: pl.DataFrame) -> list[str]:
    lists = (name for name, kind in frame.schema.items() if isinstance(kind, pl.List) and _text_field(kind.inner))
    return [f"The texts listed under {name!r} are not analysed; export them as rows of their own" for name in lists]


def _rate_by_score(frame: pl.DataFrame, roles: Roles) -> list[str]:
    """A `score` is stars in a shop and votes in a forum. Only one from 1 to 5, outside threads, is taken as stars."""
    column = _column(frame, "score")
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
    posts = pl.DataFrame(links | {"number": as_text(frame, _column(frame, parent_is))}).fill_null("")
    parents = posts.select("thread_id", parent_id="number", parent="id").unique(
        ["thread_id", "parent_id"], keep="first"
    )
    found = posts.join(parents, ["thread_id", "parent_id"], "left", maintain_order="left")["parent"]
    roles["parent_id"] = f"{roles['parent_id']} as id"
    return frame.with_columns(found.alias(roles["parent_id"]))


def _skipped(frame: pl.DataFrame, layout: Layout) -> pl.Series:
    statuses = as_text(frame, None)
    for column, pattern, status in layout.skip:
        hit = as_text(frame, _column(frame, column)).str.contains(f"(?i)^(?:{pattern})$")
        statuses = statuses.set(hit.fill_null(False), status)
    return statuses


def _missing_posts(frame: pl.DataFrame, roles: Roles, layout: Layout, name: str) -> list[str]:
    if not layout.total:
        return []
    total = as_text(frame, _column(frame, layout.total)).cast(pl.Int32, strict=False)
    threads = pl.DataFrame({"thread": as_text(frame, roles.get("thread_id")), "total": total}).group_by("thread")
    missing = threads.agg(lack=(pl.col("total").max().cast(pl.Int64) - pl.len()).clip(0))["lack"].sum()
    return [f"{name} lacks {missing:,} of its topics' posts; fetch their further pages"] if missing else []
