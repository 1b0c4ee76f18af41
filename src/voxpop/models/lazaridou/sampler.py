"""The collapsed Gibbs sampler: its shards, and when it stops."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln

from voxpop.compiled import Doubles, Floats, Ints
from voxpop.models.chain import CLASSES
from voxpop.models.lazaridou.corpus import Corpus
from voxpop.models.lazaridou.layout import Assignments, Counts, Scratch, lay_out, make_scratch, view_counts, zero_counts
from voxpop.models.lazaridou.priors import Priors
from voxpop.models.lazaridou.sweep import merge, sweep, tally_all
from voxpop.models.lazaridou.vocabulary import NO_CUE
from voxpop.work.workers import Workers

SHARD_SEGMENTS = 60_000  # the fewest that repay a shard's copy of the counts
_MOST_SHARDS = 8
_BATCHES, _LARGEST_BATCH = 500, 128  # a batch is never more than a five-hundredth of the corpus
_AVERAGED_SWEEPS = 10


class Tallies(NamedTuple):
    words: Doubles  # [term, aspect, sentiment]
    stars: Doubles  # [stars, aspect, sentiment]
    cues: Doubles  # [cue, class]


class _Shard(NamedTuple):
    first: int
    end: int
    seed: np.random.Generator
    counts: Counts
    scratch: Scratch


class Sampler:
    """Each shard sweeps with its own seed and its own copy of the counts, and the changes are summed after every sweep.

    Shards depend on the corpus alone, so any number of workers gives the same result.
    """

    def __init__(self, corpus: Corpus, priors: Priors, pairs: Ints, seed: np.random.Generator) -> None:
        self.corpus, self.priors = corpus, priors
        segments = len(corpus.cues)
        self._fixed = lay_out(corpus, priors, batch=min(1 + segments // _BATCHES, _LARGEST_BATCH))
        longest = np.count_nonzero(corpus.cues[:, 1:] != NO_CUE, axis=1) * self._fixed.linked[:-1]
        classes = seed.integers(len(CLASSES), size=segments)
        self.state = Assignments(
            pairs.astype(np.uint32), classes.astype(np.uint32), longest.astype(np.uint32), np.zeros_like(corpus.terms)
        )
        self._counts, self._word_prior = zero_counts(priors, 2)
        tally_all(corpus, self._fixed, view_counts(self._counts, self.priors), self.state)

        view_counts(self._word_prior, self.priors).words["lanes"][1:, : self._fixed.pairs] = priors.words.reshape(
            len(priors.words), -1
        )
        shards = min(1 << max(segments // SHARD_SEGMENTS, 1).bit_length() - 1, _MOST_SHARDS)
        documents = np.searchsorted(corpus.documents, np.arange(shards + 1) * segments // shards)
        bounds = corpus.documents[documents].tolist()
        self._copies = zero_counts(priors, shards)
        self._copies[:] = self._counts + self._word_prior
        self._shards = [
            _Shard(first, end, own_seed, view_counts(copy, priors), make_scratch(corpus, self._fixed))
            for (first, end), own_seed, copy in zip(pairwise(bounds), seed.spawn(shards), self._copies, strict=True)
        ]
        self._merge_parts = list(pairwise(len(self._counts) * part // shards for part in range(shards + 1)))

    def sweep(self, workers: Workers) -> None:
        workers.map(self._sweep_shard, self._shards)
        workers.map(lambda part: merge(self._counts, self._word_prior, self._copies, *part), self._merge_parts)

    def run(self, most_sweeps: int, tolerance: float | None, workers: Workers, stage: str) -> Tallies:
        """Sweep until the fit gains less than `tolerance` nats a word between checks. Returns the last sweeps' mean."""
        # A small corpus is cheap to sweep and its fit is noisy, so it is checked less often.
        check_every = int(np.clip(2_000_000 // len(self.corpus.cues), _AVERAGED_SWEEPS, 100))
        done, previous = 0, -np.inf
        while True:
            sweeps = min(check_every, most_sweeps - done)
            summed = np.zeros(len(self._counts))
            for left in range(sweeps, 0, -1):
                workers.report(stage, done, most_sweeps)
                self.sweep(workers)
                done += 1
                if left <= _AVERAGED_SWEEPS:
                    summed += self._counts
            finished = done == most_sweeps
            if tolerance is not None and not finished:
                fit = self._word_fit()
                finished, previous = fit - previous < tolerance, fit
            if finished:
                workers.report(stage, done, done)
                return self._tallies((summed / min(sweeps, _AVERAGED_SWEEPS)).astype(np.float32))

    @property
    def tallies(self) -> Tallies:
        return self._tallies(self._counts)

    def _word_fit(self) -> float:
        """The log probability of the bags given the assignments, for each word."""
        counts, prior = self.tallies.words, self.priors.words
        seen = counts > 0
        fit = np.sum(gammaln(counts[seen] + prior[seen]) - gammaln(prior[seen]))
        fit -= np.sum(gammaln(counts.sum(0) + prior.sum(0)) - gammaln(prior.sum(0)))
        return float(fit / max(counts.sum(), 1))

    def _sweep_shard(self, shard: _Shard) -> None:
        first, end, seed, counts, scratch = shard
        dice = seed.bit_generator.random_raw(end - first).view(np.uint32)
        sweep(self.corpus, self._fixed, counts, self.state, first, end, dice, scratch)

    def _tallies(self, flat: Floats) -> Tallies:
        counts = view_counts(flat, self.priors)
        words, stars = (
            table["lanes"][:, : self._fixed.pairs].reshape(len(table), *self.priors.words.shape[1:]).astype(np.float64)
            for table in (counts.words[1:], counts.star_pairs)
        )
        return Tallies(words, stars, counts.cues["lanes"].astype(np.float64))
