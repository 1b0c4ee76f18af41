"""Labels as the rows that `train` reads, and back."""

import json
import os
from pathlib import Path
from typing import Any

import polars as pl

from voxpop.errors import VoxpopError
from voxpop.labelling.items import in_present_names, posts_of, threads_with
from voxpop.labelling.majority import majority
from voxpop.labels import SENTIMENTS
from voxpop.learning.rows import read_examples
from voxpop.reading.columns import as_text, simplify
from voxpop.reading.sources import Source, tables
from voxpop.result import Result, load
from voxpop.storage.labels import ANSWERS, IMPORTED, LABELS, SHARES, Label, Store, digest, item_name, labeller_name

_OWN = ("labeller", "share", *ANSWERS)  # of each label in a row's list of `labels`


def export_labels(folder: str | os.PathLike[str]) -> pl.DataFrame:
    """A row for each item, with the majority's answers and everyone's own `labels`, among the posts of its thread."""
    return as_rows(load(folder), Path(folder))


def as_rows(result: Result, folder: Path) -> pl.DataFrame:
    if result.labels.is_empty():
        raise VoxpopError(f"{folder} has no labels; add some with: voxpop label {folder}")
    labels = in_present_names(result.labels, result.model.renamed)
    items = majority(labels).join(labels.group_by("item").agg(labels=pl.struct(_OWN)), "item", maintain_order="left")
    posts = posts_of(result.documents, result.run.columns)
    first_copies = posts.filter("readable").unique("text", keep="first").select("text", "doc_id")
    items = items.join(first_copies, "text", "left", maintain_order="left")

    posts, place = threads_with(posts, items), pl.col("place")
    posts = posts.select(
        "doc_id",
        "text",
        id=pl.format("{}-{}", "thread", place),
        thread_id=pl.col("thread").cast(pl.String),
        parent_id=pl.when(pl.col("follows") >= 0).then(pl.format("{}-{}", "thread", "follows")),
        position=place,
    )
    placed = posts.join(items.drop("text"), "doc_id", "left", maintain_order="left_right")
    # A text that the present result lacks has no thread, and keeps its labels.
    return pl.concat([placed, items.filter(pl.col("doc_id").is_null())], how="diagonal").drop("item")


def import_labels(folder: str | os.PathLike[str], source: Source, *, name: str = IMPORTED) -> int:
    """Add the labels of `source`, under `name` where they have no `labeller`. Returns how many changed the store."""
    held = {_content(row) for row in load(folder).labels.iter_rows(named=True)}
    rows = [row for row in read_labels(source, name).iter_rows(named=True) if _content(row) not in held]
    fields = Label._fields[1:]
    return Store(Path(folder)).add(Label(os.urandom(16).hex(), *(row[field] for field in fields)) for row in rows)


def _content(row: dict[str, Any]) -> str:
    return json.dumps([row[key] for key in ("item", "labeller", *ANSWERS)])


def read_labels(source: Source, name: str | None) -> pl.DataFrame:
    """As `Store.labels` gives them. Without a `name`, each label must have its `labeller`."""
    labels = pl.concat(_labels_in(table.frame, table.name, name) for table in tables(source, {}))
    if labels.is_empty():
        raise VoxpopError("No row has a label; add a column named sentiment, general, relevant or aspects.")
    return labels.unique(["item", "labeller"], keep="last", maintain_order=True)


def _labels_in(frame: pl.DataFrame, title: str, name: str | None) -> pl.DataFrame:
    frame = frame.rename({column: simplify(column) for column in frame.columns if simplify(column) in _OWN})
    if isinstance(listed := frame.schema.get("labels"), pl.List) and isinstance(listed.inner, pl.Struct):
        frame = frame.drop(_OWN, strict=False).explode("labels").unnest("labels")
    examples = read_examples(frame, labels=True, title=title)
    people = (as_text(frame, column if column in frame.columns else None) for column in ("labeller", "share"))
    aspects = frame["aspects"] if "aspects" in frame.columns else [None] * len(frame)
    rows = []
    for row, labeller, share, named in zip(examples.rows.iter_rows(named=True), *people, aspects, strict=True):
        named = named.split(" + ") if isinstance(named, str) else named if isinstance(named, pl.Series) else ()
        answers = {
            "aspects": sorted({str(aspect).strip() for aspect in named if aspect}) or None,
            **{key: None if row[key] is None else SENTIMENTS[row[key]] for key in ("sentiment", "general")},
            "relevant": None if row["relevant"] is None else bool(row["relevant"]),
        }
        if share in SHARES or any(answer is not None for answer in answers.values()):
            if not (labeller or name):
                raise VoxpopError(f"{title} does not say who gave each label; add a column named labeller.")
            text, place = examples.posts[row["post"]], {key: row[key] for key in ("start", "end", "target")}
            whose = {"labeller": labeller_name(labeller or name), "share": share if share in SHARES else IMPORTED}
            rows.append({"item": item_name(digest(text), **place), "text": text, **whose, **place, **answers})
    return pl.DataFrame(rows, LABELS)
