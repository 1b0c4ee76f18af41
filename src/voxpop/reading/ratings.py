"""Ratings as people write them, on one scale of 1 to 5 stars."""

import math
import re

import polars as pl

from voxpop.errors import VoxpopError

_NUMBER = r"\d+(?:[.,]\d+)?(?:e[+-]?\d\d?)?"
_RATING = re.compile(rf"(?:rated )?({_NUMBER})(?:\s*(?:/|out of|of)\s*({_NUMBER}))?\s*(?:stars?|bubbles?|[★*])?")
_SPELLED = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_MISSING = {
    "",
    "-",
    "–",
    "?",
    "n/a",
    "#n/a",
    "na",
    "nan",
    "null",
    "none",
    "star_rating_unspecified",
    "unrated",
    "not rated",
    "no rating",
}
_BUBBLES = set(range(10, 55, 5))  # TripAdvisor's pages count in tenths
_TEN_POINT_SHARE = 0.1  # fewer ratings above 5 than this are more likely slips than a longer scale


def to_stars(ratings: pl.Series, scale: int | None, source: str) -> tuple[pl.Series, int]:
    """The stars, null where there are none, and the top of the scale that was used. A rating of 0 means none."""
    written = ratings.cast(pl.String)

    def refuse(value: str, problem: str) -> VoxpopError:
        row = (written == value).arg_true()[0] + 1
        return VoxpopError(f"Row {row} of {source} has the {ratings.name} {value[:40]!r}, {problem}.")

    parsed = {value: _parse(value) for value in written.drop_nulls().unique(maintain_order=True)}
    for value, rating in parsed.items():
        if rating is None:
            raise refuse(value, "which is not a rating; correct it, or pass --rating-column none")
    known = {value: rating for value, rating in parsed.items() if rating and rating[0] > 0}
    if scale is None:
        above_five = written.is_in([value for value, (number, _) in known.items() if number > 5]).sum()
        scale = 10 if int(above_five) > _TEN_POINT_SHARE * int(written.is_in(list(known)).sum()) else 5
        if (numbers := {number for number, _ in known.values()}) - {10} and numbers <= _BUBBLES:
            scale = 50
        if {rating[0] for rating in parsed.values() if rating and not math.isnan(rating[0])} == {0, 1}:
            raise refuse(next(iter(known)), "and the column holds only 0 and 1; recode them as 1 and 5 stars")
    stars = {}
    for value, (number, stated) in known.items():
        top = stated or scale
        if number > top:
            raise refuse(value, f"which is past a scale of {top:g}; correct it, or give the top with --rating-scale")
        stars[value] = max(1.0, 1 + 4 * (number - 1) / max(top - 1, 1) if top < 5 else 5 * number / top)
    return written.replace_strict(stars, default=None, return_dtype=pl.Float64).cast(pl.Float64), scale


def _parse(value: str) -> tuple[float, float | None] | None:
    """The number (NaN if left blank) and the top of its scale if it states one, or None for what is no rating."""
    text = " ".join(_SPELLED.get(word, word) for word in value.lower().replace("\ufe0f", "").split())
    if text in _MISSING or re.fullmatch(r"#[a-z/0]+[!?]", text):  # or a spreadsheet's error
        return math.nan, None
    if match := re.fullmatch(r"(?:ui_bubble_rating )?bubble_([1-5][05])", text):
        return int(match[1]) / 10, 5
    if re.fullmatch("[★⭐*]+☆*", text):
        return len(text.rstrip("☆")), None
    if match := _RATING.fullmatch(text):
        number, top = (float(part.replace(",", ".")) if part else None for part in match.groups())
        return number or 0, top
    return None
