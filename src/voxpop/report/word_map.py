"""The page that `voxpop embed` writes: a map of words, and their neighbours."""

import polars as pl

from voxpop.report.templates import fill

_WIDTH, _HEIGHT, _MARGIN = 1100, 800, 60
_LETTER, _LINE = 6.5, 12  # roughly, in the map's units


def render_map(points: pl.DataFrame, neighbours: pl.DataFrame) -> str:
    def scaled(name: str, size: int) -> pl.Expr:
        place = pl.col(name)
        return (
            _MARGIN + ((place - place.min()) / (place.max() - place.min())).fill_nan(0.5) * (size - 2 * _MARGIN)
        ).round(1)

    rows = points.with_columns(x=scaled("x", _WIDTH - _MARGIN), y=scaled("y", _HEIGHT)).to_dicts()
    taken: list[tuple[float, float, float]] = []
    for row in rows:  # main words come first; a label that would cover another is left to the dot's tooltip
        left, right = row["x"], row["x"] + _LETTER * (len(row["word"]) + 2)
        row["labelled"] = row["main"] or not any(
            a < right and left < b and abs(y - row["y"]) < _LINE for a, b, y in taken
        )
        if row["labelled"]:
            taken.append((left, right, row["y"]))
    near = neighbours.group_by("word", maintain_order=True).agg("neighbour").rows()
    return fill("map.html", points=rows[::-1], neighbours=near, width=_WIDTH, height=_HEIGHT)
