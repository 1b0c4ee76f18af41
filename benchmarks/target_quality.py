"""Train and score the target models: on Twitter, on mt-csd's threads, and on the model-labelled forums."""

import numpy as np
from common import run_parts
from forum_labels import labelled_rows

import voxpop
from voxpop.models.catalog import TRAINED_MODELS
from voxpop.models.fogh.settings import LEXICONS


def show(name, *evaluations):
    polar = [each.scores.classes["f1"][[0, -1]].mean() for each in evaluations]
    figures = {
        "accuracy": [each.scores.accuracy for each in evaluations],
        "macro-F1": [each.scores.macro_f1 for each in evaluations],
        "polar F1": polar,
    }
    print(name, *(f"{key} {np.mean(values):.1f} {np.round(values, 1)}" for key, values in figures.items()), flush=True)


def twitter(options):
    train, test = (options.data / f"targets/dong-twitter/{split}.jsonl.gz" for split in ("train", "test"))
    for model in ("td-lstm", "lstm"):
        show(model, *(voxpop.evaluate(train, test=test, model=model, seed=seed) for seed in range(3)))


def threads(options):
    train, dev, test = (options.data / f"threads/mt-csd/{split}.jsonl.gz" for split in ("train", "dev", "test"))
    for model in ("td-lstm", "flow-lstm", "split-lstm"):
        show(model, voxpop.evaluate(train, dev=dev, test=test, model=model))


def forums(options):
    rows = labelled_rows(options.data)
    for model in LEXICONS:
        show(f"{model}, whole post", voxpop.evaluate(rows, model=model, preset="thesis"))
    for model in (*LEXICONS, *TRAINED_MODELS):
        show(model, voxpop.evaluate(rows, model=model, folds=5))


def relatedness(options):
    rows = labelled_rows(options.data)
    for model in ("pv-mlp", "lstm", "td-lstm", "flow-lstm", "split-lstm"):
        show(model, voxpop.evaluate(rows, model=model, label="relevant", folds=5))


if __name__ == "__main__":
    run_parts(__doc__, twitter, threads, forums, relatedness)
