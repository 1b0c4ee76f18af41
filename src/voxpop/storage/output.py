"""Write output so that a failed or interrupted run damages nothing."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import polars as pl
from polars.exceptions import PolarsError

from voxpop.errors import VoxpopError
from voxpop.storage.manifest import is_manifest

# The files of each kind of folder, its manifest first
MODEL_FILES = VALUES, ARRAYS = "model.json", "parameters.safetensors"
MANIFEST, DOCUMENTS, OPINIONS, MODEL = "run.json", "documents.parquet", "opinions.parquet", "model"
SUMMARY, WORDS, CUES, REPORT = "summary.csv", "words.csv", "cues.csv", "report.html"
UNCORRECTED, WORKBOOK = "opinions.uncorrected.parquet", "report.xlsx"  # only some results have these
RESULT_FILES = (
    MANIFEST,
    DOCUMENTS,
    OPINIONS,
    UNCORRECTED,
    SUMMARY,
    WORDS,
    CUES,
    REPORT,
    *(f"{MODEL}/{n}" for n in MODEL_FILES),
)
EMBEDDINGS, VECTORS, PARAGRAPHS = "embeddings.json", "vectors.safetensors", "paragraphs.parquet"
NEIGHBOURS, MAP = "neighbours.csv", "map.html"
EMBEDDING_FILES = (EMBEDDINGS, VECTORS, PARAGRAPHS, NEIGHBOURS, MAP)
MENTIONS_FILES = ("mentions.json", "counts.csv", "synonym_counts.csv", "suggestions.csv")
AGREEMENT_FILES = ("agreement.json", "alpha.csv", "pairs.csv", "confusion.csv", "disputed.csv", "majority.csv")

_FORMULA = r"'*[=+\-@\t\r]"  # a cell that a spreadsheet would run, or that only looks defused


def check_folder(folder: Path, files: tuple[str, ...]) -> None:
    """Refuse a folder where saving would replace a file that voxpop did not write."""
    for place in (*{(folder / name).parent for name in files}, *folder.parents):
        if place.exists() and not place.is_dir():
            raise VoxpopError(f"{place} is a file, not a folder; choose another output folder.")
    if not is_manifest(folder / files[0]):
        for name in files:
            if (folder / name).exists():
                raise VoxpopError(f"{folder / name} is not part of a voxpop result; move it, or choose another folder.")


def result_folder(source: object) -> Path | None:
    """The folder, if `source` is one path, and that is a result's."""
    path = (
        source[0] if isinstance(source, list | tuple) and len(source) == 1 and isinstance(source[0], Path) else source
    )
    return Path(path) if isinstance(path, str | os.PathLike) and is_manifest(Path(path, MANIFEST)) else None


def write_csv(table: pl.DataFrame, path: Path) -> None:
    """An apostrophe keeps a name such as "@home" from becoming a formula in a spreadsheet."""
    table.with_columns(pl.col(pl.String).str.replace(f"^({_FORMULA})", "'$1")).write_csv(path)


def read_csv(path: Path, types: dict[str, type[pl.DataType]]) -> pl.DataFrame:
    table = pl.read_csv(path, schema_overrides=types, glob=False)
    return table.with_columns(pl.col(pl.String).str.replace(f"^'({_FORMULA})", "$1"))


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` only once all of them are whole."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".voxpop-", dir=folder) as scratch:
            yield Path(scratch)
            files = [path.relative_to(scratch) for path in Path(scratch).rglob("*") if path.is_file()]
            # The manifest goes first, so that the next run still knows the folder as its own.
            for name in sorted(files, key=lambda name: (len(name.parts), name.suffix != ".json")):
                (folder / name).parent.mkdir(exist_ok=True)
                (scratch / name).replace(folder / name)
    except (OSError, PolarsError) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise VoxpopError(f"voxpop cannot write to {folder} ({reason}); free it up or choose another place.") from error
