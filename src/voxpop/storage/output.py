"""Write output so that a failed or interrupted run damages nothing."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from polars.exceptions import PolarsError

from voxpop.errors import VoxpopError
from voxpop.storage import model
from voxpop.storage.manifest import is_manifest

MANIFEST, DOCUMENTS, OPINIONS = "run.json", "documents.parquet", "opinions.parquet"
SUMMARY, WORDS, CUES, REPORT = "summary.csv", "words.csv", "cues.csv", "report.html"
_MODEL_FILES = (f"{model.FOLDER}/{model.VALUES}", f"{model.FOLDER}/{model.ARRAYS}")
RESULT_FILES = (MANIFEST, DOCUMENTS, OPINIONS, SUMMARY, WORDS, CUES, REPORT, *_MODEL_FILES)


def check_result_folder(folder: Path) -> None:
    """Refuse a folder where saving would replace a file that voxpop did not write."""
    for place in (folder / model.FOLDER, folder, *folder.parents):
        if place.exists() and not place.is_dir():
            raise VoxpopError(f"{place} is a file, not a folder; choose another output folder.")
    if not is_manifest(folder / MANIFEST):
        for name in RESULT_FILES:
            if (folder / name).exists():
                raise VoxpopError(f"{folder / name} is not part of a voxpop result; move it, or choose another folder.")


@contextmanager
def staged(folder: Path) -> Iterator[Path]:
    """A scratch folder whose files move into `folder` only once all of them are whole."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".voxpop-", dir=folder) as scratch:
            yield Path(scratch)
            files = [path.relative_to(scratch) for path in Path(scratch).rglob("*") if path.is_file()]
            # The manifest goes first, so that the next run still knows the folder as its own.
            for name in sorted(files, key=lambda name: name.name != MANIFEST):
                (folder / name).parent.mkdir(exist_ok=True)
                (scratch / name).replace(folder / name)
    except (OSError, PolarsError) as error:
        reason = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise VoxpopError(f"voxpop cannot write to {folder} ({reason}); free it up or choose another place.") from error
