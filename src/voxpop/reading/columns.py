"""Which of the user's columns plays which role."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

import polars as pl

from voxpop.errors import VoxpopError

# For each role, its usual names, the most telling first. Case, spaces and punctuation do not matter.
USUAL_NAMES = {
    "text": "text review_text review_body review_content review body content comment comments feedback message"
    " post_text post_body post_content selftext pagetext post",
    "title": "title review_title review_headline headline summary subject post_title post_subject",
    "id": "id review_id doc_id comment_id post_id message_id",
    "rating": "rating stars star_rating review_rating review_stars overall overall_rating review_score",
    "item": "item product product_name product_id asin business business_id hotel hotel_name restaurant",
    "date": "date review_date created_at created timestamp time created_utc post_date post_time dateline",
    "author": "author author_id user_id reviewer_id user username reviewer reviewer_name poster_id",
    "thread_id": "thread_id topic_id link_id conversation_id submission_id thread post_id",
    "parent_id": "parent_id reply_to in_reply_to parent_post_id",
    "position": "position post_number",
}
NO_COLUMN = "none"

Roles = dict[str, str]


class NoText(VoxpopError):
    """A table that a folder may hold beside the export."""


def has_threads(roles: Roles) -> bool:
    return "thread_id" in roles or "parent_id" in roles


@lru_cache(maxsize=4096)
def simplify(name: str) -> str:
    return re.sub(r"[\W_]", "", name).casefold()


def is_reply(name: str) -> bool:
    """Whether a name is that of a business's answer to a review."""
    whose = "owner|manage|business|company|developer|seller|host|hotel|property|partner"
    return bool(re.search(rf"(?i)(?:{whose}).{{0,6}}(?:repl|respon|answer)|(?<!\w\s)reply|respon\w+.(?:from|by)", name))


def find(role: str, columns: Sequence[str], chosen: Mapping[str, str]) -> str | None:
    if chosen.get(role) in columns:
        return chosen[role]
    simple = {simplify(column): column for column in reversed(columns)}
    names = map(simplify, [chosen[role]] if role in chosen else USUAL_NAMES[role].split())
    return next((simple[name] for name in names if name in simple), None)


def assign_roles(frame: pl.DataFrame, chosen: Mapping[str, str], source: str) -> Roles:
    """`chosen` overrides the usual names; the value "none" leaves a role empty."""
    if unknown := set(chosen) - set(USUAL_NAMES):
        raise VoxpopError(f"There is no column role {min(unknown)!r}; choose from {', '.join(USUAL_NAMES)}.")
    roles: Roles = {}
    # An `author` that is an object, for one, has no role unless it is asked for.
    plain = [name for name, kind in frame.schema.items() if not kind.is_nested()]
    for role in sorted(USUAL_NAMES, key=lambda role: role not in chosen):
        columns = frame.columns if role in chosen or role == "text" else plain
        if column := find(role, [column for column in columns if column not in roles.values()], chosen):
            roles[role] = column
        elif role == "text" or chosen.get(role, NO_COLUMN) != NO_COLUMN:
            missing = f"column {chosen[role]!r}" if role in chosen else "text column"
            found = ", ".join(repr(column[:40]) for column in frame.columns[:30])
            raise NoText(f"{source} has no {missing}, so name one of {found} with --{role}-column.")
    return roles


def as_text(own: pl.DataFrame, column: str | None) -> pl.Series:
    if column is None:
        return pl.repeat(None, len(own), dtype=pl.String, eager=True)
    values = own[column]
    if values.dtype.is_nested():
        raise VoxpopError(f"The column {column!r} holds lists or objects, not single values; flatten or rename it.")
    if values.dtype.is_float():  # pandas turns whole numbers into floats when one is missing
        return values.fill_nan(None).cast(pl.String).str.strip_suffix(".0")
    return values.cast(pl.String)


def column_named(frame: pl.DataFrame, name: str) -> str | None:
    return find("text", frame.columns, {"text": name})


def with_paths(frame: pl.DataFrame, paths: list[str]) -> pl.DataFrame:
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
