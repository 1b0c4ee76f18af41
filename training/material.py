"""The passages that the encoder and its teacher learn from, kept apart from those that check them."""

import random
import zlib

from lessons import Schemes, as_lesson, draw_epoch
from passages import OPEN_SETS, evaluation_texts, is_evaluated, read_open, read_written

_REAL_SHARES = OPEN_SETS | {
    "targets/newsmtsc": 0.2,
    "targets/sentfin": 0.1,
    "sentences/cebab": 0.6,
    "sentences/goemotions-3class": 0.2,
}


class Material:
    """The dev set is the open sets' own, and one in 25 of the written domains and texts."""

    def __init__(self, data):
        written, domains = read_written()
        held = [zlib.crc32((each.domain or (*each.answered, each.text)[0]).encode()) % 25 == 0 for each in written]
        self.evaluated, self.schemes = evaluation_texts(data), Schemes(domains, written)
        passages = [each for each, out in zip(written, held, strict=True) if not out] + read_open(data, "train")
        self.passages = self.unseen(passages)
        print(f"{len(self.passages):,} passages; {len(passages) - len(self.passages):,} dropped as evaluation text")
        dev = [each for each, out in zip(written, held, strict=True) if out] + read_open(data, "dev")
        self.dev = draw_epoch(dev, self.schemes, 0)

    def draw(self, count, seed, written_only=False):
        passages = [each for each in self.passages if not (written_only and each.source in OPEN_SETS)]
        lessons = []
        while (missing := count - len(lessons)) > 0:
            drawn = self.unseen(draw_epoch(passages, self.schemes, seed))
            lessons += random.Random(seed).sample(drawn, min(missing, len(drawn)))
            seed += 1
        return lessons

    def real(self, seed):
        """Lessons from the open sets, with more of the reviews and comments than an epoch has."""
        rng = random.Random(seed)
        return [as_lesson(each) for each in self.passages if rng.random() < _REAL_SHARES.get(each.source, 0)]

    def unseen(self, texts):
        return [each for each in texts if not is_evaluated(each.text, self.evaluated)]
