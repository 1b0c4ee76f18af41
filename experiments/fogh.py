"""Fogh and Nesgaard's experiments, on model-labelled forum mentions. docs/theses/fogh-nesgaard.md has the results."""

import argparse
from pathlib import Path
from statistics import stdev

import fogh_overlap
import polars as pl
from fogh_pictures import draw_curves, draw_maps
from fogh_runs import FOLDS, Runs

from voxpop.models.fogh.settings import LEXICONS, LSTMS, PARAGRAPH_MODELS

MPQA = "lexicons/mpqa/subjclueslen1-HLTEMNLP05.tff"
UNSEEN = "protein powder"  # the commonest target; the thesis's calcium has too few mentions here
SHORT = 10  # epochs at most, in the parts that would otherwise double the time


def show(name: str, run: dict) -> None:
    line = f"{name:44} {run['accuracy']:.1f} / {run['macro_f1']:.1f}"
    if len(folds := [fold["macro_f1"] for fold in run["folds"]]) > 1:
        line += f" ± {stdev(folds):.1f}   folds: {' '.join(f'{f1:.1f}' for f1 in folds)}"
    print(f"{line}   recall: {' '.join(format(each['recall'], '.0f') for each in run['classes'])}", flush=True)


def show_largest_class(run: dict) -> None:
    share = max(each["rows"] for each in run["classes"]) / run["rows"]
    print(f"{run['rows']} rows, of which the largest class has {share:.1%}", flush=True)


def td_lstm(runs: Runs) -> dict:
    """The run that the settings are compared with. It carries the learning curve, to be trained only once."""
    return runs.folded("td-lstm", curve=True)


def sentiment(runs: Runs) -> None:
    show_largest_class(runs.folded("lexicon"))
    for model in LEXICONS:
        show(model, runs.folded(model))
        show(f"{model}, whole post", runs.folded(model, preset="thesis"))
    show("lexicon, whole post, MPQA", runs.folded("lexicon", preset="thesis", lexicon=runs.data / MPQA))
    for model in (*PARAGRAPH_MODELS, *LSTMS):
        show(model, td_lstm(runs) if model == "td-lstm" else runs.folded(model))
    show("default, as shipped", runs.evaluate("default"))


def relatedness(runs: Runs) -> None:
    show_largest_class(runs.folded("pv-mlp", label="relevant"))
    show("pv-mlp", runs.folded("pv-mlp", label="relevant"))
    for model in ("lstm", "td-lstm", "flow-lstm", "split-lstm"):
        show(model, runs.folded(model, label="relevant", epochs=SHORT))


def unseen(runs: Runs) -> None:
    show_largest_class(runs.evaluate("lexicon", unseen_target=UNSEEN))
    for model in (*LEXICONS, "pv-mlp"):
        show(model, runs.evaluate(model, unseen_target=UNSEEN))
    for model in LSTMS:
        show(model, runs.evaluate(model, unseen_target=UNSEEN, epochs=SHORT))
    show("default, as shipped", runs.evaluate("default", only_target=UNSEEN))


def sizes(runs: Runs) -> None:
    for dimensions in (100, 200, 300):
        run = runs.folded("td-lstm", vectors=runs.vectors(dimensions), epochs=SHORT)
        show(f"td-lstm, {dimensions} dimensions", run)


def preset(runs: Runs) -> None:
    # Left alone, the preset would learn vectors from the training threads; the thesis used whole forums.
    run = runs.evaluate("split-lstm", unseen_target=UNSEEN, preset="thesis", vectors=runs.vectors(200))
    show("split-lstm, preset thesis, unseen target", run)


def merges(runs: Runs) -> None:
    show("td-lstm, concat", td_lstm(runs))
    for merge in ("sum", "mean"):
        show(f"td-lstm, {merge}", runs.folded("td-lstm", merge=merge))


def dropout(runs: Runs) -> None:
    show("td-lstm, dropout 0.4 and 0.25", td_lstm(runs))
    show("td-lstm, no dropout", runs.folded("td-lstm", dropout=0, recurrent_dropout=0))


def balance(runs: Runs) -> None:
    show("td-lstm, balance weights", td_lstm(runs))
    for how in ("oversample", "none"):
        show(f"td-lstm, balance {how}", runs.folded("td-lstm", balance=how))


def curves(runs: Runs) -> None:
    lines = {
        "td-lstm": td_lstm(runs),
        "no dropout": runs.folded("td-lstm", dropout=0, recurrent_dropout=0),
        "oversampled": runs.folded("td-lstm", balance="oversample"),
    }
    points = td_lstm(runs)["sizes"]
    for point in points:
        print("td-lstm, {training_rows} rows: {accuracy:.1f} / {macro_f1:.1f}".format(**point))
    draw_curves(lines, points, runs.out / "fogh-curves.png")


def tsne(runs: Runs) -> None:
    if not (kept := runs.out / "paragraphs.parquet").exists():
        fogh_overlap.paragraph_vectors(runs.rows, FOLDS).write_parquet(kept)
    posts = pl.read_parquet(kept)
    print(f"{len(posts)} posts, of which {posts['tested'].mean():.0%} are test posts")
    ways = fogh_overlap.both_ways(posts)
    for name, vectors in ways.items():
        print(f"{name}: {fogh_overlap.tested_neighbours(posts, vectors):.0%} of their neighbours are too")
    draw_maps(ways, posts["tested"].to_numpy(), runs.out / "fogh-tsne.png")


PARTS = {
    part.__name__: part
    for part in (sentiment, relatedness, unseen, sizes, preset, merges, dropout, balance, curves, tsne)
}

if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("data", type=Path, help="the data folder that docs/benchmarks.md describes")
    arguments.add_argument("--out", type=Path, default=Path("out/fogh"), help="finished runs here are not repeated")
    arguments.add_argument("--part", choices=PARTS, action="append", help="the default is all of them")
    options = arguments.parse_args()
    print("Accuracy / macro-F1 against model-made labels, ± macro-F1's standard deviation over the folds")
    shared = Runs(options.data, options.out)
    for name in options.part or PARTS:
        print(f"# {name}", flush=True)
        PARTS[name](shared)
