"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, models


def column(role: str) -> models.OptionInfo:
    option: models.OptionInfo = Option(metavar="NAME", help=f"The column with the {role}.")
    return option


def named_columns(**columns: str | None) -> dict[str, str]:
    return {role: name for role, name in columns.items() if name is not None}


INPUT_HELP = (
    "CSV, Excel, JSON, Parquet, XML or text files, compressed or not; a folder or zip of them; or - for a pipe."
)
Inputs = Annotated[list[Path], Argument(metavar="INPUT", help=INPUT_HELP)]
TextColumn = Annotated[str | None, column("text, or several between commas")]
Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same result.")]
Workers = Annotated[
    int | None, Option(metavar="N", help="Threads to use; the result is the same. [default: cores, up to 8]")
]
Preset = Annotated[str | None, Option(metavar="NAME", help="The model's settings: default or thesis.")]
Lexicon = Annotated[Path | None, Option(metavar="FILE", help="Words and their polarities, for the lexicon models.")]
About = Annotated[str | None, Option(metavar="TOPIC", help="Also judge whether each mention relates to this topic.")]
Targets = Annotated[
    str | None, Option(metavar="NAMES|FILE", help="Names such as zinc,melatonin, a file of them, or supplements.")
]
By = Annotated[list[str] | None, Option(metavar="COLUMN", help="Also compare the groups in this column of the input.")]
Excel = Annotated[bool, Option("--excel", help="Also write the tables as report.xlsx.")]
