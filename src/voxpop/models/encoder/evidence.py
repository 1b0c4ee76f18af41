"""What the encoder says of each segment, and of each aspect's name."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np

from voxpop.compiled import Floats, Ints
from voxpop.models.arrays import unit_rows
from voxpop.models.encoder import channels
from voxpop.models.encoder.running import Encoder
from voxpop.models.encoder.stretches import Pieces, cuts
from voxpop.segmenting.segmenter import Segments

_ITEM = re.compile(r"\b(?!and\b)\w(?:(?!\band\b)[^,&])*")  # of a list


class Evidence(NamedTuple):
    """Of each span."""

    sentiments: Floats  # logits
    other: Floats  # the logit of having no aspect
    vectors: Floats  # of length 1

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Items(NamedTuple):
    """The parts of segments that list things, as "clean and quiet" does."""

    segments: Ints
    evidence: Evidence


def of_segments(encoder: Encoder, texts: list[str], segments: Segments) -> tuple[Evidence, Items]:
    whole = np.column_stack([segments.texts, segments.starts, segments.ends, np.arange(len(segments))])
    listed = [
        (text, *span, segment)
        for text, start, end, segment in whole.tolist()
        if len(spans := [item.span() for item in _ITEM.finditer(texts[text], start, end)]) > 1
        for span in spans
    ]
    items = np.array(listed, np.int32).reshape(-1, 4)
    means = [_Means(spans, len(texts), encoder.width) for spans in (whole, items)]
    for text, pieces in enumerate(encoder.speller.spell(texts)):
        firsts, _ = (each.begin(text, pieces) for each in means)
        for low, high in pairwise(cuts(pieces, texts[text], firsts) if len(firsts) else ()):
            values = encoder.read(encoder.speller.stretch(pieces.ids[low:high]))[1:-1]
            for each in means:
                each.add(values, low)
    return means[0].evidence(), Items(items[:, 3], means[1].evidence())


class _Means:
    """The weighted mean of the tokens of each span. Spans are in order, and may cross from one stretch to the next."""

    def __init__(self, spans: np.ndarray, texts: int, width: int) -> None:
        self._spans, self._bounds = spans, spans[:, 0].searchsorted(np.arange(texts + 1))
        self._sums, self._weights = np.zeros((len(spans), width), np.float32), np.zeros(len(spans), np.float32)

    def begin(self, text: int, pieces: Pieces) -> np.ndarray:
        """Returns the first token of each of the text's spans."""
        self._offset = self._bounds[text]
        own = self._spans[self._offset : self._bounds[text + 1]]
        self._firsts, self._ends = pieces.ends.searchsorted(own[:, 1], "right"), pieces.starts.searchsorted(own[:, 2])
        return self._firsts

    def add(self, values: Floats, low: int) -> None:
        first, end = self._ends.searchsorted(low, "right"), self._firsts.searchsorted(low + len(values))
        places, rows = np.arange(low, low + len(values)), slice(self._offset + first, self._offset + end)
        weights = ((self._firsts[first:end, None] <= places) & (places < self._ends[first:end, None])) * _focus(values)
        self._sums[rows] += weights @ values
        self._weights[rows] += weights.sum(1)

    def evidence(self) -> Evidence:
        means = (self._sums / np.maximum(self._weights, 1e-30)[:, None]).astype(np.float32, copy=False)
        return Evidence(
            means[:, channels.SEGMENT].copy(), means[:, channels.OTHER].copy(), unit_rows(means[:, channels.VECTOR])
        )


def of_name(encoder: Encoder, name: str) -> Floats:
    values = encoder.read(encoder.speller.stretch(encoder.speller.openings([name])[0]))[1:-1]
    return unit_rows(_focus(values) @ values[:, channels.VECTOR])


def _focus(values: Floats) -> Floats:
    weights: Floats = np.exp(values[:, channels.FOCUS].clip(-40, 40))
    return weights
