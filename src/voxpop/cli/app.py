"""The commands. Each imports its work when it runs, so that `--help` is instant."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from voxpop.errors import VoxpopError

SAMPLE = Path(__file__).parents[1] / "sample" / "hotel_reviews.csv"

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _column(role: str) -> typer.models.OptionInfo:
    option: typer.models.OptionInfo = typer.Option(metavar="NAME", help=f"The column with the {role}.")
    return option


Workers = Annotated[
    int | None, typer.Option(metavar="N", help="Threads to use; the result is the same. [default: cores, up to 8]")
]


@app.callback(invoke_without_command=True)
def voxpop(
    context: typer.Context, version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False
) -> None:
    """What people say, about what: aspects, sentiment and quotes from a file of reviews."""
    if version:
        from importlib.metadata import version as installed

        typer.echo(f"voxpop {installed('voxpop')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        typer.echo(context.get_help())


@app.command()
def analyze(
    out: Annotated[Path, typer.Option("--out", "-o", metavar="OUT", help="The folder for the report and tables.")],
    inputs: Annotated[
        list[Path] | None, typer.Argument(metavar="INPUT", help="CSV, JSON Lines or Parquet, plain or compressed.")
    ] = None,
    sample: Annotated[bool, typer.Option("--sample", help="Analyse the bundled, model-written hotel reviews.")] = False,
    aspects: Annotated[
        int | None, typer.Option(metavar="N", help="How many aspects to find. [default: up to 10]")
    ] = None,
    model: Annotated[str, typer.Option(metavar="NAME|PATH", help="discourse, sentasp or a saved model.")] = "discourse",
    preset: Annotated[str | None, typer.Option(metavar="NAME", help="The model's settings: default or thesis.")] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The same seed gives the same result.")] = 0,
    workers: Workers = None,
    text_column: Annotated[str | None, _column("review's text")] = None,
    title_column: Annotated[str | None, _column("title, or none")] = None,
    id_column: Annotated[str | None, _column("review's id, or none")] = None,
    rating_column: Annotated[str | None, _column("stars, or none")] = None,
    item_column: Annotated[str | None, _column("thing reviewed, or none")] = None,
    date_column: Annotated[str | None, _column("date, or none")] = None,
    author_column: Annotated[str | None, _column("author, or none")] = None,
    rating_scale: Annotated[
        int | None, typer.Option(metavar="TOP", help="The highest rating. [default: 5 or 10]")
    ] = None,
) -> None:
    """Find the aspects that reviews discuss, the sentiment toward each, and the quotes."""
    if bool(inputs) == sample:
        raise VoxpopError("Give either a file of reviews or --sample, as in: voxpop analyze reviews.csv -o out")
    from voxpop import pipeline
    from voxpop.cli import terminal
    from voxpop.storage import output

    paths = inputs or [SAMPLE]
    output.check_result_folder(out)
    _protect_inputs(paths, [out / name for name in output.RESULT_FILES])
    named = {
        "text": text_column,
        "title": title_column,
        "id": id_column,
        "rating": rating_column,
        "item": item_column,
        "date": date_column,
        "author": author_column,
    }
    with terminal.progress_bars() as progress:
        result = pipeline.analyze(
            paths,
            aspects=aspects,
            model=model,
            preset=preset,
            columns={role: column for role, column in named.items() if column is not None},
            rating_scale=rating_scale,
            seed=seed,
            workers=workers,
            progress=progress,
        )
        progress("Writing", 0, 1)
        result.save(out)
    terminal.show_summary(result, out / output.REPORT)


@app.command()
def segment(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Rows with a text column, in any format that analyze reads.")
    ],
    out: Annotated[Path, typer.Option("--out", "-o", metavar="OUT.jsonl", help="The same rows, with their segments.")],
    text_column: Annotated[str | None, _column("text")] = None,
) -> None:
    """Cut texts into clauses: add to each row a list of [start, end] offsets."""
    import json

    from voxpop import pipeline
    from voxpop.reading.files import read_rows
    from voxpop.storage.output import staged

    _protect_inputs([file], [out])
    rows, column = read_rows(file, {"text": text_column} if text_column else {})
    segments = pipeline.segment(text if isinstance(text := row.get(column), str) else "" for row in rows)
    with staged(out.parent) as scratch, (scratch / out.name).open("w", encoding="utf-8") as lines:
        for row, spans in zip(rows, segments, strict=True):
            lines.write(json.dumps({**row, "segments": spans}, default=str) + "\n")
    typer.echo(f"Wrote {sum(map(len, segments)):,} segments of {len(rows):,} rows to {out}")


def _protect_inputs(inputs: list[Path], outputs: list[Path]) -> None:
    for output in outputs:
        if output.is_dir():
            raise VoxpopError(f"{output} is a folder where a file must go; choose another place with -o.")
        if output.exists() and any(path.exists() and path.samefile(output) for path in inputs):
            raise VoxpopError(f"The output would replace the input {output}; choose another place with -o.")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # an aspect's name may not fit the terminal's encoding
    try:
        sys.exit(app(prog_name="voxpop", standalone_mode=False))
    except VoxpopError as error:
        typer.echo(f"Error: {error}", err=True)
        sys.exit(1)
    except typer.TyperException as error:
        typer.echo(f"Error: {error.format_message().rstrip('.')} (--help lists the options).", err=True)
        sys.exit(2)
