"""Train the default model's adapter. docs/model-card.md has the data, and the commands behind the shipped weights."""

import argparse
import itertools
import random
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import torch
from lessons import Schemes, draw_epoch
from passages import evaluation_texts, is_evaluated, read_open, read_written
from safetensors.numpy import load_file, save
from teaching import collate, in_batches, judged, labelled, reworded, teach
from torch.nn import functional

from voxpop.models.encoder import channels
from voxpop.models.encoder.adapters import SHIPPED
from voxpop.models.encoder.bases import TOKENIZER, choose_base
from voxpop.models.encoder.network import Network
from voxpop.models.encoder.stretches import Speller

RANK = 64
TEACHER_EPOCHS, PLAIN_DRAWS, REWORDED_DRAWS = 3, 2, 5


class Material:
    """The passages to train on, and a dev set: the open sets' own, and one in 25 of the written domains and texts."""

    def __init__(self, data):
        written, domains = read_written()
        held = [zlib.crc32((each.domain or (*each.answered, each.text)[0]).encode()) % 25 == 0 for each in written]
        self.evaluated, self.schemes = evaluation_texts(data), Schemes(domains, written)
        passages = [each for each, out in zip(written, held, strict=True) if not out] + read_open(data, "train")
        self.passages = [each for each in passages if not is_evaluated(each.text, self.evaluated)]
        print(f"{len(self.passages):,} passages; {len(passages) - len(self.passages):,} dropped as evaluation text")
        dev = [each for each, out in zip(written, held, strict=True) if out] + read_open(data, "dev")
        self.dev = draw_epoch(dev, self.schemes, 0)

    def focus(self, prefix, rng):
        focused = [each for each in self.passages if each.source.startswith(prefix)]
        self.passages = 2 * focused + rng.sample(self.passages, len(self.passages) // 10)

    def draw(self, seeds, unlabelled=False):
        with ProcessPoolExecutor() as pool:
            return [lesson for epoch in pool.map(partial(self._epoch, unlabelled), seeds) for lesson in epoch]

    def _epoch(self, unlabelled, seed):
        return self.unseen(draw_epoch(self.passages, self.schemes, seed, unlabelled))

    def unseen(self, lessons):
        return [lesson for lesson in lessons if not is_evaluated(lesson.text, self.evaluated)]


def opened(encoder, start=None):
    folder = choose_base(encoder).folder()
    return Network(folder, RANK, load_file(start) if start else {}), Speller(folder / TOKENIZER)


def calibrate(network, speller, dev):
    """Divide each kind of logit by the temperature that suits the dev set best, and print how well it does."""
    marks = [entry for _, found in judged(network, speller, dev) for entry in found]
    for kind, rows in (("target", channels.TARGET), ("general", channels.GENERAL), ("segment", channels.SEGMENT)):
        wanted, got = torch.tensor(
            [(mark.sentiment, chances) for mark, chances, _ in marks if mark.kind == kind]
        ).unbind(1)
        temperature = min(
            (t / 20 for t in range(14, 50)), key=lambda t: functional.cross_entropy(got.log() / t, wanted)
        )
        with torch.no_grad():
            network.base.head.weight[rows] /= temperature
            network.base.head.bias[rows] /= temperature
        print(f"{kind}: accuracy {(got.argmax(1) == wanted.argmax(1)).float().mean():.3f}, temperature {temperature}")
    hits = [mark.aspects[chances.index(max(chances))] > 0 for mark, _, chances in marks if mark.aspects]
    print(f"aspects of unseen domains: accuracy {sum(hits) / len(hits):.3f}", flush=True)


def taught_lessons(material, encoder):
    teacher, speller = opened(encoder)
    teach(teacher, speller, material.draw(range(TEACHER_EPOCHS)), size=128, rate=3e-4, seed=0)
    calibrate(teacher, speller, material.dev)
    plain = material.draw(range(10, 10 + PLAIN_DRAWS), unlabelled=True)
    new = reworded(choose_base(encoder).folder(), material.draw(range(20, 20 + REWORDED_DRAWS), unlabelled=True))
    return labelled(teacher, speller, plain + material.unseen(new))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument(
        "--teacher", help="base, large or a RoBERTa model's folder, to relabel the lessons; needs a GPU"
    )
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--lessons", type=int, default=115_000, help="how many to draw, if there is no teacher")
    parser.add_argument("--focus", metavar="PREFIX", help="with --start: favour these written files")
    parser.add_argument("--size", type=int, default=32, help="lessons in a batch")
    parser.add_argument("--rate", type=float, default=1.2e-3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--out", type=Path, default=SHIPPED)
    options = parser.parse_args()
    torch.manual_seed(options.seed)
    material = Material(options.data)
    if options.focus:
        material.focus(options.focus, random.Random(options.seed))
    if options.teacher:
        lessons = taught_lessons(material, options.teacher)
    else:
        lessons = []
        for epoch in itertools.count(options.seed):
            if (missing := options.lessons - len(lessons)) <= 0:
                break
            drawn = material.draw([epoch])
            lessons += random.Random(epoch).sample(drawn, min(missing, len(drawn)))

    student, speller = opened("small", options.start)
    teach(student, speller, lessons, size=options.size, rate=options.rate, seed=options.seed)
    calibrate(student, speller, dev := material.dev)
    samples = (collate(speller, [dev[at] for at in batch]).padded for batch in in_batches(dev, 64, 0)[:8])
    arrays = student.adapter(samples)
    if options.focus:  # most of the way back to the start, or the rest would be forgotten
        arrays = {name: (2 * array + arrays[name]) / 3 for name, array in load_file(options.start).items()}
    options.out.write_bytes(save(arrays))


if __name__ == "__main__":
    main()
