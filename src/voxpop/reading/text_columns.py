"""Which of a table's columns hold what its writers said."""

import re

import polars as pl

from voxpop.errors import VoxpopError
from voxpop.reading.columns import (
    USUAL_NAMES,
    Roles,
    as_text,
    assign_roles,
    column_named,
    find,
    is_reply,
    simplify,
    with_paths,
)
from voxpop.reading.layouts import Layout

_SURE_TEXTS = ("text", "reviewtext", "reviewbody", "reviewcontent", "posttext", "postbody", "postcontent", "selftext")
_CONTACT = re.compile(r"(?i)your (?:\w+ )?(?:name|address|e.?mail)\b|phone number|(?:address|mail|name|url|link|tags)$")
_PROSE = 3  # words in the mean value


def text_columns(frame: pl.DataFrame, name: str, layout: Layout, chosen: Roles, questions: dict[str, str]) -> list[str]:
    if "text" in chosen:
        parts = [chosen["text"]] if column_named(frame, chosen["text"]) else chosen["text"].split(",")
        return list(dict.fromkeys(assign_roles(frame, {"text": part.strip()}, name)["text"] for part in parts))
    if isinstance(layout.texts, str):
        # A survey's choices can be sentences too. Its own mark of a typed answer, where there is one, tells them apart.
        said = {column: questions.get(column, "") for column in frame.columns}
        typed = [c for c in said if ("_TEXT" in said[c] if "ImportId" in said[c] else re.search(layout.texts, c))]
        if found := [c for c in typed if _is_prose(frame[c]) and not _CONTACT.search(said[c])]:
            return found
    elif found := [column for text in layout.texts if (column := column_named(frame, text))]:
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


def with_text(frame: pl.DataFrame, texts: list[str], layout: Layout) -> tuple[pl.DataFrame, str]:
    """Several texts make one more column, with a blank line between them. One that repeats another counts once."""
    rules = {simplify(column): rule for column, rule in layout.replace.items()}
    if len(texts) == 1 and texts[0] in frame.columns and simplify(texts[0]) not in rules:
        if inside := _text_field(frame.schema[texts[0]]):
            return with_paths(frame, [path := f"{texts[0]}.{inside}"]), path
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


def unread_texts(frame: pl.DataFrame) -> list[str]:
    lists = (name for name, kind in frame.schema.items() if isinstance(kind, pl.List) and _text_field(kind.inner))
    return [f"The texts listed under {name!r} are not analysed; export them as rows of their own" for name in lists]
