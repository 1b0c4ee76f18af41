"""Make up for rare classes, within the training rows alone."""

import numpy as np
from numpy.typing import NDArray

from voxpop.compiled import Doubles


def balanced(labels: NDArray[np.int64], how: str, random: np.random.Generator) -> tuple[NDArray[np.int64], Doubles]:
    """The rows to train on, and a weight for each of `labels`, with a mean of 1."""
    rows, counts = np.arange(len(labels)), np.bincount(labels)
    if how == "weights":
        weights = counts[labels] ** -0.5  # full inverse frequency buys no macro-F1 for the accuracy that it costs
        return rows, weights / weights.mean()
    if how == "oversample":
        classes = [random.permutation(rows[labels == label]) for label in np.flatnonzero(counts)]
        rows = np.concatenate([np.resize(members, counts.max()) for members in classes])
    return rows, np.ones(len(labels))
