"""The cleaned posts of a source."""

from collections.abc import Mapping

import polars as pl

from voxpop.cleaning.documents import build_documents
from voxpop.labels import ANALYSED
from voxpop.reading.sources import Source, read


def cleaned_posts(source: Source, columns: Mapping[str, str] | None) -> pl.DataFrame:
    rows = read(source, {"rating": "none", "date": "none", **(columns or {})}, None)
    return build_documents(rows, forum=True)[0].filter(status=ANALYSED)
