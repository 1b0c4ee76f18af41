"""JSON and JSON Lines, wherever in them the rows lie."""

import json
from collections.abc import Iterator, Mapping
from itertools import chain
from typing import Any

from voxpop.errors import VoxpopError
from voxpop.reading import columns, layouts
from voxpop.reading.containers import joined
from voxpop.reading.frames import DEEPEST, too_deep

Record = dict[str, Any]
_WRAPPED = ("reviews", "posts", "data", "items", "results", "records", "rows")  # names of a list of rows


def read_records(blocks: Iterator[str], name: str, chosen: Mapping[str, str]) -> Iterator[list[Record]]:
    """JSON Lines comes a block at a time. One JSON value cannot."""
    opening = [next(blocks)]
    for block in blocks:
        opening.append(block)
        if block.strip():
            break
    try:
        if not "".join(opening[1:]).strip() or not _is_json(opening[0].lstrip().partition("\n")[0]):
            values = _values(joined(chain(opening, blocks), "", name), name)
            yield _rows(values[0] if len(values) == 1 else values, name, chosen)
            return
        line = 1
        for block in chain(opening, blocks):
            yield _rows(_lines(block, name, line), name, chosen)
            line += block.count("\n")
    except RecursionError as error:
        raise too_deep(name) from error


def _is_json(line: str) -> bool:
    try:
        json.loads(line, strict=False)
    except ValueError:
        return False
    return True


def _rows(whole: Any, name: str, chosen: Mapping[str, str]) -> list[Record]:
    if isinstance(whole, list) and all(isinstance(value, str | None) for value in whole):
        return [{"text": value} for value in whole]
    if isinstance(whole, dict):
        whole = _from_pandas(whole, chosen) or whole
    if found := _rows_within(whole, chosen, name, 0):
        return found
    # No name is known, so the rows are the longest list of objects.
    lists = [*whole.values(), [whole]] if isinstance(whole, dict) else [whole]
    return max((each for each in lists if _is_rows(each)), key=len, default=[])


def _values(text: str, name: str) -> list[Any]:
    try:
        return [json.loads(text, strict=False)]
    except ValueError as error:
        if not str(error).startswith("Extra data"):
            raise _broken(getattr(error, "lineno", 1), name) from error
    return _lines(text, name, 1)


def _lines(text: str, name: str, first: int) -> list[Any]:
    values, decode = [], json.JSONDecoder(strict=False).decode
    for number, line in enumerate(text.split("\n" if "\n" in text else "\r"), first):
        if line.strip():
            try:
                values.append(decode(line))
            except ValueError as error:
                raise _broken(number, name) from error
            if isinstance(values[-1], str) != isinstance(values[0], str) or not isinstance(
                values[-1], dict | list | str
            ):
                raise _broken(number, name)
    return values


def _broken(line: int, name: str) -> VoxpopError:
    return VoxpopError(
        f"Line {line} of {name} is not valid JSON; give one list of objects, or one object on each line."
    )


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(each, dict) for each in value)


def _from_pandas(table: Record, chosen: Mapping[str, str]) -> list[Record]:
    """Its layouts `split` and `columns`, and plain lists by column."""
    names, data = table.get("columns"), table.get("data")
    if isinstance(names, list) and isinstance(data, list) and all(isinstance(row, list) for row in data):
        return [dict(zip(map(str, names), row, strict=False)) for row in data]
    if not layouts.names_a_text(table, chosen) or not all(isinstance(each, dict | list) for each in table.values()):
        return []
    rows: dict[str, Record] = {}
    for name, column in table.items():
        for key, value in column.items() if isinstance(column, dict) else enumerate(column):
            if isinstance(value, dict) and layouts.names_a_text([name], chosen):
                return []  # as in {"comments": [{...}]}
            rows.setdefault(str(key), {})[name] = value
    return list(rows.values()) if all(key.isdigit() for key in rows) or len(table) > 1 else []


def _rows_within(value: Any, chosen: Mapping[str, str], name: str, depth: int) -> list[Record]:
    """The objects that have a text, with their siblings. They keep the plain values of the objects around them."""
    if depth > DEEPEST:
        raise too_deep(name)
    if isinstance(value, list):
        objects = [each for each in value if isinstance(each, dict)]
        if any(_is_row(each, chosen) for each in objects):
            return [each if isinstance(each, dict) else {"text": each} for each in value]
        return [row for each in value for row in _rows_within(each, chosen, name, depth + 1)]
    if not isinstance(value, dict):
        return []
    if _has_text(value, chosen) and not _wraps_rows(value, chosen):
        return [value]
    stream = value.get("post_stream")
    if isinstance(stream, dict) and _is_rows(posts := stream.get("posts", [])):  # Discourse's other lists repeat these
        return [post | {"topic_title": value.get("title"), "posts_count": value.get("posts_count")} for post in posts]
    around = {f"parent.{key}": each for key, each in value.items() if not isinstance(each, dict | list)}
    inner = (_listed_texts(key, each) for key, each in value.items() if not columns.is_reply(key))
    return [row | around for each in inner for row in _rows_within(each, chosen, name, depth + 1)]


def _is_row(value: Record, chosen: Mapping[str, str]) -> bool:
    """One with a rating and no list of rows is a review, whatever it calls its text."""
    if _has_text(value, chosen):
        return not _wraps_rows(value, chosen)
    lists = (each for each in value.values() if _is_rows(each))
    rated = columns.find("rating", list(value), {}) is not None
    return rated and not any(_has_text(row, chosen) for each in lists for row in each)


def _wraps_rows(value: Record, chosen: Mapping[str, str]) -> bool:
    """Then a text of its own is a product's blurb, or an API's "Success"."""
    inner = (each for key, each in value.items() if key.lower() in _WRAPPED)
    lists = (part for each in inner for part in (each.values() if isinstance(each, dict) else [each]))
    return any(_has_text(row, chosen) for each in lists if isinstance(each, list) for row in each)


def _listed_texts(key: str, value: Any) -> Any:
    texts = key.lower() in ("reviews", "comments") and isinstance(value, list)
    return [{"text": each} if isinstance(each, str) else each for each in value] if texts else value


def _has_text(value: Any, chosen: Mapping[str, str]) -> bool:
    if not isinstance(value, dict):
        return False
    # A list under "comments" holds rows, and is no text. Nor is a count.
    plain = (key for key, each in value.items() if isinstance(each, str))
    return layouts.names_a_text(plain, chosen, by_layout=False) or layouts.layout_of(value) is not None
