"""The pictures: learning curves, and a t-SNE of training posts against test posts."""

from pathlib import Path

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from sklearn.manifold import TSNE

_DPI = 90


def draw_curves(runs: dict[str, dict], sizes: list[dict], path: Path) -> None:
    figure = Figure((10, 3.6), layout="constrained")
    by_epoch, by_rows = figure.subplots(1, 2, width_ratios=(3, 2))
    for name, run in runs.items():
        # Folds stop at different epochs, and a mean over fewer of them would jump.
        epochs = pl.DataFrame(run["epochs"]).filter(pl.len().over("epoch") == len(run["folds"]))
        means = epochs.group_by("epoch").agg(pl.mean("accuracy", "dev_accuracy")).sort("epoch")
        (line,) = by_epoch.plot(means["epoch"], means["dev_accuracy"], label=name)
        by_epoch.plot(means["epoch"], means["accuracy"], "--", color=line.get_color())
    by_epoch.set(xlabel="Epoch", ylabel="Accuracy", title="Training rows (dashed) and dev rows (solid)")
    by_epoch.xaxis.get_major_locator().set_params(integer=True)
    by_epoch.legend(frameon=False)

    points = pl.DataFrame(sizes)
    for column, name, style in (("accuracy", "Accuracy", "s:"), ("macro_f1", "Macro-F1", "o-")):
        by_rows.plot(points["training_rows"], points[column], style, color="black", label=name)
    by_rows.set(xlabel="Labelled mentions to learn from", title="Test folds")
    by_rows.legend(frameon=False)
    figure.savefig(path, dpi=_DPI)


def draw_maps(ways: dict[str, np.ndarray], tested: np.ndarray, path: Path) -> None:
    figure = Figure((10, 3.8), layout="constrained")
    for axes, (title, vectors) in zip(figure.subplots(1, len(ways)), ways.items(), strict=True):
        places = TSNE(random_state=0).fit_transform(vectors)
        axes.scatter(*places[~tested].T, s=10, label="Training posts")
        axes.scatter(*places[tested].T, s=14, marker="^", label="Test posts")
        axes.set(title=title, xticks=[], yticks=[])
    figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=2, frameon=False)
    figure.savefig(path, dpi=_DPI)
