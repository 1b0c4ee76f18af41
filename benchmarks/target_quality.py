"""Train and score the target models on Twitter and on mt-csd's threads."""

import numpy as np
from common import run_parts

import voxpop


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


if __name__ == "__main__":
    run_parts(__doc__, twitter, threads)
