"""The default model after `voxpop train`: with a larger encoder, on threads, and from few labels."""

import polars as pl
from common import rows, run_parts
from target_quality import show

import voxpop

# Mostly fewer than the default, which is None, so that a CPU can finish
EPOCHS = {"semeval14-laptops": [4], "semeval14-restaurants": [4, None], "mams-atsa": [2], "dong-twitter": [2]}


def splits(data, name):
    return (pl.DataFrame(rows(data, f"{name}/{split}"), infer_schema_length=None) for split in ("train", "test"))


def larger(options):
    for name, choices in EPOCHS.items():
        train, test = splits(options.data, f"targets/{name}")
        for epochs in choices:
            show(f"{name}, epochs {epochs}", voxpop.evaluate(train, test=test, encoder="base", epochs=epochs))


def threads(options):
    """One epoch, for the same reason. The model has read half of its rows alone, so it can be tested both ways."""
    train, test = splits(options.data, "threads/mt-csd")
    model = voxpop.train(train, encoder="base", epochs=1)
    for name, hidden in (("with the thread", ()), ("without", ("thread_id", "parent_id"))):
        show(name, voxpop.evaluate(test.drop(hidden), model=model))


def few(options):
    for name in ("dong-twitter", "semeval14-laptops"):
        train, test = splits(options.data, f"targets/{name}")
        show(f"{name}, no labels", voxpop.evaluate(test, model="default"))
        for count in (50, 200):
            show(f"{name}, {count} labels", voxpop.evaluate(train.sample(count, seed=0), test=test))


if __name__ == "__main__":
    run_parts(__doc__, larger, threads, few)
