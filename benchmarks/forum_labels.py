"""Join the model-made labels in forum_labels.csv to the forums' text, as rows that `voxpop train` reads."""

import re
from pathlib import Path

import polars as pl
from common import FORUMS, parser

import voxpop

LABELS = Path(__file__).with_name("forum_labels.csv")


def labelled_rows(data: Path) -> pl.DataFrame:
    """Every post of a thread that has a label, with a row for each labelled mention."""
    labels, tables = pl.read_csv(LABELS, infer_schema_length=None), []
    for forum, name in FORUMS.items():
        posts = voxpop.analyze(data / f"{name}.jsonl.gz", targets="supplements", model="lexicon").documents
        posts = posts.select("id", "thread_id", "parent_id", "position", "text")
        rows = posts.join(labels.filter(forum=forum), on="id", how="left", maintain_order="left")
        rows = rows.filter(pl.col("general").is_not_null().any().over("thread_id"))
        spans = [
            list(re.finditer(re.escape(name), text, re.IGNORECASE))[occurrence - 1].span() if name else (None, None)
            for text, name, occurrence in rows.select("text", "name", "occurrence").iter_rows()
        ]
        rows = rows.hstack(pl.DataFrame(spans, {"start": pl.Int64, "end": pl.Int64}, orient="row"))
        tables.append(rows.with_columns((f"{forum}:" + pl.col("id", "thread_id", "parent_id")).name.keep()))
    return pl.concat(tables).drop("forum", "name", "occurrence")


if __name__ == "__main__":
    arguments = parser(__doc__)
    arguments.add_argument("out", type=Path, help="the JSON Lines file to write")
    options = arguments.parse_args()
    labelled_rows(options.data).write_ndjson(options.out)
