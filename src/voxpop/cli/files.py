"""What the commands do with the files that they are given."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from voxpop.errors import VoxpopError


def protect_inputs(inputs: Iterable[str | Path | None], outputs: Iterable[Path]) -> None:
    existing = [Path(path) for path in inputs if path and os.path.exists(path)]  # noqa: PTH110  may be no valid Path
    for output in outputs:
        if output.is_dir():
            raise VoxpopError(f"{output} is a folder where a file must go; choose another place with -o.")
        if output.exists() and any(path.samefile(output) for path in existing):
            raise VoxpopError(f"The output would replace the input {output}; choose another place with -o.")


def protect_folder(inputs: Iterable[str | Path | None], folder: Path, files: tuple[str, ...]) -> None:
    """Refuse, before any work, a folder where `files` would replace an input or another's file."""
    from voxpop.storage.output import check_folder

    check_folder(folder, files)
    protect_inputs(inputs, [folder / name for name in files])


def write_json_lines(rows: Iterable[dict[str, Any]], path: Path, indent: int | None = None) -> None:
    from voxpop.storage.output import staged

    with staged(path.parent) as scratch, (scratch / path.name).open("w", encoding="utf-8") as lines:
        lines.writelines(json.dumps(row, default=str, indent=indent) + "\n" for row in rows)
