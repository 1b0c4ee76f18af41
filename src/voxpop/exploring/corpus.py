"""The cleaned posts of a source."""

from collections.abc import Mapping

from voxpop.cleaning.documents import build_documents
from voxpop.labels import ANALYSED
from voxpop.reading.sources import Source, read
from voxpop.work.parts import Parts
from voxpop.work.workers import Workers


def cleaned_posts(source: Source, columns: Mapping[str, str] | None, pool: Workers) -> Parts:
    rows = read(source, {"rating": "none", "date": "none", **(columns or {})}, None)
    return build_documents(rows, pool, forum=True)[0].filter(status=ANALYSED)
